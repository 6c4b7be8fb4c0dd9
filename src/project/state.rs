//! What the runner keeps between runs, and the locks that keep two runs apart.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Project;
use crate::error::{Context, Result};

pub const STATE_FOLDER: &str = ".parity";

impl Project {
    /// Where the runner keeps `name` between runs.
    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE_FOLDER).join(name)
    }

    /// Opens the state file `name` to lock or append to, and makes the state folder, which git ignores.
    pub fn state_file(&self, name: &str) -> Result<File> {
        let (path, ignore) = (self.state(name), self.state(".gitignore"));
        fs::create_dir_all(self.state(""))
            .and_then(|()| if ignore.exists() { Ok(()) } else { fs::write(ignore, "*\n") })
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .context(|| format!("can't open {}", path.display()))
    }
}

/// Finishes taking a lock, and says so if that means waiting.
pub fn wait_for(
    tried: std::result::Result<(), TryLockError>,
    lock: impl FnOnce() -> std::io::Result<()>,
    notice: &dyn Fn(&str),
) -> Result<()> {
    if tried.is_err() {
        notice("waiting for another parity in this project");
        lock().context(|| "can't lock the project")?;
    }
    Ok(())
}

/// Changes whenever the file is written or replaced, whatever its modification time is set to.
pub fn stamp(path: &Path) -> Option<(u64, u64, i64, i64)> {
    path.metadata().ok().map(|about| (about.ino(), about.len(), about.ctime(), about.ctime_nsec()))
}

pub fn content_hash(path: &Path) -> std::io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
}
