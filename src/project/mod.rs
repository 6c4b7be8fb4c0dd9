//! Finds the project and reads `parity.yaml`.

pub mod command;
pub mod config;
pub mod document;
mod engine_set;
pub mod glob;
pub mod rules;
mod slips;
pub mod state;
pub mod template;
pub mod value;
pub mod yaml;

use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::limits;
use config::Config;
use document::{At, Document};
pub use engine_set::EngineSet;

pub const CONFIG_FILE: &str = "parity.yaml";

pub struct Project {
    /// The folder that holds `parity.yaml`, absolute and without links.
    pub root: PathBuf,
    pub document: Document,
    pub config: Config,
}

impl Project {
    /// Opens the project in `start` or the nearest folder above it.
    pub fn find(start: &Path) -> Result<Self> {
        let start = start.canonicalize().context(|| format!("can't open {}", start.display()))?;
        let root = start.ancestors().find(|folder| folder.join(CONFIG_FILE).exists()).ok_or_else(|| {
            Error::new(format!("there is no {CONFIG_FILE} in {} or above it", start.display()))
                .help("`parity init` writes a working project")
        })?;
        let document = Document::read(&root.join(CONFIG_FILE), CONFIG_FILE, limits::YAML_BYTES)?;
        let config = yaml::parse(&document)?;
        let project = Self { root: root.to_owned(), document, config };
        project.config.check(&project.document)?;
        if let Some(reference) = &project.config.reference {
            project.engine_named(reference, &project.document)?;
        }
        Ok(project)
    }

    /// Engines are numbered in the order of `parity.yaml`.
    pub fn engine_names(&self) -> impl Iterator<Item = &str> {
        self.config.engines.keys().map(String::as_str)
    }

    pub fn engine_name(&self, engine: usize) -> &str {
        self.config.engines.get_index(engine).expect("an engine of this project").0
    }

    pub fn names_in(&self, engines: EngineSet) -> Vec<String> {
        engines.iter().map(|engine| self.engine_name(engine).into()).collect()
    }

    /// `engines` in order, but with the reference first.
    pub fn reference_first(&self, engines: EngineSet) -> Vec<usize> {
        let (mut engines, reference) = (Vec::from_iter(engines.iter()), self.reference());
        engines.sort_by_key(|&engine| Some(engine) != reference);
        engines
    }

    pub fn engine(&self, name: &str) -> Result<usize> {
        self.config.engines.get_index_of(name).ok_or_else(|| {
            Error::new(format!("{CONFIG_FILE} has no engine `{name}`")).nearest(name, self.engine_names())
        })
    }

    /// Like [`Self::engine`], for a name that `document` gives.
    pub fn engine_named(&self, name: &At<String>, document: &Document) -> Result<usize> {
        self.engine(name).map_err(|error| document.locate(name.span, error))
    }

    pub fn reference(&self) -> Option<usize> {
        self.config.engines.get_index_of(self.config.reference.as_ref()?.as_str())
    }

    pub fn linked(&self) -> EngineSet {
        self.config
            .engines
            .values()
            .enumerate()
            .filter(|(_, config)| config.linked.is_some())
            .map(|(engine, _)| engine)
            .collect()
    }

    /// `path` as messages give it: from the root.
    pub fn name_of(&self, path: &Path) -> String {
        glob::relative(path, &self.root).display().to_string()
    }
}
