//! Picks the cases that the filters name, and checks every id on the way.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::{HashMap, HashSet};

use super::load::{self, Found};
use super::{Case, Suite};
use crate::error::{Error, Result};
use crate::parallel;
use crate::project::Project;
use crate::project::glob::IdPattern;

/// Which cases a command is about.
#[derive(Default)]
pub struct Filters {
    /// With none, every suite that isn't `manual`.
    pub patterns: Vec<IdPattern>,
    /// Narrows the choice to these ids.
    pub only: Option<HashSet<String>>,
    pub prefer_exact: bool,
}

pub struct Selected {
    pub suite: Suite,
    /// The chosen cases' numbers, in order. There may be none.
    pub numbers: Vec<u32>,
}

impl Selected {
    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.numbers.iter().map(|&number| self.suite.case(number))
    }
}

pub struct Selection {
    /// The suites that the filters could reach. Only these are read.
    pub suites: Vec<Selected>,
    /// The names of the others.
    pub unread: Vec<String>,
}

impl Filters {
    pub fn new<S: AsRef<str>>(patterns: &[S]) -> Self {
        Self { patterns: patterns.iter().map(|text| IdPattern::new(text.as_ref())).collect(), ..Self::default() }
    }

    /// For a command that takes one case. If `text` is a case's very id, it means that case alone.
    pub fn one(text: &str) -> Self {
        Self { prefer_exact: true, ..Self::new(&[text]) }
    }

    pub fn reach(&self, suite: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.reaches(suite))
    }

    pub fn cover(&self, id: &str) -> bool {
        (self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.covers(id)))
            && self.only.as_ref().is_none_or(|only| only.contains(id))
    }

    /// A manual suite needs a filter that names it: a case that failed, or a pattern that isn't just `*`.
    pub fn admit(&self, suite: &Suite) -> bool {
        !suite.manual || self.only.is_some() || self.patterns.iter().any(|pattern| !pattern.text.starts_with('*'))
    }
}

pub fn select(project: &Project, filters: &Filters) -> Result<Selection> {
    let found = load::find(project)?;
    if found.is_empty() {
        return Err(
            Error::new(format!("there is no suite under {}/", load::FOLDER)).help("`parity new NAME` writes one")
        );
    }
    let (reached, unread): (Vec<&Found>, Vec<&Found>) = found.iter().partition(|found| filters.reach(&found.name));
    let matched: Vec<AtomicBool> = filters.patterns.iter().map(|_| AtomicBool::new(false)).collect();
    let (mut suites, mut hashes) = (Vec::new(), Vec::new());
    for chosen in
        parallel::map(reached, parallel::cores(), |found| choose(load::load(project, found)?, filters, &matched))
    {
        let (selected, mut own) = chosen?;
        suites.push(selected);
        if hashes.is_empty() { hashes = own } else { hashes.append(&mut own) }
    }
    check_unique(&suites, hashes)?;
    let is_named = |case: Case| filters.patterns.iter().any(|pattern| pattern.text == case.id());
    if filters.prefer_exact && suites.iter().flat_map(Selected::cases).any(is_named) {
        suites
            .iter_mut()
            .for_each(|Selected { suite, numbers }| numbers.retain(|&number| is_named(suite.case(number))));
    }
    if let Some((pattern, _)) =
        filters.patterns.iter().zip(&matched).find(|(_, matched)| !matched.load(Ordering::Relaxed))
    {
        return Err(no_match(project, &pattern.text, &suites, &unread));
    }
    if suites.iter().all(|selected| selected.numbers.is_empty()) {
        return Err(match filters.only {
            Some(_) => Error::new("no case is on record as having failed").help("leave out `--failed`"),
            None => Error::new("no case is selected: a `manual` suite runs only when a filter names it"),
        });
    }
    Ok(Selection { suites, unread: unread.into_iter().map(|found| found.name.clone()).collect() })
}

fn no_match(project: &Project, filter: &str, suites: &[Selected], unread: &[&Found]) -> Error {
    const SUGGEST_AMONG: usize = 20_000;
    let error = Error::new(format!("`{filter}` matches no case"));
    let ids = |suite: &Suite| suite.cases().take(SUGGEST_AMONG).map(|case| case.id()).collect::<Vec<_>>();
    // A case's name, given without its suite's, reaches no suite.
    let ending = format!("/{filter}");
    let others = unread.iter().filter_map(|found| load::load(project, found).ok()).flat_map(|suite| ids(&suite));
    if let Some(id) = others.take(SUGGEST_AMONG).find(|id| id.ends_with(&ending)) {
        return error.nearest(filter, [id.as_str()]);
    }
    let ids: Vec<String> = suites.iter().flat_map(|selected| ids(&selected.suite)).take(SUGGEST_AMONG).collect();
    let names = suites.iter().map(|selected| &*selected.suite.name).chain(unread.iter().map(|found| &*found.name));
    error.nearest(filter, names.chain(ids.iter().map(String::as_str)))
}

pub fn hash(id: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(id)
}

/// Gives the chosen cases, and a hash of every case's id.
fn choose(suite: Suite, filters: &Filters, matched: &[AtomicBool]) -> Result<(Selected, Vec<u64>)> {
    let (mut numbers, mut hashes) = (Vec::new(), Vec::with_capacity(suite.len() as usize));
    let (admitted, mut id) = (filters.admit(&suite), String::new());
    for case in suite.cases() {
        case.write_id(&mut id)?;
        if case.name_in(&id).is_empty() || id.contains(char::is_control) {
            return Err(case.locate(Error::new(format!(
                "the id `{}` has an empty name or a control character",
                id.escape_debug()
            ))));
        }
        hashes.push(hash(&id));
        if admitted && filters.cover(&id) {
            numbers.push(case.number);
        }
        for (pattern, matched) in filters.patterns.iter().zip(matched) {
            if !matched.load(Ordering::Relaxed) && pattern.covers(&id) {
                matched.store(true, Ordering::Relaxed);
            }
        }
    }
    Ok((Selected { suite, numbers }, hashes))
}

/// Sorted hashes take 8 bytes a case. Only ids whose hashes meet are compared as text.
fn check_unique(suites: &[Selected], mut hashes: Vec<u64>) -> Result<()> {
    hashes.sort_unstable();
    let suspects: HashSet<u64> = hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    let mut seen: HashMap<String, Case> = HashMap::default();
    for case in suites.iter().flat_map(|selected| selected.suite.cases()).take_while(|_| !suspects.is_empty()) {
        let id = case.id();
        if suspects.contains(&hash(&id))
            && let Some(first) = seen.insert(id.clone(), case)
        {
            let help = match std::ptr::eq(first.entry, case.entry) {
                true => "put placeholders in the name that tell its cases apart, such as `{row}`".into(),
                false => format!("it is first used at {}:{}", first.suite.document.name, first.entry.span.line),
            };
            return Err(case.locate(Error::new(format!("the case name `{id}` is repeated")).help(help)));
        }
    }
    Ok(())
}
