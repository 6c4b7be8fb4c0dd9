//! What `audit repeat` found.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::audit::rerun::AnswerChange;
use crate::plan::SuiteId;
use crate::project::EngineId;

const LISTED_CASES: usize = 10;

#[derive(Serialize)]
pub struct RepeatFindings {
    pub time_zones: [&'static str; 2],
    pub locale: String,
    /// If not, only programs with locale data of their own saw the change.
    pub locale_installed: bool,
    pub engines: Vec<CheckedEngine>,
    /// One per suite, engine and factor.
    pub findings: Vec<UnstableCases>,
}

#[derive(Serialize)]
pub struct CheckedEngine {
    pub engine: String,
    pub cases: u64,
    /// Whether it failed, so that not all of them were checked.
    pub failed: bool,
    /// What wasn't varied, because the engine's `env` sets it.
    pub pinned: Vec<Factor>,
}

/// Something that an answer should not depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    /// The answer varies by itself.
    Nothing,
    Order,
    TimeZone,
    Locale,
}

/// The cases of one suite on which one engine's answer depends on one factor.
#[derive(Serialize)]
pub struct UnstableCases {
    pub suite: String,
    pub engine: String,
    pub depends_on: Factor,
    pub count: u64,
    /// The ids of the first few.
    pub cases: Vec<String>,
    /// What happened to the first.
    #[serde(flatten)]
    pub change: AnswerChange,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupKey {
    pub suite: SuiteId,
    pub engine: EngineId,
    pub factor: Factor,
}

/// Gathers unstable cases into groups.
#[derive(Default)]
pub struct UnstableGroups(BTreeMap<GroupKey, UnstableCases>);

impl UnstableGroups {
    pub fn add(&mut self, key: GroupKey, later: UnstableCases) {
        if let Some(first) = self.0.get_mut(&key) {
            first.count += later.count;
            first.cases.extend(later.cases);
            first.cases.truncate(LISTED_CASES);
        } else {
            self.0.insert(key, later);
        }
    }

    pub fn merge(&mut self, later: Self) {
        for (key, cases) in later.0 {
            self.add(key, cases);
        }
    }

    pub fn into_list(self) -> Vec<UnstableCases> {
        self.0.into_values().collect()
    }
}
