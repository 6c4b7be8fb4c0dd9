//! Makes a finding's input simpler, toward zero and toward short, for as long as it stays that kind of finding.

use std::ops::{ControlFlow, Range};

use super::domain::{InferredDomain, InputDomain, ListDomain, as_text};
use super::shape::FuzzInput;
use super::trial::{FindingKind, Symptom, TrialResult, TrialRunner};
use crate::error::Result;
use crate::project::value::{Fields, Value};

/// Shrinking is bounded by counts, never by the clock, so that a seed gives one result.
const MOST_TRIALS: usize = 20_000;
/// Each of these waits out a timeout.
const MOST_HANGS: usize = 16;
/// Candidates are tried a few at a time: enough to pipeline, and little waste when the first will do.
const AT_ONCE: usize = 16;

type Candidates<'a> = Box<dyn Iterator<Item = Value> + 'a>;

struct Shrinker<'a> {
    runner: &'a TrialRunner<'a>,
    symptom: Symptom,
    trials: usize,
    hangs: usize,
}

pub fn shrink(runner: &TrialRunner, mut input: FuzzInput, symptom: Symptom) -> Result<FuzzInput> {
    let mut shrinker = Shrinker { runner, symptom, trials: 0, hangs: 0 };
    loop {
        let before = input.clone();
        for at in 0..input.fields.len() {
            while let Some(simpler) = shrinker.step(&input, at)? {
                input = simpler;
            }
        }
        if input == before {
            return Ok(input);
        }
    }
}

impl Shrinker<'_> {
    /// The simplest change to field `at` of `input` that keeps the symptom.
    fn step(&mut self, input: &FuzzInput, at: usize) -> Result<Option<FuzzInput>> {
        let shape = self.runner.shape(input.shape);
        let (key, value) = &input.fields[at];
        // A setting goes back to what is written and stays there. At zero it would often meet some other fault.
        let setting = shape.setting(key);
        if setting == Some(value) {
            return Ok(None);
        }
        let mut candidates = setting.cloned().into_iter().chain(simpler(&shape.domains[key], value)).map(|value| {
            let mut candidate = input.clone();
            candidate.fields[at].1 = value;
            candidate
        });
        let mut found = None;
        while found.is_none() && self.trials < MOST_TRIALS && self.hangs < MOST_HANGS {
            let batch: Vec<FuzzInput> = candidates.by_ref().take(AT_ONCE).collect();
            if batch.is_empty() {
                break;
            }
            self.trials += batch.len();
            self.runner.run(batch, |_, result| {
                let TrialResult::Failed(failed) = result else { return ControlFlow::Continue(()) };
                let broke_down = failed.symptom.is_breakdown();
                if failed.symptom.kind == FindingKind::Hang {
                    self.hangs += 1;
                }
                if failed.symptom == self.symptom {
                    found.get_or_insert(failed.input);
                }
                // Stopping costs the engines a restart, which is cheaper only than more breakdowns.
                let stop = broke_down && (found.is_some() || self.hangs >= MOST_HANGS);
                if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        Ok(found)
    }
}

/// Values of `domain` that are simpler than `value`, the boldest first.
fn simpler<'a>(domain: &'a InputDomain, value: &'a Value) -> Candidates<'a> {
    match domain {
        InputDomain::Kept => Box::new(std::iter::empty()),
        InputDomain::Values(values) => Box::new(values.iter().take_while(move |other| *other != value).cloned()),
        InputDomain::Range(range) => Box::new(range.simpler(value).into_iter()),
        InputDomain::Inferred(inferred) => simpler_inferred(inferred, value),
    }
}

fn simpler_inferred<'a>(domain: &'a InferredDomain, value: &'a Value) -> Candidates<'a> {
    if let Some(range) = domain.range_of(value) {
        return Box::new(range.simpler(value).into_iter());
    }
    match (value, &domain.lists) {
        (Value::Bool(true), _) => Box::new(std::iter::once(Value::Bool(false))),
        (Value::Text(text), _) => shorter_texts(domain, text),
        (Value::List(items), Some(lists)) => simpler_lists(lists, items),
        (Value::Map(fields), _) => simpler_maps(domain, fields),
        _ => Box::new(std::iter::empty()),
    }
}

fn simpler_maps<'a>(domain: &'a InferredDomain, fields: &'a Fields) -> Candidates<'a> {
    Box::new(fields.iter().enumerate().flat_map(move |(at, (key, old))| {
        let with_value = move |new| Value::Map(spliced(fields, at..at + 1, [(key.clone(), new)]));
        simpler(&domain.fields[key], old).map(with_value)
    }))
}

fn shorter_texts<'a>(domain: &'a InferredDomain, text: &'a str) -> Candidates<'a> {
    let letters: Vec<char> = text.chars().collect();
    let cut = cuts(letters.len()).map(move |gone| Value::Text(spliced(&letters, gone, []).into_iter().collect()));
    let written = domain.written.iter().filter(|other| as_text(other).is_some_and(|other| other.len() < text.len()));
    Box::new(cut.chain(written.take(AT_ONCE).cloned()))
}

fn simpler_lists<'a>(lists: &'a ListDomain, items: &'a [Value]) -> Candidates<'a> {
    let may_lose = move |gone: &Range<usize>| match lists {
        ListDomain::Free { lengths, .. } => lengths.contains(&(items.len() - gone.len())),
        ListDomain::Fixed(_) => false,
    };
    let shorter = cuts(items.len()).filter(may_lose).map(|gone| spliced(items, gone, []));
    let plainer = (0..items.len())
        .flat_map(move |at| simpler(lists.item(at), &items[at]).map(move |new| spliced(items, at..at + 1, [new])));
    Box::new(shorter.chain(plainer).map(Value::List))
}

/// The stretches to try taking out of `length` parts: all of them, then each half, and so on down to each one.
fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..length).step_by(size).map(move |start| start..length.min(start + size)))
}

fn spliced<T: Clone>(parts: &[T], gone: Range<usize>, new: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut parts = parts.to_vec();
    parts.splice(gone, new);
    parts
}
