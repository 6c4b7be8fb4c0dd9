//! Records one engine's answers, and compares with them what a fresh process answers in other surroundings.

use std::ops::{ControlFlow, Range};

use serde::Serialize;

use super::{Bench, Failures};
use crate::compare::source::Source;
use crate::engine::Answer;
use crate::engine::recipe::Recipe;
use crate::engine::surroundings::Surroundings;
use crate::error::{Context, Result};
use crate::explain::difference::Difference;
use crate::output::{Output, Spool};
use crate::project::EngineSet;
use crate::run::lineup::Lineup;
use crate::run::outcome::EngineError;
use crate::run::pool::{Part, Pool};
use crate::suite::Case;

/// A suite's place in the plan, and a case's number in it.
pub type Place = (usize, u32);

/// Cases for one engine, in the order in which it gets them.
pub struct Work {
    pub engine: usize,
    /// Each suite's place in the plan, and the numbers of its cases.
    pub suites: Vec<(usize, Vec<u32>)>,
}

/// The answers to some work. All but the first mebibyte are on disk.
pub struct Recording {
    output: Output,
    /// In order. A case on which the engine failed isn't here.
    index: Vec<(Place, Range<u64>)>,
}

/// How an answer departs from the recorded one.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Difference(Box<Difference>),
    Error(EngineError),
}

/// One more run of recorded work.
pub struct Replay<'a> {
    pub work: &'a Work,
    pub surroundings: Surroundings,
    /// What a difference calls the recorded lines, and the new ones.
    pub names: [&'a str; 2],
}

impl Recording {
    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }
}

impl Work {
    pub fn reversed(&self) -> Self {
        let reverse = |(suite, numbers): &(usize, Vec<u32>)| (*suite, numbers.iter().rev().copied().collect());
        Self { engine: self.engine, suites: self.suites.iter().rev().map(reverse).collect() }
    }
}

impl Bench<'_> {
    pub(super) fn recipe(&self, engine: usize) -> &Recipe<'_> {
        self.built.recipe(engine).expect("a live engine")
    }

    pub(super) fn id(&self, (suite, number): Place) -> String {
        self.plan.suites[suite].suite.case(number).id()
    }

    /// The numbers of a suite's selected cases that name `engine`, less those that are `left_out`.
    pub(super) fn numbers(&self, suite: usize, engine: usize, left_out: impl Fn(Case) -> bool) -> Vec<u32> {
        let planned = &self.plan.suites[suite];
        let cases = planned.selected.iter().map(|&number| planned.suite.case(number));
        cases.filter(|&case| case.entry.engines.contains(engine) && !left_out(case)).map(|case| case.number).collect()
    }

    /// A pool with nothing but `engine`, in processes that no other pool has used.
    pub(super) fn fresh(&self, engine: usize, surroundings: Surroundings, jobs: usize) -> Result<Pool<'_>> {
        let mut engines = vec![None; engine + 1];
        engines[engine] = Some(self.built.engine_in(self.recipe(engine), surroundings)?);
        Ok(self.pool.sequel(engines).with_jobs(jobs))
    }

    fn parts<'w>(&'w self, work: &'w Work) -> Vec<Part<'w>> {
        let engines = EngineSet::from_iter([work.engine]);
        let suites = work.suites.iter();
        suites.map(|(suite, numbers)| Part { suite: &self.plan.suites[*suite].suite, numbers, engines }).collect()
    }

    /// `work` is in the plan's order. With one job, one process gets all of it.
    pub(super) fn record(&self, work: &Work, surroundings: Surroundings, jobs: usize) -> Result<(Recording, Failures)> {
        let pool = self.fresh(work.engine, surroundings, jobs)?;
        let (mut spool, mut index, mut failures) = (Spool::default(), Vec::new(), Failures::default());
        let take = |part: usize, case: Case, answers: &mut [Option<Answer>]| {
            Ok(((work.suites[part].0, case.number), answers[work.engine].take().expect("it was asked")))
        };
        pool.run(&self.parts(work), false, &take, |(place, answer)| {
            match answer {
                Ok(printed) => {
                    index.push((place, spool.len()..spool.len() + printed.output.len()));
                    printed.output.copy_to(&mut spool)?;
                }
                Err(fault) => {
                    failures.add(Some(self.id(place)), EngineError::new(self.recipe(work.engine).name, &fault));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        failures.close(pool);
        Ok((Recording { output: spool.finish()?, index }, failures))
    }

    /// Tells `changed` of each case whose answer isn't the recorded one by its suite's comparison, until it breaks.
    ///
    /// Unless it broke, gives what the engine did wrong outside any case.
    pub(super) fn replay(
        &self,
        recording: &Recording,
        Replay { work, surroundings, names }: Replay,
        mut changed: impl FnMut(Place, Change) -> ControlFlow<()>,
    ) -> Result<Option<EngineError>> {
        let engine = self.recipe(work.engine).name;
        let pool = match self.fresh(work.engine, surroundings, 1) {
            Ok(pool) => pool,
            // It started for the recording, so this is its answer to the surroundings.
            Err(error) => {
                let stderr = Some(error.message().into());
                return Ok(Some(EngineError { engine: engine.into(), message: "didn't start".into(), stderr }));
            }
        };
        let judge = |part: usize, case: Case, answers: &mut [Option<Answer>]| {
            let place = (work.suites[part].0, case.number);
            let Ok(at) = recording.index.binary_search_by_key(&place, |(place, _)| *place) else { return Ok(None) };
            let change = match answers[work.engine].as_ref().expect("it was asked") {
                Ok(printed) => {
                    let recorded = Source::new(names[0], recording.output.lines_in(recording.index[at].1.clone()));
                    let lineup = Lineup::of_equals(vec![recorded, Source::new(names[1], printed.output.lines())]);
                    let findings = lineup.compare(&self.plan.suites[place.0].normaliser).context(|| case.id())?;
                    findings.differences.into_iter().next().map(Change::from)
                }
                Err(fault) => Some(Change::Error(EngineError::new(engine, fault))),
            };
            Ok(change.map(|change| (place, change)))
        };
        let mut flow = ControlFlow::Continue(());
        pool.run(&self.parts(work), false, &judge, |verdict| {
            flow = verdict.map_or(flow, |(place, change)| changed(place, change));
            Ok(flow)
        })?;
        Ok(if flow.is_break() { None } else { pool.close().pop() })
    }
}

impl From<Difference> for Change {
    /// Keeps only the first lines. A hint would be about mistakes in porting, and here there is one engine.
    fn from(mut difference: Difference) -> Self {
        difference.expected.truncate(1);
        difference.actual.truncate(1);
        Self::Difference(Box::new(Difference { hint: None, ..difference }))
    }
}
