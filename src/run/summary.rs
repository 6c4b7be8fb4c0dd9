//! What is known of a whole run, before its first case and after its last. It is plain data.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::PatternUse;
use crate::error::Exit;
use crate::judge::bits::BitsCoverage;
use crate::judge::normalised::NormalisedLines;
use crate::judge::outcome::{EngineError, Outcome, Status};
use crate::plan::Plan;
use crate::plan::known::KnownDescription;
use crate::plan::shard::Shard;
use crate::schedule::EngineTimes;

/// What is known of a run before its cases. It grows with each stage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub engines: Vec<String>,
    pub left_out: Vec<String>,
    /// The inputs that `--set` changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overridden: Vec<String>,
    /// Whether the run has `--bits`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bits: bool,
    /// The project's folder from the root of its checkout, with a `/` after each part. `None` outside one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub suites: Vec<SuiteHeader>,
    /// How many cases are selected, in all shards together.
    pub selected: u64,
    /// For a shard, how many of them it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<u64>,
    pub known_failures: Vec<KnownDescription>,
    /// The ids of golden records whose case or suite is gone.
    pub orphans: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// For a shard, a hash of everything that the other shards must have alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    /// For a shard that has run, a hash of each file that could be part of an engine and that it didn't write.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub program_files: BTreeMap<String, String>,
    /// For a shard of all the project's cases, which patterns of `outputs` matched.
    #[serde(default, skip_serializing_if = "PatternUse::is_empty")]
    pub output_patterns: PatternUse,
}

impl Header {
    /// Adds the header of the run's next stage. `order` has the name of every engine in the project.
    pub fn extend(&mut self, next: Self, order: &[String]) {
        let is_live = |name: &&String| self.engines.contains(name) || next.engines.contains(name);
        self.engines = order.iter().filter(is_live).cloned().collect();
        self.left_out = next.left_out;
        self.overridden = next.overridden;
        self.bits = next.bits;
        self.folder = next.folder;
        self.suites.extend(next.suites);
        self.selected += next.selected;
        self.share = next.share.map(|share| share + self.share.unwrap_or(0));
        self.known_failures = next.known_failures;
        self.orphans.extend(next.orphans);
        self.shard = next.shard;
        self.plan = match (self.plan.take(), next.plan) {
            (Some(earlier), Some(plan)) => Some(blake3::hash((earlier + &plan).as_bytes()).to_hex()[..32].into()),
            (_, plan) => plan,
        };
    }

    /// `file` is relative to the project.
    pub fn path_in_repository(&self, file: &str) -> String {
        format!("{}{file}", self.folder.as_deref().unwrap_or(""))
    }

    pub fn suite_of(&self, outcome: &Outcome) -> &SuiteHeader {
        &self.suites[outcome.suite.place()]
    }

    /// How many cases this run, or this shard of it, has.
    pub fn cases(&self) -> u64 {
        self.share.unwrap_or(self.selected)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteHeader {
    pub name: String,
    pub file: String,
    /// The engines that run any of its cases.
    pub engines: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_setup: bool,
    /// The reference engine, if the suite runs it and the command line left it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent_reference: Option<String>,
    /// With `golden: false`, the path of its golden, which `bless` never writes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frozen_golden: Option<String>,
}

/// The time that an engine spent on a suite, added up over its copies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EngineTime {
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
    pub normalised: Vec<NormalisedLines>,
    pub bits: BitsCoverage,
    /// The rules that found nothing to act on in any case.
    pub idle_rules: Vec<Arc<str>>,
    /// One for each of [`Header::known_failures`].
    pub known: Vec<KnownTotals>,
    /// What engines did wrong after their last case.
    pub faults: Vec<EngineError>,
    pub times: Vec<EngineTime>,
    pub elapsed: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct SuiteTotals {
    pub cases: u64,
    pub lines: u64,
    pub failed: u64,
    /// For each of [`Header::engines`], its part in the failed cases.
    pub by_engine: Vec<EngineTotals>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EngineTotals {
    /// Cases in which its lines differ.
    pub differing: u64,
    /// Cases in which it has none.
    pub errors: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct KnownTotals {
    pub passed: u64,
    pub failed: u64,
    pub fixed: bool,
}

impl Summary {
    pub fn name_times(plan: &Plan, times: &EngineTimes) -> Vec<EngineTime> {
        let mut named = Vec::new();
        for (&(suite, engine), time) in times {
            named.push(EngineTime {
                suite: plan.suite(suite).suite.name.to_string(),
                engine: plan.project.engine_name(engine).into(),
                seconds: time.as_secs_f64(),
            });
        }
        named
    }

    pub fn cases(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn failed(&self) -> u64 {
        self.suites.iter().map(|suite| suite.failed).sum()
    }

    /// By suite and engine. Each shard of a merged run has a time of its own.
    pub fn seconds(&self) -> BTreeMap<(&str, &str), f64> {
        let mut totals = BTreeMap::new();
        for time in &self.times {
            *totals.entry((&*time.suite, &*time.engine)).or_default() += time.seconds;
        }
        totals
    }
}
