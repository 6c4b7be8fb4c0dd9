//! Tries new inputs until one fails, and then shrinks and confirms that one.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use super::draw::InputGenerator;
use super::paste::NewCase;
use super::shape::FuzzInput;
use super::shrink::shrink;
use super::summary::{FuzzFinding, FuzzSummary};
use super::trial::{FailedTrial, FindingKind, Symptom, TrialResult, TrialRunner};
use crate::error::Result;
use crate::project::{EngineSet, Project};
use crate::suite::Entry;

/// Batches start small, so that an early finding comes at once, and grow until their edges cost nothing.
const FIRST_BATCH: usize = 256;
const LARGEST_BATCH: usize = 16_384;
/// Large inputs come in smaller batches.
const BATCH_BYTES: usize = 16 << 20;
/// The most that an engine gets for each step of shrinking a hang. The result is checked under its real timeout.
const HANG_WHILE_SHRINKING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct FuzzRequest {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub engines: EngineSet,
    /// Engines that are fuzzed in spite of their known failures.
    pub named_engines: EngineSet,
}

/// Tries inputs until one fails or a bound is reached. The next batch is drawn while the last one runs.
pub fn first_failure(
    trials: &TrialRunner,
    request: FuzzRequest,
    summary: &mut FuzzSummary,
    advance: &dyn Fn(),
) -> Result<Option<Box<FailedTrial>>> {
    let started = Instant::now();
    let cases = request.cases.unwrap_or(u64::MAX);
    let inputs = InputGenerator::new(trials.shapes, request.seed).take(cases as usize);
    let bytes = trials.shapes.iter().map(|shape| shape.bytes).max().unwrap_or(1);
    let largest = (BATCH_BYTES / bytes).clamp(1, LARGEST_BATCH);
    std::thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(0);
        scope.spawn(move || send_batches(inputs, largest, &sender));
        let mut found = None;
        let mut is_late = false;
        for batch in batches {
            trials.run(batch, |shape, result| {
                advance();
                found = summary.count(shape, result);
                is_late = request.time.is_some_and(|time| started.elapsed() >= time);
                if found.is_some() || is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if found.is_some() || is_late {
                return Ok(found);
            }
        }
        summary.exhausted = summary.counts().tried < cases;
        Ok(None)
    })
}

/// Sends ever larger batches, until the inputs run out or nobody takes them.
fn send_batches(mut inputs: impl Iterator<Item = FuzzInput>, largest: usize, sender: &SyncSender<Vec<FuzzInput>>) {
    let mut size = largest.min(FIRST_BATCH);
    loop {
        let batch: Vec<FuzzInput> = inputs.by_ref().take(size).collect();
        let is_last = batch.len() < size;
        if sender.send(batch).is_err() || is_last {
            return;
        }
        size = largest.min(4 * size);
    }
}

/// Shrinks the input that `failed`, and checks that it doesn't depend on what the engines were asked before.
pub fn shrink_and_confirm(trials: &TrialRunner, failed: FailedTrial, seed: u64) -> Result<FuzzFinding> {
    let project = trials.plan.project;
    let suite = &trials.plan.suites[0].suite;
    let shape = trials.shape(failed.input.shape);
    let entry = &suite.entries[shape.entry];
    let timeout = timeout_while_shrinking(project, entry, failed.symptom);
    let shrunk = shrink(&TrialRunner { timeout, ..*trials }, failed.input.clone(), failed.symptom)?;

    let mut repeated = repeat_on_new_engines(trials, shrunk, failed.symptom)?;
    if repeated.is_none() {
        repeated = repeat_on_new_engines(trials, failed.input.clone(), failed.symptom)?;
    }
    let repeats = repeated.is_some();
    let original = failed.input.fields.clone();
    let FailedTrial { input, symptom, outcome } = repeated.unwrap_or(failed);
    let case = NewCase::new(project, suite, shape, input.fields, seed)?;
    Ok(FuzzFinding { kind: symptom.kind, op: shape.op.clone(), case, original, outcome, repeats })
}

/// `None` leaves the case's own timeout in force.
fn timeout_while_shrinking(project: &Project, entry: &Entry, symptom: Symptom) -> Option<Duration> {
    if symptom.kind != FindingKind::Hang {
        return None;
    }
    let of_engines = symptom.failed_engines.iter().map(|engine| project.engine(engine).timeout).max();
    let own = entry.timeout.or(of_engines).unwrap_or(HANG_WHILE_SHRINKING);
    Some(own.min(HANG_WHILE_SHRINKING))
}

/// `None` unless `input` has `symptom` on engines that have just started.
fn repeat_on_new_engines(trials: &TrialRunner, input: FuzzInput, symptom: Symptom) -> Result<Option<FailedTrial>> {
    let pool = trials.runner.new_pool()?.stopping_at_breakdowns();
    let mut repeated = None;
    TrialRunner { pool: &pool, ..*trials }.run(vec![input], |_, result| {
        if let TrialResult::Failed(again) = result
            && again.symptom == symptom
        {
            repeated = Some(*again);
        }
        ControlFlow::Continue(())
    })?;
    Ok(repeated)
}
