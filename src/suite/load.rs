//! Finds the suites' files and turns each into a [`Suite`].

use std::collections::HashMap;
use std::path::PathBuf;

use super::case::Spelling;
use super::entry::{self, SuiteSettings};
use super::file::{CaseFile, SuiteFile};
use super::fuzz;
use super::model::Suite;
use crate::error::{Error, Result};
use crate::limits;
use crate::project::document::Document;
use crate::project::glob::{self, HiddenFiles};
use crate::project::{EngineSet, Project, SUITES_FOLDER, submodules, yaml};

/// A suite that has been found but not read.
pub struct SuitePath {
    pub name: String,
    pub path: PathBuf,
}

/// Every suite of the project, by name.
pub fn find(project: &Project) -> Result<Vec<SuitePath>> {
    let folder = project.root.join(SUITES_FOLDER);
    submodules::refuse_missing(&folder)?;
    let mut suites = Vec::new();
    let mut by_folded_name = HashMap::new();
    for path in glob::files(&folder, "**/*.[yY]*", HiddenFiles::Skip)? {
        if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml")) {
            continue;
        }
        let name = Spelling::Composed.of(&glob::relative(&path.with_extension(""), &folder).to_string_lossy());
        // Their goldens would be one file, at least on macOS.
        if let Some(other) = by_folded_name.insert(name.to_lowercase(), path.clone()) {
            let one = project.name_of(&path);
            let other = project.name_of(&other);
            return Err(Error::new(format!("the suites {other} and {one} differ only by letter case or ending"))
                .help("rename one of them"));
        }
        suites.push(SuitePath { name, path });
    }
    suites.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(suites)
}

/// The suite, with its tables and files as they are now.
pub fn load(project: &Project, found: &SuitePath) -> Result<Suite> {
    SuiteOutline::read(project, found)?.into_suite(project)
}

/// The suite that `found` would be if its file held `document`.
pub fn parse(project: &Project, found: &SuitePath, document: Document) -> Result<Suite> {
    SuiteOutline::parse(project, found, document)?.into_suite(project)
}

/// A suite of which only its own file has been read, and not the files of `rows` and `files`.
pub struct SuiteOutline {
    /// It has no entries yet.
    pub suite: Suite,
    settings: SuiteSettings,
    cases: Vec<CaseFile>,
}

impl SuiteOutline {
    pub fn read(project: &Project, found: &SuitePath) -> Result<Self> {
        Self::parse(project, found, Document::read(&found.path, &project.name_of(&found.path), limits::YAML_BYTES)?)
    }

    fn parse(project: &Project, found: &SuitePath, document: Document) -> Result<Self> {
        let file: SuiteFile = yaml::parse(&document)?;
        if file.cases.is_empty() {
            return Err(document.error(file.cases.span, "the suite has no case"));
        }
        let settings = SuiteSettings::read(project, &found.name, &document, &file)?;
        let suite = Suite {
            name: found.name.as_str().into(),
            root: project.root.clone(),
            folder: found.path.parent().expect("a file has a folder").to_owned(),
            fuzz: fuzz::read(file.fuzz, &document)?,
            document,
            golden: file.golden,
            manual: file.manual,
            setup: file.setup,
            known_failures: file.known_failures,
            compare: file.compare,
            defaults: file.defaults.into(),
            overrides: Vec::new(),
            entries: Vec::with_capacity(file.cases.len()),
        };
        Ok(Self { suite, settings, cases: file.cases.value })
    }

    /// The engines that run any of its cases.
    pub fn all_engines(&self) -> EngineSet {
        self.settings.all_engines
    }

    /// Whether its cases come from files that its `setup` may write.
    pub fn waits_for_setup(&self) -> bool {
        self.suite.setup.is_some() && self.cases.iter().any(|case| case.rows.is_some() || case.files.is_some())
    }

    pub fn into_suite(self, project: &Project) -> Result<Suite> {
        let Self { mut suite, settings, cases } = self;
        for case in cases {
            let entry = entry::read(project, &suite, &settings, case)?;
            suite.entries.push(entry);
        }
        suite.fill_ops()?;
        Ok(suite)
    }
}
