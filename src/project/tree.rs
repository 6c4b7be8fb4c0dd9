//! Lists the files that git doesn't ignore.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use foldhash::HashSet;
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::state::STATE_FOLDER;
use crate::platform::paths::RealPath;
use crate::{environment, parallel};

/// Every file and link in `folders` that git doesn't ignore, apart from those in `left_out`. They are in no order,
/// and may repeat.
///
/// A folder is searched even if git ignores it as a whole, and so is one that a link leads to. Outside a repository,
/// `.gitignore` files count all the same.
pub fn unignored_files(folders: Vec<PathBuf>, left_out: &[PathBuf]) -> Vec<PathBuf> {
    let left_out: Vec<PathBuf> = left_out.iter().flat_map(|folder| folder.real_path()).collect();
    let mut files = Vec::new();
    let mut searched = HashSet::default();
    let mut to_search: Vec<PathBuf> = folders.into_iter().rev().collect();
    while let Some(folder) = to_search.pop() {
        let Ok(folder) = folder.real_path() else { continue };
        if searched.contains(&folder) || left_out.contains(&folder) {
            continue;
        }
        let (entries, tracked) = thread::scope(|scope| {
            let tracked = scope.spawn(|| if is_in_repository(&folder) { tracked_files(&folder) } else { Vec::new() });
            (walk(&folder, left_out.clone()), tracked.join().expect("it doesn't panic"))
        });
        let mut linked_folders = Vec::new();
        for entry in entries {
            let Some(kind) = entry.file_type() else { continue };
            if kind.is_dir() {
                searched.insert(entry.into_path());
                continue;
            }
            if kind.is_symlink() && entry.path().is_dir() {
                linked_folders.push(entry.path().to_owned());
            }
            if kind.is_file() || kind.is_symlink() {
                files.push(entry.into_path());
            }
        }
        linked_folders.sort();
        to_search.extend(linked_folders);
        // Git doesn't ignore a file that has been added, whatever pattern matches it.
        let found: HashSet<&OsStr> = files.iter().map(|file| file.as_os_str()).collect();
        let mut added: Vec<PathBuf> = tracked.into_iter().filter(|file| !found.contains(file.as_os_str())).collect();
        added.retain(|file| !searched.contains(file) && !left_out.iter().any(|folder| file.starts_with(folder)));
        files.extend(added);
    }
    files
}

/// Those of `folders` that aren't inside another.
pub fn outermost(folders: BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let is_inside_another = |folder: &Path| folder.ancestors().skip(1).any(|above| folders.contains(above));
    folders.iter().filter(|folder| !is_inside_another(folder)).cloned().collect()
}

pub fn tracked_files(folder: &Path) -> Vec<PathBuf> {
    let git = duct::cmd!("git", "ls-files", "-z", "--cached");
    let listed = git.dir(folder).stdin_null().stderr_null().read().unwrap_or_default();
    listed.split_terminator('\0').map(|name| folder.join(name)).collect()
}

/// Whether git ignores `folder` as a whole.
pub fn is_ignored(folder: &Path) -> bool {
    let (Some(above), Some(name)) = (folder.parent(), folder.file_name()) else { return false };
    let git = duct::cmd!("git", "check-ignore", "--quiet", "--", name);
    is_in_repository(above) && !folder.join(".git").exists() && git.dir(above).stdin_null().stderr_null().run().is_ok()
}

pub fn is_in_repository(folder: &Path) -> bool {
    repository_of(folder).is_some()
}

/// The root of the innermost repository.
pub fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// The root of the repository, or else of GitHub's workspace, which may have been checked out without git.
pub fn checkout_of(folder: &Path) -> Option<PathBuf> {
    let workspace = || Path::new(environment::variable("GITHUB_WORKSPACE")?).real_path().ok();
    repository_of(folder).map(Path::to_owned).or_else(workspace).filter(|top| folder.starts_with(top))
}

/// The way from the root of its checkout down to `folder`, with a `/` after each part on every system.
pub fn folder_in_checkout(folder: &Path) -> Option<String> {
    let parts = folder.strip_prefix(checkout_of(folder)?).ok()?;
    Some(parts.iter().map(|part| format!("{}/", part.display())).collect())
}

/// The folders a few levels below `top` that are neither hidden nor ignored. In a large tree it gives only the first.
pub fn folders_near(top: &Path) -> impl Iterator<Item = PathBuf> {
    const DEPTH: usize = 3;
    const MOST_FOLDERS: usize = 2000;
    let is_wanted =
        |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.file_name() != "node_modules";
    let mut walk = WalkBuilder::new(top);
    walk.max_depth(Some(DEPTH)).same_file_system(true).sort_by_file_name(Ord::cmp).filter_entry(is_wanted);
    walk.build().take(MOST_FOLDERS).flatten().map(DirEntry::into_path)
}

fn walk(folder: &Path, left_out: Vec<PathBuf>) -> Vec<DirEntry> {
    let (found, entries) = mpsc::channel();
    let in_repository = is_in_repository(folder);
    WalkBuilder::new(folder)
        .hidden(false)
        .ignore(false)
        .require_git(in_repository)
        .parents(in_repository)
        .git_global(in_repository)
        .filter_entry(move |entry| {
            let name = entry.file_name();
            name != ".git"
                && name != STATE_FOLDER
                && !left_out.iter().any(|folder| folder.as_os_str() == entry.path().as_os_str())
        })
        .threads(parallel::cores())
        .build_parallel()
        .run(|| {
            Box::new(|entry| {
                _ = found.send(entry);
                WalkState::Continue
            })
        });
    entries.try_iter().flatten().collect()
}
