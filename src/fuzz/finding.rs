//! Turns the first input that failed into a finding: shrunk, confirmed, and ready to paste.

use std::time::{Duration, Instant};

use super::judge::{FailedTrial, Symptom, TrialResult};
use super::paste::NewCase;
use super::rule_out::OutsideExamples;
use super::search::FuzzRequest;
use super::shape::FuzzInput;
use super::shrink::shrink;
use super::slow::time_of_example;
use super::summary::FuzzFinding;
use super::trial::TrialRunner;
use crate::error::Result;

/// What an engine gets for each try, beyond a few times what an example takes. The result gets its real timeout.
const TIMEOUT_WHILE_SHRINKING: Duration = Duration::from_secs(1);
/// Shrinking gets half as long as the search may take, and at least this.
const LEAST_TIME_TO_SHRINK: Duration = Duration::from_secs(5);

/// Shrinks the input that `failed`, and checks that it doesn't depend on what the engines were asked before.
pub fn shrink_and_confirm(trials: &TrialRunner, failed: FailedTrial, request: FuzzRequest) -> Result<FuzzFinding> {
    let suite = &trials.plan.suites[0].suite;
    let shape = trials.shape(failed.input.shape);
    let deadline = request.time.map(|time| Instant::now() + (time / 2).max(LEAST_TIME_TO_SHRINK));
    let shrinking = TrialRunner { deadline, ..*trials };
    let timeout = TIMEOUT_WHILE_SHRINKING + 4 * time_of_example(&shrinking, failed.input.shape)?;
    let shrunk = shrink(&shrinking.within(timeout), &failed)?;
    let is_partly_shrunk = shrinking.is_late();

    let mut repeated = repeat_on_new_engines(trials, &shrunk, failed.symptom)?;
    if repeated.is_none() {
        repeated = repeat_on_new_engines(trials, &failed.input, failed.symptom)?;
    }
    let repeats = repeated.is_some();
    let original = failed.input.fields.clone();
    let FailedTrial { input, symptom, outcome } = repeated.unwrap_or(failed);
    Ok(FuzzFinding {
        kind: symptom.kind,
        op: shape.op.clone(),
        outside: OutsideExamples::of(suite, shape, &input.fields).filter(|_| repeats),
        case: NewCase::new(trials.plan.project, suite, shape, input.fields, request.seed)?,
        original,
        outcome,
        repeats,
        is_partly_shrunk: is_partly_shrunk && repeats,
    })
}

/// `None` unless `input` has `symptom` on engines that have just started.
fn repeat_on_new_engines(trials: &TrialRunner, input: &FuzzInput, symptom: Symptom) -> Result<Option<FailedTrial>> {
    let pool = TrialRunner::new_pool(trials.runner, trials.plan)?;
    Ok(match (TrialRunner { pool: &pool, deadline: None, ..*trials }).run_one(input)? {
        Some(TrialResult::Failed(again)) if again.symptom == symptom => Some(*again),
        _ => None,
    })
}
