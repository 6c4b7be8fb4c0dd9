//! Keeps two runtimes from hiding what a program means to do: Node can lose output, and Python can run old code.

use std::io::Write;

use walkdir::{DirEntry, WalkDir};

use super::command_env::{CommandEnv, PYTHON_CACHE};
use crate::error::{ErrorContext, Result};
use crate::project::Project;
use crate::replace::Replacement;

const NODE_PRELOAD: &str = include_str!("blocking-stdout.cjs");

/// Node drops what a pipe hasn't taken when it calls `process.exit`. This preload makes its writes wait.
pub fn make_node_wait_for_stdout(project: &Project, env: &mut CommandEnv) -> Result<()> {
    let path = project.state.prepare("blocking-stdout.cjs")?;
    if std::fs::read_to_string(&path).ok().as_deref() != Some(NODE_PRELOAD) {
        let writing = || format!("can't write {}", path.display());
        let mut file = Replacement::start(&path).context(writing)?;
        file.out.write_all(NODE_PRELOAD.as_bytes()).context(writing)?;
        file.commit().context(writing)?;
    }
    preload_in_node(env, &path);
    Ok(())
}

pub fn preload_in_node(env: &mut CommandEnv, module: &std::path::Path) {
    let quoted = module.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    env.prepend("NODE_OPTIONS", format!("--require \"{quoted}\""), " ");
}

/// Python trusts bytecode whose source has the same path, size and second, so it can miss an edit or a switched link.
/// Engines keep their bytecode in the state folder, and only that of installed libraries is ever used again.
pub fn drop_python_bytecode(project: &Project) {
    let entries = WalkDir::new(project.state.join(PYTHON_CACHE)).into_iter();
    for entry in entries.filter_entry(|entry| !holds_installed_libraries(entry)).flatten() {
        if entry.file_type().is_file() {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Such as `/usr/lib/python3.12`, or the `site-packages` of a virtual environment.
fn holds_installed_libraries(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_in_lib = entry.path().parent().is_some_and(|parent| parent.ends_with("lib") || parent.ends_with("lib64"));
    (is_in_lib && name.starts_with("python3.")) || name == "site-packages" || name == "dist-packages"
}
