//! What a search came to.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use super::describe::describe;
use super::judge::FindingKind;
use super::paste::NewCase;
use super::rule_out::OutsideExamples;
use super::sequence::Ring;
use super::shape::{InputShape, KnownToFail};
use crate::error::{Error, Exit, Result};
use crate::judge::bits::BitsCoverage;
use crate::judge::normalised::NormalisedLines;
use crate::judge::outcome::{EngineError, Outcome};
use crate::project::Project;
use crate::project::value::Fields;

#[derive(Default)]
pub struct FuzzSummary {
    pub shapes: Vec<ShapeSummary>,
    pub known: Vec<KnownToFail>,
    /// The ops of cases that were passed over for want of a second engine.
    pub unpaired_ops: Vec<String>,
    pub left_out: Vec<String>,
    pub normalised: Vec<NormalisedLines>,
    /// With `--bits`, of the inputs on which the engines agreed.
    pub bits: Option<BitsCoverage>,
    pub rings: RingCounts,
    /// The first few inputs that were given up on.
    pub slow_inputs: Vec<SlowInput>,
    /// The input that engines were still at when the time was up.
    pub unfinished: Option<SlowInput>,
    /// Whether it ended before an outer ring had its first turn.
    pub has_untried_ring: bool,
    /// Whether it ended for want of new inputs.
    pub exhausted: bool,
    pub finding: Option<FuzzFinding>,
    /// What engines did wrong after their last case.
    pub faults: Vec<EngineError>,
    pub elapsed: Duration,
}

/// One shape of input, and how it fared.
#[derive(Serialize)]
pub struct ShapeSummary {
    pub op: String,
    pub engines: Vec<String>,
    /// Each input's domain, in words.
    pub domains: IndexMap<String, String>,
    #[serde(flatten)]
    pub counts: TrialCounts,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct TrialCounts {
    pub tried: u64,
    pub agreed: u64,
    pub refused: u64,
    pub blank: u64,
    /// An engine took too long on them, or on a smaller input.
    pub slow: u64,
}

/// How many inputs each ring gave.
#[derive(Clone, Copy, Default, Serialize)]
pub struct RingCounts {
    pub within: u64,
    pub near: u64,
    pub far: u64,
}

/// An input on which no engine is taken to hang, though some gave no answer in time.
#[derive(Serialize)]
pub struct SlowInput {
    pub engines: Vec<String>,
    /// As YAML.
    pub input: String,
}

pub struct FuzzFinding {
    pub kind: FindingKind,
    pub op: String,
    pub case: NewCase,
    /// The input before it was shrunk.
    pub original: Fields,
    pub outcome: Outcome,
    /// Whether it happened again on engines that had just started.
    pub repeats: bool,
    /// Whether the time for shrinking ran out.
    pub is_partly_shrunk: bool,
    pub outside: Option<OutsideExamples>,
}

impl FuzzSummary {
    pub fn counts(&self) -> TrialCounts {
        let sum = |count: fn(&TrialCounts) -> u64| self.shapes.iter().map(|shape| count(&shape.counts)).sum();
        TrialCounts {
            tried: sum(|counts| counts.tried),
            agreed: sum(|counts| counts.agreed),
            refused: sum(|counts| counts.refused),
            blank: sum(|counts| counts.blank),
            slow: sum(|counts| counts.slow),
        }
    }

    pub fn exit(&self) -> Result<Exit> {
        if self.finding.is_some() || !self.faults.is_empty() {
            return Ok(Exit::Fails);
        }
        if self.counts().agreed == 0 {
            return Err(Error::new(
                "nothing was compared: on every input, the engines refused, hung or printed nothing",
            )
            .help("narrow the domains with a `fuzz:` block in the suite, once this passes:")
            .parity_command("run"));
        }
        Ok(Exit::Holds)
    }
}

impl RingCounts {
    pub(super) fn add(&mut self, ring: Ring) {
        match ring {
            Ring::Within | Ring::Rare => self.within += 1,
            Ring::Near => self.near += 1,
            Ring::Far => self.far += 1,
        }
    }
}

impl ShapeSummary {
    pub(super) fn new(project: &Project, shape: &InputShape) -> Self {
        let mut domains = IndexMap::new();
        for (key, domain) in &shape.domains {
            describe(domain, key, &mut domains);
        }
        Self { op: shape.op.clone(), engines: project.names_in(shape.engines), domains, counts: TrialCounts::default() }
    }
}
