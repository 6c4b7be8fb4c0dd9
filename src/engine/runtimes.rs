//! Keeps runtimes from hiding what a program means to do: Node and Bun can lose output, and Python can run old code.

use std::io::Write;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::command_env::{CommandEnv, PYTHON_CACHE};
use crate::error::{ErrorContext, Result};
use crate::project::Project;
use crate::project::engine_config::EngineConfig;
use crate::project::state::STATE_FOLDER;
use crate::replace::Replacement;

/// Where, in the state folder, the loaders of libraries are kept.
pub const LOADERS_FOLDER: &str = "loaders";
const PRELOAD: &str = include_str!("blocking-stdout.cjs");

/// Node and Bun drop what a pipe hasn't taken when a program calls `process.exit`. A preload makes their writes wait,
/// unless the engine's `env` unsets the variable that brings it in.
pub fn make_javascript_wait_for_stdout(project: &Project, config: &EngineConfig, env: &mut CommandEnv) -> Result<()> {
    let path = write_state_file(project, "blocking-stdout.cjs", PRELOAD)?;
    let is_unset = |name: &str| config.env.get(name).is_some_and(|value| value.is_none());
    if !is_unset("NODE_OPTIONS") {
        preload_in_node(env, &path);
    }
    if !is_unset("BUN_OPTIONS") {
        preload_in_bun(env, &path);
    }
    Ok(())
}

/// Puts code for a runtime in the state folder, unless it is there already.
pub fn write_state_file(project: &Project, name: &str, text: &str) -> Result<PathBuf> {
    let path = project.state.prepare(name)?;
    if std::fs::read_to_string(&path).ok().as_deref() != Some(text) {
        let writing = || format!("can't write {}", path.display());
        let mut file = Replacement::start(&path).context(writing)?;
        file.out.write_all(text.as_bytes()).context(writing)?;
        file.commit().context(writing)?;
    }
    Ok(path)
}

pub fn preload_in_node(env: &mut CommandEnv, module: &Path) {
    env.prepend("NODE_OPTIONS", format!("--require {}", quoted(&module.to_string_lossy())), " ");
}

pub fn preload_in_bun(env: &mut CommandEnv, module: &Path) {
    let option = format!("--preload={}", module.display());
    let is_one_word = !option.contains([' ', '\t', '"', '\'', '\\']);
    env.prepend("BUN_OPTIONS", if is_one_word { option } else { quoted(&option) }, " ");
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Python trusts bytecode whose source has the same path, size and second, so it can miss an edit or a switched link.
/// Engines keep their bytecode in the state folder, and only that of installed libraries is ever used again.
pub fn drop_python_bytecode(project: &Project) {
    let entries = WalkDir::new(project.state.join(PYTHON_CACHE)).into_iter();
    for entry in entries.filter_entry(|entry| !holds_installed_libraries(entry) && !holds_loaders(entry)).flatten() {
        if entry.file_type().is_file() {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

/// A loader's folder is named after its content, so its bytecode is never out of date.
fn holds_loaders(entry: &DirEntry) -> bool {
    entry.path().ends_with(Path::new(STATE_FOLDER).join(LOADERS_FOLDER))
}

/// Such as `/usr/lib/python3.12`, Windows's `Lib`, or the `site-packages` of a virtual environment.
fn holds_installed_libraries(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_in_lib = entry.path().parent().is_some_and(|parent| parent.ends_with("lib") || parent.ends_with("lib64"));
    let is_standard_library =
        (is_in_lib && name.starts_with("python3.")) || (name == "Lib" && entry.path().join("encodings").is_dir());
    is_standard_library || name == "site-packages" || name == "dist-packages"
}
