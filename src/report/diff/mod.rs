//! What `parity diff` prints. The lines go out before the traces are asked for, so a slow trace can't hold them up.

pub mod lines;
pub mod trace;

use std::io::{self, Write};

use owo_colors::OwoColorize;

use super::failure::{self, Flags};
use super::screen::{self, FAINT};
use super::summary;
use crate::error::{Exit, Result};
use crate::run::Report;
use crate::run::inspect::Inspection;
use crate::run::outcome::{Header, Outcome, Status, Summary};
use crate::run::trace::Traces;
use crate::text::printable;

pub struct Explanation<W> {
    out: W,
    flags: Flags,
    header: Header,
    outcome: Option<Outcome>,
}

impl<W: Write> Explanation<W> {
    pub fn new(out: W, flags: Flags) -> Self {
        Self { out, flags, header: Header::default(), outcome: None }
    }

    fn write_case(&mut self, outcome: &Outcome, inspection: &Inspection) -> io::Result<()> {
        let out = &mut self.out;
        for (label, text) in facts(outcome, inspection) {
            screen::wrapped(out, &format!("  {:8} ", label.style(FAINT)), &" ".repeat(11), &text)?;
        }
        for error in &outcome.errors {
            writeln!(out)?;
            failure::write_error(out, error)?;
        }
        for (difference, alignment) in outcome.differences.iter().zip(&inspection.alignments) {
            writeln!(out)?;
            match alignment {
                Some(alignment) => lines::write(out, difference, alignment)?,
                None => failure::write_difference(out, difference)?,
            }
        }
        outcome.stderr.iter().try_for_each(|(engine, stderr)| failure::write_stderr(out, engine, stderr))?;
        out.flush()
    }

    fn write_next(&mut self, outcome: &Outcome) -> io::Result<()> {
        let next = match (outcome.status, outcome.odd.is_empty()) {
            (Status::Stale | Status::Unrecorded | Status::Fixed, _) => {
                failure::next_step(outcome, &self.header, &self.flags)
            }
            (_, true) => format!("after a fix, {}", self.flags.command("run", &outcome.id)),
            (_, false) => {
                format!("fix {}, then {}", printable(outcome.odd.join(", ")), self.flags.command("run", &outcome.id))
            }
        };
        failure::write_next(&mut self.out, &next, failure::blessing(outcome, &self.header, &self.flags))
    }
}

/// What was asked, and how the sources group: each a label and printable text.
pub fn facts(outcome: &Outcome, inspection: &Inspection) -> Vec<(&'static str, String)> {
    let Inspection { op, input, agreeing, .. } = inspection;
    let mut facts = vec![("op", op.clone()), ("input", input.join(" "))];
    facts.push((if agreeing.len() > 1 { "agree" } else { "baseline" }, agreeing.join(", ")));
    facts.extend(outcome.differences.iter().map(|difference| ("odd", printable(difference.sources.join(", ")))));
    let failed: Vec<&str> = outcome.errors.iter().map(|error| &*error.engine).collect();
    facts.push(("failed", printable(failed.join(", "))));
    facts.retain(|(_, text)| !text.is_empty());
    facts
}

impl<W: Write> Report for Explanation<W> {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        self.outcome = Some(outcome.clone());
        Ok(failure::write_heading(&mut self.out, outcome, &self.header)?)
    }

    fn inspection(&mut self, outcome: &Outcome, inspection: &Inspection) -> Result<()> {
        Ok(self.write_case(outcome, inspection)?)
    }

    fn traces(&mut self, _outcome: &Outcome, traces: &Traces) -> Result<()> {
        Ok(trace::write(&mut self.out, traces)?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        writeln!(self.out)?;
        summary::write_verdict(&mut self.out, summary, &self.flags)?;
        if let Some(outcome) = self.outcome.take().filter(|_| summary.exit != Exit::Holds) {
            self.write_next(&outcome)?;
        }
        Ok(self.out.flush()?)
    }
}
