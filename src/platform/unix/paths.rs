//! How paths are spelt.

use std::io;
use std::path::{Component, Path, PathBuf};

pub use crate::platform::common::RealPath;

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        self.canonicalize()
    }
}

/// `path` with `/` between its parts, which every system takes.
pub fn with_slashes(path: PathBuf) -> PathBuf {
    path
}

/// The other ways in which a program may print `path`.
pub fn other_spellings(_path: &str) -> Vec<String> {
    Vec::new()
}

/// The whole of `path`, as a relative one.
pub fn without_root(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::RootDir).collect()
}

/// The absolute path that [`without_root`] was given.
pub fn with_root(path: &Path) -> PathBuf {
    Path::new("/").join(path)
}
