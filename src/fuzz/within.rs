//! Looks for a failure within the examples, which matters more than one outside them that was found first.

use std::ops::ControlFlow;

use super::judge::{FailedTrial, TrialResult};
use super::outside::excursions;
use super::sequence::InputSequence;
use super::shape::FuzzInput;
use super::trial::TrialRunner;
use crate::error::Result;

const INPUTS_TRIED: usize = 120;
/// A `batch` engine answers all of these or none.
const AT_ONCE: usize = 16;

pub fn is_within_examples(trials: &TrialRunner, input: &FuzzInput) -> bool {
    excursions(&trials.shape(input.shape).domains, &input.fields).is_empty()
}

/// It gives up at the runner's deadline, and at the first input that runs out of time.
pub fn failure_within_examples(trials: &TrialRunner, seed: u64) -> Result<Option<FailedTrial>> {
    let inputs = InputSequence::new(trials.shapes, seed).first_ring(INPUTS_TRIED);
    for batch in inputs.chunks(AT_ONCE) {
        let mut found = None;
        let mut was_late = false;
        trials.run(batch.to_vec(), |result| {
            was_late = result.late_engines().is_some();
            match result {
                _ if was_late => ControlFlow::Break(()),
                TrialResult::Failed(failed) if is_within_examples(trials, &failed.input) => {
                    found = Some(*failed);
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            }
        })?;
        if found.is_some() || was_late {
            return Ok(found);
        }
    }
    Ok(None)
}
