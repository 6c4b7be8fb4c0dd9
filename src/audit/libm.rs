//! Measures how far the engines' maths libraries are apart.

use std::ops::ControlFlow;

use fastrand::Rng;
use serde::Serialize;

use super::maths::{self, FUNCTIONS, Function, Request, Results};
use super::result::{AuditResult, Failures};
use crate::engine::FaultKind;
use crate::error::Result;
use crate::judge::outcome::EngineError;
use crate::normalise::token::ulps;
use crate::parallel;
use crate::project::{ByEngine, EngineId, EngineSet, Project};
use crate::run::{Runner, RunnerOptions};

const INPUTS_A_REQUEST: usize = 4096;
/// How many requests are held in memory at once.
const REQUESTS_A_ROUND: usize = 128;

pub struct LibmRequest {
    pub engines: EngineSet,
    pub functions: Vec<&'static Function>,
    /// Inputs for each function.
    pub count: usize,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Libm {
    pub count: usize,
    pub seed: u64,
    /// For each function, each pair of the engines that answer.
    pub pairs: Vec<Pair>,
    pub unanswered: Vec<Unanswered>,
}

#[derive(Serialize)]
pub struct Unanswered {
    pub engine: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Pair {
    pub function: &'static str,
    pub engines: [String; 2],
    #[serde(flatten)]
    pub gaps: Gaps,
    /// Of those compared, from 0 to 1.
    pub share: Option<f64>,
}

#[derive(Default, Serialize)]
pub struct Gaps {
    /// Fewer than were asked for if an engine failed.
    pub compared: u64,
    pub differing: u64,
    /// Those of them where just one result is not a number, so that there is no gap to measure.
    pub one_nan: u64,
    pub largest_ulps: u64,
    /// The first arguments with that gap.
    pub largest_at: Vec<f64>,
}

impl Gaps {
    fn between(request: &Request, one: &[f64], other: &[f64]) -> Self {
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
                gaps.largest_at = request.arguments.iter().map(|values| values[at]).collect();
            }
        }
        gaps
    }

    fn add(&mut self, later: Self) {
        self.compared += later.compared;
        self.differing += later.differing;
        self.one_nan += later.one_nan;
        if later.largest_ulps > self.largest_ulps {
            (self.largest_ulps, self.largest_at) = (later.largest_ulps, later.largest_at);
        }
    }
}

pub fn audit(project: &Project, wanted: &LibmRequest, options: &RunnerOptions) -> Result<AuditResult<Libm>> {
    let mut found = Libm { count: wanted.count, seed: wanted.seed, pairs: Vec::new(), unanswered: Vec::new() };
    let mut failures = Failures::default();
    let (asked, others): (Vec<_>, Vec<_>) =
        wanted.engines.iter().partition(|&engine| project.engine(engine).program().is_none());
    let mut name =
        |engine, reason| found.unanswered.push(Unanswered { engine: project.engine_name(engine).into(), reason });
    others.into_iter().for_each(|engine| name(engine, "an `exec` or `batch` engine can't be asked".into()));

    let runner = Runner::for_engines(project, asked.iter().copied().collect(), options)?;
    // An engine that doesn't know the op may break down over it, and mustn't be held to that in `pool`.
    // The trial has no inputs, so one that knows it and breaks down over a function isn't taken for the same.
    let trial = runner.new_pool()?.with_jobs(1);
    let mut answering = Vec::new();
    let sampled =
        parallel::map(asked.clone(), runner.jobs, |engine| maths::sample(&runner, &trial, engine, &FUNCTIONS[..1], 0));
    for (engine, samples) in asked.into_iter().zip(sampled) {
        match &samples?[0] {
            Ok(_) => answering.push(engine),
            Err(fault) if fault.kind() == FaultKind::Unavailable => {
                failures.add(None, EngineError::new(project.engine_name(engine), fault));
            }
            Err(fault) => name(engine, format!("it {}", fault.cause)),
        }
    }
    drop(trial);
    if answering.len() > 1 {
        for function in &wanted.functions {
            found.pairs.extend(measure(&runner, &answering, function, wanted, &mut failures)?);
        }
    }
    failures.add_all(runner.close(runner.pool()));
    Ok(AuditResult::measured(found, failures))
}

fn measure(
    runner: &Runner,
    engines: &[EngineId],
    function: &'static Function,
    wanted: &LibmRequest,
    failures: &mut Failures,
) -> Result<Vec<Pair>> {
    let project = runner.project;
    let later = |one: EngineId| engines.iter().filter(move |&&other| other > one).map(move |&other| [one, other]);
    let pairs: Vec<[EngineId; 2]> = engines.iter().copied().flat_map(later).collect();
    let judge = |request: &Request, results: ByEngine<Results>| {
        let gaps = |pair: &[EngineId; 2]| match pair.map(|engine| results.get(engine)) {
            [Some(Ok(one)), Some(Ok(other))] => Gaps::between(request, one, other),
            _ => Gaps::default(),
        };
        let error = |(engine, results): (EngineId, &Results)| {
            let error = EngineError::new(project.engine_name(engine), results.as_ref().err()?);
            Some(EngineError { message: format!("{}, when asked for {}", error.message, function.name), ..error })
        };
        let errors: Vec<_> = results.iter().filter_map(error).collect();
        (pairs.iter().map(gaps).collect::<Vec<_>>(), errors)
    };

    let mut totals: Vec<Gaps> = pairs.iter().map(|_| Gaps::default()).collect();
    let mut random = Rng::with_seed(wanted.seed);
    let sizes = (0..wanted.count).step_by(INPUTS_A_REQUEST).map(|done| INPUTS_A_REQUEST.min(wanted.count - done));
    let mut requests = sizes.map(|size| Request::new(function, size, &mut random)).peekable();
    while requests.peek().is_some() {
        let round: Vec<Request> = requests.by_ref().take(REQUESTS_A_ROUND).collect();
        maths::ask(
            (runner, runner.pool()),
            engines.iter().copied().collect(),
            &round,
            None,
            judge,
            |(gaps, errors)| {
                totals.iter_mut().zip(gaps).for_each(|(total, gaps)| total.add(gaps));
                errors.into_iter().for_each(|error| failures.add(None, error));
                ControlFlow::Continue(())
            },
        )?;
    }
    let pair = |(pair, gaps): (&[EngineId; 2], Gaps)| Pair {
        function: function.name,
        engines: pair.map(|engine| project.engine_name(engine).into()),
        share: (gaps.compared > 0).then(|| gaps.differing as f64 / gaps.compared as f64),
        gaps,
    };
    Ok(pairs.iter().zip(totals).map(pair).collect())
}
