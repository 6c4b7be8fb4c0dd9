//! Checks each engine against itself, changing one circumstance at a time.

mod check;
mod factor;
mod findings;
mod locale_reader;
mod locales;
mod unvaried;
mod variables;
mod variation;

use std::collections::{BTreeMap, BTreeSet};

use super::rerun::{Auditor, EngineWork, SuiteCases};
use super::result::{AuditResult, EngineFailures};
use crate::engine::command_env::CommandEnv;
use crate::engine::spec::EngineSpec;
use crate::error::Result;
use crate::parallel;
use crate::plan::SuiteWork;
use crate::project::engine_config::EngineConfig;
use crate::project::{EngineId, Project};
use crate::run::Stages;
use check::check;
pub use factor::Factor;
use findings::UnstableGroups;
pub use findings::{CheckedEngine, RepeatFindings, UnstableCases};
pub use locales::LocaleSource;
use locales::TriedLocale;
pub use unvaried::UnvariedReason;
use variation::TIME_ZONES;

/// The cases that one process gets. Those of an `exec` engine share none, so they can be dealt out finely.
const STRETCH: usize = 10_000;
const EXEC_STRETCH: usize = 32;

pub fn audit(project: &Project, stages: Stages) -> Result<AuditResult<RepeatFindings>> {
    let locales = locales::find(&CommandEnv::of_project(project))?;
    let variations = variation::all(&locales);
    let mut engines = BTreeMap::new();
    let mut unstable = UnstableGroups::default();
    let mut failures = EngineFailures::default();

    Auditor::for_each_stage(stages, |auditor| {
        for engine in auditor.plan.live.iter() {
            engines.entry(engine).or_insert_with(|| not_yet_checked(auditor.runner.spec(engine), &locales));
        }
        let stage = &auditor.plan.work();
        let works: Vec<EngineWork> =
            auditor.plan.live.iter().flat_map(|engine| stretches(auditor, stage, engine)).collect();
        let jobs_each = auditor.runner.jobs.div_ceil(works.len().max(1));
        let check_one = |work| check(auditor, work, &variations, jobs_each);
        for (work, checked) in works.iter().zip(parallel::map(works.iter().collect(), auditor.runner.jobs, check_one)) {
            let checked = checked?;
            let engine = engines.get_mut(&work.engine).expect("it is live");
            engine.cases += work.case_count() as u64;
            engine.needed_variables.extend(checked.needed_variables);
            if has_cases_to_reverse(work, project.engine(work.engine)) {
                engine.not_varied.remove(&Factor::Order);
            }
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
        found: RepeatFindings { time_zones: TIME_ZONES, locales, kept_variables: variables::kept(), engines, findings },
        failures,
        fails,
    })
}

fn not_yet_checked(spec: &EngineSpec, locales: &[TriedLocale]) -> CheckedEngine {
    let mut not_varied = BTreeMap::from([(Factor::Order, UnvariedReason::OneCase)]);
    for factor in Factor::ALL {
        not_varied.extend(unvaried::reason(factor, spec, locales).map(|reason| (factor, reason)));
    }
    let engine = spec.config.name.clone();
    CheckedEngine { engine, cases: 0, failed: false, not_varied, needed_variables: BTreeSet::new() }
}

/// A `batch` engine has a process per suite.
fn has_cases_to_reverse(work: &EngineWork, engine: &EngineConfig) -> bool {
    if engine.is_batch() { work.suites.iter().any(|cases| cases.numbers.len() > 1) } else { work.case_count() > 1 }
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
