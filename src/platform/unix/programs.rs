//! Finds the program that a command names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Each file that `name` could mean to a command in `folder`. The first is the one to run.
pub fn find_all(name: &str, search_path: Option<&OsString>, folder: &Path) -> Vec<PathBuf> {
    which::which_in_all(name, search_path, folder).into_iter().flatten().collect()
}

/// The characters that `program` wouldn't get as they are in an argument.
pub fn unsafe_characters(_program: &Path) -> &'static [char] {
    &[]
}

/// The one spelling under which a variable is kept.
pub fn variable_key(name: impl Into<OsString>) -> OsString {
    name.into()
}
