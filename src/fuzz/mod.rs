//! Makes new inputs for a suite, compares the live engines on them, and shrinks the first on which they differ.
//!
//! Inputs depend only on the seed and on what the engines print, and are judged in order, so the number of jobs
//! changes no finding.

mod answer_columns;
mod changes;
mod describe;
mod domain;
mod draw;
mod event;
mod finding;
mod finer;
mod glare;
mod judge;
mod lengths;
mod outside;
mod overrides;
pub mod paste;
mod range;
mod rare;
mod rule_out;
pub mod save;
mod scalars;
mod search;
mod sequence;
mod shape;
mod shrink;
mod simpler;
mod sizes;
mod slow;
mod summary;
mod text;
mod trial;
mod widen;
mod within;

use std::time::Instant;

use crate::error::{Error, Result};
use crate::plan::known::KnownFailures;
use crate::plan::{Goldens, RunRequest};
use crate::project::{EngineSet, Project};
use crate::run::{RunnerOptions, SetupFiles, Stages};
use crate::suite::Suite;
use crate::suite::load::{self, SuitePath};
use crate::suite::select::Filters;
use domain::InputDomain;
pub use event::SearchEvent;
use finding::FindingMaker;
pub use judge::FindingKind;
pub use outside::Departure;
pub use rule_out::{OutsideExamples, OutsideInput};
pub use search::FuzzRequest;
pub use shape::KnownToFail;
use shape::SuiteShapes;
pub use summary::{FuzzFinding, FuzzSummary, RingCounts, ShapeSummary, SlowInput, TrialCounts};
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

/// Fuzzes the suite, and tells `notify` what it is doing.
pub fn fuzz(
    project: &Project,
    found: &SuitePath,
    request: FuzzRequest,
    options: &RunnerOptions,
    notify: &dyn Fn(SearchEvent),
) -> Result<FuzzSummary> {
    let of_suite = RunRequest::new(Filters::suite(&found.name), request.engines, Goldens::LeaveOut);
    let mut stages = Stages::new(project, of_suite, options, SetupFiles::Fresh)?;
    let mut plan = stages.only_plan()?;
    let suite = &plan.suites[0].suite;
    let SuiteShapes { mut shapes, known, unpaired_ops, bound_uses } =
        SuiteShapes::new(&plan, suite, request.named_engines)?;
    plan.live = shapes.iter().fold(EngineSet::default(), |live, shape| live.or(shape.engines));
    plan.suites[0].engines = plan.live;
    let suite = &plan.suites[0].suite;
    plan.known = KnownFailures::default();
    let mut summary = FuzzSummary {
        known,
        unpaired_ops: unpaired_ops.into_iter().collect(),
        left_out: project.names_in(project.all_engines().without(request.engines)),
        ..FuzzSummary::default()
    };

    let runner = stages.runner(&plan)?;
    let pool = TrialRunner::new_pool(&runner, &plan)?;
    let started = Instant::now();
    let deadline = request.time.map(|time| started + time);
    let bare = Suite { entries: Vec::new(), defaults: Vec::new(), ..suite.clone() };
    let engines =
        TrialRunner { plan: &plan, runner: &runner, pool: &pool, shapes: &[], bare: &bare, timeout: None, deadline };
    for (shape, key) in answer_columns::find(&TrialRunner { shapes: &shapes, ..engines })? {
        shapes[shape.place()].domains[&key] = InputDomain::Unread;
    }
    summary.shapes = shapes.iter().map(|shape| ShapeSummary::new(project, shape)).collect();

    let trials = TrialRunner { shapes: &shapes, ..engines };
    let maker =
        FindingMaker { trials: &trials, bound_uses: &bound_uses, seed: request.seed, time: request.time, notify };
    summary.finding = search::first_finding(&maker, request.cases, &mut summary)?;
    summary.faults = runner.close(&pool);
    summary.elapsed = started.elapsed();
    Ok(summary)
}
