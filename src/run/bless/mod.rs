//! Records goldens. Nothing is written unless every selected case can be recorded.

mod editor;
mod recorder;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::header;
use super::report::Report;
use super::same_answers::SameAnswers;
use super::stages::Stages;
use super::summary::Summary;
use super::tally::Tally;
use crate::engine::spec::EngineSpec;
use crate::engine::{Answer, Tracing};
use crate::error::{Error, Exit, Result};
use crate::golden::RecordOrigin;
use crate::golden::store::GoldenLock;
use crate::plan::{self, Plan, PlannedSuite};
use crate::project::{ByEngine, EngineId};
use crate::suite::Case;
use editor::{Editor, NewRecords};
pub use editor::{GoldenChanges, Pruning, Renaming};
use recorder::{Recorder, Recording};

pub enum BlessResult {
    Written(Vec<GoldenChanges>),
    /// The sources didn't agree, or an engine failed.
    Refused(Box<Summary>),
}

#[derive(Clone, Copy)]
pub struct BlessOptions {
    /// The plan's one engine, which is recorded whatever the others print.
    pub from: Option<EngineId>,
    pub pruning: Pruning,
}

/// A stage that has run, with the records that wait to be written.
struct RecordedStage<'a> {
    plan: Plan<'a>,
    records: NewRecords,
}

/// `stages` must have been made after `lock` was taken.
pub fn bless(
    mut stages: Stages,
    lock: &GoldenLock,
    options: BlessOptions,
    report: &mut dyn Report,
) -> Result<BlessResult> {
    let mut tally = Tally::before_stages(report);
    let mut recorded: Vec<RecordedStage> = Vec::new();
    let mut origins = ByEngine::default();
    let mut times = Vec::new();
    let mut faults = Vec::new();
    let mut elapsed = Duration::ZERO;
    while let Some(plan) = stages.next_plan()? {
        if stages.planner.is_done() {
            require_something_to_record(recorded.iter().map(|stage| &stage.plan).chain([&plan]))?;
        }
        let recorder = Recorder::new(&plan, options.from)?;
        let runner = stages.runner(&plan)?;
        plan::require_suites_count(&plan)?;
        stages.planner.require_everything_counts()?;
        let started = Instant::now();
        tally.start_stage(header::describe(&plan, &runner)?, &plan.project.names_in(plan.project.all_engines()));
        let mut records = NewRecords::new(&plan);
        let mut has_failed = false;
        let receive = |Recording { mut outcome, new_record }| {
            if let Some(record) = new_record {
                records.add(outcome.suite, record)?;
            }
            // Whether a known failure is fixed is for the gate to say.
            outcome.known.retain(|mark| !mark.passed);
            has_failed |= outcome.status.fails();
            tally.push(outcome)?;
            Ok(ControlFlow::Continue(()))
        };
        let same_answers = SameAnswers::new(&plan);
        let record = |suite, case: Case, answers: &mut ByEngine<Answer>| {
            same_answers.note(suite, case, answers);
            recorder.record(suite, case, answers)
        };
        let stage_times = runner.run(runner.pool(), &plan.work(), Tracing::Off, record, receive)?;
        times.extend(Summary::name_times(&plan, &stage_times));
        faults.extend(runner.close(runner.pool()));
        elapsed += started.elapsed();
        if has_failed {
            stages.keep_setup_files(&plan);
        } else {
            stages.forget_setup_files(&plan);
            same_answers.mention();
            for engine in plan.live.iter() {
                origins.insert(engine, origin(runner.spec(engine))?);
            }
        }
        drop(runner);
        recorded.push(RecordedStage { plan, records });
    }
    // The last suites to be read may have had no selected case, and so no stage.
    require_something_to_record(recorded.iter().map(|stage| &stage.plan))?;
    stages.planner.require_everything_counts()?;
    let mut summary = tally.finish(faults, times, elapsed)?;
    if summary.failed() > 0 || !summary.faults.is_empty() || summary.cases() != summary.header.cases() {
        summary.exit = Exit::Fails;
        summary.header.orphans.clear();
        return Ok(BlessResult::Refused(Box::new(summary)));
    }
    write_all(recorded, options.pruning, lock, &origins).map(BlessResult::Written)
}

fn require_something_to_record<'a>(mut plans: impl Iterator<Item = &'a Plan<'a>>) -> Result<()> {
    if plans.any(|plan| !plan.orphans.is_empty() || plan.suites.iter().any(PlannedSuite::writes_golden)) {
        return Ok(());
    }
    Err(Error::new("every selected suite has `golden: false`, so there is nothing to record"))
}

fn write_all(
    stages: Vec<RecordedStage>,
    pruning: Pruning,
    lock: &GoldenLock,
    origins: &ByEngine<RecordOrigin>,
) -> Result<Vec<GoldenChanges>> {
    let (plans, records): (Vec<_>, Vec<_>) = stages.into_iter().map(|stage| (stage.plan, stage.records)).unzip();
    let editor = |(plan, records)| Editor::new(plan, records, pruning);
    let editors = plans.iter().zip(records).map(editor).collect::<Result<Vec<_>>>()?;
    for editor in &editors {
        editor.require_unchanged()?;
    }
    let mut changes = Vec::new();
    for editor in &editors {
        changes.extend(editor.write_all(lock, origins)?);
    }
    Ok(changes)
}

/// Which engine, version and platform a record comes from.
fn origin(spec: &EngineSpec) -> Result<RecordOrigin> {
    let mut platform = format!(" on {}-{}", std::env::consts::OS, std::env::consts::ARCH);
    if let Some(first_line) = spec.version()?.as_deref().and_then(|printed| printed.trim().lines().next()) {
        platform += &format!(" with {}", first_line.trim());
    }
    Ok(RecordOrigin { engine: spec.config.name.as_str().into(), platform })
}
