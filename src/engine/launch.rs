//! Turns the engines of `parity.yaml` into ones that can be asked.

use std::sync::{Arc, Mutex};

use super::batch::Batch;
use super::build::{self, BuildOptions, ReadyBuilds};
use super::command_env::CommandEnv;
use super::exec::Exec;
use super::interface::Engine;
use super::library::Library;
use super::linked::build_choice::selects_other_code;
use super::linked::guard::ExitGuard;
use super::linked::in_process::InProcess;
use super::linked::links::{Links, serve_arguments};
use super::program::Program;
use super::runtimes;
use super::serve::{Serve, Server};
use super::spec::EngineSpec;
use super::step::Step;
use crate::error::Result;
use crate::project::command::Command;
use crate::project::document::At;
use crate::project::engine_config::EngineKind;
use crate::project::{ByEngine, EngineId, EngineSet, Project};

/// Engines whose builds are up to date.
pub struct BuiltEngines<'a> {
    specs: ByEngine<EngineSpec<'a>>,
    links: &'a Links,
    /// The linked engines whose own command has been run once, and so has nothing more to compile.
    compiled: Mutex<EngineSet>,
    builds: ReadyBuilds,
    _exit_guard: Option<ExitGuard>,
}

impl<'a> BuiltEngines<'a> {
    pub fn new(project: &'a Project, engines: EngineSet, links: &'a Links, options: &BuildOptions) -> Result<Self> {
        let mut specs = ByEngine::default();
        for engine in engines.iter() {
            specs.insert(engine, EngineSpec::new(project, engine)?);
        }
        runtimes::drop_python_bytecode(project);
        let builds = build::build_all(project, specs.iter().map(|(_, spec)| spec), options)?;
        if builds.in_use.is_some() {
            runtimes::drop_python_bytecode(project);
        }
        let _exit_guard = (!links.functions.is_empty()).then(ExitGuard::new);
        Ok(Self { specs, links, compiled: Mutex::default(), builds, _exit_guard })
    }

    /// Runs the `version` commands that were left for later, and says whether every build is still up to date.
    pub fn confirm_versions(&self) -> Result<bool> {
        for (engine, assumed) in &self.builds.assumed_versions {
            if build::version_hash(self.spec(*engine))? != *assumed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn spec(&self, engine: EngineId) -> &EngineSpec<'a> {
        &self.specs[engine]
    }

    /// The engine as `parity.yaml` has it. One that this program links is called in this process, unless it has a
    /// folder or an environment of its own, which threads can't have.
    pub fn engine(&self, engine: EngineId) -> Result<Arc<dyn Engine>> {
        let spec = self.spec(engine);
        let config = spec.config;
        let can_be_a_thread = self.is_own(spec) && config.cwd.is_none() && config.env.is_empty();
        match self.links.functions.get(&config.name).filter(|_| can_be_a_thread) {
            Some(function) => Ok(Arc::new(InProcess::new(spec, function.clone())?)),
            None => self.subprocess(engine, spec.env.clone()),
        }
    }

    /// The engine as a subprocess in `env`, even if it is linked.
    pub fn subprocess(&self, engine: EngineId, env: CommandEnv) -> Result<Arc<dyn Engine>> {
        let spec = self.spec(engine);
        Ok(match &spec.config.kind {
            EngineKind::Exec(config) => Arc::new(Exec::new(spec, config, env)?),
            EngineKind::Batch(config) => Arc::new(Batch(Program::new(spec, config, env)?)),
            EngineKind::Serve(command) => {
                Arc::new(Serve::new(spec.arguments(command)?, env, spec.config.timeout, Server::Users))
            }
            EngineKind::Library(config) => Arc::new(Library::new(spec, config, env)?),
            EngineKind::Linked(command) => Arc::new(self.served_link(engine, command, env)?),
        })
    }

    fn served_link(&self, engine: EngineId, command: &At<Command>, env: CommandEnv) -> Result<Serve> {
        let spec = self.spec(engine);
        let name = &spec.config.name;
        if self.is_own(spec) {
            let mut env = env.for_own_program();
            let arguments = self.links.own_serve_command(name, &mut env)?;
            return Ok(Serve::new(arguments, env, spec.config.timeout, Server::Linked));
        }
        let mut arguments = spec.arguments(command)?;
        arguments.extend(serve_arguments(name));
        let mut compiled = self.compiled.lock().unwrap();
        if !compiled.contains(engine) {
            // The command may have to compile first, which no case's timeout should cover.
            let what = format!("starting the linked engine `{name}`");
            Step { project: spec.project, env: &spec.env, what: &what, log_name: name }.run(&arguments)?;
            *compiled = compiled.or(EngineSet::only(engine));
        }
        Ok(Serve::new(arguments, env, spec.config.timeout, Server::Linked))
    }

    /// Whether the engine is that of the program in [`Links`]. Engines that are built in different ways, say with and
    /// without `--release`, can't both be that program, so each of those is left to its own command. So is one
    /// whose command selects other code than a test may have been built with.
    fn is_own(&self, spec: &EngineSpec) -> bool {
        let project = spec.project;
        let is_alike = |other| spec.config.is_started_like(project.engine(other));
        spec.config.is_linked()
            && self.links.names().contains(&spec.config.name.as_str())
            && self.links.engines_of(project).iter().all(is_alike)
            && !(self.links.is_test() && selects_other_code(spec))
    }
}
