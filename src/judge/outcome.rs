//! What came of one case. It is plain data: reports print it, and shards carry it to `merge` as JSON.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::bits::BitsCoverage;
use super::inspection::Inspection;
use super::normalised::NormalisedLines;
use super::order::OrderFinding;
use crate::engine::{Cause, Fault};
use crate::explain::difference::Difference;
use crate::plan::SuiteId;

/// A case has the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Error,
    Differ,
    Stale,
    Unrecorded,
    Fixed,
    Known,
    Pass,
}

impl Status {
    pub const ALL: [Self; 7] =
        [Self::Error, Self::Differ, Self::Stale, Self::Unrecorded, Self::Fixed, Self::Known, Self::Pass];

    pub fn fails(self) -> bool {
        self < Self::Known
    }

    pub fn name(self) -> &'static str {
        ["error", "differ", "stale", "unrecorded", "fixed", "known", "pass"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub id: String,
    pub status: Status,
    /// The engines that failed, or differ from the baseline.
    #[serde(rename = "odd")]
    pub failed_engines: Vec<String>,
    pub suite: SuiteId,
    /// The line of the suite's file on which the case is written.
    pub line: u32,
    /// In a shard, the case's number in its suite, by which `merge` puts the cases in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// How many lines were compared.
    pub lines: u64,
    /// The engines' time on it, if cases are timed. Only a shard's JSON has it.
    #[serde(default, skip_serializing)]
    pub microseconds: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<EngineError>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// Files that differ too, past those that `differences` has room for.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unlisted_files: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consensus: Option<Consensus>,
    /// The end of the stderr of engines that differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<(String, Arc<str>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "excused")]
    pub normalised: Vec<NormalisedLines>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known: Vec<KnownMark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stale: Option<Staleness>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keyword_input: Option<KeywordInput>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Box<OrderFinding>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<Box<BitsCoverage>>,
    /// Only for a case that a page may list. Of the JSON reports, only a shard's has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inspection: Option<Box<Inspection>>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// The engines agree with each other, and differ only from what they are held against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consensus {
    pub engines: usize,
    pub against: HeldAgainst,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HeldAgainst {
    Expect,
    Golden,
}

/// What has changed since a record was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Staleness {
    Input,
    Rules,
}

/// An input of a failed case that is written like `False`, and that an engine may have expected as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeywordInput {
    pub key: String,
    pub written: String,
}

impl Outcome {
    pub fn passed(id: String, suite: SuiteId, line: u32) -> Self {
        Self {
            id,
            status: Status::Pass,
            failed_engines: Vec::new(),
            suite,
            line,
            number: None,
            lines: 0,
            microseconds: 0,
            errors: Vec::new(),
            differences: Vec::new(),
            unlisted_files: 0,
            consensus: None,
            stderr: Vec::new(),
            normalised: Vec::new(),
            known: Vec::new(),
            stale: None,
            keyword_input: None,
            order: None,
            bits: None,
            inspection: None,
        }
    }

    pub fn with_time(self, time: Duration) -> Self {
        Self { microseconds: time.as_micros() as u64, ..self }
    }

    pub fn add_error(&mut self, status: Status, error: EngineError) {
        self.status = self.status.min(status);
        self.errors.push(error);
    }

    pub fn add_differences(&mut self, status: Status, differences: Vec<Difference>) {
        if !differences.is_empty() {
            self.status = self.status.min(status);
            self.differences.extend(differences);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EngineError {
    pub engine: String,
    /// The cause in words, which read on from the engine's name.
    pub message: String,
    pub cause: Cause,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Arc<str>>,
}

impl EngineError {
    pub fn new(engine: &str, Fault { cause, stderr, note }: &Fault) -> Self {
        Self {
            engine: engine.into(),
            message: cause.to_string(),
            cause: cause.clone(),
            note: note.clone(),
            stderr: stderr.clone(),
        }
    }
}

/// What a known failure's engine did on one of its cases.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KnownMark {
    /// Its place among the run's known failures.
    pub entry: usize,
    pub passed: bool,
}
