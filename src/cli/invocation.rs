//! What every command shares: the global options, and the way into a project.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use compact_str::CompactString;
use indexmap::IndexSet;
use path_clean::PathClean;

use super::handover;
use crate::engine::linked::links::Links;
use crate::engine::{BuildOptions, CacheUse};
use crate::error::{Error, Exit, Result};
use crate::parallel;
use crate::platform::paths::RealPath;
use crate::project::document::Document;
use crate::project::engine_config::EngineConfig;
use crate::project::value::{Fields, Value};
use crate::project::{EngineSet, Project, yaml};
use crate::report::command::Flags;
use crate::run::{Precision, RunnerOptions};

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct GlobalOptions {
    /// Look for parity.yaml in DIR, or above it
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub folder: Option<PathBuf>,
    /// Use only this engine; repeat it for more
    #[arg(long = "engine", value_name = "NAME", global = true)]
    pub engines: Vec<String>,
    /// Leave this engine out; repeat it for more
    #[arg(long, value_name = "NAME", global = true)]
    pub without: Vec<String>,
    /// How many things to run at once [default: one per core]
    #[arg(long, short, value_name = "N", global = true)]
    jobs: Option<NonZeroUsize>,
    /// Build the engines even if nothing has changed
    #[arg(long, global = true)]
    rebuild: bool,
    /// Show each command that is run, in a form that a shell can repeat
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

impl GlobalOptions {
    pub fn add_engines_of(&mut self, other: Self) {
        self.engines = joined(&other.engines, &self.engines);
        self.without = joined(&other.without, &self.without);
    }
}

/// The names of both lists, each once.
fn joined(first: &[String], second: &[String]) -> Vec<String> {
    let names: IndexSet<&String> = first.iter().chain(second).collect();
    names.into_iter().cloned().collect()
}

#[derive(Args)]
pub struct SetOptions {
    /// Try another input, without goldens or `expect`; repeat it for more
    #[arg(long = "set", value_name = "KEY=VALUE")]
    written: Vec<String>,
}

impl SetOptions {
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
        for written in &self.written {
            flags = flags.with_option("--set", written);
        }
        flags
    }
}

#[derive(Args)]
pub struct BitsOption {
    /// Give the engines one maths library, and compare exact numbers and traces to the last bit
    #[arg(long)]
    bits: bool,
}

impl BitsOption {
    pub fn apply<'a>(&self, options: RunnerOptions<'a>) -> RunnerOptions<'a> {
        RunnerOptions { precision: if self.bits { Precision::Bits } else { Precision::Printed }, ..options }
    }

    /// `flags`, and this option.
    pub fn extend(&self, flags: Flags) -> Flags {
        if self.bits { flags.with_switch("--bits") } else { flags }
    }
}

pub struct Invocation {
    pub global: GlobalOptions,
    pub links: Links,
    /// Whether another `parity` handed this call over.
    pub was_handed_over: bool,
    /// The folder that the user is in, which paths on the command line are relative to.
    pub here: PathBuf,
}

impl Invocation {
    /// The folder that `-C` names, or else the current one.
    pub fn folder(&self) -> PathBuf {
        self.global.folder.as_ref().map_or_else(|| self.here.clone(), |folder| self.here.join(folder))
    }

    /// The project's folder, even if the project doesn't load.
    pub fn root(&self) -> Option<PathBuf> {
        Project::root_around(&self.folder().real_path().ok()?)
    }

    pub fn project(&self) -> Result<Project> {
        Project::find(&self.folder())
    }

    /// The engines that `--engine` and `--without` leave.
    pub fn engines(&self, project: &Project) -> Result<EngineSet> {
        let set =
            |names: &[String]| names.iter().map(|name| project.engines_named(name)).collect::<Result<EngineSet>>();
        let chosen = if self.global.engines.is_empty() { project.all_engines() } else { set(&self.global.engines)? };
        let engines = chosen.without(set(&self.global.without)?);
        if engines.is_empty() { Err(Error::new("no engine is left to run")) } else { Ok(engines) }
    }

    /// Runs `command` here, unless one of `engines` is linked and the call has yet to be handed to its program.
    pub fn with_engines(
        &self,
        project: &Project,
        engines: EngineSet,
        options: &RunnerOptions,
        command: impl FnOnce() -> Result<Exit>,
    ) -> Result<Exit> {
        if self.was_handed_over {
            return command();
        }
        let linked = project.engines_where(EngineConfig::is_linked).and(engines);
        let Some(first) = linked.iter().next() else { return command() };
        match self.links.engines_of(project).and(engines).iter().next() {
            Some(own) => handover::to_own_program(project, own),
            None => handover::to_linked_command(project, first, &options.build, &handover::own_arguments()),
        }
    }

    pub fn jobs(&self) -> usize {
        const MOST_JOBS: usize = 1024;
        self.global.jobs.map_or_else(parallel::cores, |jobs| jobs.get().min(MOST_JOBS))
    }

    /// The absolute path of a file that the command line names.
    pub fn path(&self, written: &Path) -> PathBuf {
        self.here.join(written).clean()
    }

    /// `reports` are the files that the command writes.
    pub fn runner_options(&self, reports: Vec<PathBuf>) -> RunnerOptions<'_> {
        let cache = if self.global.rebuild { CacheUse::Rebuild } else { CacheUse::Reuse };
        RunnerOptions {
            links: &self.links,
            build: BuildOptions { cache, reports, jobs: self.jobs(), ..BuildOptions::default() },
            jobs: self.jobs(),
            precision: Precision::Printed,
        }
    }

    /// The global options that a suggested command has to repeat.
    pub fn flags(&self) -> Flags {
        let mut flags = Flags::default();
        if let Some(folder) = &self.global.folder
            && !folder.real_path().is_ok_and(|folder| self.here.starts_with(folder))
        {
            flags = flags.with_option("-C", &folder.display().to_string());
        }
        for name in &self.global.engines {
            flags = flags.with_option("--engine", name);
        }
        for name in &self.global.without {
            flags = flags.with_option("--without", name);
        }
        flags
    }
}
