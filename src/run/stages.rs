//! Takes a command through its stages: each one's `setup`, then its plan, then its engines.

use std::sync::LazyLock;
use std::time::SystemTime;

use super::runner::{Precision, Runner, RunnerOptions};
use super::setup::{ActiveSetup, SetupFiles};
use super::{hollow, kept, own_program};
use crate::engine::launch::BuiltEngines;
use crate::engine::linked::links::Links;
use crate::engine::{CacheUse, VersionCheck};
use crate::error::{Error, Result};
use crate::notice;
use crate::plan::{Plan, Planner, RunRequest, more_than_one_case};
use crate::project::{EngineSet, Project};
use crate::suite::Suite;
use crate::suite::select::{self, Filters, SelectedSuite};

pub struct Stages<'a> {
    pub planner: Planner<'a>,
    setups: Setups<'a>,
}

/// Runs one `setup` at a time, and builds engines around it.
struct Setups<'a> {
    project: &'a Project,
    options: RunnerOptions<'a>,
    files: SetupFiles,
    /// The engines that this command has built.
    built: EngineSet,
    /// When the first setup started.
    since: Option<SystemTime>,
    active: Option<ActiveSetup>,
}

impl<'a> Stages<'a> {
    pub fn new(
        project: &'a Project,
        request: RunRequest,
        options: &RunnerOptions<'a>,
        files: SetupFiles,
    ) -> Result<Self> {
        let planner = Planner::new(project, request)?;
        hollow::mention_in_engines(project, planner.engines());
        Ok(Self { planner, setups: Setups::new(project, options, files) })
    }

    pub fn project(&self) -> &'a Project {
        self.setups.project
    }

    pub fn links(&self) -> &'a Links {
        self.setups.options.links
    }

    /// Ends the last stage's `setup`, so that stage's runner must have been dropped.
    pub fn next_plan(&mut self) -> Result<Option<Plan<'a>>> {
        self.setups.active = None;
        let plan = self.planner.next_stage(|suite, engines| self.setups.start(suite, engines))?;
        Ok(plan.inspect(hollow::mention_in_suites))
    }

    /// The first stage, for a command that takes one case or one suite.
    pub fn only_plan(&mut self) -> Result<Plan<'a>> {
        let plan = self.next_plan()?.expect("a selection is never empty");
        let (_, case) = plan.cases().next().expect("a plan is never empty");
        if self.planner.has_more_cases() {
            return Err(more_than_one_case(case));
        }
        Ok(plan)
    }

    /// The engines of `plan`. Their builds are brought up to date here, since its `setup` may have changed their files.
    pub fn runner<'p>(&mut self, plan: &'p Plan<'a>) -> Result<Runner<'p>> {
        self.runner_checking(plan, VersionCheck::First)
    }

    pub(super) fn runner_checking<'p>(&mut self, plan: &'p Plan<'a>, versions: VersionCheck) -> Result<Runner<'p>> {
        static NO_LINKS: LazyLock<Links> = LazyLock::new(Links::default);
        let mut options = self.setups.options_to_build(plan.live);
        options.build.versions = versions;
        // A linked engine is then left to its own command, which builds it again.
        if self.setups.has_outdated_own_program() {
            options.links = &NO_LINKS;
        }
        Runner::for_plan(plan, &options)
    }

    pub fn require_two_engines_for_bits(&self) -> Result<()> {
        if self.setups.options.precision == Precision::Bits && self.planner.engines().len() < 2 {
            return Err(Error::new("`--bits` compares engines with each other, and only one is selected"));
        }
        Ok(())
    }

    /// After a stage in which a case failed: keeps what its `setup` wrote, for `diff` and `show`.
    pub fn keep_setup_files(&self, plan: &Plan) {
        if let Some(active) = &self.setups.active {
            active.keep_files(plan.project, &plan.suites[0].suite);
        }
    }

    /// After a stage in which no case failed.
    pub fn forget_setup_files(&self, plan: &Plan) {
        if plan.has_setup() {
            kept::forget(plan.project, &plan.suites[0].suite);
        }
    }
}

impl<'a> Setups<'a> {
    fn new(project: &'a Project, options: &RunnerOptions<'a>, files: SetupFiles) -> Self {
        Self { project, options: options.clone(), files, built: EngineSet::default(), since: None, active: None }
    }

    /// The suite's `engines` are built first, since its steps may use them.
    fn start(&mut self, suite: &Suite, engines: EngineSet) -> Result<()> {
        self.active = None;
        let project = self.project;
        let files = self.files;
        if self.since.is_none() {
            self.since = Some(kept::next_file_time(project)?);
        }
        self.active = Some(ActiveSetup::start(project, suite, files, || self.build(engines))?);
        Ok(())
    }

    /// Builds those of `engines` that this command hasn't tried to build.
    fn build(&mut self, engines: EngineSet) -> Result<()> {
        let unbuilt = engines.without(self.built);
        let options = self.options_to_build(unbuilt);
        BuiltEngines::new(self.project, unbuilt, options.links, &options.build).map(drop)
    }

    /// Whether a setup has changed a file that went into the engines which this program links.
    fn has_outdated_own_program(&self) -> bool {
        let links = self.options.links;
        let Ok(program) = links.program() else { return false };
        let sources = || own_program::sources(program.as_ref(), &self.project.root);
        let has_changed = |since| own_program::has_any_changed(&sources(), since);
        !links.names().is_empty() && self.since.is_some_and(has_changed)
    }

    /// `--rebuild` doesn't apply again to engines that this command has built.
    fn options_to_build(&mut self, engines: EngineSet) -> RunnerOptions<'a> {
        let mut options = self.options.clone();
        if engines.without(self.built).is_empty() {
            options.build.cache = CacheUse::Reuse;
        }
        self.built = self.built.or(engines);
        options
    }
}

/// The suites that `filters` reach, by name. It runs only the setups that may write a suite's cases.
pub fn select_all(
    project: &Project,
    filters: &Filters,
    engines: EngineSet,
    options: &RunnerOptions,
    files: SetupFiles,
) -> Result<Vec<SelectedSuite>> {
    let mut selection = select::select(project, filters)?;
    let mut setups = Setups::new(project, options, files);
    while let Some(outline) = selection.waiting.front() {
        let engines = outline.all_engines().and(engines);
        // No engine is asked for a case here, and most setups need none.
        if let Err(error) = setups.build(engines) {
            notice::say(&format!("running `setup` without built engines: {}", error.message()));
        }
        setups.start(&outline.suite, engines)?;
        selection.read_next_waiting(project)?;
    }
    selection.suites.sort_by(|one, other| one.suite.name.cmp(&other.suite.name));
    Ok(selection.suites)
}
