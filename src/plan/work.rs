//! The unit in which cases are handed to the engines.

use serde::{Deserialize, Serialize};

use crate::project::{EngineId, EngineSet};
use crate::suite::{Case, Suite};

/// A suite's place among those of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SuiteId(usize);

impl SuiteId {
    pub const FIRST: Self = Self(0);

    pub fn at(place: usize) -> Self {
        Self(place)
    }

    pub fn place(self) -> usize {
        self.0
    }
}

/// Some of a suite's cases, for some engines. A case runs on those of them that it names.
#[derive(Clone, Copy)]
pub struct SuiteWork<'a> {
    pub id: SuiteId,
    pub suite: &'a Suite,
    pub numbers: &'a [u32],
    pub engines: EngineSet,
}

impl<'a> SuiteWork<'a> {
    pub fn cases(&self) -> impl Iterator<Item = Case<'a>> + use<'a> {
        let suite = self.suite;
        self.numbers.iter().map(move |&number| suite.case(number))
    }

    pub fn asks(&self, engine: EngineId, case: Case) -> bool {
        self.engines.and(case.entry.engines).contains(engine)
    }
}
