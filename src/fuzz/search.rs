//! Tries new inputs until one fails, or the time is up.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::event::SearchEvent;
use super::finding::FindingMaker;
use super::judge::{FailedTrial, TrialResult};
use super::paste::flow;
use super::sequence::{DrawnInput, InputSequence, Ring};
use super::shape::FuzzInput;
use super::sizes::{KnownSizes, SizeAdvice};
use super::slow::{ShortTimeout, SlowConclusion};
use super::summary::{FuzzFinding, FuzzSummary, SlowInput, TrialCounts};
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
    maker: &'a FindingMaker<'a>,
    /// When the latest input had its turn.
    last_turn: Instant,
}

enum BatchEnd {
    /// The inputs that haven't had their turn, if any, can be sent again.
    Done,
    /// The deadline came with this many inputs unanswered.
    CutShort(usize),
    Found(Box<FuzzFinding>),
}

pub fn first_finding(
    maker: &FindingMaker,
    cases: Option<u64>,
    summary: &mut FuzzSummary,
) -> Result<Option<FuzzFinding>> {
    let trials = maker.trials;
    let cases = cases.unwrap_or(u64::MAX);
    let mut search = Search {
        trials,
        sequence: InputSequence::new(trials.shapes, maker.seed),
        pending: VecDeque::new(),
        batch_size: 1,
        sizes: KnownSizes::new(trials.shapes),
        timeout: ShortTimeout::new(),
        summary,
        maker,
        last_turn: Instant::now(),
    };
    // The first input is an example, which gets all the time that it would get in the gate.
    let mut runner = TrialRunner { deadline: None, ..*trials };
    loop {
        search.draw_up_to(cases);
        if search.pending.is_empty() {
            search.summary.exhausted = search.sequence.made() < cases;
            break;
        }
        let finding = match search.run_batch(&runner)? {
            BatchEnd::Found(finding) => Some(finding),
            // If answers were still coming when the time was up, no input is holding them back.
            BatchEnd::CutShort(count) if Some(search.last_turn) < trials.deadline => search.find_overdue(count)?,
            BatchEnd::CutShort(_) | BatchEnd::Done => None,
        };
        if let Some(finding) = finding {
            return Ok(Some(*finding));
        }
        if trials.is_late() {
            break;
        }
        // An input that starts just before the end still gets its time.
        let timeout = search.timeout.get();
        runner = TrialRunner { deadline: trials.deadline.map(|end| end + timeout), ..trials.within(timeout) };
    }
    search.note_untried_rings();
    Ok(None)
}

impl Search<'_> {
    fn note_untried_rings(&mut self) {
        let rings = self.summary.rings;
        let is_untried = |ring, count| count == 0 && self.sequence.has_inputs_in(ring);
        self.summary.has_untried_ring = is_untried(Ring::Near, rings.near) || is_untried(Ring::Far, rings.far);
    }

    /// Halves the first `count` pending inputs down to the one that has held up their answers, and looks into it.
    fn find_overdue(&mut self, mut count: usize) -> Result<Option<Box<FuzzFinding>>> {
        while count > 0 && self.summary.unfinished.is_none() {
            self.batch_size = count.div_ceil(2);
            let timeout = self.timeout.get();
            let deadline = (self.batch_size > 1).then(|| Instant::now() + timeout);
            let before = self.pending.len();
            match self.run_batch(&TrialRunner { deadline, ..self.trials.within(timeout) })? {
                BatchEnd::Found(finding) => return Ok(Some(finding)),
                BatchEnd::CutShort(left) => count = left,
                BatchEnd::Done => count -= before - self.pending.len(),
            }
        }
        Ok(None)
    }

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
    fn run_batch(&mut self, runner: &TrialRunner) -> Result<BatchEnd> {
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
        let Some(result) = stopped_at else {
            self.resize_batches(count, started.elapsed());
            return Ok(if batch.is_empty() { BatchEnd::Done } else { BatchEnd::CutShort(batch.len()) });
        };
        let conclusion = match (result.late_engines(), runner.timeout, result) {
            (Some(late), Some(_), result) => self.timeout.settle(self.maker, &self.pending[0].input, &result, late)?,
            // The first input has had its whole timeout already.
            (Some(_), None, TrialResult::Failed(hung)) => {
                SlowConclusion::Finding(Box::new(self.maker.as_it_is(*hung)?))
            }
            (.., result) => SlowConclusion::Result(result),
        };
        self.conclude(conclusion)
    }

    /// Counts the first pending input, at which a batch has stopped.
    fn conclude(&mut self, conclusion: SlowConclusion) -> Result<BatchEnd> {
        Ok(match conclusion {
            SlowConclusion::Result(result) => match self.count(result) {
                Some(failed) => BatchEnd::Found(Box::new(self.maker.finding(*failed)?)),
                None => BatchEnd::Done,
            },
            SlowConclusion::Unfinished(engines) => {
                let drawn = self.take_turn();
                self.counts_of(&drawn).slow += 1;
                self.summary.unfinished = Some(self.slow_input(drawn, engines));
                BatchEnd::Done
            }
            SlowConclusion::Finding(finding) => {
                self.take_turn();
                BatchEnd::Found(finding)
            }
        })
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
            self.summary.slow_inputs.push(self.slow_input(drawn, engines));
        }
    }

    fn slow_input(&self, drawn: DrawnInput, engines: EngineSet) -> SlowInput {
        SlowInput { engines: self.trials.plan.project.names_in(engines), input: flow(&Value::Map(drawn.input.fields)) }
    }

    fn take_turn(&mut self) -> DrawnInput {
        let drawn = self.pending.pop_front().expect("each result has its input");
        self.counts_of(&drawn).tried += 1;
        self.summary.rings.add(drawn.ring);
        self.last_turn = Instant::now();
        (self.maker.notify)(SearchEvent::Judged);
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
