//! Makes new inputs for a suite, compares the live engines on them, and shrinks the first on which they differ.
//!
//! Inputs depend on the seed alone and are judged in order, so the number of jobs changes no finding.

mod domain;
mod draw;
pub mod paste;
mod range;
pub mod save;
mod search;
mod shape;
mod shrink;
mod summary;
mod trial;

use std::time::Instant;

use crate::error::{Error, Result};
use crate::plan::known::KnownFailures;
use crate::plan::{Goldens, RunRequest};
use crate::project::{EngineSet, Project};
use crate::run::{RunnerOptions, SetupFiles, Stages};
use crate::suite::Suite;
use crate::suite::load::{self, SuitePath};
use crate::suite::select::Filters;
pub use search::FuzzRequest;
pub use shape::KnownToFail;
use shape::SuiteShapes;
pub use summary::{FuzzFinding, FuzzSummary, ShapeSummary, TrialCounts};
pub use trial::FindingKind;
use trial::TrialRunner;

/// The suite called `name`.
pub fn find(project: &Project, name: &str) -> Result<SuitePath> {
    let mut suites = load::find(project)?;
    match suites.iter().position(|found| found.name == name) {
        Some(at) => Ok(suites.swap_remove(at)),
        None => {
            Err(Error::new(format!("there is no suite `{name}`"))
                .nearest(name, suites.iter().map(|found| &*found.name)))
        }
    }
}

/// Fuzzes the suite, and calls `advance` for each input that is judged.
pub fn fuzz(
    project: &Project,
    found: &SuitePath,
    request: FuzzRequest,
    options: &RunnerOptions,
    advance: &dyn Fn(),
) -> Result<FuzzSummary> {
    let of_suite = RunRequest::new(Filters::suite(&found.name), request.engines, Goldens::LeaveOut);
    let mut stages = Stages::new(project, of_suite, options, SetupFiles::Fresh)?;
    let mut plan = stages.only_plan()?;
    let suite = &plan.suites[0].suite;
    let SuiteShapes { shapes, known, unpaired_ops } = SuiteShapes::new(&plan, suite, request.named_engines)?;
    plan.live = shapes.iter().fold(EngineSet::default(), |live, shape| live.or(shape.engines));
    plan.suites[0].engines = plan.live;
    let suite = &plan.suites[0].suite;
    plan.known = KnownFailures::default();
    let mut summary = FuzzSummary {
        shapes: shapes.iter().map(|shape| ShapeSummary::new(project, shape)).collect(),
        known,
        unpaired_ops: unpaired_ops.into_iter().collect(),
        left_out: project.names_in(project.all_engines().without(request.engines)),
        ..FuzzSummary::default()
    };

    let runner = stages.runner(&plan)?;
    let started = Instant::now();
    let pool = runner.new_pool()?.stopping_at_breakdowns();
    let bare = Suite { entries: Vec::new(), defaults: Vec::new(), ..suite.clone() };
    let trials = TrialRunner { plan: &plan, runner: &runner, pool: &pool, shapes: &shapes, bare: &bare, timeout: None };
    if let Some(failed) = search::first_failure(&trials, request, &mut summary, advance)? {
        summary.finding = Some(search::shrink_and_confirm(&trials, *failed, request.seed)?);
    }
    summary.faults = runner.close(&pool);
    summary.elapsed = started.elapsed();
    Ok(summary)
}
