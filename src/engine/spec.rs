//! An engine's settings, with its files found and its environment worked out.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use indexmap::IndexSet;
use path_clean::PathClean;

use super::command_env::CommandEnv;
use super::pattern_use::PatternUse;
use super::step;
use crate::error::{Error, Result};
use crate::process::cleanup::TempFolder;
use crate::project::command::Command;
use crate::project::document::{At, Span};
use crate::project::engine_config::EngineConfig;
use crate::project::glob::{self, HiddenFiles};
use crate::project::value::Value;
use crate::project::words::Words;
use crate::project::yaml::Texts;
use crate::project::{EngineId, Project};

pub struct EngineSpec<'a> {
    pub project: &'a Project,
    pub id: EngineId,
    pub config: &'a EngineConfig,
    pub env: CommandEnv,
    /// The files of `sources`, then those of `depends`.
    pub declared_files: Vec<PathBuf>,
    /// Every copy of the engine adds to it.
    pub pattern_use: Arc<Mutex<PatternUse>>,
    version: OnceLock<Result<Option<String>>>,
}

impl<'a> EngineSpec<'a> {
    pub fn new(project: &'a Project, engine: EngineId) -> Result<Self> {
        let config = project.engine(engine);
        let mut declared_files = Vec::new();
        let mut built_in = Vec::new();
        if let Some(sources) = &config.sources {
            declared_files = find_all(project, sources, HiddenFiles::Skip)?;
            if declared_files.is_empty() {
                return Err(project.document.error(sources.span, "the list is empty"));
            }
            built_in.push(("sources", Value::List(declared_files.iter().cloned().map(Value::Path).collect())));
        }
        if let Some(depends) = &config.depends {
            declared_files.extend(find_all(project, depends, HiddenFiles::Include)?);
        }
        if config.build.is_some() {
            built_in.push(("out", Value::Text(build_folder(project, config).join("out").to_string_lossy().into())));
        }
        let env = CommandEnv::of_engine(project, config, built_in)?;
        Ok(Self {
            project,
            id: engine,
            config,
            env,
            declared_files,
            pattern_use: Arc::default(),
            version: OnceLock::new(),
        })
    }

    /// Gives an error the engine's name, and an excerpt of `parity.yaml`.
    pub fn locate(&self, span: Span, error: Error) -> Error {
        self.project.document.locate(span, error.about(format!("engine `{}`", self.config.name)))
    }

    /// The filled-in arguments of a command that belongs to no case, and whose program exists.
    pub fn arguments(&self, command: &At<Command>) -> Result<Vec<String>> {
        let fill = || {
            let arguments = self.env.fill(&Words::new(command)?)?;
            self.env.find(&arguments[0])?;
            Ok(arguments)
        };
        fill().map_err(|error| self.locate(command.span, error))
    }

    /// What its `version` command prints.
    pub fn version(&self) -> Result<Option<String>> {
        self.version.get_or_init(|| self.config.version.as_ref().map(|command| self.ask(command)).transpose()).clone()
    }

    fn ask(&self, command: &At<Command>) -> Result<String> {
        // `swiftc --version` leaves a temporary folder behind each time.
        let tmp = TempFolder::new()?;
        let mut env = self.env.clone();
        env.set("TMPDIR", tmp.path());
        step::ask(&env, "`version`", &self.arguments(command)?).map_err(|error| self.locate(command.span, error))
    }

    /// The files that `arguments` name, as in `x.c`, `--flags=x.txt` or `@x.txt`.
    pub fn files_named_in<'s>(&self, arguments: impl Iterator<Item = &'s String>) -> Vec<PathBuf> {
        let mut files = IndexSet::new();
        for argument in arguments {
            for name in [argument, argument.rsplit(['=', '@']).next().unwrap_or("")] {
                let path = self.env.folder.join(name).clean();
                if !path.starts_with(self.project.state.path()) && path.is_file() {
                    files.insert(path);
                }
            }
        }
        files.into_iter().collect()
    }
}

fn find_all(project: &Project, patterns: &At<Texts>, hidden: HiddenFiles) -> Result<Vec<PathBuf>> {
    let mut found = IndexSet::new();
    for pattern in &patterns.0 {
        let files = glob::files(&project.root, pattern, hidden);
        let files = files.map_err(|error| project.document.locate(patterns.span, error))?;
        if files.is_empty() {
            return Err(project.document.error(patterns.span, format!("`{pattern}` matches no file")));
        }
        // What parity itself keeps changes with every run.
        found.extend(files.into_iter().filter(|file| !file.starts_with(project.state.path())));
    }
    Ok(found.into_iter().collect())
}

/// The folder that holds `{out}`.
pub fn build_folder(project: &Project, config: &EngineConfig) -> PathBuf {
    project.state.join("build").join(&config.name)
}
