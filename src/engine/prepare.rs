//! Turns the engines of `parity.yaml` into ones that can be asked.

use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use super::batch::Batch;
use super::build::{self, InUse};
use super::exec::Exec;
use super::linked::guard::Armed;
use super::linked::{Function, InProcess, Links};
use super::program::Program;
use super::recipe::Recipe;
use super::serve::Serve;
use super::surroundings::{self, Surroundings};
use crate::error::Result;
use crate::project::command::{Command, Words};
use crate::project::document::At;
use crate::project::{EngineSet, Project};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// The hidden command with which a program serves its linked engine to another process.
pub const SERVE_LINKED: &str = "serve-linked";

/// What a command needs to know to get its engines ready.
#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    pub links: &'a Links,
    pub rebuild: bool,
    /// Told of anything that takes a while.
    pub notice: &'a (dyn Fn(&str) + Sync),
}

/// Engines whose builds are up to date.
pub struct Built<'a> {
    /// By engine number; `None` for those that aren't wanted.
    recipes: Vec<Option<Recipe<'a>>>,
    links: &'a Links,
    _in_use: InUse,
    _armed: Option<Armed>,
}

impl<'a> Built<'a> {
    pub fn new(project: &'a Project, wanted: EngineSet, workshop: Workshop<'a>) -> Result<Self> {
        let built = wanted.iter().map(|engine| Recipe::new(project, engine)).collect::<Result<Vec<_>>>()?;
        surroundings::drop_stale_bytecode(project);
        let _in_use = build::build_all(project, &built, workshop.rebuild, workshop.notice)?;
        let _armed = (!workshop.links.functions.is_empty()).then(Armed::new);
        let mut built = built.into_iter();
        let recipes =
            (0..project.config.engines.len()).map(|engine| wanted.contains(engine).then(|| built.next())?).collect();
        Ok(Self { recipes, links: workshop.links, _in_use, _armed })
    }

    pub fn recipe(&self, engine: usize) -> Option<&Recipe<'a>> {
        self.recipes[engine].as_ref()
    }

    /// The engines as `parity.yaml` has them, by number.
    pub fn engines(&self) -> Result<Vec<Option<Arc<dyn Engine>>>> {
        self.recipes.iter().map(|recipe| recipe.as_ref().map(|recipe| self.engine(recipe)).transpose()).collect()
    }

    /// The `wanted` engines, by number, each as a subprocess even if it is linked.
    pub fn apart(&self, wanted: EngineSet) -> Result<Vec<Option<Arc<dyn Engine>>>> {
        let recipes = (0..self.recipes.len()).map(|engine| self.recipe(engine).filter(|_| wanted.contains(engine)));
        recipes.map(|recipe| recipe.map(|one| self.engine_in(one, one.surroundings.clone())).transpose()).collect()
    }

    /// The engine's function in this program. Engines that are built in different ways, say with and without
    /// `--release`, can't both be this program, so each of those is left to its own command.
    fn own_function(&self, recipe: &Recipe) -> Option<Function> {
        let engines = recipe.project.config.engines.iter();
        let mut linked_here =
            engines.filter(|(name, config)| config.linked.is_some() && self.links.get(name).is_some());
        self.links.get(recipe.name).filter(|_| linked_here.all(|(_, other)| recipe.config.is_linked_like(other)))
    }

    fn engine(&self, recipe: &Recipe) -> Result<Arc<dyn Engine>> {
        // Threads can't have a folder or an environment of their own.
        let shares_process =
            recipe.config.linked.is_some() && recipe.config.cwd.is_none() && recipe.config.env.is_empty();
        match self.own_function(recipe).filter(|_| shares_process) {
            Some(function) => Ok(Arc::new(InProcess::new(recipe.name, function, timeout_of(recipe))?)),
            None => self.engine_in(recipe, recipe.surroundings.clone()),
        }
    }

    /// The engine as a subprocess in `surroundings`, even if it is linked.
    pub fn engine_in(&self, recipe: &Recipe, surroundings: Surroundings) -> Result<Arc<dyn Engine>> {
        let (config, timeout) = (recipe.config, timeout_of(recipe));
        if let Some(command) = &config.exec {
            return Ok(Arc::new(Exec::new(recipe, Program::new(recipe, command, surroundings, timeout)?)?));
        }
        if let Some(command) = &config.batch {
            return Ok(Arc::new(Batch(Program::new(recipe, command, surroundings, timeout)?)));
        }
        let arguments = match (&config.serve, &config.linked) {
            (Some(command), _) => arguments(recipe, command)?,
            (None, linked) => {
                let own_program = self.links.program().filter(|_| self.own_function(recipe).is_some());
                let mut arguments = match own_program {
                    Some(program) => vec![program],
                    None => arguments(recipe, linked.as_ref().expect("an engine has one kind"))?,
                };
                arguments.extend([SERVE_LINKED.into(), recipe.name.into()]);
                // The command may have to compile first, which no case's timeout should cover.
                surroundings.run_step(&format!("starting the linked engine `{}`", recipe.name), &arguments)?;
                arguments
            }
        };
        Ok(Arc::new(Serve::new(surroundings.command(&arguments)?, surroundings.folder, timeout)))
    }
}

fn timeout_of(recipe: &Recipe) -> Duration {
    recipe.config.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0)
}

/// The filled-in arguments of a command whose program exists.
pub fn arguments(recipe: &Recipe, command: &At<Command>) -> Result<Vec<String>> {
    let arguments = Words::new(command).and_then(|words| recipe.surroundings.fill(&words));
    let found = arguments.and_then(|arguments| recipe.surroundings.find(&arguments[0]).map(|_| arguments));
    found.map_err(|error| recipe.locate(command.span, error))
}
