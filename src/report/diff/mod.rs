//! What `parity diff` prints. The lines go out before the traces are asked for, so a slow trace can't hold them up.

pub mod lines;
pub mod trace;

use std::io::{self, Write};

use owo_colors::OwoColorize;
use textwrap::WordSeparator;

use super::failure::{self, Flags};
use super::screen::{self, FAINT, WIDTH};
use super::summary;
use crate::error::{Exit, Result};
use crate::judge::outcome::{Outcome, Status};
use crate::run::Report;
use crate::run::inspect::Inspection;
use crate::run::summary::{Header, Summary};
use crate::run::trace::Traces;
use crate::text::printable;

const INDENT: &str = "           ";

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
            // An input can be one word that is wider than the screen.
            let words = WordSeparator::AsciiSpace.find_words(&text);
            let pieces = textwrap::core::break_words(words, WIDTH - INDENT.len());
            let text: String = pieces.iter().map(|piece| format!("{}{:1}", piece.word, piece.whitespace)).collect();
            screen::wrapped(out, &format!("  {:8} ", label.style(FAINT)), INDENT, &text)?;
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
        failure::write_keyword_hint(out, outcome)?;
        out.flush()
    }
}

/// What to do about a case once it has been explained.
pub fn next_step(outcome: &Outcome, header: &Header, flags: &Flags) -> String {
    let run = flags.command("run", &outcome.id);
    match outcome.status {
        Status::Stale | Status::Unrecorded | Status::Fixed => failure::next_step(outcome, header, flags),
        _ if outcome.failed_engines.is_empty() => format!("after a fix, {run}"),
        _ => format!("fix {}, then {run}", printable(outcome.failed_engines.join(", "))),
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
            let Self { out, header, flags, .. } = self;
            failure::write_next(out, &next_step(&outcome, header, flags), failure::blessing(&outcome, header, flags))?;
        }
        Ok(self.out.flush()?)
    }
}
