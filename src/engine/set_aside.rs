//! Clears the place where a program writes shared files, and afterwards leaves it as it was.
//!
//! A file that was there already could be taken for the program's, or be only partly written over. It may also be
//! the user's own, so it is moved into the state folder and back. One that appears during the case may be the user's
//! too, saved from an editor, so it is moved into the state folder and stays there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use walkdir::WalkDir;

use super::output_search::{OutputPlace, SharedPattern};
use crate::error::{Error, ErrorContext, Result};
use crate::notice;
use crate::platform::files::{link, rename};
use crate::platform::paths::{with_root, with_slashes, without_root};
use crate::process::cleanup::{self, Registration, Resource};
use crate::project::state::StateFolder;

/// How many versions of each removed file are kept.
const VERSIONS: u64 = 10;

pub struct SetAside {
    /// The files that were there.
    pub files: Vec<PathBuf>,
    _registration: Registration,
    /// Keeps other cases and other runs from the same files. It is released last.
    _turn: File,
}

impl SetAside {
    pub fn new(root: &Path, state: &StateFolder, patterns: Vec<SharedPattern>) -> Result<Self> {
        let _turn = state.open("locks/outputs")?;
        _turn.lock().context(|| "can't lock the project")?;
        let store = state.join("set-aside");
        put_back(&store)?;

        let before = OutputPlace::before_case(&patterns)?;
        let files: Vec<PathBuf> = before.matches.iter().cloned().collect();
        let removed = RemovedFiles { root: root.to_owned(), folder: state.join("removed") };
        let ((), _registration) = cleanup::register(|| {
            if let Err(error) = files.iter().try_for_each(|file| move_file(file, &place_in(&store, file))) {
                _ = put_back(&store);
                return Err(error);
            }
            let restore = move || {
                removed.take_all(&patterns, &before);
                _ = put_back(&store);
            };
            Ok(((), Resource::Files(Arc::new(restore))))
        })
        .context(|| "can't move the files that match `outputs` out of the way")?;
        Ok(Self { files, _registration, _turn })
    }
}

/// Holds what appeared during cases. The versions of `out/a.txt` are `out/a.txt/~1~`, `out/a.txt/~2~` and so on.
struct RemovedFiles {
    root: PathBuf,
    folder: PathBuf,
}

impl RemovedFiles {
    /// What can't be moved stays, and the next case sets it aside.
    fn take_all(&self, patterns: &[SharedPattern], before: &OutputPlace) {
        static SAID: Once = Once::new();
        let Ok(after) = OutputPlace::after_case(patterns, before) else { return };
        for file in &after.matches {
            _ = self.take(file);
        }
        for folder in after.new_folders(before) {
            // This fails, as it should, for one that holds other files.
            _ = fs::remove_dir(folder);
        }
        if !after.matches.is_empty() {
            let folder = with_slashes(self.folder.strip_prefix(&self.root).unwrap_or(&self.folder).into());
            let folder = folder.display();
            let text = format!("files that match `outputs` go to {folder}/ after each case, also any that you save");
            SAID.call_once(|| notice::say(&text));
        }
    }

    fn take(&self, file: &Path) -> io::Result<()> {
        let versions = place_in(&self.folder, file.strip_prefix(&self.root).unwrap_or(file));
        let version = |number: u64| versions.join(format!("~{number}~"));
        let number = last_version(&versions) + 1;
        move_file(file, &version(number))?;
        if number > VERSIONS {
            fs::remove_file(version(number - VERSIONS))?;
        }
        Ok(())
    }
}

fn last_version(versions: &Path) -> u64 {
    let entries = fs::read_dir(versions).into_iter().flatten().flatten();
    let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.trim_matches('~').parse().ok());
    numbers.max().unwrap_or(0)
}

/// Under `store`, each file has its whole path.
fn place_in(store: &Path, file: &Path) -> PathBuf {
    store.join(without_root(file))
}

/// Moves every file in `store` to where it came from. Any that it finds at the start were left by a killed run.
fn put_back(store: &Path) -> Result<()> {
    for entry in WalkDir::new(store).contents_first(true).into_iter().flatten() {
        let kept = entry.path();
        if entry.file_type().is_dir() {
            _ = fs::remove_dir(kept);
            continue;
        }
        let home = with_root(kept.strip_prefix(store).expect("it was found there"));
        if home.symlink_metadata().is_ok() {
            let home = home.display();
            let kept = kept.display();
            return Err(Error::new(format!(
                "a run that was killed left the earlier {home} at {kept}; keep one of the two"
            )));
        }
        move_file(kept, &home).context(|| format!("can't put {} back", home.display()))?;
    }
    Ok(())
}

/// A link is moved as a link.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().expect("a file has a folder"))?;
    match rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            match from.read_link() {
                Ok(target) => link(&target, to)?,
                Err(_) => _ = fs::copy(from, to)?,
            }
            fs::remove_file(from)
        }
        renamed => renamed,
    }
}
