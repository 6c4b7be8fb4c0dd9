//! Git leaves an empty folder for a submodule that isn't checked out, which would read as having no files.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::platform::paths::RealPath;

/// Fails if `folder`, a folder in it, or what a link in it leads to, is such a submodule.
pub fn refuse_missing(folder: &Path) -> Result<()> {
    let missing = missing_above(folder);
    if missing.is_empty() {
        return Ok(());
    }
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.path().real_path().is_ok_and(|path| missing.contains(&path)) {
            return Err(Error::new(format!("{} is a submodule that isn't checked out", entry.path().display()))
                .help("to fetch it, run")
                .command("git submodule update --init"));
        }
    }
    Ok(())
}

/// The empty folders that any `.gitmodules` above `folder` names.
fn missing_above(folder: &Path) -> Vec<PathBuf> {
    let mut missing = Vec::new();
    for repository in folder.ancestors() {
        let modules = std::fs::read_to_string(repository.join(".gitmodules")).unwrap_or_default();
        for (key, value) in modules.lines().filter_map(|line| line.split_once('=')) {
            let path = repository.join(value.trim().trim_matches('"'));
            if key.trim() == "path" && path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
                missing.extend(path.real_path());
            }
        }
    }
    missing
}
