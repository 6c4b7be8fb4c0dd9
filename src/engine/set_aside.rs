//! Clears the place where a program writes shared files, and afterwards leaves it as it was.
//!
//! A file that was there already could be taken for the program's, or be only partly written over. It may also be
//! the user's own, so it is moved into the state folder and back, and never deleted.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::error::{Error, ErrorContext, Result};
use crate::process::cleanup::{self, Registration, Resource};
use crate::project::state::StateFolder;

pub struct SetAside {
    /// The files that were there.
    pub files: Vec<PathBuf>,
    _registration: Registration,
    /// Keeps other cases and other runs from the same files. It is released last.
    _turn: File,
}

impl SetAside {
    /// `find` lists the files that match the patterns now.
    pub fn new(state: &StateFolder, find: impl Fn() -> Result<Vec<PathBuf>> + Send + Sync + 'static) -> Result<Self> {
        let _turn = state.open("locks/outputs")?;
        _turn.lock().context(|| "can't lock the project")?;
        let store = state.join("set-aside");
        put_back(&store)?;

        let mut files = find()?;
        files.sort();
        files.dedup();
        let ((), _registration) = cleanup::register(|| {
            if let Err(error) = files.iter().try_for_each(|file| move_file(file, &place_in(&store, file))) {
                _ = put_back(&store);
                return Err(error);
            }
            let restore = move || {
                for written in find().unwrap_or_default() {
                    _ = fs::remove_file(written);
                }
                _ = put_back(&store);
            };
            Ok(((), Resource::Files(Arc::new(restore))))
        })
        .context(|| "can't move the files that match `outputs` out of the way")?;
        Ok(Self { files, _registration, _turn })
    }
}

/// Under `store`, each file has its whole path.
fn place_in(store: &Path, file: &Path) -> PathBuf {
    store.join(file.components().filter(|part| *part != Component::RootDir).collect::<PathBuf>())
}

/// Moves every file in `store` to where it came from. Any that it finds at the start were left by a killed run.
fn put_back(store: &Path) -> Result<()> {
    for entry in WalkDir::new(store).into_iter().flatten().filter(|entry| !entry.file_type().is_dir()) {
        let kept = entry.path();
        let home = Path::new("/").join(kept.strip_prefix(store).expect("it was found there"));
        if home.symlink_metadata().is_ok() {
            let (home, kept) = (home.display(), kept.display());
            return Err(Error::new(format!(
                "a run that was killed left the earlier {home} at {kept}; keep one of the two"
            )));
        }
        move_file(kept, &home).context(|| format!("can't put {} back", home.display()))?;
    }
    Ok(())
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().expect("a file has a folder"))?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            fs::copy(from, to)?;
            fs::remove_file(from)
        }
        renamed => renamed,
    }
}
