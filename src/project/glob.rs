//! Finds files by pattern, and matches case ids.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use path_clean::PathClean;
use walkdir::WalkDir;

use crate::error::{Context, Result};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// The files that `pattern` names from `folder`, sorted. A folder stands for every file in it.
/// As in a shell, wildcards pass over names that start with a dot, unless the pattern has one.
pub fn files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    if pattern.is_empty() {
        return Ok(Vec::new());
    }
    let whole = folder.join(pattern).clean();
    let (base, rest) = match pattern.find(WILDCARDS) {
        Some(_) if whole.exists() => (whole, "**"),
        None => (whole, "**"),
        Some(at) => {
            let (base, rest) = pattern.split_at(pattern[..at].rfind('/').map_or(0, |slash| slash + 1));
            (folder.join(base).clean(), rest)
        }
    };
    if !base.is_dir() {
        return Ok(Vec::from_iter((rest == "**" && base.is_file()).then_some(base)));
    }
    let matcher = GlobBuilder::new(rest).literal_separator(true).build().context(|| "bad pattern")?.compile_matcher();
    let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
    let wants_hidden = rest.split('/').any(|part| part.starts_with('.'));
    let mut found = Vec::new();
    for entry in WalkDir::new(&base)
        .follow_links(true)
        .max_depth(depth)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || wants_hidden || !is_hidden(entry.path()))
    {
        let wanted = |path: &Path| path.strip_prefix(&base).is_ok_and(|inside| matcher.is_match(inside));
        match entry {
            Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => found.push(entry.into_path()),
            Ok(_) => {}
            // A dangling link is an editor's lock or a leftover, unless the pattern asks for it.
            Err(error) if error.path().is_some_and(|path| !wanted(path) && path.is_symlink()) => {}
            Err(error) => return Err(error).context(|| format!("can't search for {pattern}")),
        }
    }
    found.sort();
    Ok(found)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// `path` as seen from `folder`. Both are absolute.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned())
}

/// Matches case ids: one id, all the ids under a suite or folder, or a glob.
#[derive(Clone, Debug)]
pub struct IdPattern {
    pub text: String,
    glob: Option<GlobMatcher>,
}

impl IdPattern {
    /// Text that is no valid glob can still be a case's name, so it matches only as written.
    pub fn new(text: &str) -> Self {
        let glob = text.contains(WILDCARDS).then(|| GlobBuilder::new(text).build().ok()).flatten();
        Self { text: text.into(), glob: glob.map(|glob| glob.compile_matcher()) }
    }

    /// Whether this matches `id`, or a suite or folder that holds it.
    pub fn covers(&self, id: &str) -> bool {
        is_within(id, self.text.trim_end_matches('/'))
            || self
                .glob
                .as_ref()
                .is_some_and(|glob| glob.is_match(id) || id.match_indices('/').any(|(at, _)| glob.is_match(&id[..at])))
    }

    /// Whether this matches the whole of `id`.
    pub fn matches(&self, id: &str) -> bool {
        id == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(id))
    }

    /// Whether this could match a case of `suite`.
    pub fn reaches(&self, suite: &str) -> bool {
        let fixed = self.text.split(WILDCARDS).next().unwrap_or("");
        is_within(fixed, suite)
            || is_within(suite, self.text.trim_end_matches('/'))
            || (self.glob.is_some() && suite.starts_with(fixed))
    }
}

fn is_within(id: &str, outer: &str) -> bool {
    id.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(WILDCARDS)
}
