//! Finds what the `fuzz:` block says of an input, and the parts of the block that speak of none.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::error::Result;
use crate::project::value::Value;
use crate::suite::Suite;
use crate::suite::fuzz::{DomainOverride, FuzzBounds};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BoundKind {
    Values,
    Range,
    Length,
    Characters,
}

/// A suite's `fuzz:` block, and a record of what has been asked of it.
pub struct OverrideLookup<'a> {
    suite: &'a Suite,
    /// The keys that name some input.
    paths: RefCell<BTreeSet<String>>,
    used: RefCell<BTreeSet<(String, BoundKind)>>,
}

/// An input, or a part of one, with the keys of the block that could speak of it.
pub struct InputPath<'a> {
    lookup: &'a OverrideLookup<'a>,
    /// The most exact of its keys, such as `points[].x`.
    pub name: String,
    /// Its keys, the most exact first: `points.x` means the same as `points[].x`.
    own_keys: Vec<String>,
    /// The keys of the lists that it is an item of. A range or `characters` on a list is for its items.
    list_keys: Vec<String>,
}

impl<'a> OverrideLookup<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        Self { suite, paths: RefCell::default(), used: RefCell::default() }
    }

    pub fn input(&'a self, key: &str) -> InputPath<'a> {
        self.path(key.into(), vec![key.into()], Vec::new())
    }

    fn path(&'a self, name: String, mut own_keys: Vec<String>, list_keys: Vec<String>) -> InputPath<'a> {
        self.paths.borrow_mut().extend(own_keys.iter().chain([&name]).cloned());
        // Each level of lists multiplies the spellings, so only those that lead to a key are kept.
        own_keys.retain(|start| self.suite.fuzz.iter().any(|(key, _)| key.starts_with(start.as_str())));
        InputPath { lookup: self, name, own_keys, list_keys }
    }

    /// A bound that no input has taken up would silently leave the search wider than the user meant.
    pub fn require_all_used(&self) -> Result<()> {
        let paths = self.paths.borrow();
        for (key, given) in &self.suite.fuzz {
            let error = |message| self.suite.document.error(given.span, message);
            if !paths.contains(key.as_str()) {
                let error = error(format!("no case has an input `{key}` that can be varied"));
                return Err(error.nearest(key, paths.iter().map(String::as_str)));
            }
            let Some(unused) = kinds_in(given).find(|kind| !self.used.borrow().contains(&(key.to_string(), *kind)))
            else {
                continue;
            };
            return Err(error(match unused {
                BoundKind::Length => format!("`length` needs a text or a list with items, and `{key}` is neither"),
                BoundKind::Characters => format!("`characters` needs text, and `{key}` has none to vary"),
                BoundKind::Values | BoundKind::Range => format!("another key of `fuzz` already bounds `{key}`"),
            }));
        }
        Ok(())
    }
}

fn kinds_in(given: &DomainOverride) -> impl Iterator<Item = BoundKind> {
    let kinds = [
        given.values.as_ref().map(|_| BoundKind::Values),
        given.range.as_ref().map(|_| BoundKind::Range),
        given.length.as_ref().map(|_| BoundKind::Length),
        given.characters.as_ref().map(|_| BoundKind::Characters),
    ];
    kinds.into_iter().flatten()
}

impl<'a> InputPath<'a> {
    pub fn field(&self, key: &str) -> Self {
        let keys = self.all_keys().map(|outer| format!("{outer}.{key}")).collect();
        self.lookup.path(format!("{}.{key}", self.name), keys, Vec::new())
    }

    /// Any item of this list.
    pub fn item(&self) -> Self {
        self.in_brackets(&["[]"])
    }

    /// One place of a list that keeps its length.
    pub fn place(&self, at: usize) -> Self {
        self.in_brackets(&[&format!("[{at}]"), "[]"])
    }

    fn in_brackets(&self, endings: &[&str]) -> Self {
        let keys = endings.iter().flat_map(|ending| self.own_keys.iter().map(move |own| format!("{own}{ending}")));
        self.lookup.path(format!("{}{}", self.name, endings[0]), keys.collect(), self.all_keys().cloned().collect())
    }

    fn all_keys(&self) -> impl Iterator<Item = &String> {
        self.own_keys.iter().chain(&self.list_keys)
    }

    pub fn values(&self) -> Option<&'a Vec<Value>> {
        self.take(self.own_keys.iter(), BoundKind::Values)?.values.as_ref()
    }

    pub fn range(&self) -> Option<&'a FuzzBounds> {
        self.take(self.all_keys(), BoundKind::Range)?.range.as_ref()
    }

    pub fn length(&self) -> Option<RangeInclusive<usize>> {
        self.take(self.own_keys.iter(), BoundKind::Length)?.length.clone()
    }

    pub fn characters(&self) -> Option<&'a Vec<char>> {
        self.take(self.all_keys(), BoundKind::Characters)?.characters.as_ref()
    }

    fn take<'k>(&self, mut keys: impl Iterator<Item = &'k String>, kind: BoundKind) -> Option<&'a DomainOverride> {
        let block = &self.lookup.suite.fuzz;
        let (key, given) = keys.find_map(|wanted| {
            block.iter().find(|(key, given)| key == wanted && kinds_in(given).any(|own| own == kind))
        })?;
        self.lookup.used.borrow_mut().insert((key.to_string(), kind));
        Some(&given.value)
    }
}
