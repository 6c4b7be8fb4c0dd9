//! An engine's settings, with its files found and its surroundings worked out.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::cleanup::TempFolder;
use super::surroundings::Surroundings;
use crate::error::{Context, Error, Result};
use crate::project::command::Words;
use crate::project::config::EngineConfig;
use crate::project::document::{At, Span};
use crate::project::value::Value;
use crate::project::yaml::Texts;
use crate::project::{Project, glob, state};

pub struct Recipe<'a> {
    pub project: &'a Project,
    pub name: &'a str,
    pub config: &'a At<EngineConfig>,
    pub surroundings: Surroundings,
    /// `sources` and `depends`.
    pub inputs: Vec<PathBuf>,
    version: OnceLock<Result<Option<String>>>,
}

impl<'a> Recipe<'a> {
    pub fn new(project: &'a Project, engine: usize) -> Result<Self> {
        let (name, config) = project.config.engines.get_index(engine).expect("an engine of this project");
        let mut inputs = find_all(project, config.sources.as_ref())?;
        let mut built_in = Vec::new();
        if config.sources.is_some() {
            built_in.push(("sources", Value::List(inputs.iter().cloned().map(Value::Path).collect())));
        }
        if config.build.is_some() {
            built_in.push(("out", Value::Text(out_path(project, name).to_string_lossy().into())));
        }
        inputs.extend(find_all(project, config.depends.as_ref())?);
        let surroundings = Surroundings::of_engine(project, config, built_in)?;
        Ok(Self { project, name, config, surroundings, inputs, version: OnceLock::new() })
    }

    /// Gives an error the engine's name, and an excerpt of `parity.yaml`.
    pub fn locate(&self, span: Span, error: Error) -> Error {
        self.project.document.locate(span, error.about(format!("engine `{}`", self.name)))
    }

    /// What its `version` command prints.
    pub fn version(&self) -> Result<Option<String>> {
        let ask = |command: &At<_>| {
            // `swiftc --version` leaves a temporary folder behind each time.
            let (tmp, mut surroundings) = (TempFolder::new()?, self.surroundings.clone());
            surroundings.set("TMPDIR", tmp.path());
            let arguments = Words::new(command).and_then(|words| surroundings.fill(&words));
            let printed = arguments.and_then(|arguments| surroundings.run_step("`version`", &arguments));
            printed.map_err(|error| self.locate(command.span, error))
        };
        self.version.get_or_init(|| self.config.version.as_ref().map(ask).transpose()).clone()
    }

    /// Adds the names and content of its sources, and of the files that `arguments` name, to `hasher`.
    pub fn hash_files<'s>(
        &self,
        arguments: impl Iterator<Item = &'s String>,
        hasher: &mut blake3::Hasher,
    ) -> Result<()> {
        let own = self.project.state("");
        let named = arguments.flat_map(|argument| [argument, argument.rsplit(['=', '@']).next().unwrap_or("")]);
        let named = named.map(|name| path_clean::clean(self.surroundings.folder.join(name)));
        let mut files: Vec<PathBuf> = named.filter(|path| !path.starts_with(&own) && path.is_file()).collect();
        files.extend(self.inputs.iter().cloned());
        files.sort();
        files.dedup();
        for path in files {
            let name = self.project.name_of(&path);
            let content = state::content_hash(&path);
            hasher.update(format!("{name}\0{}\0", content.context(|| format!("can't read {name}"))?).as_bytes());
        }
        Ok(())
    }
}

fn find_all(project: &Project, patterns: Option<&At<Texts>>) -> Result<Vec<PathBuf>> {
    let Some(patterns) = patterns else { return Ok(Vec::new()) };
    let mut found = indexmap::IndexSet::<PathBuf>::new();
    for pattern in &patterns.0 {
        match glob::files(&project.root, pattern) {
            Ok(files) if !files.is_empty() => found.extend(files),
            Ok(_) => return Err(project.document.error(patterns.span, format!("`{pattern}` matches no file"))),
            Err(error) => return Err(project.document.locate(patterns.span, error)),
        }
    }
    if found.is_empty() {
        Err(project.document.error(patterns.span, "the list is empty"))
    } else {
        Ok(Vec::from_iter(found))
    }
}

pub fn out_path(project: &Project, engine: &str) -> PathBuf {
    project.state("build").join(engine).join("out")
}
