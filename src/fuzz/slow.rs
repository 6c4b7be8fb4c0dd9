//! Gives each input only a little time, and tells a hang from an input that is merely too much work.

use std::time::Duration;

use super::finding::{Confirmation, FindingMaker};
use super::judge::{FailedTrial, TrialResult};
use super::outside::{Departure, Excursion, excursions, quantity};
use super::shape::FuzzInput;
use super::summary::FuzzFinding;
use super::trial::TrialRunner;
use crate::error::Result;
use crate::project::EngineSet;
use crate::project::value::Value;

/// An engine gets this long for an input, and [`EXAMPLE_TIMES`] what an example takes. That bounds its memory too.
const LEAST_TIMEOUT: Duration = Duration::from_millis(300);
const EXAMPLE_TIMES: u32 = 4;
/// Within the examples, an input that ran out of time gets this many times as long.
const SECOND_CHANCE: u32 = 4;
/// Work that is next to nothing at one size is never too much at this many times that size.
const CLIFF_WIDTH: f64 = 1.05;

/// The time that each input of the search gets.
pub struct ShortTimeout {
    /// What an example took when that was last measured.
    example: Duration,
    /// What the slowest input within the examples took, of those that needed more time.
    slowest: Duration,
}

/// What an input comes to, after an engine first ran out of time on it.
pub enum SlowConclusion {
    Result(TrialResult),
    /// The search's time ran out while these engines were still at it.
    Unfinished(EngineSet),
    Finding(Box<FuzzFinding>),
}

impl ShortTimeout {
    pub fn new() -> Self {
        Self { example: Duration::ZERO, slowest: Duration::ZERO }
    }

    pub fn get(&self) -> Duration {
        LEAST_TIMEOUT + (EXAMPLE_TIMES * self.example).max(2 * self.slowest)
    }

    /// Looks into an `input` on which the `late` engines ran out of time. It is a hang only under the case's own timeout.
    pub fn settle(
        &mut self,
        maker: &FindingMaker,
        input: &FuzzInput,
        first: &TrialResult,
        late: EngineSet,
    ) -> Result<SlowConclusion> {
        let excursions = excursions(&maker.trials.shape(input.shape).domains, &input.fields);
        let costly: Vec<Excursion> = excursions.iter().copied().filter(Excursion::may_be_costly).collect();
        let mut trials = *maker.trials;
        // What looks like a hang is followed up even when the search's time is over.
        if matches!(first, TrialResult::Failed(_)) && costly.is_empty() {
            trials.deadline = None;
        }
        // The machine may be busy, or the engines slow by nature.
        self.example = trials.time_of_example(input.shape)?;
        let timeout = if excursions.is_empty() { SECOND_CHANCE * self.get() } else { self.get() };
        let (Some(again), took) = trials.within(timeout).run_timed(input)? else {
            return Ok(SlowConclusion::Unfinished(late));
        };
        let (suspect, late) = match (again.late_engines(), again) {
            (Some(late), TrialResult::Failed(failed)) => (failed, late),
            (_, result) if excursions.is_empty() => return Ok(self.allow_for(result, took)),
            (_, result) => return Ok(SlowConclusion::Result(result)),
        };

        let suspect = if costly.is_empty() { Some(suspect) } else { self.cliff(&trials, suspect, &costly)? };
        Ok(match suspect.map(|suspect| maker.shrink_and_confirm(&suspect)).transpose()? {
            Some(Confirmation::Repeated(finding)) => SlowConclusion::Finding(finding),
            Some(Confirmation::Changed { result, took }) if costly.is_empty() => self.allow_for(result, took),
            _ => SlowConclusion::Result(TrialResult::Unanswered(late)),
        })
    }

    /// If the engines answered in the end, later inputs get time for as much work.
    fn allow_for(&mut self, result: TrialResult, took: Duration) -> SlowConclusion {
        if result.late_engines().is_none() {
            self.slowest = self.slowest.max(took);
        }
        SlowConclusion::Result(result)
    }

    /// An input that fails, though one with a slightly smaller number takes no time. `None` if the time grows by degrees.
    fn cliff(
        &self,
        trials: &TrialRunner,
        mut edge: Box<FailedTrial>,
        costly: &[Excursion],
    ) -> Result<Option<Box<FailedTrial>>> {
        let [excursion @ Excursion { departure: Departure::Larger | Departure::Negative | Departure::Lower, .. }] =
            costly
        else {
            return Ok(None);
        };
        let range = &excursion.domain.numbers.as_ref().expect("it is a number").range;
        let sign = quantity(excursion.value).signum();
        let mut quick = excursion.usual_size().floor();
        let mut slow = excursion.size;
        let input = edge.input.clone();
        while slow > (CLIFF_WIDTH * quick).max(quick + 1.0) {
            let middle = (quick.sqrt() * slow.sqrt()).round().max(quick + 1.0);
            let mut candidate = input.clone();
            for (_, value) in &mut candidate.fields {
                replace(value, excursion.value, &range.spell(&(sign * middle).to_string()));
            }
            let example = trials.time_of_example(input.shape)?;
            match trials.within(self.get()).run_timed(&candidate)? {
                (Some(TrialResult::Failed(failed)), _) => {
                    slow = middle;
                    edge = failed;
                }
                (Some(_), took) if took < 2 * example + LEAST_TIMEOUT / 10 => quick = middle,
                _ => return Ok(None),
            }
        }
        Ok(Some(edge))
    }
}

/// Puts `new` wherever `old` is in `value`.
fn replace(value: &mut Value, old: &Value, new: &Value) {
    match value {
        _ if value == old => *value = new.clone(),
        Value::List(items) => items.iter_mut().for_each(|item| replace(item, old, new)),
        Value::Map(fields) => fields.iter_mut().for_each(|(_, field)| replace(field, old, new)),
        _ => {}
    }
}
