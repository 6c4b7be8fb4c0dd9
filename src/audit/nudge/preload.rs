//! Gets the Node module and the C library into an engine's processes, and reads what they saw there.
//!
//! `PARITY_NUDGE` holds three numbers: the share of results to move one ulp up, the share to move one down, and the
//! relative error of the rest. `PARITY_NUDGE_NOTES` is a folder in which the two leave files, which outlast a crash:
//! `loaded`, `called.FUNCTION`, and `missed.PID` with the name of a program that neither got hold of.

use std::fs;
use std::path::{Path, PathBuf};

use crate::audit::maths::FUNCTIONS;
use crate::engine::command_env::CommandEnv;
use crate::engine::{runtimes, step};
use crate::error::{ErrorContext, Result};
use crate::platform::files;
use crate::process::cleanup::TempFolder;
use crate::project::Project;

const MODULE: &str = include_str!("nudge.cjs");
const LIBRARY: &str = include_str!("nudge.c");

/// What is done to each result.
#[derive(Clone, Copy, Default)]
pub struct Nudge {
    pub up: f64,
    pub down: f64,
    pub error: f64,
}

pub struct Preload {
    module: PathBuf,
    /// An error if it can't be built, which matters only to native engines.
    library: Result<PathBuf>,
    _folder: TempFolder,
}

/// The folder for one run's notes.
pub struct NudgeNotes(TempFolder);

impl Preload {
    pub fn new(project: &Project) -> Result<Self> {
        let folder = TempFolder::new()?;
        let module = folder.path().join("nudge.cjs");
        let link = folder.path().join("nudge.so");
        fs::write(&module, MODULE)?;
        // The loader splits its list at spaces and colons, which the project's path may hold.
        let library = build(project, folder.path()).and_then(|built| Ok(files::link(&built, &link)?));
        Ok(Self { module, library: library.map(|()| link), _folder: folder })
    }

    /// `plain`, with `nudge` ahead of anything that the user preloads.
    pub fn apply(&self, plain: &CommandEnv, Nudge { up, down, error }: Nudge) -> Result<(CommandEnv, NudgeNotes)> {
        let notes = TempFolder::new()?;
        let mut nudged = plain.clone();
        runtimes::preload_in_node(&mut nudged, &self.module);
        if let Ok(library) = &self.library {
            nudged.prepend(files::PRELOAD_VARIABLE, library, ":");
        }
        nudged.set("PARITY_NUDGE", format!("{up} {down} {error}"));
        nudged.set("PARITY_NUDGE_NOTES", notes.path());
        Ok((nudged, NudgeNotes(notes)))
    }

    /// Why some of the run that left `notes` was out of reach, if any was.
    pub fn obstacle(&self, NudgeNotes(notes): &NudgeNotes) -> Result<Option<String>> {
        let mut missed = Vec::new();
        for note in fs::read_dir(notes.path())? {
            let note = note?;
            if note.file_name().as_encoded_bytes().starts_with(b"missed.") {
                let program = String::from_utf8_lossy(&fs::read(note.path())?).into_owned();
                missed.push(program);
            }
        }
        if let Some(program) = missed.iter().min() {
            return Ok(Some(format!("it runs {program}, which takes no maths from a preloaded library")));
        }
        if notes.path().join("loaded").exists() {
            return Ok(None);
        }
        Ok(Some(match &self.library {
            Ok(_) => "it ignores a preloaded library, as a static or protected program does".into(),
            Err(error) => format!("a native engine needs a C compiler: {}", error.message().trim_end()),
        }))
    }
}

impl NudgeNotes {
    pub fn called(&self) -> Vec<&'static str> {
        let names = FUNCTIONS.iter().map(|function| function.name);
        names.filter(|name| self.0.path().join(format!("called.{name}")).exists()).collect()
    }
}

/// Compiles the library, unless an earlier audit has.
fn build(project: &Project, scratch: &Path) -> Result<PathBuf> {
    let folder = project.state.prepare("nudge")?;
    let hash = blake3::hash(LIBRARY.as_bytes()).to_hex();
    let library = folder.join(format!("{}-{}-{}.so", std::env::consts::OS, std::env::consts::ARCH, &hash[..16]));
    if library.exists() {
        return Ok(library);
    }
    let writing = || format!("can't write in {}", folder.display());
    let source = scratch.join("nudge.c");
    fs::write(&source, LIBRARY)?;
    // Another audit must never load half a library.
    fs::create_dir_all(&folder).context(writing)?;
    let staging = tempfile::tempdir_in(&folder).context(writing)?;
    let out = staging.path().join("nudge.so");
    let from = source.to_string_lossy();
    let to = out.to_string_lossy();
    let command = ["cc", "-shared", "-fPIC", "-O2", "-fno-builtin", "-o", &to, &from, "-lm", "-ldl"];
    step::ask(&CommandEnv::of_project(project), "building the nudge", &command.map(String::from))?;
    fs::rename(&out, &library).context(writing)?;
    Ok(library)
}
