//! What the preloads saw in an engine's processes. Each note is a file, so that it outlasts a crash.
//!
//! | Note | Means |
//! | --- | --- |
//! | `loaded` | A preload has got hold of a process |
//! | `called.FUNCTION` | The function was called. `sinf` is the 32-bit form of `sin` |
//! | `missed.*` | It holds the name of a program that was started, and that no preload has got hold of yet |
//! | `reached.*` | It holds the name of a program that one has. That cancels every `missed` note of the program |
//! | `power-operator`, `mentions-webassembly` | What Node found in its scripts as it ended. The first holds a file and line |
//! | `python`, `python-hypot` | Python was started, and was given the shared `hypot` |

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use super::functions::FUNCTIONS;
use super::obstacle::Obstacle;
use crate::process::cleanup::TempFolder;

pub struct MathsNotes {
    folder: TempFolder,
    /// What it means if there is no `loaded`.
    if_not_loaded: Obstacle,
}

impl MathsNotes {
    pub(super) fn new(if_not_loaded: Obstacle) -> io::Result<Self> {
        Ok(Self { folder: TempFolder::new()?, if_not_loaded })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    fn has(&self, note: &str) -> bool {
        self.path().join(note).exists()
    }

    /// The functions that have been called so far, in either form.
    pub fn called(&self) -> Vec<&'static str> {
        let names = FUNCTIONS.iter().map(|function| function.name);
        names.filter(|name| self.has(&format!("called.{name}")) || self.has(&format!("called.{name}f"))).collect()
    }

    pub fn power_operator(&self) -> Option<Obstacle> {
        fs::read_to_string(self.path().join("power-operator")).ok().map(|place| Obstacle::PowerOperator { place })
    }

    /// As it has with `python -I`, which loads no `sitecustomize` of ours.
    pub fn has_pythons_own_hypot(&self) -> bool {
        self.has("python") && !self.has("python-hypot")
    }

    pub fn mentions_webassembly(&self) -> bool {
        self.has("mentions-webassembly")
    }

    /// Why a whole program was out of reach, if one was. The engine must have answered a request.
    pub fn obstacle(&self) -> io::Result<Option<Obstacle>> {
        if let Some(program) = self.programs("missed.")?.difference(&self.programs("reached.")?).next() {
            let runs = Obstacle::Runs { program: program.clone() };
            return Ok(Some(if program == "JavaScript" { Obstacle::JavaScriptWithoutPreload } else { runs }));
        }
        Ok((!self.has("loaded")).then(|| self.if_not_loaded.clone()))
    }

    fn programs(&self, prefix: &str) -> io::Result<BTreeSet<String>> {
        let mut programs = BTreeSet::new();
        for note in fs::read_dir(self.path())? {
            let note = note?;
            if note.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
                // A process that is starting may have yet to write its note, or have taken it back.
                let program = fs::read(note.path()).unwrap_or_default();
                if !program.is_empty() {
                    programs.insert(String::from_utf8_lossy(&program).into_owned());
                }
            }
        }
        Ok(programs)
    }
}
