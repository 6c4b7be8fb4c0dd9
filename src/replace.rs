//! Replaces a file in one step, so that however the run ends it is the old one or the new one, whole.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::platform::files::rename;
use crate::platform::paths::RealPath;
use crate::process::cleanup::{self, Registration, Resource};

/// The new content of a file, under another name until it is committed.
pub struct Replacement {
    pub out: BufWriter<File>,
    target: PathBuf,
    draft: PathBuf,
    _registration: Registration,
}

impl Replacement {
    /// If `path` is a link, the link stays and the file that it leads to is replaced.
    pub fn start(path: &Path) -> io::Result<Self> {
        Self::start_as(path, &format!(".parity-{}-{:x}.tmp", std::process::id(), fastrand::u32(..)))
    }

    /// For a caller that holds a lock: under a fixed `draft_name`, the next one clears away what a killed one left.
    pub fn start_as(path: &Path, draft_name: &str) -> io::Result<Self> {
        let target = path.real_path().unwrap_or_else(|_| path.to_owned());
        let draft = target.with_file_name(draft_name);
        if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)?;
        }
        _ = fs::remove_file(&draft);
        let (file, _registration) = cleanup::register(|| {
            let to_remove = draft.clone();
            Ok((File::create_new(&draft)?, Resource::Files(Arc::new(move || _ = fs::remove_file(&to_remove)))))
        })?;
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { out: BufWriter::with_capacity(128 << 10, file), target, draft, _registration })
    }

    /// Waits until what has been written is safely on disk.
    pub fn sync(&mut self) -> io::Result<()> {
        io::Write::flush(&mut self.out)?;
        self.out.get_ref().sync_all()
    }

    pub fn commit(mut self) -> io::Result<()> {
        io::Write::flush(&mut self.out)?;
        let renamed = rename(&self.draft, &self.target);
        cleanup::wait_if_interrupted();
        renamed
    }
}
