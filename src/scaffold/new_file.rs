//! Writes new files, and none of them if anything is in the way.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use indexmap::IndexSet;

use crate::error::{Error, ErrorContext, Result};

/// A file to be written.
pub struct NewFile {
    /// From the project's folder.
    pub name: String,
    text: String,
}

impl NewFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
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
pub fn write_all(root: &Path, files: &[NewFile], help: &str) -> Result<()> {
    let obstacles: IndexSet<&Path> = files.iter().filter_map(|file| file.obstacle(root)).collect();
    let names = Vec::from_iter(obstacles.iter().map(|name| name.to_string_lossy()));
    if let [first, others @ ..] = &names[..] {
        let also = if others.is_empty() { String::new() } else { format!(" (and {})", others.join(", ")) };
        return Err(Error::new(format!("{first} already exists{also}, so nothing was written")).help(help));
    }
    for file in files {
        file.write(root)?;
    }
    Ok(())
}
