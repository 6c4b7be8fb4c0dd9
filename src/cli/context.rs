//! What every command shares: the global options, and the way into a project.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use compact_str::CompactString;
use indexmap::IndexSet;

use super::handover;
use crate::engine::linked::Links;
use crate::engine::prepare::Workshop;
use crate::error::{Error, Exit, Result};
use crate::parallel;
use crate::project::document::Document;
use crate::project::value::{Fields, Value};
use crate::project::{EngineSet, Project, yaml};
use crate::report::failure::Flags;
use crate::report::screen;
use crate::run::Options;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Look for parity.yaml in DIR, or above it
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub folder: Option<PathBuf>,
    /// Use only this engine; repeat it for more
    #[arg(long = "engine", value_name = "NAME", global = true)]
    pub engines: Vec<String>,
    /// Leave this engine out; repeat it for more
    #[arg(long, value_name = "NAME", global = true)]
    pub without: Vec<String>,
    /// How many things to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", global = true)]
    jobs: Option<NonZeroUsize>,
    /// Build the engines even if nothing has changed
    #[arg(long, global = true)]
    rebuild: bool,
}

impl Global {
    pub fn add_engines_of(&mut self, other: Self) {
        let join = |first: Vec<String>, second: &mut Vec<String>| {
            *second = Vec::from_iter(first.into_iter().chain(second.drain(..)).collect::<IndexSet<_>>());
        };
        join(other.engines, &mut self.engines);
        join(other.without, &mut self.without);
    }
}

#[derive(Args)]
pub struct Set {
    /// Try another input, without goldens or `expect`; repeat it for more
    #[arg(long = "set", value_name = "KEY=VALUE")]
    written: Vec<String>,
}

impl Set {
    pub fn fields(&self) -> Result<Fields> {
        let field = |written: &String| -> Result<(CompactString, Value)> {
            let (key, text) = written
                .split_once('=')
                .ok_or_else(|| Error::new(format!("`--set {written}` needs the form KEY=VALUE")))?;
            let value = match text.chars().next() {
                Some('[' | '{' | '"' | '\'') => yaml::parse(&Document::new("--set", text))?,
                Some(_) => Value::from_yaml(text),
                None => Value::Text(text.into()),
            };
            Ok((key.into(), value))
        };
        self.written.iter().map(field).collect()
    }

    /// `flags`, and these settings.
    pub fn extend(&self, mut flags: Flags) -> Flags {
        flags.0.extend(self.written.iter().flat_map(|written| ["--set".into(), written.clone()]));
        flags
    }
}

pub struct Context {
    pub global: Global,
    pub links: Links,
    /// Whether another `parity` handed this call over.
    handed_over: bool,
    /// The folder that the user is in, which paths on the command line are relative to.
    pub here: PathBuf,
}

impl Context {
    pub fn new(global: Global, links: Links, handed_over: bool) -> Self {
        Self { global, links, handed_over, here: std::env::current_dir().unwrap_or_default() }
    }

    /// The folder that `-C` names, or else the current one.
    pub fn folder(&self) -> PathBuf {
        self.global.folder.as_ref().map_or_else(|| self.here.clone(), |folder| self.here.join(folder))
    }

    pub fn project(&self) -> Result<Project> {
        Project::find(&self.folder())
    }

    /// The engines that `--engine` and `--without` leave.
    pub fn engines(&self, project: &Project) -> Result<EngineSet> {
        let set = |names: &[String]| names.iter().map(|name| project.engine(name)).collect::<Result<EngineSet>>();
        let chosen = if self.global.engines.is_empty() { EngineSet::all(project) } else { set(&self.global.engines)? };
        let engines = chosen.without(set(&self.global.without)?);
        if engines.is_empty() { Err(Error::new("no engine is left to run")) } else { Ok(engines) }
    }

    /// Runs `command`, here or in the program that links one of `engines`.
    pub fn with_engines(
        &self,
        project: &Project,
        engines: EngineSet,
        command: impl FnOnce() -> Result<Exit>,
    ) -> Result<Exit> {
        let linked = project.linked().and(engines);
        if linked.iter().any(|engine| self.links.get(project.engine_name(engine)).is_some()) {
            std::env::set_current_dir(&project.root)?;
        } else if let Some(engine) = linked.iter().next().filter(|_| !self.handed_over) {
            return handover::hand_over(self, project, engine, &handover::own_arguments());
        }
        command()
    }

    pub fn workshop(&self) -> Workshop<'_> {
        Workshop { links: &self.links, rebuild: self.global.rebuild, notice: &screen::notice }
    }

    pub fn options(&self) -> Options<'_> {
        const MOST_JOBS: usize = 1024;
        let jobs = self.global.jobs.map_or_else(parallel::cores, |jobs| jobs.get().min(MOST_JOBS));
        Options { workshop: self.workshop(), jobs, fail_fast: false }
    }

    /// The global options that a suggested command has to repeat.
    pub fn flags(&self) -> Flags {
        let outside = |folder: &&PathBuf| !folder.canonicalize().is_ok_and(|folder| self.here.starts_with(folder));
        let folder =
            self.global.folder.iter().filter(outside).map(|folder| ["-C".into(), folder.display().to_string()]);
        let named = |flag: &'static str, names: &[String]| {
            names.iter().map(|name| [flag.into(), name.clone()]).collect::<Vec<_>>()
        };
        Flags(
            folder
                .chain(named("--engine", &self.global.engines))
                .chain(named("--without", &self.global.without))
                .flatten()
                .collect(),
        )
    }
}
