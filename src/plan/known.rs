//! Known failures: which engines are excused on which cases.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::project::config::KnownFailure;
use crate::project::document::Document;
use crate::project::id_pattern::IdPattern;
use crate::project::{EngineId, EngineSet, Project};
use crate::suite::Case;
use crate::suite::select::Selection;

#[derive(Default)]
pub struct KnownFailures {
    pub entries: Vec<KnownEntry>,
    /// Entries by the whole id that they spell, so that thousands of them cost no more than one.
    by_id: HashMap<String, Vec<usize>>,
    globs: Vec<usize>,
}

pub struct KnownEntry {
    pub engine: EngineId,
    /// Whether it also excuses a crash, an error or a timeout.
    pub excuses_faults: bool,
    pub description: KnownDescription,
    pattern: IdPattern,
    /// The suite that it is written in; `None` for `parity.yaml`.
    suite: Option<String>,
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
}

/// A known failure, and where it is written.
struct WrittenKnown<'a> {
    failure: &'a KnownFailure,
    document: &'a Document,
    suite: Option<&'a str>,
}

impl KnownFailures {
    /// Reads the entries of the project and the selected suites. One that matches no case is an error.
    pub fn new(project: &Project, selection: &Selection) -> Result<Self> {
        let mut written = Vec::new();
        for failure in &project.known_failures {
            written.push(WrittenKnown { failure, document: &project.document, suite: None });
        }
        for suite in selection.suites.iter().map(|selected| &selected.suite) {
            for failure in &suite.known_failures {
                written.push(WrittenKnown { failure, document: &suite.document, suite: Some(&suite.name) });
            }
        }
        let mut known = Self::default();
        if written.is_empty() {
            return Ok(known);
        }
        for one in &written {
            known.add(project, one)?;
        }
        known.settle_globs(selection);
        known.count_cases(selection, &written)?;
        Ok(known)
    }

    fn add(&mut self, project: &Project, &WrittenKnown { failure, document, suite }: &WrittenKnown) -> Result<()> {
        let case = failure.case.as_str();
        let id = suite.map_or(case.into(), |suite| format!("{suite}/{case}"));
        self.by_id.entry(id.clone()).or_default().push(self.entries.len());
        self.entries.push(KnownEntry {
            engine: project.engine_written_as(&failure.engine, document)?,
            excuses_faults: failure.error,
            description: KnownDescription {
                case: id,
                engine: failure.engine.value.clone(),
                reason: failure.reason.clone(),
                file: document.name.to_string(),
                line: failure.case.span.line,
                cases: None,
            },
            pattern: IdPattern::new(case),
            suite: suite.map(Into::into),
        });
        Ok(())
    }

    /// An entry that is exactly a case's name, such as `2*3`, means that case alone. The others with a wildcard are globs.
    fn settle_globs(&mut self, selection: &Selection) {
        if !self.entries.iter().any(|entry| entry.pattern.is_glob()) {
            return;
        }
        for case in selection.suites.iter().flat_map(|selected| selected.suite.cases()) {
            for &number in self.by_id.get(&case.id()).into_iter().flatten() {
                self.entries[number].pattern.make_literal();
            }
        }
        self.globs = (0..self.entries.len()).filter(|&number| self.entries[number].pattern.is_glob()).collect();
    }

    fn count_cases(&mut self, selection: &Selection, written: &[WrittenKnown]) -> Result<()> {
        let mut counts = vec![0; written.len()];
        for case in selection.suites.iter().flat_map(|selected| selected.suite.cases()) {
            for number in self.matching(case, &case.id()) {
                counts[number] += 1;
            }
        }
        for ((entry, count), written) in self.entries.iter_mut().zip(counts).zip(written) {
            let reaches_unread = selection.unread.iter().any(|suite| entry.pattern.reaches(&suite.name));
            if entry.suite.is_none() && reaches_unread {
                continue;
            }
            if count == 0 {
                let form = if entry.suite.is_some() { "a name in this suite" } else { "a whole id, SUITE/NAME" };
                let message = format!("this known failure matches no case that `{}` runs", entry.description.engine);
                let error = written.document.error(written.failure.case.span, message);
                return Err(error.help(format!("delete it, or correct it: `case` is {form}")));
            }
            entry.description.cases = Some(count);
        }
        Ok(())
    }

    /// The engines that an entry excuses on `case`.
    pub fn excused(&self, case: Case, id: &str) -> EngineSet {
        self.matching(case, id).map(|number| self.entries[number].engine).collect()
    }

    /// Whether an entry has `error: true` for `engine` on `case`.
    pub fn expects_fault(&self, case: Case, engine: EngineId) -> bool {
        let id = case.id();
        let mut entries = self.matching(case, &id).map(|number| &self.entries[number]);
        entries.any(|entry| entry.engine == engine && entry.excuses_faults)
    }

    /// The numbers of the entries that match `case` and name one of its engines.
    pub fn matching<'a>(&'a self, case: Case<'a>, id: &'a str) -> impl Iterator<Item = usize> {
        self.by_id.get(id).into_iter().flatten().chain(&self.globs).copied().filter(move |&number| {
            let KnownEntry { engine, pattern, suite, .. } = &self.entries[number];
            let is_named = match suite {
                Some(suite) => **suite == *case.suite.name && pattern.matches(case.name_in(id)),
                None => pattern.matches(id),
            };
            is_named && case.entry.engines.contains(*engine)
        })
    }
}
