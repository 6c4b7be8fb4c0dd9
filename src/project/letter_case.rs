//! Names on a disk that ignores letter case, as those of Windows and the Mac mostly do. The disk itself is asked.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::platform::files::is_same_file;

/// The same for all names that such a disk takes for one.
pub fn folded(name: impl AsRef<OsStr>) -> String {
    composed(name.as_ref()).to_lowercase()
}

fn composed(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect()
}

/// Whether `path` exists, and is also reached in another letter case.
pub fn is_ignored_at(path: &Path) -> bool {
    let swap = |c: char| if c.is_ascii_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
    let answer = path.ancestors().find_map(|path| {
        let name = path.file_name()?.to_str()?;
        let swapped: String = name.chars().map(swap).collect();
        (swapped != name).then(|| is_same_file(path, &path.with_file_name(swapped)))
    });
    answer == Some(true)
}

/// `path`, with its last part as its folder lists it.
pub fn as_on_disk(path: &Path) -> PathBuf {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return path.to_owned() };
    if !is_ignored_at(path) {
        return path.to_owned();
    }
    let wanted = folded(name);
    let listed = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let closest = listed.filter(|listed| folded(listed) == wanted).max_by_key(|listed| listed == name);
    folder.join(closest.as_deref().unwrap_or(name))
}

/// Whether the last part of `path` has the letter case that it has on disk.
pub fn is_as_on_disk(path: &Path) -> bool {
    as_on_disk(path).file_name().map(composed) == path.file_name().map(composed)
}
