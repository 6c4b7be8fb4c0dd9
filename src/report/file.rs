//! The files that reports are written to.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{ErrorContext, Result};
use crate::replace::Replacement;

/// For a report that programs read. It is emptied at once, so that a run that is killed can't leave an earlier run's
/// verdict behind.
pub fn create(path: &Path) -> Result<BufWriter<File>> {
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
    file.map(|file| BufWriter::with_capacity(128 << 10, file)).context(|| format!("can't write {}", path.display()))
}

/// For a report that people read. The earlier one stays until the new one is whole.
pub struct DeferredFile(PathBuf);

impl DeferredFile {
    /// Fails now if it couldn't be written then.
    pub fn new(path: &Path) -> Result<Self> {
        let file = Self(path.to_owned());
        let trial =
            if file.is_replaceable() { Replacement::start(path).map(drop) } else { file.open_in_place().map(drop) };
        trial.context(|| format!("can't write {}", path.display()))?;
        Ok(file)
    }

    pub fn write(&self, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        let written = if self.is_replaceable() {
            Replacement::start(&self.0).and_then(|mut file| fill(&mut file.out).and_then(|()| file.commit()))
        } else {
            self.open_in_place().and_then(|mut out| fill(&mut out).and_then(|()| out.flush()))
        };
        written.context(|| format!("can't write {}", self.0.display()))
    }

    /// A device or a pipe isn't.
    fn is_replaceable(&self) -> bool {
        !self.0.starts_with("/dev") && (self.0.is_file() || !self.0.exists())
    }

    fn open_in_place(&self) -> io::Result<BufWriter<File>> {
        File::options().append(true).open(&self.0).map(BufWriter::new)
    }
}
