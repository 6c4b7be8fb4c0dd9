//! Finds the project and reads `parity.yaml`.

pub mod by_op;
pub mod command;
pub mod config;
pub mod document;
pub mod engine_config;
pub mod engine_id;
pub mod glob;
pub mod id_pattern;
pub mod lock;
pub mod rules;
mod shell_script;
pub mod state;
pub mod submodules;
pub mod template;
pub mod tree;
pub mod value;
pub mod words;
pub mod yaml;
mod yaml_error;

use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorContext, Result};
use crate::limits;
use config::{ConfigFile, KnownFailure};
use document::{At, Document};
use engine_config::EngineConfig;
pub use engine_id::{ByEngine, EngineId, EngineSet};
use rules::Compare;
use state::StateFolder;

pub const CONFIG_FILE: &str = "parity.yaml";
pub const SUITES_FOLDER: &str = "suites";
pub const GOLDEN_FOLDER: &str = "golden";

pub struct Project {
    /// The folder that holds `parity.yaml`, absolute and without links.
    pub root: PathBuf,
    pub document: Document,
    pub state: StateFolder,
    pub reference: Option<EngineId>,
    pub known_failures: Vec<KnownFailure>,
    pub compare: Compare,
    engines: Vec<EngineConfig>,
}

impl Project {
    /// `start`, or the nearest folder above it, that has a `parity.yaml`.
    pub fn find_root(start: &Path) -> Result<PathBuf> {
        let start = start.canonicalize().context(|| format!("can't open {}", start.display()))?;
        let root = start.ancestors().find(|folder| folder.join(CONFIG_FILE).exists()).ok_or_else(|| {
            Error::new(format!("there is no {CONFIG_FILE} in {} or above it", start.display()))
                .help("to write a working project, run")
                .parity_command("init")
        })?;
        Ok(root.to_owned())
    }

    /// Opens the project in `start` or the nearest folder above it.
    pub fn find(start: &Path) -> Result<Self> {
        let root = &Self::find_root(start)?;
        let document = Document::read(&root.join(CONFIG_FILE), CONFIG_FILE, limits::YAML_BYTES)?;
        let file: ConfigFile = yaml::parse(&document)?;
        let mut project = Self {
            root: root.to_owned(),
            state: StateFolder::of(root),
            reference: None,
            known_failures: file.known_failures,
            compare: file.compare,
            engines: engine_config::read_engines(file.engines, &document)?,
            document,
        };
        if let Some(reference) = &file.reference {
            project.reference = Some(project.engine_written_as(reference, &project.document)?);
        }
        Ok(project)
    }

    pub fn engine(&self, engine: EngineId) -> &EngineConfig {
        &self.engines[engine.place()]
    }

    pub fn engine_name(&self, engine: EngineId) -> &str {
        &self.engine(engine).name
    }

    pub fn all_engines(&self) -> EngineSet {
        (0..self.engines.len()).map(EngineId::at).collect()
    }

    pub fn engines_where(&self, test: impl Fn(&EngineConfig) -> bool) -> EngineSet {
        self.all_engines().iter().filter(|&engine| test(self.engine(engine))).collect()
    }

    pub fn names_in(&self, engines: EngineSet) -> Vec<String> {
        engines.iter().map(|engine| self.engine_name(engine).into()).collect()
    }

    /// `engines` in order, but with the reference first.
    pub fn reference_first(&self, engines: EngineSet) -> Vec<EngineId> {
        let mut engines = Vec::from_iter(engines.iter());
        engines.sort_by_key(|&engine| Some(engine) != self.reference);
        engines
    }

    pub fn engine_named(&self, name: &str) -> Result<EngineId> {
        let names = || self.engines.iter().map(|engine| engine.name.as_str());
        let place = names().position(|other| other == name);
        place
            .map(EngineId::at)
            .ok_or_else(|| Error::new(format!("{CONFIG_FILE} has no engine `{name}`")).nearest(name, names()))
    }

    /// Like [`Self::engine_named`], for a name that `document` gives.
    pub fn engine_written_as(&self, name: &At<String>, document: &Document) -> Result<EngineId> {
        self.engine_named(name).map_err(|error| document.locate(name.span, error))
    }

    /// `path` as messages give it: from the root.
    pub fn name_of(&self, path: &Path) -> String {
        glob::relative(path, &self.root).display().to_string()
    }

    /// The folders that hold parity's own files, and no engine's.
    pub fn own_folders(&self) -> [PathBuf; 3] {
        [self.root.join(SUITES_FOLDER), self.root.join(GOLDEN_FOLDER), self.state.path().to_owned()]
    }
}
