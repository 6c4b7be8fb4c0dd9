//! Picks the cases that the filters name, and checks every id on the way.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::case::{Case, Spelling};
use super::load::{self, SuiteOutline, SuitePath};
use super::model::Suite;
use crate::error::{Error, Result};
use crate::parallel;
use crate::project::id_index::IdIndex;
use crate::project::id_pattern::IdPattern;
use crate::project::{Project, SUITES_FOLDER};

/// Which cases a command is about.
#[derive(Clone, Default)]
pub struct Filters {
    /// With none, every suite that isn't `manual`.
    patterns: Vec<IdPattern>,
    index: IdIndex,
    /// Narrows the choice to these ids.
    only: Option<HashSet<String>>,
    /// Whether an id means its case alone, and not also the cases under it, such as `a/b/c` under `a/b`.
    prefer_exact: bool,
    /// Narrows the choice to this suite, without those in a folder of its name.
    only_suite: Option<String>,
}

pub struct SelectedSuite {
    pub suite: Suite,
    /// The chosen cases' numbers, in order. There may be none.
    pub numbers: Vec<u32>,
}

impl SelectedSuite {
    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.numbers.iter().map(|&number| self.suite.case(number))
    }
}

pub struct Selection {
    /// The suites that the filters could reach. Only these are read.
    pub suites: Vec<SelectedSuite>,
    /// Those of them whose cases aren't known until their `setup` has run.
    pub waiting: VecDeque<SuiteOutline>,
    pub unread: Vec<SuitePath>,
    /// The filters, of which those that are exactly a case's id are no longer globs.
    pub filters: Filters,
    /// A hash of every id so far, sorted. They are kept only while a suite waits.
    hashes: Vec<u64>,
    /// The places of the filters that have matched a case so far.
    matched: HashSet<usize>,
    has_chosen: bool,
}

enum ReadSuite {
    /// With a hash of each case's id.
    Whole(Box<Suite>, Vec<u64>),
    Waiting(Box<SuiteOutline>),
    /// It would wait for its `setup`, and then have no chosen case.
    NotWanted(SuitePath),
}

impl Filters {
    pub fn new<S: AsRef<str>>(patterns: &[S]) -> Self {
        let texts: Vec<&str> = patterns.iter().map(AsRef::as_ref).collect();
        let patterns = texts.iter().map(|text| IdPattern::new(text)).collect();
        Self { patterns, index: IdIndex::new(&texts), ..Self::default() }
    }

    /// These, narrowed to `ids` if there are any.
    pub fn among(self, ids: Option<HashSet<String>>) -> Self {
        Self { only: ids, ..self }
    }

    /// For a command that takes one case.
    pub fn one(text: &str) -> Self {
        Self { prefer_exact: true, ..Self::new(&[text]) }
    }

    pub fn suite(name: &str) -> Self {
        Self { only_suite: Some(name.into()), ..Self::new(&[name]) }
    }

    pub fn reach(&self, suite: &str) -> bool {
        (self.patterns.is_empty() || self.index.for_suite(suite).any(|place| self.patterns[place].reaches(suite)))
            && self.only_suite.as_ref().is_none_or(|only| only == suite)
    }

    pub fn cover(&self, id: &str) -> bool {
        self.allow(id, &self.covering(id))
    }

    /// The places of the patterns that cover `id`.
    fn covering(&self, id: &str) -> Vec<usize> {
        let mut places = self.index.for_id(id);
        places.retain(|&place| self.patterns[place].covers(id));
        places
    }

    fn allow(&self, id: &str, covering: &[usize]) -> bool {
        (self.patterns.is_empty() || !covering.is_empty()) && self.only.as_ref().is_none_or(|only| only.contains(id))
    }

    /// A manual suite needs a filter that names it: a case that failed, or a pattern that isn't just `*`.
    fn admit(&self, suite: &Suite) -> bool {
        !suite.manual || self.only.is_some() || self.patterns.iter().any(|pattern| !pattern.text.starts_with('*'))
    }

    /// Whether any case of `suite` could be chosen, whatever its cases are.
    fn could_choose_from(&self, suite: &Suite) -> bool {
        let prefix = format!("{}/", suite.name);
        self.admit(suite) && self.only.as_ref().is_none_or(|only| only.iter().any(|id| id.starts_with(&prefix)))
    }
}

pub fn select(project: &Project, filters: &Filters) -> Result<Selection> {
    let found = load::find(project)?;
    if found.is_empty() {
        return Err(Error::new(format!("there is no suite under {SUITES_FOLDER}/"))
            .help("to write one, run")
            .parity_command("new first"));
    }
    let (reached, mut unread): (Vec<_>, Vec<_>) = found.into_iter().partition(|found| filters.reach(&found.name));
    let mut suites = Vec::new();
    let mut waiting = VecDeque::new();
    let mut hashes = Vec::new();
    for read in parallel::map(reached, parallel::cores(), |found| read(project, found, filters)) {
        match read? {
            ReadSuite::Whole(suite, own_hashes) => {
                suites.push(*suite);
                if hashes.is_empty() {
                    hashes = own_hashes;
                } else {
                    hashes.extend(own_hashes);
                }
            }
            ReadSuite::Waiting(outline) => waiting.push_back(*outline),
            ReadSuite::NotWanted(found) => unread.push(found),
        }
    }
    let matched = HashSet::default();
    let filters = filters.clone();
    let mut selection = Selection { suites: Vec::new(), waiting, unread, filters, hashes, matched, has_chosen: false };
    selection.add(project, suites)?;
    Ok(selection)
}

impl Selection {
    /// Reads the cases of the first suite that waits, and adds it to [`Self::suites`].
    pub fn read_next_waiting(&mut self, project: &Project) -> Result<()> {
        let suite = self.waiting.pop_front().expect("a suite waits").into_suite(project)?;
        let hashes = hash_ids(&suite)?;
        if let Some(number) = hashes.iter().position(|hash| self.hashes.binary_search(hash).is_ok()) {
            let case = suite.case(number as u32);
            return Err(case.locate(Error::new(format!("another suite also has a case `{}`", case.id()))));
        }
        self.hashes.extend(hashes);
        self.add(project, vec![suite])
    }

    /// Chooses among the cases of `suites`, whose ids have been hashed.
    fn add(&mut self, project: &Project, suites: Vec<Suite>) -> Result<()> {
        self.hashes.sort_unstable();
        check_unique(&suites, &self.hashes)?;
        for pattern in &mut self.filters.patterns {
            if self.hashes.binary_search(&hash(&pattern.text)).is_ok() {
                pattern.make_literal();
                if self.filters.prefer_exact {
                    self.filters.only = Some(HashSet::from_iter([pattern.text.clone()]));
                }
            }
        }
        if self.waiting.is_empty() {
            self.hashes = Vec::new();
        }
        for (selected, matched) in parallel::map(suites, parallel::cores(), |suite| choose(suite, &self.filters)) {
            self.matched.extend(matched);
            self.has_chosen |= !selected.numbers.is_empty();
            self.suites.push(selected);
        }
        self.require_matches(project)
    }

    /// A filter may yet match a case of a suite that waits.
    fn require_matches(&self, project: &Project) -> Result<()> {
        for (place, pattern) in self.filters.patterns.iter().enumerate() {
            if self.matched.contains(&place) {
                continue;
            }
            let may_match = self.waiting.iter().any(|outline| pattern.reaches(&outline.suite.name));
            let is_passed_over = |found: &SuitePath| self.filters.reach(&found.name) && pattern.covers(&found.name);
            if !may_match && !self.unread.iter().any(is_passed_over) {
                return Err(no_match(project, &pattern.text, &self.suites, &self.unread));
            }
        }
        if self.has_chosen || !self.waiting.is_empty() {
            return Ok(());
        }
        Err(match &self.filters.only {
            Some(failed) if !failed.is_empty() => {
                Error::new("none of the cases that failed is among those that are selected now")
                    .help("leave out `--failed`")
            }
            Some(_) => Error::new("no case is on record as having failed").help("leave out `--failed`"),
            None => Error::new("no case is selected: a `manual` suite runs only when a filter names it"),
        })
    }
}

fn read(project: &Project, found: SuitePath, filters: &Filters) -> Result<ReadSuite> {
    let outline = SuiteOutline::read(project, &found)?;
    if !outline.waits_for_setup() {
        let suite = outline.into_suite(project)?;
        let hashes = hash_ids(&suite)?;
        Ok(ReadSuite::Whole(Box::new(suite), hashes))
    } else if filters.could_choose_from(&outline.suite) {
        Ok(ReadSuite::Waiting(Box::new(outline)))
    } else {
        Ok(ReadSuite::NotWanted(found))
    }
}

pub fn hash(id: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(id)
}

/// Checks each case's id, and gives a hash of it. Hashes take 8 bytes per case, where ids would take far more.
fn hash_ids(suite: &Suite) -> Result<Vec<u64>> {
    let mut hashes = Vec::with_capacity(suite.len() as usize);
    let mut id = String::new();
    for case in suite.cases() {
        case.write_id(&mut id)?;
        if case.name_in(&id).is_empty() || id.contains(char::is_control) {
            let message = format!("the id `{}` has an empty name or a control character", id.escape_debug());
            return Err(case.locate(Error::new(message)));
        }
        hashes.push(hash(&id));
    }
    Ok(hashes)
}

/// Gives the chosen cases, and the places of the patterns that match any case of the suite.
fn choose(suite: Suite, filters: &Filters) -> (SelectedSuite, HashSet<usize>) {
    let is_admitted = filters.admit(&suite);
    if filters.patterns.is_empty() && filters.only.is_none() {
        let numbers = if is_admitted { (0..suite.len()).collect() } else { Vec::new() };
        return (SelectedSuite { suite, numbers }, HashSet::default());
    }
    let mut numbers = Vec::new();
    let mut matched = HashSet::default();
    for case in suite.cases() {
        let id = case.id();
        let covering = filters.covering(&id);
        if is_admitted && filters.allow(&id, &covering) {
            numbers.push(case.number);
        }
        matched.extend(covering);
    }
    (SelectedSuite { suite, numbers }, matched)
}

fn no_match(project: &Project, filter: &str, suites: &[SelectedSuite], unread: &[SuitePath]) -> Error {
    let error = Error::new(format!("`{filter}` matches no case"));
    // A case's name, given without its suite's, reaches no suite.
    let ending = format!("/{filter}");
    let others =
        unread.iter().filter_map(|found| load::load(project, found).ok()).flat_map(|suite| suite.ids_to_suggest());
    if let Some(id) = others.take(Suite::MOST_IDS_TO_SUGGEST).find(|id| id.ends_with(&ending)) {
        return error.help(format!("did you mean `{id}`?"));
    }
    let ids = suites.iter().flat_map(|selected| selected.suite.ids_to_suggest());
    let ids: Vec<String> = ids.take(Suite::MOST_IDS_TO_SUGGEST).collect();
    let filter = Spelling::Composed.of(filter);
    let names = suites.iter().map(|selected| &*selected.suite.name).chain(unread.iter().map(|found| &*found.name));
    error.nearest(&filter, names.chain(ids.iter().map(String::as_str)))
}

/// `hashes` is sorted. Only ids whose hashes meet are compared as text.
fn check_unique(suites: &[Suite], hashes: &[u64]) -> Result<()> {
    let suspects: HashSet<u64> = hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    if suspects.is_empty() {
        return Ok(());
    }
    let mut seen: HashMap<String, Case> = HashMap::default();
    for case in suites.iter().flat_map(Suite::cases) {
        let id = case.id();
        if suspects.contains(&hash(&id))
            && let Some(first) = seen.insert(id.clone(), case)
        {
            let help = if std::ptr::eq(first.entry, case.entry) {
                "put placeholders in the name that tell its cases apart, such as `{row}`".into()
            } else {
                format!("it is first used at {}", first.place())
            };
            return Err(case.locate(Error::new(format!("the case name `{id}` is repeated")).help(help)));
        }
    }
    Ok(())
}
