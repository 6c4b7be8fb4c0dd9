//! Counts outcomes on their way to the reports, and gives the verdict. `run`, `bless` and `merge` share it.

use std::collections::VecDeque;
use std::time::Duration;

use super::report::Report;
use super::review::{LastFailedRun, Rerun, Review};
use super::summary::{EngineTime, Header, KnownTotals, SuiteTotals, Summary};
use crate::error::{Exit, Result};
use crate::judge::normalised;
use crate::judge::outcome::{EngineError, Outcome, Status};
use crate::plan::SuiteId;
use crate::plan::known::KnownDescription;

pub struct Tally<'a> {
    summary: Summary,
    review: Review<'a>,
    /// Outcomes that wait, in order, until it is known whether a known failure is fixed.
    held: VecDeque<Outcome>,
    has_failed: bool,
    /// How many suites the stages before this one have.
    earlier_suites: usize,
}

impl<'a> Tally<'a> {
    /// For a run that is known in full.
    pub fn new(header: Header, report: &'a mut dyn Report) -> Self {
        let mut tally = Self::before_stages(report);
        let order = header.engines.clone();
        tally.start_stage(header, &order);
        tally
    }

    pub fn before_stages(report: &'a mut dyn Report) -> Self {
        let summary = Summary {
            exit: Exit::Holds,
            suites: Vec::new(),
            known: Vec::new(),
            header: Header::default(),
            counts: Default::default(),
            normalised: Vec::new(),
            bits: Default::default(),
            idle_rules: Vec::new(),
            faults: Vec::new(),
            times: Vec::new(),
            elapsed: Duration::ZERO,
        };
        Self { summary, review: Review::new(report), held: VecDeque::new(), has_failed: false, earlier_suites: 0 }
    }

    /// The outcomes that follow are of the stage that `header` describes. `order` names every engine in the project.
    pub fn start_stage(&mut self, header: Header, order: &[String]) {
        let summary = &mut self.summary;
        let earlier_engines = summary.header.engines.clone();
        self.earlier_suites = summary.suites.len();
        summary.header.extend(header, order);
        summary.suites.resize(summary.header.suites.len(), SuiteTotals::default());
        for suite in &mut summary.suites {
            let totals =
                |name| suite.by_engine.get(earlier_engines.iter().position(|earlier| earlier == name)?).copied();
            suite.by_engine = summary.header.engines.iter().map(|name| totals(name).unwrap_or_default()).collect();
        }
        summary.known.resize(summary.header.known_failures.len(), KnownTotals::default());
        self.review.start(&summary.header);
        self.find_fixed();
    }

    /// Takes the known failures as they are once every suite has been read.
    pub fn settle_known(&mut self, known_failures: Vec<KnownDescription>) {
        self.summary.header.known_failures = known_failures;
        self.find_fixed();
    }

    fn find_fixed(&mut self) {
        for entry in 0..self.summary.known.len() {
            self.summary.known[entry].fixed = Some(self.summary.known[entry].passed) == self.cases_to_fix(entry);
        }
    }

    /// `outcome` as reports get it. A plan numbers its own suites, and the header those of all stages.
    pub fn as_reported(&self, mut outcome: Outcome) -> Outcome {
        outcome.suite = SuiteId::at(self.earlier_suites + outcome.suite.place());
        outcome
    }

    pub fn report(&mut self) -> &mut dyn Report {
        self.review.report()
    }

    /// Takes what came of running one of this stage's failures again.
    pub(super) fn add_rerun(&mut self, Rerun { outcome, result }: Rerun) {
        self.review.add_rerun(Rerun { outcome: self.as_reported(outcome), result });
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn push(&mut self, outcome: Outcome) -> Result<()> {
        self.has_failed |= outcome.status.fails();
        for mark in &outcome.known {
            let all = self.cases_to_fix(mark.entry);
            let totals = &mut self.summary.known[mark.entry];
            if mark.passed {
                totals.passed += 1;
            } else {
                totals.failed += 1;
            }
            totals.fixed = Some(totals.passed) == all;
        }
        self.held.push_back(self.as_reported(outcome));
        while self.held.front().is_some_and(|first| first.known.iter().all(|mark| self.is_decided(mark.entry))) {
            self.release()?;
        }
        Ok(())
    }

    /// A shard sees only some of an entry's cases, so it leaves the decision to `merge`.
    fn cases_to_fix(&self, entry: usize) -> Option<u64> {
        self.summary.header.known_failures[entry].cases.filter(|_| self.summary.header.shard.is_none())
    }

    fn is_decided(&self, entry: usize) -> bool {
        let totals = self.summary.known[entry];
        let header = &self.summary.header;
        let may_be_fixed_later = header.known_failures[entry].awaits_setup && header.shard.is_none();
        totals.fixed || totals.failed > 0 || (self.cases_to_fix(entry).is_none() && !may_be_fixed_later)
    }

    fn release(&mut self) -> Result<()> {
        let mut outcome = self.held.pop_front().expect("an outcome is held");
        let summary = &mut self.summary;
        if outcome.known.iter().any(|mark| summary.known[mark.entry].fixed) {
            outcome.status = outcome.status.min(Status::Fixed);
        }
        summary.counts[outcome.status as usize] += 1;
        let suite = &mut summary.suites[outcome.suite.place()];
        suite.cases += 1;
        suite.lines += outcome.lines;
        if outcome.status.fails() {
            self.has_failed = true;
            suite.failed += 1;
            for (engine, totals) in summary.header.engines.iter().zip(&mut suite.by_engine) {
                if outcome.errors.iter().any(|error| error.engine == *engine) {
                    totals.errors += 1;
                } else if outcome.failed_engines.contains(engine) {
                    totals.differing += 1;
                }
            }
        }
        normalised::add_case(&mut summary.normalised, &outcome.normalised, &outcome.id);
        if let Some(bits) = &outcome.bits {
            summary.bits.add(bits);
        }
        self.review.push(outcome)
    }

    /// Gives the reports every outcome that still waits. No more may follow.
    pub(super) fn release_all(&mut self) -> Result<LastFailedRun> {
        while !self.held.is_empty() {
            self.release()?;
        }
        self.review.release()
    }

    pub fn finish(mut self, faults: Vec<EngineError>, times: Vec<EngineTime>, elapsed: Duration) -> Result<Summary> {
        self.release_all()?;
        let Self { summary, has_failed, .. } = self;
        let whole = summary.cases() == summary.header.cases();
        let holds = !has_failed && whole && faults.is_empty() && summary.header.orphans.is_empty();
        Ok(Summary { exit: if holds { Exit::Holds } else { Exit::Fails }, faults, times, elapsed, ..summary })
    }
}
