//! A new project: starters that pass at once, or engines for the user's own libraries.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::choice::EngineChoice;
use super::language::Language;
use super::new_engine::NewEngine;
use super::new_file::{NewFile, write_all};
use super::schema::SchemaKind;
use super::swift_package;
use crate::error::{ErrorContext, Result};
use crate::project::CONFIG_FILE;
use crate::project::state::STATE_FOLDER;

const IGNORE_FILE: &str = ".gitignore";

pub struct NewProject {
    /// The files that were written or added to.
    pub files: Vec<String>,
    /// What the user must do before a run checks their own code.
    pub to_edit: Vec<String>,
    pub suite: StarterSuite,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StarterSuite {
    /// Every starter passes it.
    Savings,
    /// For a library that only the user knows how to call. It fails until it has been filled in and blessed.
    First,
}

impl StarterSuite {
    fn new_file(self) -> NewFile {
        let (name, text) = match self {
            Self::Savings => ("suites/savings.yaml", include_str!("templates/savings.yaml")),
            Self::First => ("suites/first.yaml", include_str!("templates/first.yaml")),
        };
        NewFile::new(name, SchemaKind::Suite.comment(name) + text)
    }
}

/// Writes a project with those engines, of which the first is the reference.
pub fn write(root: &Path, choices: &[EngineChoice]) -> Result<NewProject> {
    let engines = choices.iter().map(|choice| new_engine(root, choice)).collect::<Result<Vec<_>>>()?;
    let has_ops = |engine: &NewEngine| !engine.files.is_empty();
    let suite = if engines.iter().all(has_ops) { StarterSuite::Savings } else { StarterSuite::First };
    let mut to_edit: Vec<String> = engines.iter().filter_map(|engine| engine.to_edit.clone()).collect();
    if suite == StarterSuite::First {
        to_edit.push("in suites/first.yaml, give the case its input".into());
        let with_ops = engines.iter().filter(|engine| has_ops(engine));
        to_edit.extend(with_ops.map(|engine| format!("make {} answer that suite's op, `first`", engine.name)));
    }
    let mut new_files = vec![NewFile::new(CONFIG_FILE, config(&engines)), suite.new_file()];
    new_files.extend(engines.into_iter().flat_map(|engine| engine.files));
    new_files.extend([SchemaKind::Parity, SchemaKind::Suite].map(|kind| NewFile::new(kind.file(), kind.schema())));

    let ignore_file = root.join(IGNORE_FILE);
    let ignored = match fs::read(&ignore_file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.context(|| format!("can't read {}", ignore_file.display()))?,
    };
    write_all(
        root,
        &new_files,
        "to start again, move those away; to start in a folder of its own, run `parity init -C FOLDER`",
    )?;
    let mut names: Vec<String> = new_files.into_iter().map(|new_file| new_file.name).collect();
    if let Some(line) = line_to_ignore(&String::from_utf8_lossy(&ignored)) {
        let file = File::options().create(true).append(true).open(&ignore_file);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .context(|| format!("can't write {}", ignore_file.display()))?;
        names.push(IGNORE_FILE.into());
    }
    Ok(NewProject { files: names, to_edit, suite })
}

fn new_engine(root: &Path, choice: &EngineChoice) -> Result<NewEngine> {
    match choice {
        EngineChoice::Starter(language) => Ok(NewEngine::starter(*language)),
        EngineChoice::Library(library) => match library.language {
            Language::Swift => swift_package::engine(root, library),
            Language::Kotlin => Ok(NewEngine::kotlin(library)),
            Language::Python => Ok(NewEngine::python(library)),
            _ => Ok(NewEngine::javascript(library)),
        },
    }
}

fn config(engines: &[NewEngine]) -> String {
    let mut text = SchemaKind::Parity.comment(CONFIG_FILE);
    text += "\n# The engine that the others are ports of. Goldens are recorded from it.\n";
    text += &format!("reference: {}\n\nengines:\n", engines[0].name);
    for NewEngine { name, settings, .. } in engines {
        text += &format!("  {name}:\n");
        for line in settings {
            text += &format!("    {line}\n");
        }
    }
    text
}

/// What to append to a `.gitignore` that reads `ignored`, in its own line ends.
fn line_to_ignore(ignored: &str) -> Option<String> {
    if ignored.lines().any(|line| line.trim_end().trim_matches('/') == STATE_FOLDER) {
        return None;
    }
    let end = if ignored.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if ignored.is_empty() || ignored.ends_with('\n') { "" } else { end };
    Some(format!("{start}{STATE_FOLDER}/{end}"))
}
