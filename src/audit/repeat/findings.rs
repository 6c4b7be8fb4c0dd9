//! What `audit repeat` found.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::factor::Factor;
use super::locales::TriedLocale;
use super::unvaried::UnvariedReason;
use crate::audit::rerun::AnswerChange;
use crate::plan::SuiteId;
use crate::project::EngineId;

const LISTED_CASES: usize = 10;

#[derive(Serialize)]
pub struct RepeatFindings {
    pub time_zones: [&'static str; 2],
    pub locales: Vec<TriedLocale>,
    /// The caller's variables that no engine was tried without.
    pub kept_variables: Vec<String>,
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
    pub not_varied: BTreeMap<Factor, UnvariedReason>,
    /// The caller's variables without which it doesn't run.
    pub needed_variables: BTreeSet<String>,
}

/// The cases of one suite on which one engine's answer depends on one factor.
#[derive(Serialize)]
pub struct UnstableCases {
    pub suite: String,
    pub engine: String,
    pub depends_on: Factor,
    /// For [`Factor::Variable`], their names. Their values may be secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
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
    pub variables: Vec<String>,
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
