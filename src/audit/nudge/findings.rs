//! What `audit nudge` found.

use serde::Serialize;

use crate::audit::rerun::AnswerChange;
use crate::engine::maths::UnreachedEngine;

#[derive(Default, Serialize)]
pub struct NudgeFindings {
    /// One per suite and engine that calls a function.
    pub suites: Vec<Sensitivity>,
    /// Those that were within reach, and were seen to call none.
    pub no_calls: Vec<NoCalls>,
    pub unreached: Vec<UnreachedEngine>,
}

impl NudgeFindings {
    pub(super) fn add_unreached(&mut self, unreached: UnreachedEngine) {
        if !self.unreached.contains(&unreached) {
            self.unreached.push(unreached);
        }
    }
}

#[derive(Serialize)]
pub struct Sensitivity {
    pub suite: String,
    pub engine: String,
    pub functions: Vec<&'static str>,
    /// Each nudge of one ulp.
    pub ulps: Vec<UlpNudge>,
    /// The relative error of least size that was detected, with its sign.
    pub smallest_error: Option<f64>,
    pub first_failure: Option<Detection>,
}

#[derive(Serialize)]
pub struct UlpNudge {
    pub nudge: &'static str,
    pub first_failure: Option<Detection>,
}

#[derive(Serialize)]
pub struct Detection {
    /// `None` if the engine failed before or after its cases.
    pub case: Option<String>,
    #[serde(flatten)]
    pub change: AnswerChange,
}

#[derive(Serialize)]
pub struct NoCalls {
    pub suite: String,
    pub engine: String,
}
