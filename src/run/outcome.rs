//! What a run produces. It is plain data: reports print it, and shards carry it to `merge` as JSON.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::engine::Fault;
use crate::error::Exit;
use crate::explain::difference::Difference;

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
    pub odd: Vec<String>,
    /// Its place in [`Header::suites`].
    pub suite: usize,
    /// The line of the suite's file on which the case is written.
    pub line: u32,
    /// How many lines were compared.
    pub lines: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<EngineError>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// The end of the stderr of engines that differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<(String, Arc<str>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excused: Vec<Excused>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known: Vec<KnownMark>,
}

impl Outcome {
    pub fn passed(id: String, suite: usize, line: u32) -> Self {
        let (odd, errors, differences, stderr, excused, known) = Default::default();
        Self { id, status: Status::Pass, odd, suite, line, lines: 0, errors, differences, stderr, excused, known }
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
    /// Reads on from the engine's name.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Arc<str>>,
}

impl EngineError {
    pub fn new(engine: &str, fault: &Fault) -> Self {
        Self { engine: engine.into(), message: fault.message.clone(), stderr: fault.stderr.clone() }
    }
}

/// Lines that matched only by one normalisation, or that a rule dropped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excused {
    pub by: Arc<str>,
    pub lines: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_gap: Option<f64>,
}

/// What a known failure's engine did on one of its cases.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KnownMark {
    /// Its place in [`Header::known_failures`].
    pub entry: usize,
    pub passed: bool,
}

/// What is known of a run before its first case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub engines: Vec<String>,
    pub left_out: Vec<String>,
    pub suites: Vec<SuiteFile>,
    /// How many cases are selected, in all shards together.
    pub selected: u64,
    pub known_failures: Vec<KnownEntry>,
    /// The ids of golden records whose case or suite is gone.
    pub orphans: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// For a shard, a hash of everything that the other shards must have alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
}

impl Header {
    /// How many cases this run, or this shard of it, has.
    pub fn cases(&self) -> u64 {
        self.shard.map_or(self.selected, |shard| shard.share(self.selected))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteFile {
    pub name: String,
    pub file: String,
    /// The engines that run any of its cases.
    pub engines: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownEntry {
    pub case: String,
    pub engine: String,
    pub reason: Option<String>,
    pub file: String,
    pub line: u32,
    /// How many cases it matches, selected or not; `None` if some may be in suites that weren't read.
    pub cases: Option<u64>,
}

/// The time that an engine spent on a suite, added up over its copies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Time {
    pub suite: String,
    pub engine: String,
    pub seconds: f64,
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub exit: Exit,
    pub header: Header,
    /// One for each of [`Header::suites`].
    pub suites: Vec<SuiteTotals>,
    /// Cases, by [`Status`].
    pub counts: [u64; Status::ALL.len()],
    pub excused: Vec<Excused>,
    /// One for each of [`Header::known_failures`].
    pub known: Vec<KnownTotals>,
    /// What engines did wrong after their last case.
    pub faults: Vec<EngineError>,
    pub times: Vec<Time>,
    pub elapsed: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct SuiteTotals {
    pub cases: u64,
    pub lines: u64,
    pub failed: u64,
    /// For each of [`Header::engines`], the failed cases in which it was odd.
    pub odd: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct KnownTotals {
    pub passed: u64,
    pub failed: u64,
    pub fixed: bool,
}

impl Summary {
    pub fn cases(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn failed(&self) -> u64 {
        self.suites.iter().map(|suite| suite.failed).sum()
    }

    pub fn seconds(&self, suite: &str, engine: &str) -> f64 {
        self.times.iter().filter(|time| time.suite == suite && time.engine == engine).map(|time| time.seconds).sum()
    }
}
