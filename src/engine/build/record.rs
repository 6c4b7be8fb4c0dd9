//! What is known of an engine's last build, and whether that still holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::replace::Replacement;

/// Everything but files that steers a build. Each has a name for the user, and a hash of its value.
pub type Settings = BTreeMap<String, String>;

/// It is kept as two lines of JSON. The second has `files`, and is read only if `stamps` doesn't settle the matter.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BuildRecord {
    /// Why the build can't be reused, whatever the rest says.
    pub doubt: Option<Reason>,
    pub settings: Settings,
    /// A hash of the stamps of all its files and libraries, from a time when they were as recorded.
    pub stamps: Option<String>,
    #[serde(skip)]
    pub files: Snapshot,
    /// Those of the files that the build made itself.
    pub products: BTreeSet<String>,
    /// What those files pointed at outside the project.
    pub pointed_at: BTreeSet<PathBuf>,
    /// The headers and libraries that git ignores, apart from `own_libraries`.
    pub libraries: Snapshot,
    /// Those that the build wrote itself. They start no build, or two builds that write one would start each other.
    pub own_libraries: BTreeSet<String>,
    /// What it wrote as `{out}`, `{out}.jar` and the like.
    pub outputs: Vec<String>,
}

/// Why a build has to run.
#[derive(Clone, Serialize, Deserialize)]
pub enum Reason {
    NothingCached,
    Changed(String),
    Added(String),
    Removed(String),
    ChangedDuringBuild(String),
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NothingCached => Ok(()),
            Self::Changed(name) => write!(f, ", since {name} changed"),
            Self::Added(name) => write!(f, ", since {name} is new"),
            Self::Removed(name) => write!(f, ", since {name} is gone"),
            Self::ChangedDuringBuild(name) => write!(f, ", since {name} changed during its last build"),
        }
    }
}

impl BuildRecord {
    pub fn read(path: &Path) -> Self {
        let read = || {
            let text = std::fs::read_to_string(path).ok()?;
            let (first, second) = text.split_once('\n')?;
            Some(Self { files: serde_json::from_str(second).ok()?, ..serde_json::from_str(first).ok()? })
        };
        read().unwrap_or_else(Self::none)
    }

    pub fn read_without_files(path: &Path) -> Self {
        let read = || serde_json::from_str(&BufReader::new(File::open(path).ok()?).lines().next()?.ok()?).ok();
        read().unwrap_or_else(Self::none)
    }

    fn none() -> Self {
        Self { doubt: Some(Reason::NothingCached), ..Self::default() }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mut file = Replacement::start(path)?;
        serde_json::to_writer(&mut file.out, self)?;
        file.out.write_all(b"\n")?;
        serde_json::to_writer(&mut file.out, &self.files)?;
        file.commit()
    }

    pub fn changed_setting(&self, now: &Settings) -> Option<Reason> {
        let mut names = now.keys().chain(self.settings.keys());
        names.find(|name| now.get(*name) != self.settings.get(*name)).cloned().map(Reason::Changed)
    }

    pub fn changed_file(&self, files: &Snapshot, libraries: &Snapshot) -> Option<Reason> {
        Self::change_between(&self.files, files).or_else(|| Self::change_between(&self.libraries, libraries))
    }

    /// An edit is named before a new file, which is likelier to be of no account.
    fn change_between(Snapshot(then): &Snapshot, Snapshot(now): &Snapshot) -> Option<Reason> {
        let is_edited = |name: &&String| then.get(*name).is_some_and(|old| old.content != now[*name].content);
        let edited = now.keys().find(is_edited).cloned().map(Reason::Changed);
        edited
            .or_else(|| now.keys().find(|name| !then.contains_key(*name)).cloned().map(Reason::Added))
            .or_else(|| then.keys().find(|name| !now.contains_key(*name)).cloned().map(Reason::Removed))
    }

    /// Notes the ignored libraries, from how they were `before` and `after` the build.
    pub fn note_libraries(&mut self, before: &Snapshot, after: Snapshot) {
        for (name, state) in after.0 {
            if before.0.get(&name).is_some_and(|old| state.is_untouched_since(old)) {
                self.libraries.0.insert(name, state);
            } else {
                self.own_libraries.insert(name);
            }
        }
    }

    /// The record of the build that followed this one, from the files `before` and `after` it.
    ///
    /// A file that appears during a build is its product. Any other that is written meanwhile may have been edited
    /// after the compiler read it, or edited and put back, so the build isn't trusted.
    pub fn next(&self, settings: Settings, before: &Snapshot, after: Snapshot) -> Self {
        let is_still_product = |name: &String| {
            let content_in = |files: &Snapshot| files.0.get(name).map(|file| file.content.clone());
            self.products.contains(name) && content_in(&self.files) == content_in(before)
        };
        let mut next = Self { settings, ..Self::default() };
        next.products.extend(after.0.keys().filter(|name| !before.0.contains_key(*name)).cloned());
        for (name, old) in &before.0 {
            if after.0.get(name).is_some_and(|new| new.is_untouched_since(old)) {
                continue;
            }
            if is_still_product(name) {
                next.products.insert(name.clone());
            } else {
                next.doubt = Some(Reason::ChangedDuringBuild(name.clone()));
            }
        }
        next.files = after;
        next
    }
}
