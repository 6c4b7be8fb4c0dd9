//! Makes a finding's input simpler, for as long as it stays that kind of finding and as plain to see.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::HashSet;

use super::glare::Glare;
use super::judge::{FailedTrial, Symptom, TrialResult};
use super::shape::FuzzInput;
use super::simpler::simpler;
use super::trial::TrialRunner;
use crate::error::Result;

const MOST_TRIALS: usize = 20_000;
/// Each of these waits out a timeout.
const MOST_HANGS: usize = 16;
/// Candidates are tried a few at a time: enough to pipeline, and little waste when the first will do.
const AT_ONCE: usize = 16;
/// The same where each try costs a process.
const AT_ONCE_WITH_EXEC: usize = 4;

struct Shrinker<'a> {
    runner: &'a TrialRunner<'a>,
    symptom: Symptom,
    glare: Glare,
    /// The hash of each input that has had its turn.
    tried: HashSet<u64>,
    hangs: usize,
}

/// It stops early at the runner's deadline.
pub fn shrink(runner: &TrialRunner, failed: &FailedTrial) -> Result<FuzzInput> {
    let mut input = failed.input.clone();
    let tried = HashSet::from_iter([hash_of(&input)]);
    let mut shrinker = Shrinker { runner, symptom: failed.symptom, glare: Glare::of(&failed.outcome), tried, hangs: 0 };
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

fn hash_of(input: &FuzzInput) -> u64 {
    foldhash::quality::FixedState::default().hash_one(input)
}

impl Shrinker<'_> {
    /// The simplest change to field `at` of `input` that keeps the finding.
    fn step(&mut self, input: &FuzzInput, at: usize) -> Result<Option<FuzzInput>> {
        let shape = self.runner.shape(input.shape);
        let (key, value) = &input.fields[at];
        let mut candidates = simpler(&shape.domains[key], value).map(|value| {
            let mut candidate = input.clone();
            candidate.fields[at].1 = value;
            candidate
        });
        let at_once = if shape.has_exec_engine { AT_ONCE_WITH_EXEC } else { AT_ONCE };
        while self.tried.len() < MOST_TRIALS && self.hangs < MOST_HANGS && !self.runner.is_late() {
            let untried = candidates.by_ref().filter(|candidate| !self.tried.contains(&hash_of(candidate)));
            let batch: Vec<FuzzInput> = untried.take(at_once).collect();
            if batch.is_empty() {
                break;
            }
            if let Some(found) = self.first_that_fails(batch)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn first_that_fails(&mut self, batch: Vec<FuzzInput>) -> Result<Option<FuzzInput>> {
        let mut hashes = batch.iter().map(hash_of).collect::<Vec<_>>().into_iter();
        let mut found = None;
        self.runner.run(batch, |result| {
            let broke_down = result.is_breakdown();
            if found.is_none() {
                self.tried.extend(hashes.next());
                self.hangs += usize::from(result.late_engines().is_some());
                if let TrialResult::Failed(failed) = result
                    && failed.symptom == self.symptom
                    && Glare::of(&failed.outcome).is_at_least(self.glare)
                {
                    found = Some(failed.input);
                }
            }
            // Stopping costs the engines a restart, which is cheaper only than more breakdowns.
            let stop = broke_down && (found.is_some() || self.hangs >= MOST_HANGS);
            if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(found)
    }
}
