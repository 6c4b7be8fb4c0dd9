//! Holds outcomes back from the first failure on, and gives them to the reports once they are reviewed.

use std::io::Write;

use super::hints::{HintCounts, hint_key};
use super::last_run::LastFailedRun;
use super::reruns::{self, Rerun};
use crate::error::Result;
use crate::judge::outcome::{Outcome, Status};
use crate::output::Spool;
use crate::run::report::Report;
use crate::run::summary::Header;

pub struct Review<'a> {
    report: &'a mut dyn Report,
    header: Header,
    /// One outcome and its time on each line, as JSON. All but the first mebibyte are on disk.
    held: Spool,
    line: Vec<u8>,
    hints: HintCounts,
    reruns: Vec<Rerun>,
}

impl<'a> Review<'a> {
    pub fn new(report: &'a mut dyn Report) -> Self {
        Self {
            report,
            header: Header::default(),
            held: Spool::default(),
            line: Vec::new(),
            hints: HintCounts::default(),
            reruns: Vec::new(),
        }
    }

    pub fn report(&mut self) -> &mut dyn Report {
        self.report
    }

    pub fn start(&mut self, header: &Header) {
        self.header = header.clone();
        self.report.start(header);
    }

    pub fn push(&mut self, mut outcome: Outcome) -> Result<()> {
        self.report.progress(&outcome);
        if outcome.status == Status::Pass && !self.report.lists_passed_cases() {
            return Ok(());
        }
        if self.held.len() == 0 && !outcome.status.fails() {
            return self.report.case(&outcome);
        }
        let suite = &self.header.suite_of(&outcome).name;
        for difference in &mut outcome.differences {
            difference.hint = difference.hint.take().or(difference.doubted_hint.take());
            self.hints.add(suite, difference);
        }
        self.line.clear();
        serde_json::to_writer(&mut self.line, &(&outcome, outcome.microseconds)).expect("plain data");
        self.line.push(b'\n');
        Ok(self.held.write_all(&self.line)?)
    }

    pub fn add_rerun(&mut self, rerun: Rerun) {
        self.reruns.push(rerun);
    }

    /// Gives the reports every outcome that is held.
    pub fn release(&mut self) -> Result<LastFailedRun> {
        let mut record = LastFailedRun::default();
        for rerun in &self.reruns {
            record.note_rerun(rerun);
        }
        let held = std::mem::take(&mut self.held).finish()?;
        let mut lines = held.lines();
        while let Some(json) = lines.next()? {
            let (outcome, microseconds) = serde_json::from_slice(json).map_err(std::io::Error::from)?;
            let mut outcome = Outcome { microseconds, ..outcome };
            if let Some(finding) = reruns::finding_for(&outcome, &self.reruns) {
                reruns::add_finding(&mut outcome, finding);
            }
            self.drop_doubted_hints(&mut outcome, &mut record);
            self.report.case(&outcome)?;
        }
        Ok(record)
    }

    fn drop_doubted_hints(&self, outcome: &mut Outcome, record: &mut LastFailedRun) {
        let suite = &self.header.suite_of(outcome).name;
        for difference in &mut outcome.differences {
            if !self.hints.doubts(suite, difference) {
                continue;
            }
            record.note_doubted_hint(hint_key(suite, difference).expect("it has a hint"));
            // A shard sees only some of the failures, so `merge` judges again.
            difference.doubted_hint = difference.hint.take().filter(|_| self.header.shard.is_some());
        }
    }
}

/// A run that ends with no verdict still lists the cases that it has judged.
impl Drop for Review<'_> {
    fn drop(&mut self) {
        _ = self.release();
    }
}
