//! Builds engines, and reuses a build only while nothing that could have gone into it has changed.

mod clash;
mod reach;
mod record;
mod snapshot;
mod steps;
mod toolchain;
mod turns;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use super::spec::EngineSpec;
use crate::error::Result;
use crate::parallel;
use crate::project::lock::{Access, Lock, LockGuard};
use crate::project::{EngineId, Project};
use record::Reason;
use steps::Build;
pub use steps::{VersionCheck, version_hash};

#[derive(Clone)]
pub struct BuildOptions {
    pub cache: CacheUse,
    /// Files that this run writes, and that so start no build.
    pub reports: Vec<PathBuf>,
    /// How many builds may run at once.
    pub jobs: usize,
    pub versions: VersionCheck,
}

/// Builds that are taken to be up to date.
#[derive(Default)]
pub struct ReadyBuilds {
    /// It keeps other runs from building while this one uses them.
    pub in_use: Option<LockGuard>,
    /// The engines whose `version` hasn't been run, each with the hash of what it printed at their last build.
    pub assumed_versions: Vec<(EngineId, String)>,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self { cache: CacheUse::default(), reports: Vec::new(), jobs: parallel::cores(), versions: VersionCheck::First }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CacheUse {
    #[default]
    Reuse,
    Rebuild,
}

/// Brings every engine's build up to date.
pub fn build_all<'a>(
    project: &Project,
    specs: impl Iterator<Item = &'a EngineSpec<'a>>,
    options: &BuildOptions,
) -> Result<ReadyBuilds> {
    let specs: Vec<_> = specs.filter(|spec| spec.config.build.is_some()).collect();
    if specs.is_empty() {
        return Ok(ReadyBuilds::default());
    }
    let reports = all_reports(project, &options.reports)?;
    let mut builds = Vec::new();
    for spec in specs {
        builds.extend(Build::of(spec, &reports)?);
    }
    clash::refuse_shared_programs(&builds)?;
    let ready = bring_up_to_date(project, &builds, options)?;
    clash::refuse_shared_objects(&builds)?;
    Ok(ready)
}

fn bring_up_to_date(project: &Project, builds: &[Build], options: &BuildOptions) -> Result<ReadyBuilds> {
    let in_use = Lock::new(&project.state, "build").acquire(Access::Shared, "is building")?;
    if due_builds(builds, options.cache, options.versions)?.is_empty() {
        let assumed = builds.iter().filter(|_| options.versions == VersionCheck::Later);
        let assumed_versions = assumed.filter_map(|build| Some((build.spec.id, build.recorded_version()?))).collect();
        return Ok(ReadyBuilds { in_use: Some(in_use), assumed_versions });
    }
    let in_use = build_those_due(project, builds, options, in_use)?;
    Ok(ReadyBuilds { in_use: Some(in_use), assumed_versions: Vec::new() })
}

fn build_those_due(
    project: &Project,
    builds: &[Build],
    options: &BuildOptions,
    in_use: LockGuard,
) -> Result<LockGuard> {
    let lock = Lock::new(&project.state, "build");
    // A `setup` may call parity. The caller runs no engine until that ends, and its lock keeps all others out.
    if lock.is_held_by_caller() {
        run_all(due_builds(builds, options.cache, VersionCheck::First)?, options.jobs)?;
        return Ok(in_use);
    }
    // A lock can't change its kind in one step, so builders take turns, and no other can build in the gap.
    drop(in_use);
    let _turn = Lock::new(&project.state, "builder").acquire(Access::Exclusive, "is about to build")?;
    let due = due_builds(builds, options.cache, VersionCheck::First)?;
    if !due.is_empty() {
        let _alone = lock.acquire(Access::Exclusive, "is running the last build")?;
        run_all(due, options.jobs)?;
    }
    lock.acquire(Access::Shared, "is building")
}

/// The reports of this run and of earlier ones, which are noted so that one run's report starts no build in the next.
fn all_reports(project: &Project, own: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    const FILE: &str = "reports";
    let noted = std::fs::read_to_string(project.state.join(FILE)).unwrap_or_default();
    let mut reports: BTreeSet<PathBuf> = noted.lines().map(PathBuf::from).collect();
    for report in own {
        if reports.insert(report.clone()) {
            project.state.open(FILE)?.write_all(format!("{}\n", report.display()).as_bytes())?;
        }
    }
    Ok(reports)
}

fn due_builds<'b>(
    builds: &'b [Build<'b>],
    cache: CacheUse,
    versions: VersionCheck,
) -> Result<Vec<(&'b Build<'b>, Reason)>> {
    let check = |build: &Build| match cache {
        CacheUse::Reuse => build.reason_to_run(versions),
        CacheUse::Rebuild => Ok(Some(Reason::NothingCached)),
    };
    let mut due = Vec::new();
    for (build, reason) in builds.iter().zip(parallel::map(builds.iter().collect(), builds.len(), check)) {
        if let Some(reason) = reason? {
            due.push((build, reason));
        }
    }
    Ok(due)
}

fn run_all(due: Vec<(&Build, Reason)>, jobs: usize) -> Result<()> {
    let groups = turns::groups(due, |(build, _)| &build.claims);
    let run_in_turn = |group: Vec<(&Build, Reason)>| group.iter().try_for_each(|(build, reason)| build.run(reason));
    parallel::map(groups, jobs, run_in_turn).into_iter().collect()
}
