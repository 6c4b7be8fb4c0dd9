//! Tells whether the program that links the engines is older than its sources.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::platform::files::FileStamp;

/// The files that cargo lists beside the program, in the form of a Makefile's rule. Without that list there are none.
pub fn sources(program: &Path, root: &Path) -> Vec<PathBuf> {
    let list = std::fs::read_to_string(program.with_extension("d")).unwrap_or_default().replace("\\ ", "\0");
    let Some((_, names)) = list.lines().next().and_then(|rule| rule.split_once(": ")) else { return Vec::new() };
    names.split_whitespace().map(|name| root.join(name.replace('\0', " "))).collect()
}

pub fn has_any_changed(sources: &[PathBuf], since: SystemTime) -> bool {
    sources.iter().any(|path| FileStamp::at(path).is_some_and(|stamp| stamp.changed() >= since))
}
