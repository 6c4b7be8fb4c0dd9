//! The report for people: progress while it runs, then the failures, grouped, and the summary.

use std::io::Write;

use super::command::Flags;
use super::groups::FailureGroups;
use super::progress::Progress;
use super::summary;
use crate::error::{Error, Result};
use crate::judge::outcome::Outcome;
use crate::run::Report;
use crate::run::summary::{Header, Summary};

pub struct Terminal<W> {
    out: W,
    flags: Flags,
    shows_progress: bool,
    /// Only while cases are running.
    progress: Option<Progress>,
    failures: FailureGroups,
}

impl<W: Write> Terminal<W> {
    pub fn new(out: W, flags: Flags) -> Self {
        Self { out, flags, shows_progress: false, progress: None, failures: FailureGroups::default() }
    }

    /// Also shows progress on stderr.
    pub fn with_progress(self) -> Self {
        Self { shows_progress: true, ..self }
    }
}

impl<W: Write> Report for Terminal<W> {
    fn start(&mut self, header: &Header) {
        if let Some(progress) = &mut self.progress {
            progress.grow_to(header.cases());
        } else if self.shows_progress {
            self.progress = Some(Progress::start(header.cases()));
        }
    }

    fn progress(&mut self, outcome: &Outcome) {
        if let Some(progress) = &mut self.progress {
            progress.advance(outcome.status);
        }
    }

    fn lists_passed_cases(&self) -> bool {
        false
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        if outcome.status.fails() {
            self.failures.add(outcome);
        }
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        self.progress = None;
        self.failures.write(&mut self.out, &summary.header, &self.flags)?;
        summary::table(summary).write(&mut self.out)?;
        writeln!(self.out)?;
        summary::write_ending(&mut self.out, summary, &self.flags)?;
        Ok(self.out.flush()?)
    }

    fn abort(&mut self, _error: &Error) -> Result<()> {
        self.progress = None;
        Ok(())
    }
}
