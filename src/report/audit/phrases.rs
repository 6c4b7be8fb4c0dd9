//! Ways of saying things that several audits share.

use std::hash::Hash;
use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use crate::report::screen;
use crate::text::printable;

/// A sentence that may hold users' text.
pub fn say(out: &mut dyn Write, text: impl AsRef<str>) -> io::Result<()> {
    screen::wrapped(out, "", "  ", &printable(text.as_ref()))
}

/// Names by what is true of them, so that one sentence can serve them all.
pub struct NameLists<'a, K>(IndexMap<K, IndexSet<&'a str>>);

impl<'a, K: Eq + Hash> NameLists<'a, K> {
    pub fn new() -> Self {
        Self(IndexMap::new())
    }

    pub fn add(&mut self, key: K, name: &'a str) {
        self.0.entry(key).or_default().insert(name);
    }

    /// For each key, its names with commas between.
    pub fn joined(self) -> IndexMap<K, String> {
        self.0.into_iter().map(|(key, names)| (key, Vec::from_iter(names).join(", "))).collect()
    }
}
