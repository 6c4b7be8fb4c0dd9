//! What a suite's `setup` wrote in a run that failed. It may write something else each time, and `diff` has to show
//! that same failure.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use path_clean::PathClean;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::error::{ErrorContext, Result};
use crate::limits;
use crate::platform::files::FileStamp;
use crate::project::Project;
use crate::suite::Suite;
use crate::suite::axis::Axis;

const RECORD: &str = "record.json";
/// It is written once the steps of any setup have run.
const LAST_SETUP: &str = "setup/last";
/// How many milliseconds to wait for the file system's clock to move.
const LONGEST_TICK: u32 = 20;

/// One run of a setup's steps.
pub struct SetupRun {
    pub commands: Vec<Vec<String>>,
    /// By the file system's clock.
    pub during: Range<SystemTime>,
    pub has_services: bool,
}

#[derive(Serialize, Deserialize)]
pub struct KeptSetup {
    /// A hash of its steps, and of the scripts that they name.
    recipe: String,
    has_services: bool,
    files: Vec<KeptFile>,
}

#[derive(Serialize, Deserialize)]
struct KeptFile {
    /// From the project's folder.
    name: String,
    stamp: FileStamp,
    /// Its copy is named by its place among the files.
    has_copy: bool,
}

impl KeptSetup {
    pub fn keep(project: &Project, suite: &Suite, run: &SetupRun) -> Result<()> {
        forget(project, suite);
        let record = project.state.prepare(&format!("{}/{RECORD}", folder_name(suite)))?;
        let of_cases = files_of_cases(suite);
        let mut written = project_files(project);
        written.extend(of_cases.iter().cloned());
        written.retain(|path| FileStamp::at(path).is_some_and(|stamp| run.during.contains(&stamp.changed())));
        // A service's own files, such as one that holds its port, must be those of the service that is running.
        let needs_copy = |path: &PathBuf| !run.has_services || of_cases.contains(path);
        let sizes = written.iter().filter(|path| needs_copy(path)).filter_map(|path| path.metadata().ok());
        let has_room = sizes.map(|about| about.len()).sum::<u64>() <= limits::KEPT_SETUP_BYTES;
        let mut files = Vec::new();
        for path in &written {
            let has_copy = has_room && needs_copy(path);
            if has_copy {
                fs::copy(path, record.with_file_name(files.len().to_string()))?;
            }
            files.push(KeptFile {
                name: project.name_of(path),
                stamp: FileStamp::of(path, &path.metadata()?),
                has_copy,
            });
        }
        let kept = Self { recipe: recipe(project, &run.commands, &files), has_services: run.has_services, files };
        Ok(fs::write(record, serde_json::to_vec(&kept).expect("plain data"))?)
    }

    /// `None` if the suite's last run passed, or if its setup has been edited since.
    pub fn find(project: &Project, suite: &Suite, commands: &[Vec<String>]) -> Option<Self> {
        let json = fs::read(project.state.join(&folder_name(suite)).join(RECORD)).ok()?;
        let kept: Self = serde_json::from_slice(&json).ok()?;
        (kept.recipe == recipe(project, commands, &kept.files)).then_some(kept)
    }

    /// Whether all that the setup did still stands, so that it needn't run. A file that the user has edited since the
    /// last setup of any suite stands too.
    pub fn is_in_place(&self, project: &Project) -> bool {
        let last_setup = FileStamp::at(&project.state.join(LAST_SETUP)).map(|stamp| stamp.changed());
        let stands = |file: &KeptFile| {
            FileStamp::at(&project.root.join(&file.name))
                .is_some_and(|stamp| stamp == file.stamp || last_setup.is_some_and(|time| stamp.changed() >= time))
        };
        !self.has_services && !self.files.is_empty() && self.files.iter().all(stands)
    }

    /// Puts the copies back, after a setup that has run again from `started` on. Says whether there were any.
    ///
    /// A file that it didn't write this time may be the user's, so that stays.
    pub fn put_back(&self, project: &Project, suite: &Suite, started: SystemTime) -> Result<bool> {
        let copies = project.state.join(&folder_name(suite));
        let mut has_any = false;
        for (place, file) in self.files.iter().enumerate().filter(|(_, file)| file.has_copy) {
            let path = project.root.join(&file.name);
            if FileStamp::at(&path).is_none_or(|stamp| stamp.changed() >= started) {
                copy_over(&copies.join(place.to_string()), &path)
                    .context(|| format!("can't put {} back", file.name))?;
                has_any = true;
            }
        }
        Ok(has_any)
    }
}

pub fn forget(project: &Project, suite: &Suite) {
    _ = fs::remove_dir_all(project.state.join(&folder_name(suite)));
}

/// Notes that a setup has written all its files. Gives a time that is after theirs.
pub fn note_setup_ended(project: &Project) -> Result<SystemTime> {
    let ended = next_file_time(project)?;
    fs::write(project.state.join(LAST_SETUP), ".")?;
    Ok(ended)
}

/// A time that is after that of every file written so far, and not after that of any file written from now on.
pub fn next_file_time(project: &Project) -> Result<SystemTime> {
    let clock = project.state.prepare("setup/clock")?;
    let now = || -> Result<SystemTime> {
        fs::write(&clock, ".")?;
        Ok(FileStamp::of(&clock, &clock.metadata()?).changed())
    };
    let before = now()?;
    for _ in 0..LONGEST_TICK {
        if now()? > before {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    now()
}

fn folder_name(suite: &Suite) -> String {
    format!("setup/{}", &blake3::hash(suite.name.as_bytes()).to_hex()[..16])
}

fn copy_over(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to.parent().expect("a file has a folder"))?;
    // It may be read-only.
    _ = fs::remove_file(to);
    fs::copy(from, to).map(drop)
}

fn recipe(project: &Project, commands: &[Vec<String>], written: &[KeptFile]) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&serde_json::to_vec(commands).expect("plain data"));
    for word in commands.iter().flatten().flat_map(|argument| argument.split_whitespace()) {
        let path = project.root.join(word).clean();
        let name = project.name_of(&path);
        if path.is_file() && !written.iter().any(|file| file.name == name) {
            _ = fs::File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        }
    }
    hasher.finalize().to_hex()[..32].into()
}

/// Those of `rows`, `files` and `expect_file`.
fn files_of_cases(suite: &Suite) -> BTreeSet<PathBuf> {
    let mut files: BTreeSet<PathBuf> = suite.cases().flat_map(|case| case.files()).collect();
    for axis in suite.entries.iter().flat_map(|entry| &entry.axes) {
        if let Axis::Rows { file: Some(table), .. } = axis {
            files.insert(table.clone());
        }
    }
    files
}

/// Also those that git ignores, as generated files often are. Tools' own folders are left out.
fn project_files(project: &Project) -> BTreeSet<PathBuf> {
    let is_a_tools = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && entry.depth() > 0
            && ([".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
                || entry.path() == project.state.path()
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let entries = WalkDir::new(&project.root).into_iter().filter_entry(|entry| !is_a_tools(entry)).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}
