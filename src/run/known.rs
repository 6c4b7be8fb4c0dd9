//! Known failures: which engines are excused on which cases.

use foldhash::HashMap;

use super::outcome::KnownEntry;
use crate::error::Result;
use crate::project::config::KnownFailure;
use crate::project::document::Document;
use crate::project::glob::{IdPattern, has_wildcard};
use crate::project::{EngineSet, Project};
use crate::suite::Case;
use crate::suite::select::Selection;

#[derive(Default)]
pub struct Known {
    pub entries: Vec<Entry>,
    /// Entries by the whole id that they spell, so that thousands of them cost no more than one.
    by_id: HashMap<String, Vec<usize>>,
    globs: Vec<usize>,
}

pub struct Entry {
    pub engine: usize,
    /// Whether it also excuses a crash.
    pub error: bool,
    pub about: KnownEntry,
    pattern: IdPattern,
    /// The suite that it is written in; `None` for `parity.yaml`.
    suite: Option<String>,
}

impl Known {
    /// Reads the entries of the project and the selected suites. One that matches no case is an error.
    pub fn new(project: &Project, selection: &Selection) -> Result<Self> {
        let suites = || selection.suites.iter().map(|selected| &selected.suite);
        let of_project = project.config.known_failures.iter().map(|written| (written, &project.document, None));
        let of_suites = suites().flat_map(|suite| {
            suite.known_failures.iter().map(move |written| (written, &suite.document, Some(&*suite.name)))
        });
        let written: Vec<_> = of_project.chain(of_suites).collect();
        let mut known = Self::default();
        for &(written, document, suite) in &written {
            known.add(project, written, document, suite)?;
        }
        let (mut counts, mut id) = (vec![0; written.len()], String::new());
        for case in suites().flat_map(|suite| suite.cases()).take_while(|_| !written.is_empty()) {
            case.write_id(&mut id)?;
            known.matching(case, &id).for_each(|entry| counts[entry] += 1);
        }
        for ((entry, count), (written, document, _)) in known.entries.iter_mut().zip(counts).zip(written) {
            let all_read = entry.suite.is_some() || !selection.unread.iter().any(|suite| entry.pattern.reaches(suite));
            if all_read && count == 0 {
                let form = if entry.suite.is_some() { "a name in this suite" } else { "a whole id, SUITE/NAME" };
                let message = format!("this known failure matches no case that `{}` runs", entry.about.engine);
                return Err(document
                    .error(written.case.span, message)
                    .help(format!("delete it, or correct it: `case` is {form}")));
            }
            entry.about.cases = all_read.then_some(count);
        }
        Ok(known)
    }

    fn add(
        &mut self,
        project: &Project,
        written: &KnownFailure,
        document: &Document,
        suite: Option<&str>,
    ) -> Result<()> {
        let (case, number) = (written.case.as_str(), self.entries.len());
        let id = suite.map_or(case.into(), |suite| format!("{suite}/{case}"));
        let about = KnownEntry {
            case: id.clone(),
            engine: written.engine.value.clone(),
            reason: written.reason.clone(),
            file: document.name.to_string(),
            line: written.case.span.line,
            cases: None,
        };
        let engine = project.engine_named(&written.engine, document)?;
        self.entries.push(Entry {
            engine,
            error: written.error,
            about,
            pattern: IdPattern::new(case),
            suite: suite.map(Into::into),
        });
        if has_wildcard(case) {
            self.globs.push(number)
        } else {
            self.by_id.entry(id).or_default().push(number)
        }
        Ok(())
    }

    /// The engines that an entry excuses on `case`.
    pub fn excused(&self, case: Case, id: &str) -> EngineSet {
        self.matching(case, id).map(|entry| self.entries[entry].engine).collect()
    }

    /// The entries that match `case` and name one of its engines.
    pub fn matching<'a>(&'a self, case: Case<'a>, id: &'a str) -> impl Iterator<Item = usize> {
        self.by_id.get(id).into_iter().flatten().chain(&self.globs).copied().filter(move |&number| {
            let Entry { engine, pattern, suite, .. } = &self.entries[number];
            case.entry.engines.contains(*engine)
                && match suite {
                    Some(suite) => **suite == *case.suite.name && pattern.matches(case.name_in(id)),
                    None => pattern.matches(id),
                }
        })
    }
}
