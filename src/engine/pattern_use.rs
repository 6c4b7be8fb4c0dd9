//! Which patterns of `outputs` have matched a file. `allow_empty` could otherwise hide one that is mistyped.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each pattern that was looked for, as it is written, whether it ever matched.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PatternUse(BTreeMap<String, bool>);

impl PatternUse {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_matched(&self, pattern: &str) -> bool {
        self.0.get(pattern) == Some(&true)
    }

    pub fn note(&mut self, pattern: &str, has_matched: bool) {
        *self.0.entry(pattern.into()).or_default() |= has_matched;
    }

    pub fn add(&mut self, other: &Self) {
        for (pattern, has_matched) in &other.0 {
            self.note(pattern, *has_matched);
        }
    }

    pub fn first_unmatched(&self) -> Option<&str> {
        self.0.keys().map(String::as_str).find(|pattern| !self.has_matched(pattern))
    }
}
