//! Gets the preloads into an engine's processes: a C library, a JavaScript module and a Python one.
//!
//! | Variable | Holds |
//! | --- | --- |
//! | `PARITY_MATHS_NOTES` | The folder in which they leave notes |
//! | `PARITY_MATHS_NUDGE` | The share of results to move one ulp up, the share to move one down, and the relative error of the rest |
//! | `PARITY_MATHS_SHARED` | The path of the C library, if every engine is to get its maths from that |

use std::fs;
use std::path::{Path, PathBuf};

use super::notes::MathsNotes;
use super::obstacle::Obstacle;
use crate::engine::command_env::CommandEnv;
use crate::engine::spec::EngineSpec;
use crate::engine::{runtimes, step};
use crate::error::{Error, ErrorContext, Result};
use crate::platform::files;
use crate::platform::preloading::Preloading;
use crate::platform::system::System;
use crate::process::cleanup::TempFolder;
use crate::project::Project;

const JAVASCRIPT_MAIN: &str = "maths-preload.cjs";
const SCRIPTS: [(&str, &str); 4] = [
    (JAVASCRIPT_MAIN, include_str!("maths-preload.cjs")),
    ("maths-watch.cjs", include_str!("maths-watch.cjs")),
    ("maths-scripts.cjs", include_str!("maths-scripts.cjs")),
    ("python/sitecustomize.py", include_str!("sitecustomize.py")),
];
const LIBRARY: &str = include_str!("preload.c");
const FOLDER: &str = "nudge";

/// What becomes of an engine's maths. Its calls are noted either way.
#[derive(Clone, Copy)]
pub enum MathsChange {
    Nudge(Nudge),
    /// It comes from the platform's library.
    Share,
}

/// What is done to each result.
#[derive(Clone, Copy, Default)]
pub struct Nudge {
    pub up: f64,
    pub down: f64,
    pub error: f64,
}

impl MathsChange {
    pub const NONE: Self = Self::Nudge(Nudge { up: 0.0, down: 0.0, error: 0.0 });
}

pub struct Preload {
    /// It holds the scripts.
    folder: PathBuf,
    library: std::result::Result<NativeLibrary, Obstacle>,
}

struct NativeLibrary {
    variable: &'static str,
    path: PathBuf,
    _folder: TempFolder,
}

impl Preload {
    pub fn new(project: &Project) -> Result<Self> {
        for (name, text) in SCRIPTS {
            runtimes::write_state_file(project, &format!("{FOLDER}/{name}"), text)?;
        }
        let library = match &Preloading::on(System::THIS) {
            Some(preloading) => NativeLibrary::new(project, preloading)
                .map_err(|error| Obstacle::NoCompiler { error: error.message().trim_end().into() }),
            None => Err(Obstacle::NoPreloading),
        };
        Ok(Self { folder: project.state.join(FOLDER), library })
    }

    /// A compiler can be installed, so the lack of one is no reason to check less.
    pub fn require_compiler(&self) -> Result<()> {
        let Err(Obstacle::NoCompiler { error }) = &self.library else { return Ok(()) };
        Err(Error::new(format!("to give the engines one maths library, parity needs a C compiler: {error}"))
            .help("install one as `cc`: `build-essential` on Debian, or `xcode-select --install` on a Mac"))
    }

    /// The engine's environment, with `change` ahead of anything that the user preloads.
    pub fn apply(&self, spec: &EngineSpec, change: MathsChange) -> Result<(CommandEnv, MathsNotes)> {
        let mut env = spec.env.clone();
        if spec.config.is_in_browser() {
            return Ok((env, MathsNotes::new(Obstacle::Browser)?));
        }
        let notes = MathsNotes::new(self.library.as_ref().err().cloned().unwrap_or(Obstacle::IgnoresPreload))?;
        match (change, &self.library) {
            (MathsChange::Nudge(Nudge { up, down, error }), _) => {
                env.set("PARITY_MATHS_NUDGE", format!("{up} {down} {error}"));
            }
            (MathsChange::Share, Ok(library)) => env.set("PARITY_MATHS_SHARED", &library.path),
            (MathsChange::Share, Err(_)) => return Ok((env, notes)),
        }
        env.set("PARITY_MATHS_NOTES", notes.path());
        runtimes::preload_in_node(&mut env, &self.folder.join(JAVASCRIPT_MAIN));
        runtimes::preload_in_bun(&mut env, &self.folder.join(JAVASCRIPT_MAIN));
        if let Ok(library) = &self.library {
            env.prepend(library.variable, &library.path, ":");
            env.prepend("PYTHONPATH", self.folder.join("python"), ":");
        }
        Ok((env, notes))
    }
}

impl NativeLibrary {
    fn new(project: &Project, preloading: &Preloading) -> Result<Self> {
        let folder = TempFolder::new()?;
        let built = build(project, preloading, folder.path())?;
        // The loader splits its list at spaces and colons, which the project's path may hold.
        let path = folder.path().join("maths.so");
        files::link(&built, &path)?;
        Ok(Self { variable: preloading.variable, path, _folder: folder })
    }
}

/// Compiles the library, unless an earlier command has.
fn build(project: &Project, preloading: &Preloading, scratch: &Path) -> Result<PathBuf> {
    let folder = project.state.join(FOLDER);
    let hash = blake3::hash(LIBRARY.as_bytes()).to_hex();
    let library = folder.join(format!("{}-{}-{}.so", std::env::consts::OS, std::env::consts::ARCH, &hash[..16]));
    if library.exists() {
        return Ok(library);
    }
    let writing = || format!("can't write in {}", folder.display());
    let source = scratch.join("preload.c");
    fs::write(&source, LIBRARY)?;
    // Another command must never load half a library.
    let staging = tempfile::tempdir_in(&folder).context(writing)?;
    let out = staging.path().join("maths.so");
    let from = source.to_string_lossy();
    let to = out.to_string_lossy();
    let mut command = vec!["cc", "-shared", "-fPIC", "-O1", "-fno-builtin", "-o", &to, &from, "-lm"];
    command.extend(preloading.compiler_options);
    let command: Vec<String> = command.into_iter().map(String::from).collect();
    step::ask(&CommandEnv::of_project(project), "building the preloaded library", &command)?;
    fs::rename(&out, &library).context(writing)?;
    Ok(library)
}
