//! Checks each engine against itself, changing one circumstance at a time.

mod check;
mod findings;
mod variation;

use std::collections::BTreeMap;

use super::rerun::{Auditor, EngineWork, SuiteCases};
use super::result::{AuditResult, EngineFailures};
use crate::engine::command_env::CommandEnv;
use crate::error::Result;
use crate::parallel;
use crate::plan::SuiteWork;
use crate::project::{EngineId, Project};
use crate::run::Stages;
use check::check;
use findings::UnstableGroups;
pub use findings::{CheckedEngine, Factor, RepeatFindings, UnstableCases};
use variation::{LOCALE, TIME_ZONES};

/// The cases that one process gets. Those of an `exec` engine share none, so they can be dealt out finely.
const STRETCH: usize = 10_000;
const EXEC_STRETCH: usize = 32;

pub fn audit(project: &Project, stages: Stages) -> Result<AuditResult<RepeatFindings>> {
    let installed = variation::installed_locale(&CommandEnv::of_project(project));
    let locale_installed = installed.is_some();
    let locale = installed.unwrap_or_else(|| LOCALE.into());
    let stand_in = if locale_installed { None } else { Some(variation::stand_in_locale()?) };
    let variations = variation::all(&locale, stand_in.as_ref());
    let mut engines = BTreeMap::new();
    let mut unstable = UnstableGroups::default();
    let mut failures = EngineFailures::default();

    Auditor::for_each_stage(stages, |auditor| {
        for engine in auditor.plan.live.iter() {
            let config = project.engine(engine);
            let pinned = variation::pinned(config);
            engines.entry(engine).or_insert(CheckedEngine {
                engine: config.name.clone(),
                cases: 0,
                failed: false,
                pinned,
            });
        }
        let stage = &auditor.plan.work();
        let works: Vec<EngineWork> =
            auditor.plan.live.iter().flat_map(|engine| stretches(auditor, stage, engine)).collect();
        for work in &works {
            engines.get_mut(&work.engine).expect("it is live").cases += work.case_count() as u64;
        }
        let jobs_each = auditor.runner.jobs.div_ceil(works.len().max(1));
        for checked in parallel::map(works, auditor.runner.jobs, |work| check(auditor, &work, &variations, jobs_each)) {
            let checked = checked?;
            unstable.merge(checked.unstable);
            failures.merge(checked.failures);
        }
        Ok(())
    })?;
    for checked in engines.values_mut() {
        checked.failed = failures.0.iter().any(|failure| failure.error.engine == checked.engine);
    }
    let engines = engines.into_values().collect();
    let findings = unstable.into_list();
    let fails = !findings.is_empty();
    Ok(AuditResult {
        found: RepeatFindings { time_zones: TIME_ZONES, locale, locale_installed, engines, findings },
        failures,
        fails,
    })
}

/// Cuts an engine's cases into stretches. One may span suites, since a process in the gate does.
fn stretches(auditor: &Auditor, suites: &[SuiteWork], engine: EngineId) -> Vec<EngineWork> {
    let size = if auditor.runner.spec(engine).config.is_exec() { EXEC_STRETCH } else { STRETCH };
    let mut works = Vec::new();
    let mut room = 0;
    for suite in suites.iter().map(|work| work.id) {
        let mut numbers = &auditor.numbers(suite, engine, |case| auditor.plan.known.expects_fault(case, engine))[..];
        while !numbers.is_empty() {
            if room == 0 {
                works.push(EngineWork { engine, suites: Vec::new() });
                room = size;
            }
            let taken = numbers.split_off(..room.min(numbers.len())).expect("no more than there are");
            works.last_mut().expect("one has room").suites.push(SuiteCases { suite, numbers: taken.into() });
            room -= taken.len();
        }
    }
    works
}
