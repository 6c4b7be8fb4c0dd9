//! Finds the source files of the user's Kotlin library.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::project::glob::{self, HiddenFiles};

/// Where Gradle keeps a module's code, apart from its tests.
const SOURCE_SETS: [&str; 2] = ["src/main", "src/commonMain"];
/// As deep as `android/core/lib/src/main`.
const DEEPEST_SOURCE_SET: usize = 5;
pub const KOTLIN_FILES: &str = "**/*.kt";

/// The source folders that `kotlinc` can compile without Android, from `root`. It enters only folders that `may_hold` one.
pub fn source_folders(root: &Path, may_hold: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let walk = WalkDir::new(root).min_depth(1).max_depth(DEEPEST_SOURCE_SET).sort_by_file_name();
    let mut folders = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| entry.file_type().is_dir() && may_hold(entry.path())).flatten() {
        let folder = entry.path();
        if SOURCE_SETS.iter().any(|name| folder.ends_with(name)) && is_plain_kotlin(folder) {
            folders.push(folder.strip_prefix(root).expect("the walk starts there").to_owned());
        }
    }
    folders
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    glob::files(folder, KOTLIN_FILES, HiddenFiles::Skip).unwrap_or_default()
}

fn is_plain_kotlin(folder: &Path) -> bool {
    let files = files_in(folder);
    let needs_android = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains("import android"));
    !files.is_empty() && !files.iter().any(needs_android)
}
