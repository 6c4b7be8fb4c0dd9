//! What an audit found, and what kept it from seeing everything.

use serde::Serialize;

use crate::error::Exit;
use crate::judge::outcome::EngineError;

/// What an audit found, and the failures of engines that kept it from seeing everything.
#[derive(Serialize)]
pub struct AuditResult<T> {
    #[serde(flatten)]
    pub found: T,
    pub failures: EngineFailures,
    /// Whether what it found is a fault, not just a measurement.
    #[serde(skip)]
    pub(super) fails: bool,
}

impl<T> AuditResult<T> {
    pub(super) fn measured(found: T, failures: EngineFailures) -> Self {
        Self { found, failures, fails: false }
    }

    pub fn exit(&self) -> Exit {
        if self.fails || !self.failures.is_empty() { Exit::Fails } else { Exit::Holds }
    }
}

/// The first failure of each engine that had any.
#[derive(Default, Serialize)]
pub struct EngineFailures(pub Vec<EngineFailure>);

#[derive(Serialize)]
pub struct EngineFailure {
    /// `None` if it belongs to no case.
    pub case: Option<String>,
    #[serde(flatten)]
    pub error: EngineError,
    /// How often the engine failed in all.
    pub count: u64,
}

impl EngineFailures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, case: Option<String>, error: EngineError) {
        self.merge(Self(vec![EngineFailure { case, error, count: 1 }]));
    }

    pub(super) fn merge(&mut self, later: Self) {
        for failure in later.0 {
            match self.0.iter_mut().find(|first| first.error.engine == failure.error.engine) {
                Some(first) => first.count += failure.count,
                None => self.0.push(failure),
            }
        }
    }

    /// Adds what engines did wrong outside any case.
    pub(super) fn add_all(&mut self, errors: Vec<EngineError>) {
        for error in errors {
            self.add(None, error);
        }
    }
}
