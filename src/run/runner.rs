//! Owns the engines of a stage, from their builds until the last of their processes has ended.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::engine::command_env::CommandEnv;
use crate::engine::launch::BuiltEngines;
use crate::engine::linked::links::Links;
use crate::engine::maths::shared::SharedMaths;
use crate::engine::spec::EngineSpec;
use crate::engine::{Answer, AskOptions, BuildOptions, Engine, Tracing};
use crate::error::Result;
use crate::judge::outcome::EngineError;
use crate::plan::known::{KnownEntry, KnownFailures};
use crate::plan::{Plan, SuiteId, SuiteWork};
use crate::platform::processes;
use crate::process::cleanup;
use crate::project::{ByEngine, EngineId, EngineSet, Project};
use crate::schedule::{self, EarlierCases, EngineTimes, Pool};
use crate::suite::Case;

#[derive(Clone)]
pub struct RunnerOptions<'a> {
    pub links: &'a Links,
    pub build: BuildOptions,
    pub jobs: usize,
    pub precision: Precision,
}

/// How closely engines are compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// By their lines, each on its own maths library.
    Printed,
    /// To the last bit, on one maths library.
    Bits,
}

pub struct Runner<'a> {
    pub project: &'a Project,
    pub jobs: usize,
    pub precision: Precision,
    known: &'a KnownFailures,
    /// The engines as the gate runs them.
    pool: Pool<'a>,
    engines: EngineSet,
    /// Linked engines that have to be restarted, which only a subprocess can be.
    restarted: EngineSet,
    /// What each new process gets before the cases that it is asked for.
    earlier: EarlierCases<'a>,
    _children: StopChildrenOnDrop,
    shared_maths: OnceLock<Result<SharedMaths>>,
    pub built: BuiltEngines<'a>,
}

impl<'a> Runner<'a> {
    /// Builds the plan's engines, and checks that they can be asked for its cases.
    pub(super) fn for_plan(plan: &'a Plan<'a>, options: &RunnerOptions<'a>) -> Result<Self> {
        let may_crash = plan.known.entries.iter().filter(|entry| entry.excuses_faults).filter_map(KnownEntry::engine);
        let restarted = if plan.has_setup() { plan.live } else { may_crash.collect() };
        let runner = Self::start(plan.project, plan.live, restarted, &plan.known, options)?;
        runner.pool.check(&plan.work())?;
        Ok(runner)
    }

    /// For cases that no suite has.
    pub fn for_engines(project: &'a Project, engines: EngineSet, options: &RunnerOptions<'a>) -> Result<Self> {
        static NONE_KNOWN: std::sync::LazyLock<KnownFailures> = std::sync::LazyLock::new(KnownFailures::default);
        Self::start(project, engines, EngineSet::default(), &NONE_KNOWN, options)
    }

    fn start(
        project: &'a Project,
        engines: EngineSet,
        restarted: EngineSet,
        known: &'a KnownFailures,
        options: &RunnerOptions<'a>,
    ) -> Result<Self> {
        let built = BuiltEngines::new(project, engines, options.links, &options.build)?;
        // Only now, since a daemon that a build leaves behind, such as Gradle's, is meant to outlive it.
        processes::adopt_orphans();
        let mut runner = Self {
            project,
            jobs: options.jobs,
            precision: options.precision,
            known,
            pool: Pool::new(Vec::new(), known, options.jobs),
            engines,
            restarted,
            earlier: EarlierCases::default(),
            _children: StopChildrenOnDrop,
            shared_maths: OnceLock::new(),
            built,
        };
        runner.pool = runner.new_pool()?;
        Ok(runner)
    }

    /// From now on each engine starts in a new process, which gets `earlier` first. That holds for every pool.
    pub(super) fn start_after(&mut self, earlier: EarlierCases<'a>) -> Result<()> {
        self.earlier = earlier;
        self.restarted = self.engines;
        self.pool = self.new_pool()?;
        Ok(())
    }

    pub fn spec(&self, engine: EngineId) -> &EngineSpec<'a> {
        self.built.spec(engine)
    }

    /// The engines as the gate runs them, in sessions that no other pool has used.
    pub fn new_pool(&self) -> Result<Pool<'a>> {
        self.pool_of(self.engines, |engine| {
            let needs_process = self.restarted.contains(engine) || self.precision == Precision::Bits;
            if needs_process { self.subprocess(engine) } else { self.built.engine(engine) }
        })
    }

    /// `engines` in processes of their own, even those that are linked.
    pub fn subprocess_pool(&self, engines: EngineSet) -> Result<Pool<'a>> {
        self.pool_of(engines, |engine| self.subprocess(engine))
    }

    /// One engine, in processes that have `env` in place of its own.
    pub fn pool_with_env(&self, engine: EngineId, env: CommandEnv) -> Result<Pool<'a>> {
        self.pool_of(EngineSet::only(engine), |engine| self.built.subprocess(engine, env.clone()))
    }

    fn subprocess(&self, engine: EngineId) -> Result<Arc<dyn Engine>> {
        match self.precision {
            Precision::Printed => self.built.subprocess(engine, self.spec(engine).env.clone()),
            Precision::Bits => self.on_shared_maths(engine),
        }
    }

    /// `engines` as `--bits` runs them, whether or not the command has that option.
    pub fn bits_pool(&self, engines: EngineSet) -> Result<Pool<'a>> {
        self.pool_of(engines, |engine| self.on_shared_maths(engine))
    }

    fn on_shared_maths(&self, engine: EngineId) -> Result<Arc<dyn Engine>> {
        let shared = self.shared_maths.get_or_init(|| SharedMaths::new(self.project, &self.built, self.engines));
        shared.as_ref().map_err(Clone::clone)?.engine(&self.built, engine)
    }

    fn pool_of(&self, engines: EngineSet, make: impl Fn(EngineId) -> Result<Arc<dyn Engine>>) -> Result<Pool<'a>> {
        let engines = engines.iter().map(|engine| Ok((engine, make(engine)?))).collect::<Result<_>>()?;
        Ok(Pool::new(engines, self.known, self.jobs).after(self.earlier.clone()))
    }

    pub fn pool(&self) -> &Pool<'a> {
        &self.pool
    }

    /// Puts `work` to the engines of `pool`.
    ///
    /// `judge` makes a result of each case's answers, on any thread. `receive` gets them in order, until it breaks.
    pub fn run<T: Send>(
        &self,
        pool: &Pool,
        work: &[SuiteWork],
        tracing: Tracing,
        judge: impl Fn(SuiteId, Case, &mut ByEngine<Answer>) -> Result<T> + Sync,
        mut receive: impl FnMut(T) -> Result<ControlFlow<()>>,
    ) -> Result<EngineTimes> {
        self.run_timed(pool, work, &AskOptions::new(tracing), judge, |result, _| receive(result))
    }

    /// The same, and `receive` also gets the engines' time on the case, if `options` asks for that.
    pub fn run_timed<T: Send>(
        &self,
        pool: &Pool,
        work: &[SuiteWork],
        options: &AskOptions,
        judge: impl Fn(SuiteId, Case, &mut ByEngine<Answer>) -> Result<T> + Sync,
        mut receive: impl FnMut(T, Duration) -> Result<ControlFlow<()>>,
    ) -> Result<EngineTimes> {
        if work.iter().all(|work| work.numbers.is_empty()) {
            return Ok(EngineTimes::new());
        }
        schedule::run(pool, work, options, &judge, &mut receive)
    }

    /// The answers to the one case of `work`.
    pub fn ask(&self, pool: &Pool, work: SuiteWork, tracing: Tracing) -> Result<(ByEngine<Answer>, EngineTimes)> {
        let mut taken = ByEngine::default();
        let keep = |answers| {
            taken = answers;
            Ok(ControlFlow::Continue(()))
        };
        let times = self.run(pool, &[work], tracing, |_, _, answers| Ok(std::mem::take(answers)), keep)?;
        Ok((taken, times))
    }

    /// Ends the sessions of `pool`, and gives what its engines did wrong after their last case.
    pub fn close(&self, pool: &Pool) -> Vec<EngineError> {
        pool.close().iter().map(|(engine, fault)| EngineError::new(self.project.engine_name(engine), fault)).collect()
    }
}

struct StopChildrenOnDrop;

impl Drop for StopChildrenOnDrop {
    fn drop(&mut self) {
        cleanup::stop_all_children();
    }
}
