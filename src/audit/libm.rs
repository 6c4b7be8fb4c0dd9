//! Measures how far the engines' maths libraries are apart.

use std::ops::ControlFlow;

use fastrand::Rng;
use serde::Serialize;

use super::result::{AuditResult, EngineFailures};
use crate::engine::maths::Obstacle;
use crate::engine::maths::batch::{BatchResults, MathsBatch};
use crate::engine::maths::functions::MathsFunction;
use crate::engine::maths::preload::{MathsChange, Preload};
use crate::engine::maths::probe::MathsProbe;
use crate::engine::{Answer, FaultKind, Tracing};
use crate::error::Result;
use crate::judge::outcome::EngineError;
use crate::normalise::token::ulps;
use crate::parallel;
use crate::plan::{SuiteId, SuiteWork};
use crate::project::{ByEngine, EngineId, EngineSet, Project};
use crate::run::{Runner, RunnerOptions};
use crate::suite::Case;

const INPUTS_PER_BATCH: usize = 4096;
/// How many batches are held in memory at once.
const BATCHES_PER_ROUND: usize = 128;

pub struct LibmRequest {
    pub engines: EngineSet,
    pub functions: Vec<&'static MathsFunction>,
    /// Inputs per function.
    pub count: usize,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct LibmFindings {
    pub count: usize,
    pub seed: u64,
    /// For each function, each pair of the engines that answer.
    pub pairs: Vec<PairComparison>,
    pub unanswered: Vec<UnansweredEngine>,
}

#[derive(Serialize)]
pub struct UnansweredEngine {
    pub engine: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct PairComparison {
    pub function: &'static str,
    pub engines: [String; 2],
    #[serde(flatten)]
    pub gaps: ResultGaps,
    /// Of those compared, from 0 to 1.
    pub share: Option<f64>,
    /// False if either engine's language or kit lacks the function.
    pub asked: bool,
}

#[derive(Default, Serialize)]
pub struct ResultGaps {
    /// Fewer than were asked for if an engine failed.
    pub compared: u64,
    pub differing: u64,
    /// Those of them where just one result is not a number, so that there is no gap to measure.
    pub one_nan: u64,
    pub largest_ulps: u64,
    /// The first arguments with that gap.
    pub largest_at: Vec<f64>,
}

impl ResultGaps {
    fn between(batch: &MathsBatch, one: &[f64], other: &[f64]) -> Self {
        let mut gaps = Self { compared: one.len() as u64, ..Self::default() };
        for (at, (&one, &other)) in one.iter().zip(other).enumerate() {
            if one.to_bits() == other.to_bits() || one.is_nan() && other.is_nan() {
                continue;
            }
            gaps.differing += 1;
            if one.is_nan() || other.is_nan() {
                gaps.one_nan += 1;
            } else if ulps(one, other) > gaps.largest_ulps {
                gaps.largest_ulps = ulps(one, other);
                gaps.largest_at = batch.arguments.iter().map(|values| values[at]).collect();
            }
        }
        gaps
    }

    fn add(&mut self, later: Self) {
        self.compared += later.compared;
        self.differing += later.differing;
        self.one_nan += later.one_nan;
        if later.largest_ulps > self.largest_ulps {
            self.largest_ulps = later.largest_ulps;
            self.largest_at = later.largest_at;
        }
    }
}

pub fn audit(project: &Project, wanted: &LibmRequest, options: &RunnerOptions) -> Result<AuditResult<LibmFindings>> {
    let mut found = LibmFindings { count: wanted.count, seed: wanted.seed, pairs: Vec::new(), unanswered: Vec::new() };
    let mut failures = EngineFailures::default();
    let unanswered = |engine, reason| UnansweredEngine { engine: project.engine_name(engine).into(), reason };
    let mut asked = Vec::new();
    for engine in wanted.engines.iter() {
        if project.engine(engine).program().is_none() {
            asked.push(engine);
        } else {
            found.unanswered.push(unanswered(engine, "an `exec` or `batch` engine can't be asked".into()));
        }
    }

    let runner = Runner::for_engines(project, asked.iter().copied().collect(), options)?;
    let preload = Preload::new(project)?;
    // An engine that doesn't know the op may break down over it, and mustn't be held to that in the main pool.
    let probe =
        |engine| Ok(MathsProbe::new(&runner.built, engine, &preload, MathsChange::NONE)?.find_known_functions());
    let probes: Vec<Result<_>> = parallel::map(asked.clone(), runner.jobs, probe);
    let mut answering = Vec::new();
    for (engine, probed) in asked.into_iter().zip(probes) {
        let probed = probed?;
        let has_webassembly = probed.mentions_webassembly || probed.obstacle == Some(Obstacle::webassembly());
        match probed.refusal.or(probed.breakdown).filter(|_| probed.answered.is_empty()) {
            _ if has_webassembly => {
                found.unanswered.push(unanswered(engine, "it runs WebAssembly, whose maths can't be asked".into()));
            }
            None => answering.push(AnsweringEngine { engine, functions: probed.answered }),
            Some(fault) if fault.kind() == FaultKind::Unavailable => {
                failures.add(None, EngineError::new(project.engine_name(engine), &fault));
            }
            Some(fault) => found.unanswered.push(unanswered(engine, format!("it {}", fault.cause))),
        }
    }
    if answering.len() > 1 {
        for function in &wanted.functions {
            found.pairs.extend(measure(&runner, &answering, function, wanted, &mut failures)?);
        }
    }
    failures.add_all(runner.close(runner.pool()));
    Ok(AuditResult::measured(found, failures))
}

struct AnsweringEngine {
    engine: EngineId,
    functions: Vec<&'static str>,
}

/// What came of one batch.
struct BatchOutcome {
    /// One per pair of engines.
    gaps: Vec<ResultGaps>,
    errors: Vec<EngineError>,
}

fn measure(
    runner: &Runner,
    engines: &[AnsweringEngine],
    function: &'static MathsFunction,
    wanted: &LibmRequest,
    failures: &mut EngineFailures,
) -> Result<Vec<PairComparison>> {
    let project = runner.project;
    let pairs = pairs_of(&Vec::from_iter(engines.iter().map(|answering| answering.engine)));
    let knowing = engines.iter().filter(|answering| answering.functions.contains(&function.name));
    let asked: EngineSet = knowing.map(|answering| answering.engine).collect();
    let judge = |batch: &MathsBatch, results: ByEngine<BatchResults>| {
        let gaps = |pair: &[EngineId; 2]| match pair.map(|engine| results.get(engine)) {
            [Some(Ok(one)), Some(Ok(other))] => ResultGaps::between(batch, one, other),
            _ => ResultGaps::default(),
        };
        let mut errors = Vec::new();
        for (engine, results) in results.iter() {
            if let Err(fault) = results {
                let mut error = EngineError::new(project.engine_name(engine), fault);
                error.message += &format!(", when asked for {}", function.name);
                errors.push(error);
            }
        }
        BatchOutcome { gaps: pairs.iter().map(gaps).collect(), errors }
    };

    let mut totals: Vec<ResultGaps> = pairs.iter().map(|_| ResultGaps::default()).collect();
    let mut random = Rng::with_seed(wanted.seed);
    let sizes = (0..wanted.count).step_by(INPUTS_PER_BATCH).map(|done| INPUTS_PER_BATCH.min(wanted.count - done));
    let mut batches = sizes.map(|size| MathsBatch::new(function, size, &mut random)).peekable();
    while asked.len() > 1 && batches.peek().is_some() {
        let round: Vec<MathsBatch> = batches.by_ref().take(BATCHES_PER_ROUND).collect();
        ask(runner, asked, &round, judge, |outcome| {
            for (total, gaps) in totals.iter_mut().zip(outcome.gaps) {
                total.add(gaps);
            }
            failures.add_all(outcome.errors);
        })?;
    }
    let pair = |(pair, gaps): (&[EngineId; 2], ResultGaps)| PairComparison {
        function: function.name,
        engines: pair.map(|engine| project.engine_name(engine).into()),
        share: (gaps.compared > 0).then(|| gaps.differing as f64 / gaps.compared as f64),
        asked: pair.iter().all(|&engine| asked.contains(engine)),
        gaps,
    };
    Ok(pairs.iter().zip(totals).map(pair).collect())
}

/// Sends `batches` to `engines`. `judge` gets each with its results, and `receive` what that makes of them.
fn ask(
    runner: &Runner,
    engines: EngineSet,
    batches: &[MathsBatch],
    judge: impl Fn(&MathsBatch, ByEngine<BatchResults>) -> BatchOutcome + Sync,
    mut receive: impl FnMut(BatchOutcome),
) -> Result<()> {
    let numbers: Vec<u32> = (0..batches.len() as u32).collect();
    let suite = MathsBatch::suite_of(batches, engines, None);
    let read = |_, case: Case, answers: &mut ByEngine<Answer>| {
        let batch = &batches[case.number as usize];
        let results = engines.iter().filter_map(|engine| Some((engine, batch.read(answers.remove(engine)?))));
        Ok(judge(batch, results.collect()))
    };
    let work = SuiteWork { id: SuiteId::FIRST, suite: &suite, numbers: &numbers, engines };
    runner.run(runner.pool(), &[work], Tracing::Off, read, |outcome| {
        receive(outcome);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(())
}

fn pairs_of(engines: &[EngineId]) -> Vec<[EngineId; 2]> {
    let mut pairs = Vec::new();
    for (at, &one) in engines.iter().enumerate() {
        for &other in &engines[at + 1..] {
            pairs.push([one, other]);
        }
    }
    pairs
}
