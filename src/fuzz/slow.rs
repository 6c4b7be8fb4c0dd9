//! Gives each input only a little time, and tells a hang from an input that is merely too much work.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::draw::Drawer;
use super::judge::TrialResult;
use super::outside::{Departure, Excursion, excursions, quantity};
use super::shape::{FuzzInput, ShapeId};
use super::trial::TrialRunner;
use crate::error::Result;
use crate::project::value::Value;

/// An engine gets this long for an input, and [`EXAMPLE_TIMES`] what an example takes. That bounds its memory too.
const LEAST_TIMEOUT: Duration = Duration::from_millis(300);
const EXAMPLE_TIMES: u32 = 4;
/// Within the examples, an input that no engine answered in time gets this many times as long.
const SECOND_CHANCE: u32 = 4;
/// An example that takes less can't have included an engine's start.
const NO_START: Duration = Duration::from_millis(10);
/// Work that is next to nothing at one size is never too much at this many times that size.
const CLIFF_WIDTH: f64 = 1.05;

/// The time that each input of the search gets.
pub struct ShortTimeout {
    /// What an example took when that was last measured.
    example: Duration,
    /// What the slowest input within the examples took, of those that needed more time.
    slowest: Duration,
}

/// How long the engines take for an example just now, once they have started.
pub fn time_of_example(trials: &TrialRunner, shape: ShapeId) -> Result<Duration> {
    let example = FuzzInput { shape, fields: Drawer::new(Rng::with_seed(0)).example(trials.shape(shape)) };
    let (result, first) = timed(trials, &example)?;
    if result.is_none_or(|result| result.late_engines().is_some()) {
        return Ok(Duration::ZERO);
    }
    if first < NO_START || trials.shape(shape).is_sent_as_text {
        return Ok(first);
    }
    Ok(timed(trials, &example)?.1)
}

fn timed(trials: &TrialRunner, input: &FuzzInput) -> Result<(Option<TrialResult>, Duration)> {
    let started = Instant::now();
    Ok((trials.run_one(input)?, started.elapsed()))
}

impl ShortTimeout {
    pub fn new() -> Self {
        Self { example: Duration::ZERO, slowest: Duration::ZERO }
    }

    pub fn get(&self) -> Duration {
        LEAST_TIMEOUT + (EXAMPLE_TIMES * self.example).max(2 * self.slowest)
    }

    /// The real result of an `input` whose `first` result was that an engine ran out of time.
    ///
    /// It is a hang only under the case's own timeout. `None` if the deadline came first.
    pub fn settle(
        &mut self,
        trials: &TrialRunner,
        input: &FuzzInput,
        first: TrialResult,
    ) -> Result<Option<TrialResult>> {
        let excursions = excursions(&trials.shape(input.shape).domains, &input.fields);
        let costly: Vec<Excursion> = excursions.iter().copied().filter(Excursion::may_be_costly).collect();
        // The machine may be busy, or the engines slow by nature.
        self.example = time_of_example(trials, input.shape)?;
        let mut result = first;
        if matches!(result, TrialResult::Unanswered(_)) || !costly.is_empty() {
            let timeout = if excursions.is_empty() { SECOND_CHANCE * self.get() } else { self.get() };
            let (again, took) = timed(&trials.within(timeout), input)?;
            let Some(again) = again else { return Ok(None) };
            result = again;
            if excursions.is_empty() && result.late_engines().is_none() {
                self.slowest = self.slowest.max(took);
            }
        }
        let (Some(late), TrialResult::Failed(_)) = (result.late_engines(), &result) else { return Ok(Some(result)) };

        let patient = TrialRunner { deadline: None, ..*trials };
        if costly.is_empty() {
            let (result, took) = timed(&patient, input)?;
            if result.as_ref().is_some_and(|result| result.late_engines().is_none()) {
                self.slowest = self.slowest.max(took);
            }
            return Ok(result);
        }
        if let Some(edge) = self.cliff(trials, input, &costly)?
            && let Some(failed @ TrialResult::Failed(_)) = patient.run_one(&edge)?
        {
            return Ok(Some(failed));
        }
        Ok(Some(TrialResult::Unanswered(late)))
    }

    /// An input that fails, though one with a slightly smaller number takes no time. `None` if the time grows by degrees.
    fn cliff(&self, trials: &TrialRunner, input: &FuzzInput, costly: &[Excursion]) -> Result<Option<FuzzInput>> {
        let [excursion @ Excursion { departure: Departure::Larger | Departure::Negative, .. }] = costly else {
            return Ok(None);
        };
        let range = &excursion.domain.numbers.as_ref().expect("it is a number").range;
        let sign = quantity(excursion.value).signum();
        let mut quick = excursion.usual_size().floor();
        let mut slow = excursion.size;
        let mut edge = input.clone();
        while slow > (CLIFF_WIDTH * quick).max(quick + 1.0) {
            let middle = (quick.sqrt() * slow.sqrt()).round().max(quick + 1.0);
            let mut candidate = input.clone();
            for (_, value) in &mut candidate.fields {
                replace(value, excursion.value, &range.spell(&(sign * middle).to_string()));
            }
            let example = time_of_example(trials, input.shape)?;
            match timed(&trials.within(self.get()), &candidate)? {
                (Some(TrialResult::Failed(_)), _) => {
                    slow = middle;
                    edge = candidate;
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
