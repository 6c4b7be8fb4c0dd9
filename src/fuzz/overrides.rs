//! Finds what the `fuzz:` block says of an input, and the parts of the block that speak of none.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::project::value::Value;
use crate::suite::Suite;
use crate::suite::fuzz::{DomainOverride, FuzzBounds, LengthBounds};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BoundKind {
    Values,
    Range,
    Length,
    Characters,
}

/// A bound of the block, and an input that it holds for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct BoundUse {
    pub key: String,
    pub kind: BoundKind,
    /// The input's most exact key.
    pub input: String,
}

/// A suite's `fuzz:` block, and a record of what has been asked of it.
pub struct OverrideLookup<'a> {
    suite: &'a Suite,
    /// The keys that name some input.
    paths: RefCell<BTreeSet<String>>,
    uses: RefCell<BTreeSet<BoundUse>>,
    /// For each bound that some input has passed over, the key that it took instead.
    passed_over: RefCell<BTreeMap<(String, BoundKind), String>>,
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
        Self { suite, paths: RefCell::default(), uses: RefCell::default(), passed_over: RefCell::default() }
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
    pub fn require_all_used(self) -> Result<BTreeSet<BoundUse>> {
        let paths = self.paths.into_inner();
        let uses = self.uses.into_inner();
        let passed_over = self.passed_over.into_inner();
        for (key, given) in &self.suite.fuzz {
            let error = |message| self.suite.document.error(given.span, message);
            if !paths.contains(key.as_str()) {
                let error = error(format!("no case has an input `{key}` that can be varied"));
                return Err(error.nearest(key, paths.iter().map(String::as_str)));
            }
            let is_used = |kind: &BoundKind| uses.iter().any(|used| used.key == *key && used.kind == *kind);
            let Some(unused) = BoundKind::ALL.into_iter().find(|kind| kind.is_in(given) && !is_used(kind)) else {
                continue;
            };
            return Err(error(match passed_over.get(&(key.to_string(), unused)) {
                Some(other) => format!("this bound on `{key}` has no effect, since `{other}` takes its place"),
                None => misfit(key, given, unused),
            }));
        }
        Ok(uses)
    }
}

/// Why the bound of this `kind` fits no value that the cases give `key`.
fn misfit(key: &str, given: &DomainOverride, kind: BoundKind) -> String {
    match kind {
        BoundKind::Length => format!("`length` needs a text or a list with items, and `{key}` is neither"),
        BoundKind::Characters => format!("`characters` needs text, and `{key}` has none to vary"),
        BoundKind::Range => {
            let things = if given.range.as_ref().is_some_and(FuzzBounds::is_of_dates) { "dates" } else { "numbers" };
            format!("this is a range of {things}, and `{key}` has none to vary")
        }
        BoundKind::Values => format!(
            "each of these values would be all of `{key}`, and none has its type; \
             for a part of it, use a key such as \"{key}[]\" or `{key}.NAME`"
        ),
    }
}

impl BoundKind {
    const ALL: [Self; 4] = [Self::Values, Self::Range, Self::Length, Self::Characters];

    pub fn is_in(self, given: &DomainOverride) -> bool {
        match self {
            Self::Values => given.values.is_some(),
            Self::Range => given.range.is_some(),
            Self::Length => given.length.is_some(),
            Self::Characters => given.characters.is_some(),
        }
    }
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

    /// The values that the block lists for it, if they `fit`. They leave nothing for its other bounds to do.
    pub fn values(&self, fit: impl Fn(&[Value]) -> bool) -> Option<&'a [Value]> {
        let (key, given) =
            self.take(&self.own_keys, BoundKind::Values, |given| given.values.as_deref().is_some_and(&fit))?;
        for other in self.all_keys() {
            self.pass_over(other, BoundKind::Range, key);
            self.pass_over(other, BoundKind::Characters, key);
        }
        given.values.as_deref()
    }

    pub fn range(&self, fits: impl Fn(&FuzzBounds) -> bool) -> Option<&'a FuzzBounds> {
        let (_, given) =
            self.take(self.all_keys(), BoundKind::Range, |given| given.range.as_ref().is_some_and(&fits))?;
        given.range.as_ref()
    }

    pub fn length(&self) -> Option<LengthBounds> {
        let (_, given) = self.take(&self.own_keys, BoundKind::Length, |given| given.length.is_some())?;
        given.length
    }

    pub fn characters(&self) -> Option<&'a Vec<char>> {
        let (_, given) = self.take(self.all_keys(), BoundKind::Characters, |given| given.characters.is_some())?;
        given.characters.as_ref()
    }

    /// The first of `keys` under which the block has a bound that `fits`.
    fn take<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k String>,
        kind: BoundKind,
        fits: impl Fn(&DomainOverride) -> bool,
    ) -> Option<(&'a str, &'a DomainOverride)> {
        let block = &self.lookup.suite.fuzz;
        let mut fitting =
            keys.into_iter().filter_map(|wanted| block.iter().find(|(key, given)| key == wanted && fits(given)));
        let (key, given) = fitting.next()?;
        self.lookup.uses.borrow_mut().insert(BoundUse { key: key.to_string(), kind, input: self.name.clone() });
        for (other, _) in fitting {
            self.pass_over(other, kind, key);
        }
        Some((key, &given.value))
    }

    fn pass_over(&self, key: &str, kind: BoundKind, taken: &str) {
        self.lookup.passed_over.borrow_mut().insert((key.into(), kind), taken.into());
    }
}
