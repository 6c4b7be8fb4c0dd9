//! The folder in which parity keeps things between runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::error::{ErrorContext, Result};
use crate::platform::files::{is_writable, private_temp_folder};

pub const STATE_FOLDER: &str = ".parity";

#[derive(Clone, Debug)]
pub struct StateFolder(PathBuf);

impl StateFolder {
    /// `.parity` in the project, or for a read-only checkout a folder in the temporary one.
    pub fn of(root: &Path) -> Self {
        let inside = root.join(STATE_FOLDER);
        if is_writable(if inside.exists() { &inside } else { root }) {
            return Self(inside);
        }
        let name = blake3::hash(root.as_os_str().as_encoded_bytes()).to_hex();
        Self(private_temp_folder().map_or(inside, |folder| folder.join(&name[..16])))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// The path of `name`, once the folders that lead to it exist. Git ignores them.
    pub fn prepare(&self, name: &str) -> Result<PathBuf> {
        let path = self.join(name);
        let folder = path.parent().expect("it is in the state folder");
        let making = || format!("can't make {}", folder.display());
        fs::create_dir_all(folder).context(making)?;
        let ignore_file = self.join(".gitignore");
        if !ignore_file.exists() {
            fs::write(ignore_file, "*\n").context(making)?;
        }
        Ok(path)
    }

    /// Opens `name` to lock or append to.
    pub fn open(&self, name: &str) -> Result<File> {
        let path = self.prepare(name)?;
        // Windows locks no file that is open only to append.
        File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&path)
            .context(|| format!("can't open {}", path.display()))
    }
}
