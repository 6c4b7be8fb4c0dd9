//! Records one engine's answers, and compares with them what a fresh process answers in another environment.

use std::ops::ControlFlow;

use serde::Serialize;

use super::result::EngineFailures;
use crate::compare::files::SourceFiles;
use crate::engine::command_env::CommandEnv;
use crate::engine::{Answer, Cause, Fault, Tracing};
use crate::error::{ErrorContext, Result};
use crate::explain::difference::Difference;
use crate::judge::lineup::Lineup;
use crate::judge::outcome::EngineError;
use crate::output::transcript::{SpooledTranscript, Transcript};
use crate::output::{Output, Spool};
use crate::plan::{Plan, SuiteId, SuiteWork};
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::run::{Runner, Stages};
use crate::suite::Case;

/// Planned cases, and the engines that have been checked against them.
pub struct Auditor<'a> {
    pub plan: &'a Plan<'a>,
    pub runner: &'a Runner<'a>,
}

/// Names a case. Keys sort in the plan's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CaseKey {
    pub suite: SuiteId,
    pub number: u32,
}

/// Some cases of one suite.
pub struct SuiteCases {
    pub suite: SuiteId,
    pub numbers: Vec<u32>,
}

/// Cases for one engine, in the order in which it gets them.
pub struct EngineWork {
    pub engine: EngineId,
    pub suites: Vec<SuiteCases>,
}

/// The answers to some work. All but the first mebibyte are on disk.
pub struct RecordedAnswers {
    output: Output,
    /// In order. A case on which the engine failed isn't here.
    index: Vec<RecordedCase>,
}

struct RecordedCase {
    case: CaseKey,
    answer: SpooledTranscript,
}

/// A case whose answer isn't the recorded one.
pub struct ChangedCase {
    pub case: CaseKey,
    pub change: AnswerChange,
}

/// How an answer departs from the recorded one.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerChange {
    Difference(Box<Difference>),
    Error(EngineError),
}

/// One more run of recorded work.
pub struct Replay<'a> {
    pub work: &'a EngineWork,
    pub env: CommandEnv,
    /// What a difference calls the recorded lines.
    pub recorded_name: &'a str,
    /// What it calls the new ones.
    pub new_name: &'a str,
}

impl RecordedAnswers {
    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    /// How many cases it has an answer to.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// `None` if the engine failed on the case.
    fn answer_to(&self, case: CaseKey) -> Option<Transcript> {
        let at = self.index.binary_search_by_key(&case, |recorded| recorded.case).ok()?;
        Some(self.index[at].answer.read(&self.output))
    }
}

impl EngineWork {
    pub fn case_count(&self) -> usize {
        self.suites.iter().map(|cases| cases.numbers.len()).sum()
    }

    /// Each case twice in a row.
    pub fn doubled(&self) -> Self {
        let double = |cases: &SuiteCases| SuiteCases {
            suite: cases.suite,
            numbers: cases.numbers.iter().flat_map(|&number| [number; 2]).collect(),
        };
        Self { engine: self.engine, suites: self.suites.iter().map(double).collect() }
    }

    pub fn reversed(&self) -> Self {
        let reverse = |cases: &SuiteCases| SuiteCases {
            suite: cases.suite,
            numbers: cases.numbers.iter().rev().copied().collect(),
        };
        Self { engine: self.engine, suites: self.suites.iter().rev().map(reverse).collect() }
    }
}

impl Auditor<'_> {
    pub(super) fn for_each_stage(mut stages: Stages, mut audit: impl FnMut(&Auditor) -> Result<()>) -> Result<()> {
        while let Some(plan) = stages.next_plan()? {
            let runner = stages.runner(&plan)?;
            audit(&Auditor { plan: &plan, runner: &runner })?;
        }
        Ok(())
    }

    pub(super) fn id(&self, case: CaseKey) -> String {
        self.plan.suite(case.suite).suite.case(case.number).id()
    }

    /// The numbers of a suite's selected cases that name `engine`, less those that are `left_out`.
    pub(super) fn numbers(&self, suite: SuiteId, engine: EngineId, left_out: impl Fn(Case) -> bool) -> Vec<u32> {
        let cases = self.plan.suite(suite).cases();
        cases.filter(|&case| case.entry.engines.contains(engine) && !left_out(case)).map(|case| case.number).collect()
    }

    fn by_suite<'w>(&'w self, work: &'w EngineWork) -> Vec<SuiteWork<'w>> {
        let engines = EngineSet::only(work.engine);
        work.suites
            .iter()
            .map(|SuiteCases { suite, numbers }| SuiteWork { numbers, engines, ..self.plan.suite(*suite).work() })
            .collect()
    }

    /// `work` is in the plan's order. With one job, one process gets all of it.
    pub(super) fn record(
        &self,
        work: &EngineWork,
        env: CommandEnv,
        jobs: usize,
    ) -> Result<(RecordedAnswers, EngineFailures)> {
        let pool = self.runner.pool_with_env(work.engine, env)?.with_jobs(jobs);
        let engine = self.plan.project.engine_name(work.engine);
        let mut spool = Spool::default();
        let mut index = Vec::new();
        let mut failures = EngineFailures::default();
        let take = |suite, case: Case, answers: &mut ByEngine<Answer>| {
            Ok((CaseKey { suite, number: case.number }, answers.remove(work.engine).expect("it was asked")))
        };
        self.runner.run(&pool, &self.by_suite(work), Tracing::Off, take, |(case, answer)| {
            match answer {
                Ok(printed) => {
                    index.push(RecordedCase { case, answer: printed.transcript.spool_into(&mut spool)? });
                }
                Err(fault) => failures.add(Some(self.id(case)), EngineError::new(engine, &fault)),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        failures.add_all(self.runner.close(&pool));
        Ok((RecordedAnswers { output: spool.finish()?, index }, failures))
    }

    /// Tells `on_change` of each case whose answer isn't the recorded one by its suite's comparison, until it breaks.
    ///
    /// Unless it broke, gives what the engine did wrong outside any case.
    pub(super) fn replay(
        &self,
        recording: &RecordedAnswers,
        Replay { work, env, recorded_name, new_name }: Replay,
        mut on_change: impl FnMut(ChangedCase) -> ControlFlow<()>,
    ) -> Result<Option<EngineError>> {
        let engine = self.plan.project.engine_name(work.engine);
        let pool = match self.runner.pool_with_env(work.engine, env) {
            Ok(pool) => pool.with_jobs(1),
            // It started for the recording, so this is its answer to the new environment.
            Err(error) => return Ok(Some(EngineError::new(engine, &Box::<Fault>::from(error)))),
        };
        let compare = |suite, case: Case, answers: &mut ByEngine<Answer>| {
            let key = CaseKey { suite, number: case.number };
            let Some(recorded) = recording.answer_to(key) else { return Ok(None) };
            let change = match &answers[work.engine] {
                Ok(printed) => {
                    let before = SourceFiles { name: recorded_name, ..SourceFiles::of_engine(engine, &recorded) };
                    let now = SourceFiles { name: new_name, ..SourceFiles::of_engine(engine, &printed.transcript) };
                    let lineup = Lineup::of_equals(vec![before, now]);
                    let result = lineup.compare(&self.plan.suite(suite).normaliser).context(|| case.id())?;
                    result.differences.into_iter().next().map(AnswerChange::from)
                }
                Err(fault) => Some(AnswerChange::Error(EngineError::new(engine, fault))),
            };
            Ok(change.map(|change| ChangedCase { case: key, change }))
        };
        let mut flow = ControlFlow::Continue(());
        self.runner.run(&pool, &self.by_suite(work), Tracing::Off, compare, |changed| {
            if let Some(changed) = changed {
                flow = on_change(changed);
            }
            Ok(flow)
        })?;
        Ok(if flow.is_break() { None } else { self.runner.close(&pool).pop() })
    }
}

/// For an engine whose answers an audit can't use. `text` reads on from its name.
pub(super) fn unmeasurable(engine: &str, text: String) -> EngineError {
    EngineError::new(engine, &Fault::new(Cause::Unmeasurable { text }, None))
}

impl From<Difference> for AnswerChange {
    /// Keeps only the first lines. A hint would be about mistakes in porting, and here there is one engine.
    fn from(mut difference: Difference) -> Self {
        difference.expected.truncate(1);
        difference.actual.truncate(1);
        Self::Difference(Box::new(Difference { hint: None, ..difference }))
    }
}
