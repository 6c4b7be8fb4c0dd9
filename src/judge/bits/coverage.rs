//! How much of a case, or of a run, `--bits` could compare to the last bit.

use serde::{Deserialize, Serialize};

use super::source::BitsSource;
use crate::engine::maths::UnreachedEngine;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BitsCoverage {
    /// The steps that were compared, in the longest of each case's traces.
    pub steps: u64,
    /// Whether two engines printed exact numbers for one case. It isn't looked into where there are traces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_exact_numbers: bool,
    /// Engines that gave no trace where another did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untraced: Vec<String>,
    /// Engines of which only a material difference counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreached: Vec<UnreachedEngine>,
    /// Whether one of those differs from another engine in any way.
    #[serde(skip)]
    pub has_doubt: bool,
}

impl BitsCoverage {
    /// What is known of `sources` before they are compared.
    pub(super) fn of(sources: &[BitsSource]) -> Self {
        let mut coverage = Self::default();
        let any_traces = sources.iter().any(|source| source.bits.trace.is_some());
        for BitsSource { name, bits, .. } in sources {
            if any_traces && bits.trace.is_none() {
                coverage.untraced.push(name.to_string());
            }
            coverage.unreached.extend(bits.engine.reach.known_obstacle().map(|obstacle| obstacle.of_engine(name)));
        }
        coverage
    }

    pub fn add(&mut self, other: &Self) {
        self.steps += other.steps;
        self.has_exact_numbers |= other.has_exact_numbers;
        for engine in &other.untraced {
            if !self.untraced.contains(engine) {
                self.untraced.push(engine.clone());
            }
        }
        other.unreached.iter().for_each(|engine| self.add_unreached(engine));
    }

    /// `unreached` are of a pair that differs.
    pub(super) fn add_doubts(&mut self, unreached: &[UnreachedEngine]) {
        self.has_doubt |= !unreached.is_empty();
        unreached.iter().for_each(|engine| self.add_unreached(engine));
    }

    /// An engine is listed once. A later reason may name more functions.
    fn add_unreached(&mut self, engine: &UnreachedEngine) {
        match self.unreached.iter_mut().find(|known| known.engine == engine.engine) {
            Some(known) if known.partly => known.clone_from(engine),
            Some(_) => {}
            None => self.unreached.push(engine.clone()),
        }
    }
}
