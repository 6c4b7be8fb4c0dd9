//! The state of every file that a build could read.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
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
    pub fn take(project: &Project, files: &[PathBuf], earlier: &Self) -> Self {
        let now = SystemTime::now();
        let state_of = |path: &PathBuf| {
            let name = project.name_of(path);
            let state = FileState::of(path, earlier.0.get(&name), now)?;
            Some((name, state))
        };
        Self(parallel::map(files.iter().collect(), parallel::cores(), state_of).into_iter().flatten().collect())
    }
}

/// One hash of the names and stamps of `files`, in whatever order. While it stays the same, so does their snapshot.
///
/// `None` if some file is too new for its stamp to prove that.
pub fn hash_of_stamps(files: &[&Path]) -> Option<String> {
    const FILES_PER_JOB: usize = 1000;
    let now = SystemTime::now();
    let sum_of = |files: &[&Path]| {
        let mut sum: u128 = 0;
        let mut description = Vec::new();
        for (path, found) in files.iter().filter_map(|path| Some((path, FoundFile::at(path)?))) {
            if !found.is_old(now) {
                return None;
            }
            description.clear();
            serde_json::to_writer(&mut description, &found.stamp).expect("it is memory");
            description.extend_from_slice(path.as_os_str().as_encoded_bytes());
            description.push(0);
            description.extend(found.leads_to.iter().flat_map(|target| target.as_os_str().as_encoded_bytes()));
            let hash = *blake3::hash(&description).as_bytes().first_chunk().expect("a hash is longer");
            sum = sum.wrapping_add(u128::from_le_bytes(hash));
        }
        Some(sum)
    };
    let sums = parallel::map(files.chunks(FILES_PER_JOB).collect(), parallel::cores(), sum_of);
    let sum = sums.into_iter().try_fold(0_u128, |all, sum| Some(all.wrapping_add(sum?)))?;
    Some(format!("{sum:032x}"))
}

/// What can be known of a file without reading it.
struct FoundFile {
    /// For a link to a file, that file's.
    metadata: Metadata,
    stamp: FileStamp,
    /// Only a link has it. It is empty if that leads nowhere.
    leads_to: Option<PathBuf>,
}

impl FoundFile {
    /// `None` for a file that is gone, or that parity's own output goes to.
    fn at(path: &Path) -> Option<Self> {
        let own = path.symlink_metadata().ok()?;
        if is_own_output(path, &own) {
            return None;
        }
        let leads_to = own.is_symlink().then(|| path.real_path().unwrap_or_default());
        let linked_file = if own.is_symlink() { path.metadata().ok().filter(|target| target.is_file()) } else { None };
        let metadata = linked_file.unwrap_or(own);
        Some(Self { stamp: FileStamp::of(path, &metadata), metadata, leads_to })
    }

    fn is_old(&self, now: SystemTime) -> bool {
        self.stamp.changed() + CLOCK_GRAIN < now
    }
}

impl FileState {
    fn of(path: &Path, earlier: Option<&Self>, now: SystemTime) -> Option<Self> {
        let found = FoundFile::at(path)?;
        let is_settled = found.leads_to.is_none() && found.is_old(now);
        let FoundFile { metadata, stamp, leads_to } = found;
        if let Some(earlier) = earlier.filter(|earlier| earlier.is_settled && earlier.stamp == stamp) {
            return Some(earlier.clone());
        }
        let mut hasher = blake3::Hasher::new();
        if metadata.is_file() {
            // A file that can't be read can't be built from either, which is a state like any other.
            _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        }
        if let Some(target) = leads_to {
            hasher.update(target.as_os_str().as_encoded_bytes());
        }
        Some(Self { content: hasher.finalize().to_hex()[..32].into(), stamp, is_settled })
    }

    /// Whether it hasn't even been written since `earlier`.
    pub fn is_untouched_since(&self, earlier: &Self) -> bool {
        self.stamp == earlier.stamp && self.content == earlier.content
    }
}
