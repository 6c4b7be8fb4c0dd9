//! What `parity diff` prints. The lines go out before the traces are asked for, so a slow trace can't hold them up.

pub mod facts;
pub mod fields;
mod fold;
pub mod lines;
pub mod trace;

use std::io::{self, Write};

use owo_colors::OwoColorize;
use textwrap::WordSeparator;

use super::command::Flags;
use super::screen::{self, FAINT, NOTE, WIDTH};
use super::{difference, failure, next_step, summary};
use crate::error::{Exit, Result};
use crate::explain::hint::HintKind;
use crate::judge::inspection::Inspection;
use crate::judge::outcome::{Outcome, Status};
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::run::trace::Traces;
use facts::{CaseFact, facts};

const INDENT: &str = "           ";

pub struct Explanation<W> {
    out: W,
    flags: Flags,
    header: Header,
    outcome: Option<Outcome>,
    /// What a pass leaves unsaid.
    trace_warning: Option<String>,
}

impl<W: Write> Explanation<W> {
    pub fn new(out: W, flags: Flags) -> Self {
        Self { out, flags, header: Header::default(), outcome: None, trace_warning: None }
    }

    fn write_case(&mut self, outcome: &Outcome, inspection: &Inspection) -> io::Result<()> {
        let out = &mut self.out;
        for CaseFact { label, text } in facts(outcome, inspection) {
            // An input can be one word that is wider than the screen.
            let words = WordSeparator::AsciiSpace.find_words(&text);
            let pieces = textwrap::core::break_words(words, WIDTH - INDENT.len());
            let text: String = pieces.iter().map(|piece| format!("{}{:1}", piece.word, piece.whitespace)).collect();
            screen::wrapped(out, &format!("  {:8} ", label.style(FAINT)), INDENT, text.trim_end())?;
        }
        for error in &outcome.errors {
            writeln!(out)?;
            failure::write_error(out, error)?;
        }
        let mut differences = outcome.differences.clone();
        if !self.header.bits {
            // That hint is a guess, and the run on one maths library will settle it.
            for difference in differences.iter_mut().filter(|_| outcome.consensus.is_none()) {
                difference.hint.take_if(|hint| hint.kind == HintKind::LastBits);
            }
        }
        difference::write_all(out, &differences, outcome.unlisted_files, |out, at| {
            writeln!(out)?;
            match &inspection.alignments[at] {
                Some(alignment) => lines::write(out, &differences[at], alignment),
                None => difference::write(out, &differences[at]),
            }
        })?;
        for (engine, stderr) in &outcome.stderr {
            failure::write_stderr(out, engine, stderr)?;
        }
        failure::write_keyword_hint(out, outcome)?;
        out.flush()
    }
}

impl<W: Write> Report for Explanation<W> {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        self.outcome = Some(outcome.clone());
        failure::write_title(&mut self.out, outcome, &self.header)?;
        Ok(failure::write_reason(&mut self.out, outcome, &self.header)?)
    }

    fn inspection(&mut self, outcome: &Outcome, inspection: &Inspection) -> Result<()> {
        Ok(self.write_case(outcome, inspection)?)
    }

    fn traces(&mut self, _outcome: &Outcome, traces: &Traces) -> Result<()> {
        self.trace_warning = trace::warning(traces);
        Ok(trace::write(&mut self.out, traces)?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        writeln!(self.out)?;
        summary::write_exceptions(&mut self.out, summary, &self.flags)?;
        let has_passed = self.outcome.as_ref().is_some_and(|outcome| outcome.status == Status::Pass);
        let warning = self.trace_warning.as_deref().filter(|_| has_passed).unwrap_or("");
        writeln!(self.out, "{}{}", summary::verdict(summary), warning.style(NOTE))?;
        if let Some(outcome) = &self.outcome
            && summary.exit != Exit::Holds
        {
            next_step::write(&mut self.out, "", &next_step::after_diff(outcome, &self.header, &self.flags))?;
        }
        Ok(self.out.flush()?)
    }
}
