//! Finds files by pattern.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf, is_separator};

use globset::{GlobBuilder, GlobMatcher};
use path_clean::PathClean;
use walkdir::WalkDir;

use crate::error::{Error, ErrorContext, Result};
use crate::platform::paths::{RealPath, with_slashes};

pub const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// What a wildcard or a folder does with names that start with a dot.
#[derive(Clone, Copy, PartialEq)]
pub enum HiddenFiles {
    /// As in a shell, it passes over them unless the pattern has such a name.
    Skip,
    Include,
}

/// The files that `pattern` names from `folder`, sorted. A folder stands for every file in it.
pub fn files(folder: &Path, pattern: &str, hidden: HiddenFiles) -> Result<Vec<PathBuf>> {
    if pattern.is_empty() {
        return Ok(Vec::new());
    }
    let (base, rest) = split(folder, pattern);
    if !base.is_dir() {
        refuse_dangling_links(&base)?;
        return Ok(if rest == "**" && base.is_file() { vec![base] } else { Vec::new() });
    }
    let search = FileSearch {
        base: &base,
        matcher: (rest != "**").then(|| matcher(rest)).transpose()?,
        depth: depth(rest),
        wants_hidden: hidden == HiddenFiles::Include || rest.split(is_separator).any(|part| part.starts_with('.')),
    };
    search.run().map_err(|error| error.about(format!("can't search for {pattern}")))
}

pub fn matcher(pattern: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build().context(|| "bad pattern")?;
    Ok(glob.compile_matcher())
}

/// How many folders deep `pattern` can match. `None` is for any depth.
pub fn depth(pattern: &str) -> Option<usize> {
    if pattern.contains("**") { None } else { Some(pattern.split(is_separator).count()) }
}

/// The path that `pattern` spells out before its first wildcard, and the glob for what is inside it.
pub fn split<'a>(folder: &Path, pattern: &'a str) -> (PathBuf, &'a str) {
    let whole = folder.join(pattern).clean();
    match pattern.find(WILDCARDS) {
        Some(at) if !whole.exists() => {
            let (base, rest) = pattern.split_at(pattern[..at].rfind(is_separator).map_or(0, |slash| slash + 1));
            (folder.join(base).clean(), rest)
        }
        _ => (whole, "**"),
    }
}

struct FileSearch<'a> {
    base: &'a Path,
    /// `None` if every file matches.
    matcher: Option<GlobMatcher>,
    /// `None` if the pattern can match at any depth.
    depth: Option<usize>,
    wants_hidden: bool,
}

impl FileSearch<'_> {
    /// Links to folders are followed after the real folders, and under `**` each only once. Packages that link to
    /// each other could otherwise be reached in more ways than can be counted.
    fn run(&self) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        let mut followed = HashSet::new();
        let mut folders = VecDeque::from([(self.base.to_owned(), 0)]);
        while let Some((folder, folder_depth)) = folders.pop_front() {
            let depth_left = self.depth.map_or(usize::MAX, |depth| depth - folder_depth);
            let walk = WalkDir::new(&folder).max_depth(depth_left).into_iter();
            let mut links = Vec::new();
            for entry in walk.filter_entry(|entry| entry.depth() == 0 || self.wants_hidden || !is_hidden(entry.path()))
            {
                let entry = entry.map_err(Error::new)?;
                let path = entry.path();
                let is_link = entry.depth() > 0 && entry.file_type().is_symlink();
                let can_descend = entry.depth() < depth_left;
                if (entry.file_type().is_file() || is_link && path.is_file()) && self.matches(path) {
                    found.push(entry.into_path());
                } else if is_link && can_descend && path.is_dir() {
                    links.push((path.to_owned(), folder_depth + entry.depth()));
                } else if is_link && (self.matches(path) || can_descend && path.extension().is_none()) {
                    // Any other dangling link is an editor's lock or a leftover.
                    refuse_dangling_links(path)?;
                }
            }
            links.sort();
            for (link, depth) in links {
                let place = link.parent().expect("it is in a folder").real_path()?;
                let is_loop = place.starts_with(link.real_path()?);
                let is_new = followed.insert(place.join(link.file_name().unwrap_or_default()));
                if !is_loop && (is_new || self.depth.is_some()) {
                    folders.push_back((link, depth));
                }
            }
        }
        // This is the order of `Path`, whose own comparison takes each path apart every time.
        let parts_in_order = |&byte: &u8| if is_separator(byte.into()) { 0 } else { byte };
        found.sort_by_cached_key(|path| Vec::from_iter(path.as_os_str().as_encoded_bytes().iter().map(parts_in_order)));
        Ok(found)
    }

    fn matches(&self, path: &Path) -> bool {
        self.matcher
            .as_ref()
            .is_none_or(|matcher| path.strip_prefix(self.base).is_ok_and(|inside| matcher.is_match(inside)))
    }
}

/// Fails if `path`, or a folder on the way to it, is a link that leads nowhere.
pub fn refuse_dangling_links(path: &Path) -> Result<()> {
    let Some(link) = path.ancestors().find(|path| path.is_symlink() && !path.exists()) else { return Ok(()) };
    let message = format!("{} is a link to {}, which doesn't exist", link.display(), link.read_link()?.display());
    Err(Error::new(message)
        .help("delete the link; or, if that is in a submodule, run")
        .command("git submodule update --init"))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// `path` as seen from `folder`. Both are absolute. It is spelt the same on every system.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    with_slashes(pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned()))
}

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(WILDCARDS)
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|other| ending == *other))
}
