//! The cases that a session gets before others: those that it has had, and those that it is to be given first.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::engine::{AskOptions, Session, Tracing};
use crate::project::{EngineId, EngineSet};
use crate::suite::Case;

/// How many earlier cases a session is sent at once.
const SENT_AT_ONCE: usize = 4096;

/// Cases that each new process gets first, in this order. Their answers are dropped.
#[derive(Clone, Default)]
pub struct EarlierCases<'a> {
    pub cases: Arc<[Case<'a>]>,
    /// The engines that get them.
    pub engines: EngineSet,
}

/// The cases that one session has been asked for. It holds one range per claim, in the plan's order.
#[derive(Clone, Default, PartialEq)]
pub struct SessionHistory(Vec<(Arc<str>, RangeInclusive<u32>)>);

impl<'a> EarlierCases<'a> {
    fn for_engine(&self, engine: EngineId) -> impl Iterator<Item = Case<'a>> {
        self.cases.iter().copied().filter(move |case| self.engines.and(case.entry.engines).contains(engine))
    }

    /// Those that a `batch` engine reads in one process with the cases of `suite`.
    pub(super) fn in_batch(&self, engine: EngineId, suite: &str) -> Vec<Case<'a>> {
        self.for_engine(engine).filter(|case| *case.suite.name == *suite).collect()
    }

    pub(super) fn give_to(&self, session: &mut dyn Session, engine: EngineId, options: &AskOptions) {
        let mut options = options.clone();
        options.tracing = Tracing::Off;
        let cases: Vec<Case> = self.for_engine(engine).collect();
        for chunk in cases.chunks(SENT_AT_ONCE) {
            for _answer in session.ask(chunk, &options) {
                if options.is_cancelled() {
                    return;
                }
            }
        }
    }
}

impl SessionHistory {
    /// `cases` are of one suite.
    pub(super) fn add(&mut self, cases: &[Case]) {
        if let (Some(first), Some(last)) = (cases.first(), cases.last()) {
            let suite = &first.suite.name;
            let place = self.0.partition_point(|(name, numbers)| (name, *numbers.start()) < (suite, first.number));
            self.0.insert(place, (suite.clone(), first.number..=last.number));
        }
    }

    /// Whether the session got `case`, which is among those that were selected.
    pub fn has(&self, case: Case) -> bool {
        let suite = &case.suite.name;
        let at = self.0.partition_point(|(name, numbers)| (name, *numbers.end()) < (suite, case.number));
        self.0.get(at).is_some_and(|(name, numbers)| name == suite && numbers.contains(&case.number))
    }
}
