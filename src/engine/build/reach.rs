//! Where a build with no `depends` could read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::engine::spec::EngineSpec;
use crate::platform::files::is_system_path;
use crate::platform::paths::RealPath;
use crate::project::{glob, tree};

/// A larger file is no script, and no source that a person wrote.
pub const TEXT_BYTES: u64 = 1 << 20;
/// Options that may have their folder in the same word.
const FOLDER_OPTIONS: [&str; 7] = ["-I", "-L", "-C", "-F", "-isystem", "-iquote", "-idirafter"];
/// Options whose argument is written, not read.
const OUTPUT_OPTIONS: [&str; 2] = ["-o", "-d"];
/// Files that can tell a build to read another.
const POINTING_ENDINGS: [&str; 18] = [
    "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inc", "m", "rs", "ts", "sh", "mk", "cmake", "gradle", "kts",
    "toml",
];
const POINTING_NAMES: [&str; 6] = ["Makefile", "makefile", "GNUmakefile", "CMakeLists.txt", "Package.swift", "go.mod"];
/// Headers and libraries, which count even if git ignores them.
const LIBRARY_ENDINGS: [&str; 11] = ["h", "hh", "hpp", "hxx", "inc", "a", "so", "dylib", "jar", "rlib", "swiftmodule"];
/// How deep those are looked for in a folder that a step names.
const LIBRARY_DEPTH: usize = 3;

pub struct BuildReach<'a> {
    spec: &'a EngineSpec<'a>,
    /// The files and folders that its steps name.
    named: BTreeSet<PathBuf>,
}

/// The parts of an argument that could be paths, as in `-Iinclude`, `-cp a:b` or a script after `sh -c`.
pub fn parts_of(argument: &str) -> impl Iterator<Item = &str> {
    argument.split(|c: char| c.is_whitespace() || "=:,;@'\"()&|<>".contains(c)).filter(|part| !part.is_empty())
}

fn arguments_read(step: &[String]) -> impl Iterator<Item = &String> {
    // An installed program counts as a compiler, not by the files around it.
    let own_program = step.first().filter(|program| Path::new(program).is_relative());
    let pairs = step.windows(2).filter(|pair| !OUTPUT_OPTIONS.contains(&pair[0].as_str()));
    own_program.into_iter().chain(pairs.map(|pair| &pair[1]))
}

impl<'a> BuildReach<'a> {
    pub fn of(spec: &'a EngineSpec<'a>, steps: &[Vec<String>]) -> Self {
        let mut reach = Self { spec, named: BTreeSet::new() };
        for argument in steps.iter().flat_map(|step| arguments_read(step)) {
            for part in parts_of(argument).chain([argument.as_str()]) {
                let name = FOLDER_OPTIONS.iter().find_map(|option| part.strip_prefix(option)).unwrap_or(part);
                let name = name.strip_suffix("/*").unwrap_or(name);
                let Ok(path) = spec.env.folder.join(name).real_path() else { continue };
                let is_too_wide = Path::new(name).is_absolute() && reach.is_too_wide(&path);
                if !name.is_empty() && !is_too_wide && !path.starts_with(spec.project.state.path()) {
                    reach.named.insert(path);
                }
            }
        }
        reach
    }

    /// The files that git doesn't ignore in the project, in the engine's folder, in those of its sources, and where
    /// its steps or `pointed_at` lead. They are in no order, and may repeat.
    pub fn files(&self, pointed_at: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let project = self.spec.project;
        let mut folders = vec![project.root.clone(), self.spec.env.folder.clone()];
        folders.extend(self.source_folders());
        let mut outside = BTreeSet::new();
        let mut single_files = Vec::new();
        for path in self.named.iter().chain(pointed_at).filter(|path| !path.starts_with(&project.root)) {
            if path.is_dir() {
                outside.insert(path.as_path());
            } else if path.is_file() {
                single_files.push(path.clone());
                outside.extend(path.parent().filter(|folder| !self.is_too_wide(folder)));
            }
        }
        folders.extend(outside.into_iter().filter(|folder| !tree::is_ignored(folder)).map(Path::to_owned));
        let mut files = tree::unignored_files(folders, &project.own_folders());
        files.extend(single_files);
        files
    }

    /// What its files point at outside the project, as `#include "../k.h"` does, and what those point at in turn.
    pub fn pointed_at(&self) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        let mut read = BTreeSet::new();
        loop {
            let known = paths.len();
            for file in self.files(&paths) {
                if self.can_point(&file) && read.insert(file.clone()) {
                    paths.extend(self.outside_paths_in(&file));
                }
            }
            if paths.len() == known {
                return paths;
            }
        }
    }

    /// The headers and libraries beside its sources and in the folders that its steps name, ignored or not.
    pub fn libraries(&self) -> BTreeSet<PathBuf> {
        let own_folders = self.spec.project.own_folders();
        let beside_sources = self.source_folders().into_iter().map(|folder| (folder, 1));
        let named = self.named.iter().map(|path| (path.clone(), LIBRARY_DEPTH));
        let mut files = BTreeSet::new();
        for (folder, depth) in beside_sources.chain(named) {
            let walk = WalkDir::new(folder).max_depth(depth).into_iter();
            let entries =
                walk.filter_entry(|entry| !own_folders.iter().any(|own| own.as_os_str() == entry.path().as_os_str()));
            let paths = entries.flatten().map(walkdir::DirEntry::into_path);
            files.extend(paths.filter(|path| glob::has_ending(path, &LIBRARY_ENDINGS) && path.is_file()));
        }
        files
    }

    fn source_folders(&self) -> BTreeSet<PathBuf> {
        let root = &self.spec.project.root;
        let patterns = self.spec.config.sources.iter().flat_map(|sources| &sources.0);
        let mut folders: BTreeSet<PathBuf> = patterns.map(|pattern| glob::split(root, pattern).0).collect();
        folders.retain(|path| path.is_dir());
        folders.extend(self.spec.declared_files.iter().filter_map(|file| Some(file.parent()?.to_owned())));
        folders
    }

    fn can_point(&self, file: &Path) -> bool {
        let is_build_file = POINTING_NAMES.iter().any(|name| file.ends_with(name));
        let is_code = is_build_file || glob::has_ending(file, &POINTING_ENDINGS) || self.named.contains(file);
        is_code && file.metadata().is_ok_and(|about| about.is_file() && about.len() <= TEXT_BYTES)
    }

    /// A path may start from the file, as in a source, or from the engine's folder, as in a script.
    fn outside_paths_in(&self, file: &Path) -> Vec<PathBuf> {
        static UPWARD_PATH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:\bcd |-[CI] ?)(\.\.)(?:[^/.]|$)|(\.\./[\w./+-]*)").expect("a valid pattern")
        });
        let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
        let mut paths = Vec::new();
        for found in UPWARD_PATH.captures_iter(&text) {
            let (_, [name]) = found.extract();
            let mut starts = vec![file.parent().expect("a file has a folder")];
            if self.named.contains(file) {
                starts.push(&self.spec.env.folder);
            }
            paths.extend(starts.iter().flat_map(|start| start.join(name).real_path()));
        }
        paths.retain(|path| !path.starts_with(&self.spec.project.root) && !self.is_too_wide(path));
        paths
    }

    /// The system's files, or a folder such as the user's home that holds the project and much else.
    fn is_too_wide(&self, path: &Path) -> bool {
        let root = &self.spec.project.root;
        let is_above_project = root.starts_with(path) && root != path;
        is_system_path(path) || (is_above_project && !tree::is_in_repository(path))
    }
}
