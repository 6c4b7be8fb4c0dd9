//! Keeps two runs in one project apart, and says who is being waited for.
//!
//! Beside each lock, every holder keeps a note, and locks that too. So a note that can be locked was left by a run that
//! was killed. The holder's command line is in a second file, since on Windows a locked file can't be written.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::state::StateFolder;
use crate::error::{Error, ErrorContext, Result};
use crate::notice;
use crate::platform::processes::ancestors;

const FOLDER: &str = "locks";

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Shared,
    Exclusive,
}

/// One of a project's locks.
pub struct Lock<'a> {
    state: &'a StateFolder,
    name: &'a str,
}

/// The lock is held until this is dropped.
pub struct LockGuard {
    note_path: PathBuf,
    _note: File,
    _lock: File,
}

struct Holder {
    process: u32,
    command: String,
}

impl<'a> Lock<'a> {
    pub fn new(state: &'a StateFolder, name: &'a str) -> Self {
        Self { state, name }
    }

    /// Waits for the lock, unless that could never end. `activity` is what holders do, as in "is building".
    pub fn acquire(&self, access: Access, activity: &str) -> Result<LockGuard> {
        let lock = self.state.open(&format!("{FOLDER}/{}", self.name))?;
        let tried = if access == Access::Shared { lock.try_lock_shared() } else { lock.try_lock() };
        if tried.is_err() {
            if let Some(Holder { command, .. }) = self.calling_holder() {
                return Err(Error::new(format!("this parity was started by `{command}`, which {activity}"))
                    .help("each would wait for the other; run them one after the other"));
            }
            let holders: Vec<String> = self
                .holders()
                .iter()
                .map(|holder| format!("`{}` (process {})", holder.command, holder.process))
                .collect();
            let who = if holders.is_empty() { String::new() } else { format!(": {}", holders.join(", ")) };
            notice::say(&format!("waiting for another parity that {activity}{who}"));
            let locked = if access == Access::Shared { lock.lock_shared() } else { lock.lock() };
            locked.context(|| "can't lock the project")?;
        }
        let note_name = format!("{FOLDER}/{}.{}", self.name, std::process::id());
        let note = self.state.open(&note_name)?;
        note.lock_shared()?;
        let note_path = self.state.join(&note_name);
        let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
        fs::write(command_path(&note_path), format!("parity {}", arguments.join(" ")))?;
        Ok(LockGuard { note_path, _note: note, _lock: lock })
    }

    /// Whether a `parity` that started this one holds the lock. That one waits for this one to end.
    pub fn is_held_by_caller(&self) -> bool {
        self.calling_holder().is_some()
    }

    fn calling_holder(&self) -> Option<Holder> {
        let holders = self.holders();
        if holders.is_empty() {
            return None;
        }
        let ancestors = ancestors();
        holders.into_iter().find(|holder| ancestors.contains(&holder.process))
    }

    fn holders(&self) -> Vec<Holder> {
        let entries = fs::read_dir(self.state.join(FOLDER)).into_iter().flatten().flatten();
        entries.filter_map(|entry| self.holder(entry.path())).collect()
    }

    fn holder(&self, note: PathBuf) -> Option<Holder> {
        let process = note.file_name()?.to_str()?.strip_prefix(self.name)?.strip_prefix('.')?.parse().ok()?;
        let command = fs::read_to_string(command_path(&note)).ok().filter(|command| !command.is_empty())?;
        if File::open(&note).ok()?.try_lock().is_ok() {
            remove_note(&note);
            return None;
        }
        Some(Holder { process, command })
    }
}

impl Drop for LockGuard {
    fn drop(&mut self) {
        remove_note(&self.note_path);
    }
}

fn command_path(note: &Path) -> PathBuf {
    note.with_added_extension("command")
}

fn remove_note(note: &Path) {
    _ = fs::remove_file(command_path(note));
    _ = fs::remove_file(note);
}
