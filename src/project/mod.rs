//! Finds the project and reads `parity.yaml`.

pub mod by_op;
pub mod call;
pub mod command;
pub mod config;
pub mod document;
pub mod engine_config;
pub mod engine_id;
mod engine_reader;
pub mod glob;
pub mod id_index;
pub mod id_pattern;
pub mod letter_case;
pub mod lock;
pub mod rules;
pub mod runtime;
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

use indexmap::IndexSet;

use crate::error::{Error, ErrorContext, Result};
use crate::limits;
use crate::platform::paths::RealPath;
use crate::text::shell_command;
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
    fn find_root(start: &Path) -> Result<PathBuf> {
        let start = start.real_path().context(|| format!("can't open {}", start.display()))?;
        Self::root_around(&start).ok_or_else(|| no_project(&start))
    }

    /// The same, from a path that is absolute and without links.
    pub fn root_around(start: &Path) -> Option<PathBuf> {
        start.ancestors().find(|folder| folder.join(CONFIG_FILE).exists()).map(Path::to_owned)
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
            engines: engine_reader::read_engines(file.engines, &document)?,
            document,
        };
        if let Some(reference) = &file.reference {
            project.reference = project.engines_written_as(reference, &project.document)?.iter().next();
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

    /// The engine called `name`, or one for each runtime if `name` has `runtimes`.
    pub fn engines_named(&self, name: &str) -> Result<EngineSet> {
        let engines = self.engines_where(|engine| engine.name == name || engine.written_name == name);
        if engines.is_empty() {
            let names = self.engines.iter().flat_map(|engine| [engine.written_name.as_str(), &engine.name]);
            let error = Error::new(format!("{CONFIG_FILE} has no engine `{name}`"));
            return Err(error.nearest(name, IndexSet::<&str>::from_iter(names)));
        }
        Ok(engines)
    }

    /// Where one engine is wanted, a name with `runtimes` stands for the first of them.
    pub fn engine_named(&self, name: &str) -> Result<EngineId> {
        Ok(self.engines_named(name)?.iter().next().expect("the set isn't empty"))
    }

    /// Like [`Self::engines_named`], for a name that `document` gives.
    pub fn engines_written_as(&self, name: &At<String>, document: &Document) -> Result<EngineSet> {
        self.engines_named(name).map_err(|error| document.locate(name.span, error))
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

fn no_project(start: &Path) -> Error {
    const NAMED: usize = 3;
    let error = Error::new(format!("there is no {CONFIG_FILE} in {} or above it", start.display()));
    let here = Path::new(".").real_path().unwrap_or_default();
    let below = tree::folders_near(start).filter(|folder| folder.join(CONFIG_FILE).is_file());
    let option = |root: PathBuf| shell_command(["-C", &glob::relative(&root, &here).to_string_lossy()]);
    let options: Vec<String> = below.take(NAMED).map(option).collect();
    if options.is_empty() {
        return error.help("to write a working project, run").parity_command("init");
    }
    error.help(format!("for a project below it, add `{}`", options.join("` or `")))
}
