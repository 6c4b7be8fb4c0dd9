//! Asks engines for cases' lines. Every kind of engine stands behind the two traits here.

mod batch;
pub mod build;
pub mod cleanup;
mod exec;
mod finite;
pub mod linked;
pub mod prepare;
pub mod process;
mod program;
pub mod protocol;
pub mod recipe;
mod serve;
pub mod surroundings;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::error::Result;
use crate::limits;
use crate::output::Output;
use crate::suite::Case;
use crate::text::mebibytes;

pub trait Engine: Send + Sync {
    /// Whether [`Self::check`] has anything to find.
    fn has_templates(&self) -> bool {
        false
    }

    /// Finds, before anything runs, what would stop it from being asked for `case`.
    fn check(&self, _case: Case) -> Result<()> {
        Ok(())
    }

    /// Whether asking for a trace of `case` could give anything but its ordinary lines.
    fn can_trace(&self, _case: Case) -> bool {
        true
    }

    /// A new session. Nothing starts until it is asked for an answer.
    fn session(self: Arc<Self>) -> Box<dyn Session>;

    /// What one more session would cost; `None` until that is known.
    fn start_time(&self) -> Option<Duration> {
        Some(Duration::ZERO)
    }

    /// How many cases it wants in one call, if that isn't for the scheduler to choose.
    fn cases_a_call(&self) -> Option<usize> {
        None
    }
}

/// One running copy of an engine.
pub trait Session: Send {
    /// Hands `take` the answers to the first of `cases`, in order: at least one, and none after a breakdown.
    fn answer(&mut self, cases: &[Case], call: &Call, take: &mut dyn FnMut(Answer));

    /// Ends it. An engine that misbehaves after its last answer can't be trusted.
    fn close(self: Box<Self>) -> std::result::Result<(), Box<Fault>> {
        Ok(())
    }
}

/// What the cases of one run have in common.
#[derive(Clone, Default)]
pub struct Call {
    pub trace: bool,
    stopped: Arc<AtomicBool>,
}

impl Call {
    pub fn new(trace: bool) -> Self {
        Self { trace, stopped: Arc::default() }
    }

    /// Tells sessions that their answers are no longer wanted.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}

pub type Answer = std::result::Result<Printed, Box<Fault>>;

#[derive(Debug)]
pub struct Printed {
    pub output: Output,
    /// The end of what the engine wrote to stderr at about that time.
    pub stderr: Option<Arc<str>>,
}

/// Why an engine has no lines for a case.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// Reads on from the engine's name: "timed out after 30s".
    pub message: String,
    pub stderr: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    /// It reported an error in good order.
    Refusal,
    /// It died, or broke the protocol.
    Crash,
    /// It had to be stopped: too slow, or too much output.
    Runaway,
    /// It can't be started, or has been given up.
    Unavailable,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl ToString) -> Box<Self> {
        Box::new(Self { kind, message: message.to_string(), stderr: None })
    }

    fn timeout(limit: Duration) -> Box<Self> {
        Self::new(FaultKind::Runaway, format!("timed out after {}", humantime::format_duration(limit)))
    }

    fn flood(stream: &str) -> Box<Self> {
        let limit = mebibytes(limits::OUTPUT_BYTES);
        Self::new(FaultKind::Runaway, format!("was stopped: its {stream} is past the limit of {limit} a case"))
    }

    pub fn stopped() -> Box<Self> {
        Self::new(FaultKind::Unavailable, "was stopped with the run")
    }

    fn with_stderr(mut self: Box<Self>, stderr: Option<Arc<str>>) -> Box<Self> {
        self.stderr = stderr;
        self
    }
}

impl From<std::io::Error> for Box<Fault> {
    fn from(error: std::io::Error) -> Self {
        Fault::new(FaultKind::Crash, format!("couldn't be run: {error}"))
    }
}

impl From<crate::error::Error> for Box<Fault> {
    fn from(error: crate::error::Error) -> Self {
        Fault::new(FaultKind::Crash, format!("couldn't be run: {}", error.message()))
    }
}

/// How much of stderr is kept.
const STDERR_TAIL: usize = 2048;

fn stderr_tail(bytes: &[u8]) -> Option<Arc<str>> {
    let tail = bytes[bytes.len().saturating_sub(STDERR_TAIL)..].trim_ascii_end();
    (!tail.is_empty()).then(|| String::from_utf8_lossy(tail).into())
}
