//! Known failures: which engines are excused on which cases.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::compare::source::EXPECT;
use crate::error::Result;
use crate::project::config::KnownFailure;
use crate::project::document::{At, Document, Span};
use crate::project::id_index::IdIndex;
use crate::project::id_pattern::IdPattern;
use crate::project::{EngineId, EngineSet, Project};
use crate::suite::Case;
use crate::suite::select::Selection;

#[derive(Clone, Default)]
pub struct KnownFailures {
    pub entries: Vec<KnownEntry>,
    index: IdIndex,
}

/// What a known failure excuses.
#[derive(Clone, Copy, PartialEq)]
pub enum KnownSource {
    Engine(EngineId),
    Expect,
}

/// One source on one case or glob. A known failure with lists is an entry for each pair.
#[derive(Clone)]
pub struct KnownEntry {
    pub source: KnownSource,
    /// Whether it also excuses a crash, an error or a timeout.
    pub excuses_faults: bool,
    pub description: KnownDescription,
    pattern: IdPattern,
    /// The suite that it is written in; `None` for `parity.yaml`.
    suite: Option<String>,
    document: Document,
    span: Span,
    /// How many cases it matches in the suites that have been counted.
    matches: u64,
}

/// A known failure, as reports give it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownDescription {
    pub case: String,
    pub engine: String,
    pub reason: Option<String>,
    pub file: String,
    pub line: u32,
    /// How many cases it matches, selected or not; `None` if some may be in suites that weren't read.
    pub cases: Option<u64>,
    /// Whether it may match cases that a `setup` has yet to write.
    #[serde(skip)]
    pub awaits_setup: bool,
}

/// A known failure, and where it is written.
struct WrittenKnown<'a> {
    failure: &'a KnownFailure,
    document: &'a Document,
    suite: Option<&'a str>,
}

impl KnownFailures {
    /// Reads the entries of the project and the selected suites. Their cases have yet to be counted.
    pub fn new(project: &Project, selection: &Selection) -> Result<Self> {
        let mut known = Self::default();
        for failure in &project.known_failures {
            known.add(project, &WrittenKnown { failure, document: &project.document, suite: None })?;
        }
        let read = selection.suites.iter().map(|selected| &selected.suite);
        for suite in read.chain(selection.waiting.iter().map(|outline| &outline.suite)) {
            for failure in &suite.known_failures {
                known.add(project, &WrittenKnown { failure, document: &suite.document, suite: Some(&suite.name) })?;
            }
        }
        known.index = IdIndex::new(&Vec::from_iter(known.entries.iter().map(|entry| &*entry.description.case)));
        Ok(known)
    }

    fn add(&mut self, project: &Project, written: &WrittenKnown) -> Result<()> {
        let WrittenKnown { failure, document, .. } = written;
        let engines = &failure.engine.0;
        if failure.error && engines.iter().all(|engine| engine.value == EXPECT) {
            return Err(document.error(engines[0].span, "`error` has no effect here, since `expect` can't crash"));
        }
        let mut sources = Vec::new();
        for engine in engines {
            match engine.as_str() {
                EXPECT => sources.push(KnownSource::Expect),
                _ => sources.extend(project.engines_written_as(engine, document)?.iter().map(KnownSource::Engine)),
            }
        }
        for case in &failure.case.0 {
            for &source in &sources {
                self.add_pair(project, written, case, source);
            }
        }
        Ok(())
    }

    fn add_pair(&mut self, project: &Project, written: &WrittenKnown, case: &At<String>, source: KnownSource) {
        let &WrittenKnown { failure, document, suite } = written;
        let id = suite.map_or(case.value.clone(), |suite| format!("{suite}/{}", case.value));
        let engine = match source {
            KnownSource::Expect => EXPECT,
            KnownSource::Engine(engine) => project.engine_name(engine),
        };
        self.entries.push(KnownEntry {
            source,
            excuses_faults: failure.error,
            description: KnownDescription {
                case: id,
                engine: engine.into(),
                reason: failure.reason.clone(),
                file: document.name.to_string(),
                line: case.span.line,
                cases: None,
                awaits_setup: false,
            },
            pattern: IdPattern::new(case),
            suite: suite.map(Into::into),
            document: document.clone(),
            span: case.span,
            matches: 0,
        });
    }

    /// Counts the cases that the selection holds now, which no earlier call has seen.
    ///
    /// An entry that matches no case is an error, once there is no other suite in which it could.
    pub fn count_cases(&mut self, selection: &Selection) -> Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        self.settle_globs(selection);
        for case in selection.suites.iter().flat_map(|selected| selected.suite.cases()) {
            for number in Vec::from_iter(self.matching(case, &case.id())) {
                self.entries[number].matches += 1;
            }
        }
        let awaiting_setup = self.reaching(selection.waiting.iter().map(|outline| &*outline.suite.name));
        let reaching_unread = self.reaching(selection.unread.iter().map(|found| &*found.name));
        for (number, entry) in self.entries.iter_mut().enumerate() {
            entry.description.awaits_setup = awaiting_setup.contains(&number);
            if entry.description.awaits_setup || reaching_unread.contains(&number) {
                continue;
            }
            entry.require_match()?;
            entry.description.cases = Some(entry.matches);
        }
        Ok(())
    }

    /// The numbers of the entries that could match a case of any of `suites`.
    fn reaching<'s>(&self, suites: impl Iterator<Item = &'s str>) -> HashSet<usize> {
        let mut numbers = HashSet::default();
        for suite in suites {
            numbers.extend(self.index.for_suite(suite).filter(|&number| self.entries[number].reaches(suite)));
        }
        numbers
    }

    /// An entry that is exactly a case's name, such as `2*3`, means that case alone. The others with a wildcard are globs.
    fn settle_globs(&mut self, selection: &Selection) {
        if !self.entries.iter().any(|entry| entry.pattern.is_glob()) {
            return;
        }
        for case in selection.suites.iter().flat_map(|selected| selected.suite.cases()) {
            let id = case.id();
            for number in self.index.for_id(&id) {
                let entry = &mut self.entries[number];
                if entry.description.case == id {
                    entry.pattern.make_literal();
                }
            }
        }
    }

    pub fn descriptions(&self) -> Vec<KnownDescription> {
        self.entries.iter().map(|entry| entry.description.clone()).collect()
    }

    /// The engines that an entry excuses on `case`.
    pub fn excused(&self, case: Case, id: &str) -> EngineSet {
        self.matching(case, id).filter_map(|number| self.entries[number].engine()).collect()
    }

    pub fn excuses_expect(&self, case: Case, id: &str) -> bool {
        self.matching(case, id).any(|number| self.entries[number].source == KnownSource::Expect)
    }

    /// Whether an entry has `error: true` for `engine` on `case`.
    pub fn expects_fault(&self, case: Case, engine: EngineId) -> bool {
        let id = case.id();
        let mut entries = self.matching(case, &id).map(|number| &self.entries[number]);
        entries.any(|entry| entry.engine() == Some(engine) && entry.excuses_faults)
    }

    /// The numbers of the entries that match `case` and name one of its sources.
    pub fn matching<'a>(&'a self, case: Case<'a>, id: &'a str) -> impl Iterator<Item = usize> {
        self.index.for_id(id).into_iter().filter(move |&number| {
            let KnownEntry { source, pattern, suite, .. } = &self.entries[number];
            let is_named = match suite {
                Some(suite) => **suite == *case.suite.name && pattern.matches(case.name_in(id)),
                None => pattern.matches(id),
            };
            let is_its_source = match source {
                KnownSource::Engine(engine) => case.entry.engines.contains(*engine),
                KnownSource::Expect => case.entry.expect.is_some(),
            };
            is_named && is_its_source
        })
    }
}

impl KnownEntry {
    pub fn engine(&self) -> Option<EngineId> {
        match self.source {
            KnownSource::Engine(engine) => Some(engine),
            KnownSource::Expect => None,
        }
    }

    /// Whether it could match a case of `suite`.
    fn reaches(&self, suite: &str) -> bool {
        self.suite.as_ref().map_or_else(|| self.pattern.reaches(suite), |own| own == suite)
    }

    fn require_match(&self) -> Result<()> {
        if self.matches > 0 {
            return Ok(());
        }
        let form = if self.suite.is_some() { "a name in this suite" } else { "a whole id, SUITE/NAME" };
        let which = match self.source {
            KnownSource::Engine(_) => format!("`{}` runs", self.description.engine),
            KnownSource::Expect => "has an `expect`".into(),
        };
        let error = self.document.error(self.span, format!("this known failure matches no case that {which}"));
        Err(error.help(format!("delete it, or correct it: `case` is {form}")))
    }
}
