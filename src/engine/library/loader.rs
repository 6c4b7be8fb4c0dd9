//! The code that loads a library and answers for it. It is built on the kits, and embedded in this program.
//!
//! A loader is given [`LoaderSettings`] as JSON. It answers the op [`CHECK_OP`] with a [`LoadReport`].

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::engine::runtimes::{LOADERS_FOLDER, write_state_file};
use crate::error::{Error, Result};
use crate::project::Project;

pub const CHECK_OP: &str = "parity.check";
pub const PYTHON_MAIN: &str = "parity_library.py";
pub const JAVASCRIPT_MAIN: &str = "main.mjs";

const PYTHON: [(&str, &str); 4] = [
    ("parity_kit.py", include_str!("../../../adapters/kits/parity_kit.py")),
    ("parity_json.py", include_str!("python/parity_json.py")),
    ("parity_load.py", include_str!("python/parity_load.py")),
    (PYTHON_MAIN, include_str!("python/parity_library.py")),
];

const JAVASCRIPT: [(&str, &str); 12] = [
    ("parity-kit.mjs", include_str!("../../../adapters/kits/parity-kit.mjs")),
    ("broken.mjs", include_str!("javascript/broken.mjs")),
    ("call.mjs", include_str!("javascript/call.mjs")),
    ("console.mjs", include_str!("javascript/console.mjs")),
    ("in-browser.mjs", include_str!("javascript/in-browser.mjs")),
    ("in-node.mjs", include_str!("javascript/in-node.mjs")),
    ("in-shell.mjs", include_str!("javascript/in-shell.mjs")),
    ("json.mjs", include_str!("javascript/json.mjs")),
    ("load.mjs", include_str!("javascript/load.mjs")),
    ("resolve.mjs", include_str!("javascript/resolve.mjs")),
    ("serve-library.mjs", include_str!("javascript/serve-library.mjs")),
    ("web-globals.mjs", include_str!("javascript/web-globals.mjs")),
];

pub type LoaderFiles = Vec<(&'static str, String)>;

#[derive(Serialize)]
pub struct LoaderSettings<'a> {
    /// A path from `folder`, or the name of a package or a module.
    pub library: String,
    /// The engine's folder. In a browser, `/` is the project's.
    pub folder: String,
    pub calls: Vec<LoaderCall<'a>>,
    /// Where `call` is written, for messages.
    pub place: String,
}

#[derive(Serialize)]
pub struct LoaderCall<'a> {
    /// `None` stands for every op.
    pub op: Option<&'a str>,
    pub text: &'a str,
}

#[derive(Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum LoadReport {
    /// For each call, the names in it that only an input could give.
    Loaded {
        needs: Vec<Vec<String>>,
    },
    BadCall(LoadProblem),
    BadLibrary(LoadProblem),
}

#[derive(Deserialize)]
pub struct LoadProblem {
    message: String,
    help: Option<String>,
}

impl From<LoadProblem> for Error {
    fn from(LoadProblem { message, help }: LoadProblem) -> Self {
        let error = Self::new(message);
        match help {
            Some(help) => error.help(help),
            None => error,
        }
    }
}

impl LoaderSettings<'_> {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("it is plain data")
    }
}

pub fn python() -> LoaderFiles {
    PYTHON.map(|(name, text)| (name, text.into())).into()
}

/// `starter` is the file for the kind of runtime.
pub fn javascript(starter: &str, settings: &LoaderSettings) -> LoaderFiles {
    let main = format!("import {{ start }} from \"./{starter}\";\nawait start({});\n", settings.json());
    let mut files: LoaderFiles = JAVASCRIPT.map(|(name, text)| (name, text.into())).into();
    files.push((JAVASCRIPT_MAIN, main));
    files
}

/// Writes `files` to a folder named after their content, so that no other run changes them. Gives the path of `main`.
pub fn install(project: &Project, files: &LoaderFiles, main: &str) -> Result<PathBuf> {
    let mut hasher = blake3::Hasher::new();
    for (_, text) in files {
        hasher.update(text.as_bytes());
    }
    let folder = format!("{LOADERS_FOLDER}/{}", &hasher.finalize().to_hex()[..16]);
    for (name, text) in files {
        write_state_file(project, &format!("{folder}/{name}"), text)?;
    }
    Ok(project.state.join(&folder).join(main))
}
