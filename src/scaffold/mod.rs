//! Writes the files that a user starts from: a project, and a suite. It never overwrites one.

pub mod init;
pub mod language;
pub mod new;
pub mod schema;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::error::{Context, Error, Result};

/// A file to be written.
pub struct Draft {
    /// From the project's folder.
    pub name: String,
    text: String,
}

impl Draft {
    fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Whatever stands where this file, or one of its folders, has to go.
    fn obstacle(&self, root: &Path) -> Option<&Path> {
        let is_there = |name: &Path| root.join(name).symlink_metadata().is_ok();
        let file = Path::new(&self.name);
        file.ancestors().find(|name| is_there(name) && (*name == file || !root.join(name).is_dir()))
    }

    fn write(&self, root: &Path) -> Result<()> {
        let path = root.join(&self.name);
        fs::create_dir_all(path.parent().expect("a file has a folder"))
            .and_then(|()| File::create_new(&path)?.write_all(self.text.as_bytes()))
            .context(|| format!("can't write {}", path.display()))
    }
}

/// Writes nothing if anything is in the way, and then says `help`.
fn write_all(root: &Path, drafts: &[Draft], help: &str) -> Result<()> {
    match drafts.iter().find_map(|draft| draft.obstacle(root)) {
        Some(name) => Err(Error::new(format!("{} already exists, so nothing was written", name.display())).help(help)),
        None => drafts.iter().try_for_each(|draft| draft.write(root)),
    }
}
