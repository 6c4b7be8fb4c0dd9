//! Chooses failed cases for the page's plots, and runs them again for their traces.

use std::collections::VecDeque;

use super::inspect::InspectedCase;
use super::review::{self, Rerun};
use super::runner::Runner;
use super::tally::Tally;
use super::trace::{self, Plotting, Traces};
use crate::error::Result;
use crate::judge::outcome::{Outcome, Status};
use crate::plan::{Plan, SuiteId};
use crate::project::EngineSet;
use crate::schedule::Pool;

const MOST_GROUPS_PER_SUITE: usize = 12;
const MOST_PER_GROUP: usize = 5;
/// Once this many cases are traced, a group gets only one.
const ENOUGH_TRACED: usize = 10;
/// Once this many are, only the first group of each stage gets one.
const MOST_TRACED: usize = 40;
/// A group whose traces have this many steps gets only one.
const LONG_TRACE: u64 = 20_000;

/// The failures that may be traced. Its limits are for all stages together.
#[derive(Default)]
pub struct TraceChoice {
    /// This stage's groups of like failures, in suite order.
    groups: Vec<TraceGroup>,
    traced: usize,
}

struct TraceGroup {
    suite: SuiteId,
    /// Its place among the groups of its suite.
    place: usize,
    /// Until tracing starts, it is never empty.
    outcomes: VecDeque<Outcome>,
}

impl TraceChoice {
    /// Outcomes come in suite order.
    pub fn consider(&mut self, outcome: &Outcome) {
        let is_traceable = outcome.inspection.as_ref().is_some_and(|inspection| inspection.is_traceable);
        if outcome.status != Status::Differ || !is_traceable {
            return;
        }
        let first_of_suite = self.groups.partition_point(|group| group.suite < outcome.suite);
        let of_suite = &mut self.groups[first_of_suite..];
        let place = of_suite.len();
        match of_suite.iter_mut().find(|group| group.admits(outcome)) {
            Some(group) if group.outcomes.len() < MOST_PER_GROUP => group.outcomes.push_back(outcome.clone()),
            None if place < MOST_GROUPS_PER_SUITE => {
                self.groups.push(TraceGroup { suite: outcome.suite, place, outcomes: [outcome.clone()].into() });
            }
            _ => {}
        }
    }

    /// Leaves out a case that passes alone, since its trace in a new process wouldn't show the failure.
    pub fn note_rerun(&mut self, rerun: &Rerun) {
        if rerun.finding().is_none() {
            return;
        }
        for group in &mut self.groups {
            group.outcomes.retain(|outcome| outcome.id != rerun.outcome.id);
        }
        self.groups.retain(|group| !group.outcomes.is_empty());
    }

    /// Traces this stage's choice, and tells the reports what it finds.
    ///
    /// The outcomes stand, so a case that can't be run again, or that now differs otherwise, is just left out.
    pub fn trace(&mut self, plan: &Plan, runner: &Runner, tally: &mut Tally) -> Result<()> {
        let mut groups = std::mem::take(&mut self.groups);
        let engines = groups.iter().fold(EngineSet::default(), |all, group| all.or(plan.suite(group.suite).engines));
        let Ok(pool) = runner.subprocess_pool(engines) else { return Ok(()) };
        // No suite gets a second group before each has one, and no group a second case before each has one.
        groups.sort_by_key(|group| group.place);
        groups.truncate(MOST_TRACED.saturating_sub(self.traced).max(1));
        let mut turns: VecDeque<TraceGroup> = groups.into();
        let mut first_turns = turns.len();
        while let Some(mut group) = turns.pop_front() {
            if first_turns == 0 && self.traced >= ENOUGH_TRACED {
                break;
            }
            first_turns = first_turns.saturating_sub(1);
            let Some(outcome) = group.outcomes.pop_front() else { continue };
            self.traced += 1;
            let traces = traces_of(plan, runner, &pool, &outcome);
            if traces.as_ref().is_none_or(is_worth_another) {
                turns.push_back(group);
            }
            if let Some(traces) = traces {
                let outcome = tally.as_reported(outcome);
                tally.report().traces(&outcome, &traces)?;
            }
        }
        pool.close_sessions();
        Ok(())
    }
}

fn traces_of(plan: &Plan, runner: &Runner, pool: &Pool, outcome: &Outcome) -> Option<Traces> {
    let planned = plan.suite(outcome.suite);
    let case = planned.cases().find(|case| case.id() == outcome.id).expect("an outcome is of a selected case");
    let inspected = InspectedCase::run(plan, runner, pool, planned, case).ok()?;
    let is_same_failure = inspected.outcome.differences == outcome.differences;
    is_same_failure.then(|| trace::compare_traces(runner, &inspected, Plotting::On))
}

/// Whether a like case would give traces too, and quickly.
fn is_worth_another(traces: &Traces) -> bool {
    !traces.pairs.is_empty() && traces.plots.length < LONG_TRACE
}

impl TraceGroup {
    fn admits(&self, outcome: &Outcome) -> bool {
        let first = &self.outcomes[0];
        op_of(first) == op_of(outcome) && review::fail_alike(first, outcome)
    }
}

fn op_of(outcome: &Outcome) -> Option<&str> {
    Some(&outcome.inspection.as_ref()?.op)
}
