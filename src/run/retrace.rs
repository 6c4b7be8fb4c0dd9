//! Runs failed cases again, for the page's aligned lines and plots.

use super::inspect::InspectedCase;
use super::runner::Runner;
use super::tally::Tally;
use super::trace::{self, Plotting};
use crate::error::Result;
use crate::judge::outcome::Outcome;
use crate::plan::Plan;
use crate::project::EngineSet;

/// Runs again the cases of `outcomes` that could give traces to compare, and tells the reports what it finds.
///
/// Their outcomes stand, so a case that can't be run again, or that now differs otherwise, is just left out.
pub fn trace_failures(plan: &Plan, runner: &Runner, outcomes: &[Outcome], tally: &mut Tally) -> Result<()> {
    let engines = outcomes.iter().fold(EngineSet::default(), |all, outcome| all.or(plan.suite(outcome.suite).engines));
    let Ok(pool) = runner.subprocess_pool(engines) else { return Ok(()) };
    // Finding out that an op has no trace takes new processes, so it is done once.
    let mut ops_without_trace = Vec::new();
    for outcome in outcomes {
        let planned = plan.suite(outcome.suite);
        let case = planned.cases().find(|case| case.id() == outcome.id).expect("an outcome is of a selected case");
        if trace::able_engines(plan.project, case, case.entry.engines.and(planned.engines)).len() < 2 {
            continue;
        }
        let Ok(inspected) = InspectedCase::run(plan, runner, &pool, planned, case) else { continue };
        if inspected.outcome.differences != outcome.differences {
            continue;
        }
        let outcome = &tally.as_reported(outcome.clone());
        tally.report().inspection(outcome, &inspected.inspection()?)?;
        if !ops_without_trace.contains(&case.op()) {
            let traces = trace::compare_traces(runner, &inspected, Plotting::On);
            if traces.pairs.is_empty() && traces.errors.is_empty() {
                ops_without_trace.push(case.op());
            }
            tally.report().traces(outcome, &traces)?;
        }
    }
    pool.close_sessions();
    Ok(())
}
