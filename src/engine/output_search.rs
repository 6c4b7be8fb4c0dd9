//! Finds what has to be moved to clear the place of `outputs`.
//!
//! A file is read through any link, but moved only through a link that was there before the case. Any other link is
//! moved itself, and what it leads to is left alone.
//!
//! Where the disk ignores letter case, so does this search: a program's `a.txt` would be written over `A.TXT`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobMatcher;

use crate::error::Result;
use crate::platform::paths::RealPath;
use crate::project::glob::{self, HiddenFiles};
use crate::project::letter_case;

/// One of `outputs` that is outside `{tmp}`.
pub struct SharedPattern {
    pub folder: PathBuf,
    pub glob: String,
    /// Nothing in these is ever moved.
    pub protected: Arc<[PathBuf]>,
}

/// What stands where the patterns look. No path here leads through a link.
#[derive(Default)]
pub struct OutputPlace {
    /// The files and links to move.
    pub matches: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Those of the folders that a pattern spells out or matches.
    named_folders: BTreeSet<PathBuf>,
    /// The links that were followed, and where each leads.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl OutputPlace {
    pub fn before_case(patterns: &[SharedPattern]) -> Result<Self> {
        Self::search(patterns, None)
    }

    pub fn after_case(patterns: &[SharedPattern], before: &Self) -> Result<Self> {
        Self::search(patterns, Some(before))
    }

    fn search(patterns: &[SharedPattern], before: Option<&Self>) -> Result<Self> {
        let mut place = Self::default();
        for pattern in patterns {
            let (base, rest) = glob::split(&pattern.folder, &pattern.glob);
            let mut search = PlaceSearch {
                pattern,
                base: &base,
                matcher: glob::matcher(rest)?,
                folded_matcher: glob::matcher(&letter_case::folded(rest)).ok(),
                is_base_a_match: rest == "**",
                depth: glob::depth(rest),
                before,
                followed: HashSet::new(),
                place: &mut place,
            };
            let top = base.ancestors().last().expect("a path is its own ancestor");
            search.enter(top, top);
        }
        Ok(place)
    }

    /// The folders that were made for outputs since `before`, the deepest first.
    pub fn new_folders<'a>(&'a self, before: &'a Self) -> Vec<&'a PathBuf> {
        let holds_a_match = |folder: &Path| self.matches.iter().any(|path| path.starts_with(folder));
        let mut folders: Vec<&PathBuf> = self.folders.difference(&before.folders).collect();
        folders.retain(|folder| self.named_folders.contains(*folder) || holds_a_match(folder));
        folders.reverse();
        folders
    }
}

/// Each path comes in two forms: `written` as the pattern reaches it, and `real` without the links on the way.
struct PlaceSearch<'a> {
    pattern: &'a SharedPattern,
    /// What the pattern spells out before its first wildcard.
    base: &'a Path,
    matcher: GlobMatcher,
    /// `None` if the pattern means nothing in lower case, as with `[Z-a]`.
    folded_matcher: Option<GlobMatcher>,
    is_base_a_match: bool,
    depth: Option<usize>,
    before: Option<&'a OutputPlace>,
    followed: HashSet<PathBuf>,
    place: &'a mut OutputPlace,
}

impl PlaceSearch<'_> {
    fn enter(&mut self, written: &Path, real: &Path) {
        let Ok(inside) = written.strip_prefix(self.base) else {
            let next = self.base.iter().nth(written.iter().count()).expect("it leads to the base");
            let written = written.join(next);
            let real = real.join(next);
            let is_spelt_by_user = !self.pattern.folder.starts_with(&written);
            return self.visit(&written, if is_spelt_by_user { letter_case::as_on_disk(&real) } else { real });
        };
        if self.depth.is_some_and(|depth| inside.iter().count() >= depth) {
            return;
        }
        for entry in fs::read_dir(real).into_iter().flatten().flatten() {
            self.visit(&written.join(entry.file_name()), entry.path());
        }
    }

    fn visit(&mut self, written: &Path, real: PathBuf) {
        if self.pattern.protected.iter().any(|protected| real.starts_with(protected) || written == protected) {
            return;
        }
        let Ok(metadata) = real.symlink_metadata() else { return };
        let is_spelt_out = self.base.starts_with(written);
        let is_match = self.is_match(written);
        if metadata.is_dir() {
            self.enter(written, &real);
            if is_spelt_out || is_match {
                self.place.named_folders.insert(real.clone());
            }
            self.place.folders.insert(real);
        } else if real.is_dir() && (is_spelt_out || !is_match) {
            self.visit_link_to_folder(written, real);
        } else if is_match && (metadata.is_file() || metadata.is_symlink()) {
            self.place.matches.insert(real);
        }
    }

    fn visit_link_to_folder(&mut self, written: &Path, real: PathBuf) {
        let Ok(target) = real.real_path() else { return };
        let is_new = self.before.is_some_and(|before| before.links.get(&real) != Some(&target));
        if is_new {
            if written == self.base || self.leads_to_a_match(written) {
                self.place.matches.insert(real);
            }
            return;
        }
        let is_loop = real.starts_with(&target);
        let is_first_visit = self.followed.insert(real.clone());
        self.place.links.insert(real, target.clone());
        if self.base.starts_with(written) || (!is_loop && (is_first_visit || self.depth.is_some())) {
            self.enter(written, &target);
        }
    }

    fn is_match(&self, written: &Path) -> bool {
        if written == self.base {
            return self.is_base_a_match;
        }
        let Ok(inside) = written.strip_prefix(self.base) else { return false };
        let matches_folded = |matcher: &GlobMatcher| matcher.is_match(letter_case::folded(inside));
        self.matcher.is_match(inside)
            || (self.folded_matcher.as_ref().is_some_and(matches_folded) && letter_case::is_ignored_at(written))
    }

    fn leads_to_a_match(&self, link: &Path) -> bool {
        let files = glob::files(&self.pattern.folder, &self.pattern.glob, HiddenFiles::Include);
        files.unwrap_or_default().iter().any(|file| file.starts_with(link))
    }
}
