//! Turns an input that failed into a finding: shrunk, confirmed, and ready to paste.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::event::SearchEvent;
use super::judge::{FailedTrial, FindingKind, Symptom, TrialResult};
use super::overrides::BoundUse;
use super::paste::NewCase;
use super::rule_out::OutsideExamples;
use super::shape::{FuzzInput, ShapeId};
use super::shrink::shrink;
use super::summary::FuzzFinding;
use super::trial::TrialRunner;
use super::within::{failure_within_examples, is_within_examples};
use crate::error::Result;

/// What an engine gets for each try, beyond a few times what an example takes. The result gets its real timeout.
const TIMEOUT_WHILE_SHRINKING: Duration = Duration::from_secs(1);
/// Shrinking gets half as long as the search may take, and at least this.
const LEAST_TIME_TO_SHRINK: Duration = Duration::from_secs(5);

pub struct FindingMaker<'a> {
    pub trials: &'a TrialRunner<'a>,
    pub bound_uses: &'a BTreeSet<BoundUse>,
    pub seed: u64,
    /// How long the search may take.
    pub time: Option<Duration>,
    pub notify: &'a dyn Fn(SearchEvent),
}

/// What came of trying a failure again, on engines that had just started and under their whole timeout.
pub enum Confirmation {
    Repeated(Box<FuzzFinding>),
    /// What the input gave this time, and how long that took.
    Changed {
        result: TrialResult,
        took: Duration,
    },
}

impl<'a> FindingMaker<'a> {
    /// It shrinks first, so that a hang costs one whole timeout.
    pub fn shrink_and_confirm(&self, failed: &FailedTrial) -> Result<Confirmation> {
        (self.notify)(SearchEvent::Shrinking);
        let shrinking = self.hurried_runner(failed.input.shape)?;
        let shrunk = shrink(&shrinking, failed)?;
        let is_partly_shrunk = shrinking.is_late();

        let mut input = &shrunk;
        loop {
            let (result, took) = self.run_on_new_engines(input, failed.symptom)?;
            match result {
                TrialResult::Failed(again) if again.symptom == failed.symptom => {
                    let original = failed.input.fields.clone();
                    let finding = FuzzFinding { original, is_partly_shrunk, ..self.as_it_is(*again)? };
                    return Ok(Confirmation::Repeated(Box::new(finding)));
                }
                _ if *input == failed.input => return Ok(Confirmation::Changed { result, took }),
                _ => input = &failed.input,
            }
        }
    }

    /// The finding for `failed`, even if it doesn't happen again. A failure within the examples may take its place.
    pub fn finding(&self, mut failed: FailedTrial) -> Result<FuzzFinding> {
        let is_costly = self.trials.shapes.iter().any(|shape| shape.has_exec_engine);
        if !is_costly && !is_within_examples(self.trials, &failed.input) {
            let runner = self.hurried_runner(failed.input.shape)?;
            failed = failure_within_examples(&runner, self.seed)?.unwrap_or(failed);
        }
        Ok(match self.shrink_and_confirm(&failed)? {
            Confirmation::Repeated(finding) => *finding,
            Confirmation::Changed { .. } => FuzzFinding { repeats: false, outside: None, ..self.as_it_is(failed)? },
        })
    }

    /// For an input that failed on engines that had just started.
    pub fn as_it_is(&self, FailedTrial { input, symptom, outcome }: FailedTrial) -> Result<FuzzFinding> {
        let suite = &self.trials.plan.suites[0].suite;
        let shape = self.trials.shape(input.shape);
        Ok(FuzzFinding {
            kind: symptom.kind,
            op: shape.op.clone(),
            outside: OutsideExamples::of(suite, self.bound_uses, shape, &input.fields),
            original: input.fields.clone(),
            case: NewCase::new(self.trials.plan.project, suite, shape, input.fields, self.seed)?,
            outcome,
            repeats: true,
            is_partly_shrunk: false,
        })
    }

    /// It has a time of its own, from now on, and a short timeout.
    fn hurried_runner(&self, shape: ShapeId) -> Result<TrialRunner<'a>> {
        let deadline = self.time.map(|time| Instant::now() + (time / 2).max(LEAST_TIME_TO_SHRINK));
        let runner = TrialRunner { deadline, ..*self.trials };
        Ok(runner.within(TIMEOUT_WHILE_SHRINKING + 4 * runner.time_of_example(shape)?))
    }

    fn run_on_new_engines(&self, input: &FuzzInput, expected: Symptom) -> Result<(TrialResult, Duration)> {
        let trials = self.trials;
        if expected.kind == FindingKind::Hang {
            let engines = trials.plan.project.names_in(expected.failed_engines);
            let timeout = trials.whole_timeout(trials.shape(input.shape), expected.failed_engines);
            (self.notify)(SearchEvent::Waiting { engines, timeout });
        }
        let pool = TrialRunner::new_pool(trials.runner, trials.plan)?;
        let (result, took) = TrialRunner { pool: &pool, deadline: None, ..*trials }.run_timed(input)?;
        Ok((result.expect("it has no deadline"), took))
    }
}
