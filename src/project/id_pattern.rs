//! Matches case ids: one id, all the ids under a suite or folder, or a glob.

use globset::{Glob, GlobMatcher};

use super::glob::{WILDCARDS, has_wildcard};

#[derive(Clone, Debug)]
pub struct IdPattern {
    pub text: String,
    glob: Option<GlobMatcher>,
}

impl IdPattern {
    /// Text that is no valid glob can still be a case's name, so it matches only as written.
    pub fn new(text: &str) -> Self {
        let glob = if has_wildcard(text) { Glob::new(text).ok() } else { None };
        Self { text: text.into(), glob: glob.map(|glob| glob.compile_matcher()) }
    }

    pub fn is_glob(&self) -> bool {
        self.glob.is_some()
    }

    /// For text that is exactly a case's name, such as `2*3`. From now on it matches only as written.
    pub fn make_literal(&mut self) {
        self.glob = None;
    }

    /// Whether this matches `id`, or a suite or folder that holds it.
    pub fn covers(&self, id: &str) -> bool {
        if is_within(id, self.text.trim_end_matches('/')) {
            return true;
        }
        let Some(glob) = &self.glob else { return false };
        glob.is_match(id) || id.match_indices('/').any(|(at, _)| glob.is_match(&id[..at]))
    }

    /// Whether this matches the whole of `id`.
    pub fn matches(&self, id: &str) -> bool {
        id == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(id))
    }

    /// Whether this could match a case of `suite`.
    pub fn reaches(&self, suite: &str) -> bool {
        let fixed = fixed_start(&self.text);
        is_within(fixed, suite)
            || is_within(suite, self.text.trim_end_matches('/'))
            || (self.glob.is_some() && suite.starts_with(fixed))
    }
}

/// What comes before the first wildcard.
pub(super) fn fixed_start(pattern: &str) -> &str {
    pattern.split(WILDCARDS).next().unwrap_or("")
}

fn is_within(id: &str, outer: &str) -> bool {
    id.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
