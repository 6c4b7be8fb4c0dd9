//! The search for the cases after which a case, that passes alone, fails.

use std::mem::{Discriminant, discriminant};
use std::time::{Duration, Instant};

use super::confirm::confirm;
use super::probe::{Prober, Unfinished};
use super::shorten::shorten;
use super::time_limit::TimeLimit;
use crate::engine::Cause;
use crate::judge::order::OrderFinding;
use crate::judge::outcome::Outcome;
use crate::suite::Case;

/// Each try goes this many times further back than the last.
const GROWTH: usize = 8;

/// Cases that came before the one in question, the latest first. They are worked out only as far as they are needed.
pub type History<'a> = Box<dyn Iterator<Item = Case<'a>> + 'a>;

pub struct OrderSearch<'s, 'a> {
    pub prober: &'s Prober<'a>,
    /// The failure to explain, if there has been one.
    pub failure: Option<&'s Outcome>,
    /// For finding any sequence after which the case fails.
    pub time_to_find: TimeLimit,
    /// For shortening that sequence, and as much again for confirming it.
    pub time_per_step: Duration,
}

pub enum SearchResult {
    /// The case failed during the search.
    Failed(OrderFinding),
    AlwaysPassed,
    /// It passed for as long as there was time.
    Unfinished,
}

/// Where and how a case fails. The values may differ with the number of cases before it.
#[derive(PartialEq)]
struct FailurePlace {
    engines: Vec<String>,
    cause: Option<Discriminant<Cause>>,
    file_and_line: Option<(Option<String>, u64)>,
}

struct FailingSequence<'a> {
    cases: Vec<Case<'a>>,
    place: FailurePlace,
    /// What came before `cases`.
    rest: History<'a>,
}

impl FailurePlace {
    fn of(outcome: &Outcome) -> Self {
        Self {
            engines: outcome.failed_engines.clone(),
            cause: outcome.errors.first().map(|error| discriminant(&error.cause)),
            file_and_line: outcome.differences.first().map(|difference| (difference.file.clone(), difference.line)),
        }
    }
}

impl<'a> OrderSearch<'_, 'a> {
    /// Tries `histories` in turn.
    pub fn run(&self, histories: Vec<History<'a>>) -> SearchResult {
        let FailingSequence { cases, place, rest } = match self.find(histories) {
            Ok(Some(sequence)) => sequence,
            Ok(None) => return SearchResult::AlwaysPassed,
            Err(Unfinished) => return SearchResult::Unfinished,
        };
        let deadline = Instant::now() + self.time_per_step;
        let shows = |earlier: &[Case]| {
            let probe = self.prober.after(earlier, deadline)?;
            Ok(probe.fails() && FailurePlace::of(&probe.outcome) == place)
        };
        let earlier = shorten(cases.clone(), cases.into_iter().rev().chain(rest), shows);
        SearchResult::Failed(confirm(self.prober, &earlier, self.time_per_step))
    }

    /// A sequence that gives the failure in question, or else one that gives any.
    fn find(&self, histories: Vec<History<'a>>) -> Result<Option<FailingSequence<'a>>, Unfinished> {
        let started = Instant::now();
        let mut time = None;
        let wanted = self.failure.map(FailurePlace::of);
        let mut second_best = None;
        for mut history in histories {
            let mut cases: Vec<Case> = Vec::new();
            loop {
                let count = (cases.len() * (GROWTH - 1)).max(1);
                let shared = history.by_ref().filter(|&case| self.prober.shares_an_engine(case));
                let further_back: Vec<Case> = shared.take(count).collect();
                if further_back.is_empty() {
                    break;
                }
                cases.splice(..0, further_back.into_iter().rev());
                let Ok(probe) = self.prober.after(&cases, started + time.unwrap_or(self.time_to_find.most)) else {
                    return second_best.map(Some).ok_or(Unfinished);
                };
                time.get_or_insert_with(|| self.time_to_find.given(started.elapsed()));
                if !probe.fails() {
                    continue;
                }
                let place = FailurePlace::of(&probe.outcome);
                if wanted.as_ref().is_none_or(|wanted| *wanted == place) {
                    return Ok(Some(FailingSequence { cases, place, rest: history }));
                }
                let rest = Box::new(std::iter::empty());
                second_best.get_or_insert_with(|| FailingSequence { cases: cases.clone(), place, rest });
            }
        }
        Ok(second_best)
    }
}
