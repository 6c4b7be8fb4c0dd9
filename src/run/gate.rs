//! The commands that give a verdict: `run` for every selected case, and `diff` for one case.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::confirm::{Receive, while_confirming};
use super::header::{self, NamedFiles};
use super::order::{DiffOrder, FailedAnswers, Suspects};
use super::page_work::{PageInspector, PageWork};
use super::report::Report;
use super::retrace::TraceChoice;
use super::runner::Runner;
use super::same_answers::SameAnswers;
use super::stages::Stages;
use super::summary::Summary;
use super::tally::Tally;
use super::trace::{self, Plotting};
use super::unmatched::Matches;
use crate::engine::{Answer, AskOptions, Timing, VersionCheck};
use crate::error::{Exit, Result};
use crate::explain::align::AlignLimits;
use crate::judge::outcome::Outcome;
use crate::judge::referee::Referee;
use crate::plan::{self, Plan, SuiteId};
use crate::project::ByEngine;
use crate::schedule::EngineTimes;
use crate::suite::Case;

#[derive(Clone, Copy, Default)]
pub struct GateOptions {
    pub fail_fast: bool,
    pub page: PageWork,
    pub timing: Timing,
}

/// A runner for `plan`, once it is certain that a pass would mean something.
fn start<'a, 'p>(stages: &mut Stages<'a>, plan: &'p Plan<'a>, versions: VersionCheck) -> Result<Runner<'p>> {
    plan.require_comparisons()?;
    stages.require_two_engines_for_bits()?;
    stages.planner.require_comparison()?;
    let runner = stages.runner_checking(plan, versions)?;
    plan::require_suites_count(plan)?;
    stages.planner.require_everything_counts()?;
    Ok(runner)
}

struct JudgedCase {
    outcome: Outcome,
    failed_answers: Option<Box<FailedAnswers>>,
}

fn judge(
    plan: &Plan,
    suite: SuiteId,
    case: Case,
    answers: &mut ByEngine<Answer>,
    page: &PageInspector,
) -> Result<JudgedCase> {
    let outcome = Referee::new(plan, suite, case, answers).judge()?;
    let outcome = page.inspect(plan, case, answers, outcome)?;
    Ok(JudgedCase { failed_answers: FailedAnswers::take(plan, case, &outcome, answers), outcome })
}

/// `None` if a cached build turned out to be out of date. `receive` has then got nothing.
fn run_cases(
    plan: &Plan,
    runner: &Runner,
    timing: Timing,
    page: &PageInspector,
    same_answers: &SameAnswers,
    receive: Receive<(JudgedCase, Duration)>,
) -> Result<Option<EngineTimes>> {
    let options = AskOptions::default().with_timing(timing);
    let fails = |(judged, _): &(JudgedCase, Duration)| judged.outcome.status.fails();
    while_confirming(&runner.built, &options, fails, receive, |receive| {
        let judge = |suite, case: Case, answers: &mut ByEngine<Answer>| {
            same_answers.note(suite, case, answers);
            judge(plan, suite, case, answers, page)
        };
        runner.run_timed(runner.pool(), &plan.work(), &options, judge, |judged, took| receive((judged, took)))
    })
}

/// Runs every stage, and tells `report` of every outcome.
pub fn run(mut stages: Stages, options: GateOptions, report: &mut dyn Report) -> Result<Summary> {
    let mut tally = Tally::before_stages(report);
    let mut times = Vec::new();
    let mut faults = Vec::new();
    let mut program_files = BTreeMap::new();
    let mut matches = Matches::default();
    let mut elapsed = Duration::ZERO;
    let page = PageInspector::new(options.page);
    let mut to_trace = TraceChoice::default();
    let mut suspects = Suspects::default();
    while let Some(plan) = &stages.next_plan()? {
        let mut runner = start(&mut stages, plan, VersionCheck::Later)?;
        let named_files = NamedFiles::before_cases(plan, &runner);
        tally.start_stage(header::describe(plan, &runner)?, &plan.project.names_in(plan.project.all_engines()));
        let started = Instant::now();
        let mut has_failed = false;
        let mut receive = |(JudgedCase { outcome, failed_answers }, took)| {
            if let Some(answers) = failed_answers {
                suspects.consider(&outcome, *answers);
            }
            if options.page == PageWork::OwnPage {
                to_trace.consider(&outcome);
            }
            has_failed |= outcome.status.fails();
            tally.push(outcome.with_time(took))?;
            Ok(if options.fail_fast && tally.has_failed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let mut same_answers = SameAnswers::new(plan);
        let stage_times = loop {
            if let Some(times) = run_cases(plan, &runner, options.timing, &page, &same_answers, &mut receive)? {
                break times;
            }
            same_answers = SameAnswers::new(plan);
            drop(runner);
            runner = start(&mut stages, plan, VersionCheck::First)?;
        };
        times.extend(Summary::name_times(plan, &stage_times));
        elapsed += started.elapsed();
        for rerun in suspects.look_into(plan, &runner) {
            to_trace.note_rerun(&rerun);
            tally.add_rerun(rerun);
        }
        to_trace.trace(plan, &runner, &mut tally)?;
        let closing = Instant::now();
        faults.extend(runner.close(runner.pool()));
        elapsed += closing.elapsed();
        matches.note_stage(plan, &runner);
        program_files.extend(named_files.left_alone(plan));
        if has_failed {
            stages.keep_setup_files(plan);
        } else {
            stages.forget_setup_files(plan);
            same_answers.mention();
        }
        if options.fail_fast && tally.has_failed() {
            break;
        }
    }
    // The last suites to be read may have had no selected case, and so no stage.
    stages.planner.require_comparison()?;
    stages.planner.require_everything_counts()?;
    tally.settle_known(stages.planner.known.descriptions());
    let findings = tally.release_all()?;
    let mut summary = tally.finish(faults, times, elapsed)?;
    if summary.failed() > 0 && summary.header.overridden.is_empty() {
        findings.save(stages.project());
    }
    summary.header.program_files = program_files;
    matches.conclude(stages.project(), &mut summary)?;
    if summary.exit == Exit::Holds {
        stages.links().require_test_engines_ran(&summary.header.engines)?;
    }
    report.finish(&summary)?;
    Ok(summary)
}

/// The gate for one case, after which `report` also hears of its inspection and traces.
///
/// `after` names cases that each process gets first.
pub fn diff(mut stages: Stages, after: &[String], plotting: Plotting, report: &mut dyn Report) -> Result<Summary> {
    let plan = &stages.only_plan()?;
    let order = DiffOrder::new(plan, after)?;
    let mut runner = start(&mut stages, plan, VersionCheck::First)?;
    let started = Instant::now();
    let inspected = order.inspect(&mut runner)?;
    let mut tally = Tally::new(header::describe(plan, &runner)?, report);
    tally.push(inspected.outcome.clone().with_time(inspected.times.values().sum()))?;
    let faults = runner.close(runner.pool());
    let summary = tally.finish(faults, Summary::name_times(plan, &inspected.times), started.elapsed())?;
    report.inspection(&inspected.outcome, &inspected.inspection(Some(AlignLimits::ONE_CASE))?)?;
    report.traces(&inspected.outcome, &trace::explain_traces(&runner, &inspected, plotting))?;
    report.finish(&summary)?;
    Ok(summary)
}
