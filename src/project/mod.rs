//! Stage 1: finds the project and reads `parity.yaml`.

pub mod command;
pub mod config;
pub mod document;
pub mod glob;
pub mod rules;
mod slips;
pub mod template;
pub mod value;
pub mod yaml;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::limits;
use config::Config;
use document::{At, Document};

pub const CONFIG_FILE: &str = "parity.yaml";
pub const STATE_FOLDER: &str = ".parity";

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

    /// Where the runner keeps `name` between runs.
    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE_FOLDER).join(name)
    }

    /// Opens the state file `name` to lock or append to, and makes the state folder if need be.
    pub fn state_file(&self, name: &str) -> Result<File> {
        let path = self.state(name);
        fs::create_dir_all(self.state(""))
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .context(|| format!("can't open {}", path.display()))
    }

    /// `path` as messages give it: from the root.
    pub fn name_of(&self, path: &Path) -> String {
        glob::relative(path, &self.root).display().to_string()
    }
}

/// A set of a project's engines, by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EngineSet(u64);

impl EngineSet {
    pub fn all(project: &Project) -> Self {
        (0..project.config.engines.len()).collect()
    }

    pub fn contains(self, engine: usize) -> bool {
        self.0 >> engine & 1 == 1
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..(u64::BITS - self.0.leading_zeros()) as usize).filter(move |&engine| self.contains(engine))
    }
}

impl FromIterator<usize> for EngineSet {
    fn from_iter<I: IntoIterator<Item = usize>>(engines: I) -> Self {
        Self(engines.into_iter().fold(0, |set, engine| set | 1 << engine))
    }
}
