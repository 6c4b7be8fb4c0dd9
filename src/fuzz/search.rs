//! Tries new inputs until one fails, or the time is up.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::judge::{FailedTrial, TrialResult};
use super::paste::flow;
use super::sequence::{DrawnInput, InputSequence, Ring};
use super::shape::FuzzInput;
use super::sizes::{KnownSizes, SizeAdvice};
use super::slow::ShortTimeout;
use super::summary::{FuzzSummary, SlowInput, TrialCounts};
use super::trial::TrialRunner;
use crate::error::Result;
use crate::judge::normalised;
use crate::project::EngineSet;
use crate::project::value::Value;

/// Batches start with one input, so that an early finding comes at once, and grow until their edges cost nothing.
const BATCH_GROWTH: usize = 4;
const LARGEST_BATCH: usize = 16_384;
/// Large inputs come in smaller batches.
const BATCH_BYTES: usize = 16 << 20;
const SLOW_INPUTS_KEPT: usize = 3;

#[derive(Clone, Copy)]
pub struct FuzzRequest {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub engines: EngineSet,
    /// Engines that are fuzzed in spite of their known failures.
    pub named_engines: EngineSet,
}

struct Search<'a> {
    trials: &'a TrialRunner<'a>,
    sequence: InputSequence<'a>,
    /// Inputs that have been drawn, and haven't had their turn.
    pending: VecDeque<DrawnInput>,
    batch_size: usize,
    sizes: KnownSizes<'a>,
    timeout: ShortTimeout,
    summary: &'a mut FuzzSummary,
    advance: &'a dyn Fn(),
}

pub fn first_failure(
    trials: &TrialRunner,
    request: FuzzRequest,
    summary: &mut FuzzSummary,
    advance: &dyn Fn(),
) -> Result<Option<Box<FailedTrial>>> {
    let cases = request.cases.unwrap_or(u64::MAX);
    let mut search = Search {
        trials,
        sequence: InputSequence::new(trials.shapes, request.seed),
        pending: VecDeque::new(),
        batch_size: 1,
        sizes: KnownSizes::new(trials.shapes),
        timeout: ShortTimeout::new(),
        summary,
        advance,
    };
    // The first input is an example, which gets all the time that it would get in the gate.
    let mut runner = TrialRunner { deadline: None, ..*trials };
    while !runner.is_late() {
        search.draw_up_to(cases);
        if search.pending.is_empty() {
            search.summary.exhausted = search.sequence.made() < cases;
            break;
        }
        if let Some(failed) = search.run_batch(&runner)? {
            return Ok(Some(failed));
        }
        runner = trials.within(search.timeout.get());
    }
    Ok(None)
}

impl Search<'_> {
    fn draw_up_to(&mut self, cases: u64) {
        if self.pending.is_empty() {
            self.sequence.catch_up();
        }
        let mut bytes = 0;
        while self.pending.len() < self.batch_size && self.sequence.made() < cases && bytes < BATCH_BYTES {
            let Some(drawn) = self.sequence.next_input() else { break };
            bytes += drawn.input.fields.iter().map(|(_, value)| bytes_in(value)).sum::<usize>();
            self.pending.push_back(drawn);
        }
    }

    fn advice(&self, drawn: &DrawnInput) -> SizeAdvice {
        if self.has_size(drawn) { self.sizes.advice(&drawn.input) } else { SizeAdvice::Run }
    }

    /// Whether it is worth measuring. Within the examples, only an input with one written value can be outside them.
    fn has_size(&self, drawn: &DrawnInput) -> bool {
        matches!(drawn.ring, Ring::Near | Ring::Far) || self.sizes.has_limits()
    }

    /// What to do with each of the first pending inputs. One that must run alone ends the batch, or is all of it.
    fn next_batch(&self) -> VecDeque<SizeAdvice> {
        let mut batch = VecDeque::new();
        for drawn in self.pending.iter().take(self.batch_size) {
            let advice = self.advice(drawn);
            if advice != SizeAdvice::RunAlone || batch.is_empty() {
                batch.push_back(advice);
            }
            if advice == SizeAdvice::RunAlone {
                break;
            }
        }
        batch
    }

    /// It stops at the first input that fails or runs out of time. The rest stay pending.
    fn run_batch(&mut self, runner: &TrialRunner) -> Result<Option<Box<FailedTrial>>> {
        let mut batch = self.next_batch();
        let to_run = self.pending.iter().zip(&batch).filter(|(_, advice)| **advice != SizeAdvice::Skip);
        let inputs: Vec<FuzzInput> = to_run.map(|(drawn, _)| drawn.input.clone()).collect();
        let count = batch.len();
        let started = Instant::now();
        let mut stopped_at = None;
        self.count_skipped(&mut batch);
        runner.run(inputs, |result| {
            if matches!(result, TrialResult::Failed(_) | TrialResult::Unanswered(_)) {
                stopped_at = Some(result);
                return ControlFlow::Break(());
            }
            batch.pop_front();
            self.count(result);
            self.count_skipped(&mut batch);
            ControlFlow::Continue(())
        })?;
        let Some(mut result) = stopped_at else {
            self.resize_batches(count, started.elapsed());
            return Ok(None);
        };
        if result.late_engines().is_some() && runner.timeout.is_some() {
            let Some(settled) = self.timeout.settle(self.trials, &self.pending[0].input, result)? else {
                return Ok(None);
            };
            result = settled;
        }
        Ok(self.count(result))
    }

    /// A `batch` engine answers all of a batch or none of it, so the next one should take half of the time that is left.
    fn resize_batches(&mut self, count: usize, took: Duration) {
        let left = self.trials.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
        let fitting = (left / 2).div_duration_f64(took) * count as f64;
        let most = self.batch_size.max(BATCH_GROWTH * count).min(LARGEST_BATCH);
        self.batch_size = (fitting as usize).clamp(1, most);
    }

    fn count_skipped(&mut self, batch: &mut VecDeque<SizeAdvice>) {
        while batch.front() == Some(&SizeAdvice::Skip) {
            batch.pop_front();
            let drawn = self.take_turn();
            self.counts_of(&drawn).slow += 1;
        }
    }

    /// Counts the first pending input, and hands its trial back if it failed.
    fn count(&mut self, result: TrialResult) -> Option<Box<FailedTrial>> {
        let drawn = self.take_turn();
        match result {
            TrialResult::Failed(failed) => return Some(failed),
            TrialResult::Unanswered(engines) => {
                self.give_up_on(drawn, engines);
                return None;
            }
            TrialResult::Agreed { normalised, bits, output_start } => {
                self.counts_of(&drawn).agreed += 1;
                normalised::add(&mut self.summary.normalised, &normalised);
                if let Some(bits) = bits {
                    self.summary.bits.get_or_insert_default().add(&bits);
                }
                self.sequence.observe(&drawn, &output_start);
            }
            TrialResult::Refused | TrialResult::Aborted => self.counts_of(&drawn).refused += 1,
            TrialResult::Blank => self.counts_of(&drawn).blank += 1,
        }
        if self.has_size(&drawn) {
            self.sizes.note_quick(&drawn.input);
        }
        None
    }

    fn give_up_on(&mut self, drawn: DrawnInput, engines: EngineSet) {
        self.counts_of(&drawn).slow += 1;
        self.sizes.note_slow(&drawn.input);
        if self.summary.slow_inputs.len() < SLOW_INPUTS_KEPT {
            let engines = self.trials.plan.project.names_in(engines);
            self.summary.slow_inputs.push(SlowInput { engines, input: flow(&Value::Map(drawn.input.fields)) });
        }
    }

    fn take_turn(&mut self) -> DrawnInput {
        let drawn = self.pending.pop_front().expect("each result has its input");
        self.counts_of(&drawn).tried += 1;
        self.summary.rings.add(drawn.ring);
        (self.advance)();
        drawn
    }

    fn counts_of(&mut self, drawn: &DrawnInput) -> &mut TrialCounts {
        &mut self.summary.shapes[drawn.input.shape.place()].counts
    }
}

/// About how much memory `value` takes.
fn bytes_in(value: &Value) -> usize {
    let inside = match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(bytes_in).sum(),
        Value::Map(fields) => fields.iter().map(|(_, value)| bytes_in(value)).sum(),
        _ => 0,
    };
    size_of::<Value>() + inside
}
