//! The commands that give a verdict: `run` for a whole plan, and `diff` for one case.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::header::{self, NamedFiles};
use super::inspect::InspectedCase;
use super::report::Report;
use super::runner::{Runner, RunnerOptions};
use super::summary::Summary;
use super::tally::Tally;
use super::trace::{self, Plotting};
use super::unmatched;
use crate::engine::Tracing;
use crate::error::Result;
use crate::judge::outcome::{Outcome, Status};
use crate::judge::referee::Referee;
use crate::plan::{self, Plan, SuiteWork};
use crate::project::EngineSet;
use crate::schedule::EngineTimes;

#[derive(Clone, Copy, Default)]
pub struct GateOptions {
    pub fail_fast: bool,
    /// How many differing cases are run again for their traces and plots.
    pub cases_to_trace: usize,
}

/// A runner for `plan`, once it is certain that a pass would mean something.
fn start<'a>(plan: &'a Plan, options: &RunnerOptions<'a>) -> Result<Runner<'a>> {
    plan.require_comparisons()?;
    let runner = Runner::for_plan(plan, options)?;
    plan::require_everything_counts(plan)?;
    Ok(runner)
}

/// Runs `plan`, and tells `report` of every outcome.
pub fn run(
    plan: &Plan,
    runner_options: &RunnerOptions,
    options: GateOptions,
    report: &mut dyn Report,
) -> Result<Summary> {
    let runner = start(plan, runner_options)?;
    let named_files = NamedFiles::before_cases(plan, &runner);
    let mut tally = Tally::new(header::describe(plan, &runner)?, report);
    let mut times = EngineTimes::new();
    let mut elapsed = Duration::ZERO;
    let mut room_to_trace = options.cases_to_trace;
    for stage in SuiteWork::stages(&plan.work()) {
        let started = Instant::now();
        let mut to_trace = Vec::new();
        let receive = |outcome: Outcome| {
            if outcome.status == Status::Differ && to_trace.len() < room_to_trace {
                to_trace.push(outcome.clone());
            }
            tally.push(outcome)?;
            Ok(if options.fail_fast && tally.has_failed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let pool = runner.pool();
        times.extend(runner.run(
            pool,
            stage,
            Tracing::Off,
            |suite, case, answers| Referee::new(plan, suite, case, answers).judge(),
            receive,
        )?);
        elapsed += started.elapsed();
        // Now, while what the stage's `setup` did is still there.
        room_to_trace -= to_trace.len();
        trace_failures(plan, &runner, &to_trace, tally.report())?;
        if options.fail_fast && tally.has_failed() {
            break;
        }
    }
    let closing = Instant::now();
    let faults = runner.close(runner.pool());
    let mut summary = tally.finish(faults, Summary::name_times(plan, &times), elapsed + closing.elapsed())?;
    summary.note_idle_rules(plan);
    summary.header.program_files = named_files.left_alone(plan);
    unmatched::check(plan, &runner, &mut summary)?;
    report.finish(&summary)?;
    Ok(summary)
}

/// Runs again the cases of `outcomes` that could give traces to compare, and tells `report` what it finds.
///
/// Their outcomes stand, so a case that can't be run again, or that now differs otherwise, is just left out.
fn trace_failures(plan: &Plan, runner: &Runner, outcomes: &[Outcome], report: &mut dyn Report) -> Result<()> {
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
        report.inspection(outcome, &inspected.inspection()?)?;
        if !ops_without_trace.contains(&case.op()) {
            let traces = trace::compare_traces(runner, &inspected, Plotting::On);
            if traces.pairs.is_empty() && traces.errors.is_empty() {
                ops_without_trace.push(case.op());
            }
            report.traces(outcome, &traces)?;
        }
    }
    pool.close_sessions();
    Ok(())
}

/// The gate for `plan`'s one case, after which `report` also hears of its inspection and traces.
pub fn diff(plan: &Plan, options: &RunnerOptions, plotting: Plotting, report: &mut dyn Report) -> Result<Summary> {
    let (planned, case) = plan.only_case()?;
    let runner = start(plan, options)?;
    let started = Instant::now();
    let inspected = InspectedCase::run(plan, &runner, runner.pool(), planned, case)?;
    let mut tally = Tally::new(header::describe(plan, &runner)?, report);
    tally.push(inspected.outcome.clone())?;
    let faults = runner.close(runner.pool());
    let summary = tally.finish(faults, Summary::name_times(plan, &inspected.times), started.elapsed())?;
    report.inspection(&inspected.outcome, &inspected.inspection()?)?;
    report.traces(&inspected.outcome, &trace::compare_traces(&runner, &inspected, plotting))?;
    report.finish(&summary)?;
    Ok(summary)
}
