//! Records goldens. Nothing is written unless every selected case can be recorded.

mod editor;
mod recorder;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::header;
use super::report::Report;
use super::runner::{Runner, RunnerOptions};
use super::summary::Summary;
use super::tally::Tally;
use crate::engine::Tracing;
use crate::engine::spec::EngineSpec;
use crate::error::{Exit, Result};
use crate::golden::store::GoldenLock;
use crate::plan::{self, Plan};
use crate::project::{ByEngine, EngineId};
use editor::Editor;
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

/// `plan` must have been made after `lock` was taken.
pub fn bless(
    plan: &Plan,
    lock: &GoldenLock,
    options: BlessOptions,
    runner_options: &RunnerOptions,
    report: &mut dyn Report,
) -> Result<BlessResult> {
    let recorder = Recorder::new(plan, options.from)?;
    let runner = Runner::for_plan(plan, runner_options)?;
    plan::require_everything_counts(plan)?;
    let started = Instant::now();
    let mut tally = Tally::new(header::describe(plan, &runner)?, report);
    let mut editor = Editor::new(plan, options.pruning);
    let receive = |Recording { mut outcome, new_record }| {
        if let Some(record) = new_record {
            editor.add(outcome.suite, record)?;
        }
        // Whether a known failure is fixed is for the gate to say.
        outcome.known.retain(|mark| !mark.passed);
        tally.push(outcome)?;
        Ok(ControlFlow::Continue(()))
    };
    let pool = runner.pool();
    let times = runner.run(
        pool,
        &plan.work(),
        Tracing::Off,
        |suite, case, answers| recorder.record(suite, case, answers),
        receive,
    )?;
    let mut summary = tally.finish(runner.close(pool), Summary::name_times(plan, &times), started.elapsed())?;
    if summary.failed() > 0 || !summary.faults.is_empty() || summary.cases() != summary.header.cases() {
        summary.exit = Exit::Fails;
        summary.header.orphans.clear();
        return Ok(BlessResult::Refused(Box::new(summary)));
    }
    let mut origins = ByEngine::default();
    for engine in plan.live.iter() {
        origins.insert(engine, origin(runner.spec(engine))?);
    }
    editor.write_all(lock, &origins).map(BlessResult::Written)
}

/// Which engine, version and platform a record comes from.
fn origin(spec: &EngineSpec) -> Result<Arc<str>> {
    let mut origin = format!("{} on {}-{}", spec.config.name, std::env::consts::OS, std::env::consts::ARCH);
    if let Some(first_line) = spec.version()?.as_deref().and_then(|printed| printed.trim().lines().next()) {
        origin += &format!(" with {}", first_line.trim());
    }
    Ok(origin.into())
}
