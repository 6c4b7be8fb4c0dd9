//! Plans a run, schedules its cases on the engines, and turns their answers into one ordered stream of outcomes.

pub mod bless;
pub mod failed;
pub mod inspect;
pub mod judge;
pub mod known;
pub mod lineup;
pub mod member;
pub mod outcome;
pub mod plan;
pub mod pool;
mod schedule;
pub mod shard;
pub mod tally;
pub mod trace;

use std::ops::ControlFlow;
use std::time::Instant;

use crate::engine::prepare::{Built, Workshop};
use crate::error::{Error, Result};
use inspect::Inspection;
use judge::Referee;
use outcome::{Header, Outcome, Status, Summary};
use plan::Plan;
use pool::{Judge, Pool};
use tally::Tally;
use trace::Traces;

/// How many differing cases the gate traces for a report that wants plots.
const TRACED: usize = 5;

/// Anything that consumes the stream of outcomes.
pub trait Report {
    fn start(&mut self, _header: &Header) {}

    /// Called for each case, in suite order.
    fn case(&mut self, outcome: &Outcome) -> Result<()>;

    /// Whether it can show plots, which are worth running some cases again for.
    fn wants_plots(&self) -> bool {
        false
    }

    /// Called after the last case, for each that is looked into.
    fn inspection(&mut self, _outcome: &Outcome, _inspection: &Inspection) -> Result<()> {
        Ok(())
    }

    /// Called after each [`Self::inspection`].
    fn traces(&mut self, _outcome: &Outcome, _traces: &Traces) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()>;

    /// Called in place of [`Self::finish`] when there is no verdict.
    fn abort(&mut self, _error: &Error) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub workshop: Workshop<'a>,
    pub jobs: usize,
    pub fail_fast: bool,
}

/// The gate: runs `plan`, and tells `report` of every outcome.
pub fn gate(plan: &Plan, options: Options, report: &mut dyn Report) -> Result<Summary> {
    plan.require_comparisons()?;
    let built = plan.build(options.workshop)?;
    let (mut to_trace, room) = (Vec::new(), if report.wants_plots() { TRACED } else { 0 });
    let summary = judge_all(plan, &built, options, &Referee::new(plan), report, |outcome: Outcome| {
        to_trace.extend((outcome.status == Status::Differ && to_trace.len() < room).then(|| outcome.clone()));
        Ok(outcome)
    })?;
    inspect::revisit(plan, &built, options.jobs, &to_trace, report)?;
    report.finish(&summary)?;
    Ok(summary)
}

/// Runs `plan` under `judge`. `split` takes what it needs from each verdict, and leaves the outcome.
pub fn judge_all<J: Judge>(
    plan: &Plan,
    built: &Built,
    options: Options,
    judge: &J,
    report: &mut dyn Report,
    mut split: impl FnMut(J::Verdict) -> Result<Outcome>,
) -> Result<Summary> {
    let started = Instant::now();
    let pool = Pool::new(plan.project, built.engines()?, options.jobs);
    pool.check(&plan.parts())?;
    let mut tally = Tally::new(plan.header(built)?, report);
    let times = pool.run(&plan.parts(), false, judge, |verdict| {
        tally.push(split(verdict)?)?;
        Ok(if options.fail_fast && tally.has_failed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    tally.finish(pool.close(), times, started.elapsed())
}
