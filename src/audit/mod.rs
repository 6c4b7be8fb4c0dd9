//! Measures what a green gate can't show. A file an audit, each of which gives plain data.

pub mod libm;
pub mod maths;
pub mod nudge;
pub mod repeat;
pub mod rerun;
pub mod ties;

use serde::Serialize;

use crate::engine::prepare::Built;
use crate::error::{Exit, Result};
use crate::run::outcome::EngineError;
use crate::run::plan::Plan;
use crate::run::pool::Pool;

/// What an audit found, and the failures of engines that kept it from seeing everything.
#[derive(Serialize)]
pub struct Audit<T> {
    #[serde(flatten)]
    pub found: T,
    pub failures: Failures,
    /// Whether what it found is a fault, not just a measurement.
    #[serde(skip)]
    fails: bool,
}

impl<T> Audit<T> {
    fn measured(found: T, failures: Failures) -> Self {
        Self { found, failures, fails: false }
    }

    pub fn exit(&self) -> Exit {
        if self.fails || !self.failures.0.is_empty() { Exit::Fails } else { Exit::Holds }
    }
}

/// The first failure of each engine that had any.
#[derive(Default, Serialize)]
pub struct Failures(pub Vec<Failure>);

#[derive(Serialize)]
pub struct Failure {
    /// `None` if it belongs to no case.
    pub case: Option<String>,
    #[serde(flatten)]
    pub error: EngineError,
    /// How often the engine failed in all.
    pub count: u64,
}

impl Failures {
    fn add(&mut self, case: Option<String>, error: EngineError) {
        self.merge(Self(vec![Failure { case, error, count: 1 }]));
    }

    fn merge(&mut self, later: Self) {
        for failure in later.0 {
            match self.0.iter_mut().find(|first| first.error.engine == failure.error.engine) {
                Some(first) => first.count += failure.count,
                None => self.0.push(failure),
            }
        }
    }

    /// Ends `pool`, and adds what its engines do wrong on the way out.
    fn close(&mut self, pool: Pool) {
        pool.close().into_iter().for_each(|error| self.add(None, error));
    }
}

/// Planned cases, and engines that have been checked against them.
pub struct Bench<'a> {
    plan: &'a Plan<'a>,
    built: &'a Built<'a>,
    /// The engines as the gate runs them.
    pool: Pool<'a>,
    jobs: usize,
}

impl<'a> Bench<'a> {
    pub fn new(plan: &'a Plan<'a>, built: &'a Built<'a>, jobs: usize) -> Result<Self> {
        let pool = Pool::new(plan.project, built.engines()?, jobs);
        pool.check(&plan.parts())?;
        Ok(Self { plan, built, pool, jobs })
    }
}
