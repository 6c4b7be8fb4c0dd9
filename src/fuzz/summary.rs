//! What a search came to.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use super::paste::NewCase;
use super::shape::{InputShape, KnownToFail, ShapeId};
use super::trial::{FailedTrial, FindingKind, TrialResult};
use crate::error::{Error, Exit, Result};
use crate::judge::normalised::{self, NormalisedLines};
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
}

impl FuzzSummary {
    pub fn counts(&self) -> TrialCounts {
        let sum = |count: fn(&TrialCounts) -> u64| self.shapes.iter().map(|shape| count(&shape.counts)).sum();
        TrialCounts {
            tried: sum(|counts| counts.tried),
            agreed: sum(|counts| counts.agreed),
            refused: sum(|counts| counts.refused),
            blank: sum(|counts| counts.blank),
        }
    }

    /// Counts a trial, and hands it back if it failed.
    pub(super) fn count(&mut self, shape: ShapeId, result: TrialResult) -> Option<Box<FailedTrial>> {
        let counts = &mut self.shapes[shape.place()].counts;
        counts.tried += 1;
        match result {
            TrialResult::Agreed(normalised) => {
                counts.agreed += 1;
                normalised::add(&mut self.normalised, &normalised);
            }
            TrialResult::Refused => counts.refused += 1,
            TrialResult::Blank => counts.blank += 1,
            TrialResult::Failed(failed) => return Some(failed),
        }
        None
    }

    pub fn exit(&self) -> Result<Exit> {
        if self.finding.is_some() || !self.faults.is_empty() {
            return Ok(Exit::Fails);
        }
        if self.counts().agreed == 0 {
            return Err(Error::new("nothing was compared: on every input, the engines refused or printed nothing")
                .help("narrow the domains with a `fuzz:` block in the suite, once this passes:")
                .parity_command("run"));
        }
        Ok(Exit::Holds)
    }
}

impl ShapeSummary {
    pub(super) fn new(project: &Project, shape: &InputShape) -> Self {
        let mut domains = IndexMap::new();
        for (key, domain) in &shape.domains {
            domain.describe(key, &mut domains);
        }
        Self { op: shape.op.clone(), engines: project.names_in(shape.engines), domains, counts: TrialCounts::default() }
    }
}
