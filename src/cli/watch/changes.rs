//! Tells which change to a file calls for another round.
//!
//! A file that changes between rounds was saved by the user. One that changes during a round may have been saved too
//! late for that round, or written by the round itself. So it starts another, after ever longer pauses: a user's saves
//! soon fall into a pause, and a round's own writes never do.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use path_clean::PathClean;

use crate::error::{ErrorContext, Result};
use crate::notice;
use crate::platform::streams::is_own_output;
use crate::project::glob::{self, HiddenFiles};
use crate::project::tree;

/// An editor's save is several events.
const QUIET: Duration = Duration::from_millis(60);
/// Folders that builds and package managers write to.
const GENERATED: [&str; 3] = ["target", "node_modules", "__pycache__"];
/// This many rounds follow each other at once. Then the pauses start at a second, and double.
const ROUNDS_WITHOUT_PAUSE: u32 = 3;
/// A file that changes during this many rounds in a row, and in no pause, is the rounds' own.
const ROUNDS_TO_IGNORE: u32 = 8;
/// The same for one that first appeared during a round.
const ROUNDS_TO_IGNORE_NEW: u32 = 4;

pub struct FileChanges<'a> {
    root: &'a Path,
    reports: &'a [PathBuf],
    watcher: RecommendedWatcher,
    events: Receiver<PathBuf>,
    /// Files that always count, wherever they are.
    named: BTreeSet<PathBuf>,
    /// The files that were there at the start, or that the user has saved since.
    users_files: HashSet<PathBuf>,
    /// The content of each file that has had an event, so that writing the same bytes again starts no round.
    contents: HashMap<PathBuf, Option<blake3::Hash>>,
    /// In how many rounds in a row each file changed while the round ran, and any file did.
    streaks: HashMap<PathBuf, u32>,
    streak: u32,
    written_by_rounds: HashSet<PathBuf>,
}

impl<'a> FileChanges<'a> {
    pub fn watch(root: &'a Path, reports: &'a [PathBuf]) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let changes = event.into_iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            for path in changes.flat_map(|event| event.paths) {
                _ = sender.send(path);
            }
        });
        let mut watcher = watcher.context(|| "can't watch for changes")?;
        watcher.watch(root, RecursiveMode::Recursive).context(|| format!("can't watch {}", root.display()))?;
        Ok(Self {
            root,
            reports,
            watcher,
            events,
            named: BTreeSet::new(),
            users_files: unignored_files(root).into_iter().collect(),
            contents: HashMap::default(),
            streaks: HashMap::default(),
            streak: 0,
            written_by_rounds: HashSet::default(),
        })
    }

    pub fn name_files(&mut self, named: BTreeSet<PathBuf>) -> Result<()> {
        let outside = named.iter().filter(|file| !file.starts_with(self.root));
        for folder in outside.filter_map(|file| file.parent()).collect::<BTreeSet<_>>() {
            let watching = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            watching.context(|| format!("can't watch {}", folder.display()))?;
        }
        self.named = named;
        Ok(())
    }

    /// Waits until another round is due, and gives a file that is the reason.
    pub fn wait_after_round(&mut self) -> PathBuf {
        let during_round = self.gather(QUIET);
        let missed = self.first_possibly_missed(&during_round);
        notice::say("watching for changes; Ctrl-C stops");
        // The round's output may go to a file in the project, and then so did that notice.
        let mut saved = self.gather(QUIET);
        saved.retain(|path| !during_round.contains(path));
        self.streak = if missed.is_some() { self.streak + 1 } else { 0 };
        let pause = if missed.is_some() { pause_after(self.streak) } else { Duration::MAX };
        loop {
            if saved.is_empty() && !pause.is_zero() {
                saved = self.gather(pause);
            }
            self.note_saves(&saved);
            if let Some(path) = saved.first().or(missed.as_ref()) {
                return path.clone();
            }
        }
    }

    fn note_saves(&mut self, saved: &[PathBuf]) {
        for path in saved {
            self.streak = 0;
            self.streaks.clear();
            self.written_by_rounds.remove(path);
            self.users_files.insert(path.clone());
        }
    }

    /// The first of the files that changed during a round which may have been saved too late for it.
    fn first_possibly_missed(&mut self, changed: &[PathBuf]) -> Option<PathBuf> {
        let earlier = std::mem::take(&mut self.streaks);
        if changed.is_empty() {
            return None;
        }
        let unignored = unignored_files(self.root);
        let mut missed = None;
        for path in changed {
            if self.written_by_rounds.contains(path) || !self.could_be_a_save(path, &earlier, &unignored) {
                continue;
            }
            let streak = earlier.get(path).unwrap_or(&0) + 1;
            let limit = if self.users_files.contains(path) { ROUNDS_TO_IGNORE } else { ROUNDS_TO_IGNORE_NEW };
            if streak < limit {
                self.streaks.insert(path.clone(), streak);
                missed.get_or_insert_with(|| path.clone());
            } else {
                let name = glob::relative(path, self.root);
                notice::say(&format!(
                    "every round seems to write {}, so that no longer starts another",
                    name.display()
                ));
                self.written_by_rounds.insert(path.clone());
            }
        }
        missed
    }

    /// For a file that changed during a round. `earlier` has those that did during the round before.
    fn could_be_a_save(&self, path: &Path, earlier: &HashMap<PathBuf, u32>, unignored: &BTreeSet<PathBuf>) -> bool {
        if path.extension() == Some(OsStr::new("log")) {
            return false;
        }
        if self.named.contains(path) || self.users_files.contains(path) && !path.exists() {
            return true;
        }
        let is_new = !self.users_files.contains(path) && !earlier.contains_key(path);
        let is_suite = path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        // Some engines leave a file of a new name behind every time.
        unignored.contains(path) && (!is_new || is_suite || self.streak + 1 < ROUNDS_WITHOUT_PAUSE)
    }

    /// The files that have changed, once events have stopped coming. It waits up to `limit` for the first.
    fn gather(&mut self, mut limit: Duration) -> Vec<PathBuf> {
        let mut paths = BTreeSet::new();
        while let Ok(path) = self.events.recv_timeout(limit) {
            if self.is_watched(&path) && paths.insert(path) {
                limit = QUIET;
            }
        }
        let mut changed = Vec::new();
        for path in paths {
            // Files that arrive with a new folder have no events of their own.
            let files = if path.is_dir() {
                glob::files(&path, "**", HiddenFiles::Skip).unwrap_or_default()
            } else {
                vec![path]
            };
            for file in files {
                let content = content_hash(&file);
                if self.is_watched(&file) && self.contents.insert(file.clone(), content) != Some(content) {
                    changed.push(file);
                }
            }
        }
        // The first is named to the user, and an editor's temporary file is gone by now.
        changed.sort_by_cached_key(|path| !path.exists());
        changed
    }

    fn is_watched(&self, path: &Path) -> bool {
        if self.reports.iter().any(|report| report.clean() == path)
            || path.metadata().is_ok_and(|file| is_own_output(path, &file))
        {
            return false;
        }
        let is_generated = |part: &OsStr| {
            part.to_str().is_some_and(|name| name.starts_with('.') || name.ends_with('~') || GENERATED.contains(&name))
        };
        let inside = path.strip_prefix(self.root).unwrap_or(Path::new(path.file_name().unwrap_or_default()));
        self.named.contains(path) || !(path == self.root || inside.iter().any(is_generated))
    }
}

/// How long to wait for a save, once files have changed during `rounds` rounds in a row.
fn pause_after(rounds: u32) -> Duration {
    match rounds.checked_sub(ROUNDS_WITHOUT_PAUSE) {
        None => Duration::ZERO,
        Some(doublings) => Duration::from_secs(1 << doublings.min(10)),
    }
}

fn unignored_files(root: &Path) -> BTreeSet<PathBuf> {
    tree::unignored_files(vec![root.to_owned()], &GENERATED.map(|name| root.join(name))).into_iter().collect()
}

/// `None` for a file that is gone.
fn content_hash(path: &Path) -> Option<blake3::Hash> {
    if !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    Some(blake3::Hasher::new().update_reader(file).ok()?.finalize())
}
