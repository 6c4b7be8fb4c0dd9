//! The state of every file that a build could read.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::parallel;
use crate::platform::files::FileStamp;
use crate::platform::paths::RealPath;
use crate::platform::streams::is_own_output;
use crate::project::Project;

/// Some file systems keep times this coarsely, so a file that is newer could change again and keep its stamp.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

/// By name, from the project's root.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot(pub BTreeMap<String, FileState>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    /// A hash of the content. For a link, where it leads counts too.
    pub content: String,
    pub stamp: FileStamp,
    /// Whether the same stamp is proof of the same content.
    is_settled: bool,
}

impl Snapshot {
    /// Reads only the files whose stamp isn't the one in `earlier`.
    pub fn take(project: &Project, files: Vec<PathBuf>, earlier: &Self) -> Self {
        let now = SystemTime::now();
        let state_of = |path: PathBuf| {
            let name = project.name_of(&path);
            let state = FileState::of(&path, earlier.0.get(&name), now)?;
            Some((name, state))
        };
        Self(parallel::map(files, parallel::cores(), state_of).into_iter().flatten().collect())
    }
}

impl FileState {
    /// `None` for a file that is gone, or that parity's own output goes to.
    fn of(path: &Path, earlier: Option<&Self>, now: SystemTime) -> Option<Self> {
        let own = path.symlink_metadata().ok()?;
        if is_own_output(path, &own) {
            return None;
        }
        let linked_file = if own.is_symlink() { path.metadata().ok().filter(|target| target.is_file()) } else { None };
        let metadata = linked_file.as_ref().unwrap_or(&own);
        let stamp = FileStamp::of(path, metadata);
        if let Some(earlier) = earlier.filter(|earlier| earlier.is_settled && earlier.stamp == stamp) {
            return Some(earlier.clone());
        }
        let mut hasher = blake3::Hasher::new();
        if metadata.is_file() {
            // A file that can't be read can't be built from either, which is a state like any other.
            _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        }
        if own.is_symlink() {
            hasher.update(path.real_path().unwrap_or_default().as_os_str().as_encoded_bytes());
        }
        let is_settled = !own.is_symlink() && stamp.changed() + CLOCK_GRAIN < now;
        Some(Self { content: hasher.finalize().to_hex()[..32].into(), stamp, is_settled })
    }

    /// Whether it hasn't even been written since `earlier`.
    pub fn is_untouched_since(&self, earlier: &Self) -> bool {
        self.stamp == earlier.stamp && self.content == earlier.content
    }
}
