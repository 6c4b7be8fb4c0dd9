//! What every kind of engine can do.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use parity_kit::call::Tracing;

use super::fault::Fault;
use super::maths::reach::MathsReach;
use crate::error::Result;
use crate::output::Output;
use crate::output::transcript::Transcript;
use crate::suite::Case;

pub trait Engine: Send + Sync {
    /// Finds, before anything runs, what would stop it from being asked for `cases`.
    fn check(&self, _cases: &mut dyn Iterator<Item = Case>) -> Result<()> {
        Ok(())
    }

    fn session(self: Arc<Self>) -> Box<dyn Session>;

    fn pace(&self) -> Pace {
        Pace::StartsIn(Duration::ZERO)
    }
}

/// One copy of an engine. It starts when it is first asked, and again after a crash.
pub trait Session: Send {
    /// The answers to `cases`, in order. Each is worked out no later than when it is taken.
    fn ask<'a>(&'a mut self, cases: &'a [Case<'a>], options: &'a AskOptions) -> AnswerStream<'a>;

    /// `waits` are how long the caller waited for each answer of the last call. A session that works on many cases
    /// before it gives an answer knows better what each took.
    fn correct_times(&self, _waits: &mut [Duration]) {}

    fn ask_one(&mut self, case: Case, options: &AskOptions) -> Answer {
        self.ask(&[case], options).next().expect("an answer per case")
    }

    /// Ends it. An engine that misbehaves after its last answer can't be trusted.
    fn close(self: Box<Self>) -> std::result::Result<(), Box<Fault>> {
        Ok(())
    }
}

pub type AnswerStream<'a> = Box<dyn ExactSizeIterator<Item = Answer> + 'a>;

pub type Answer = std::result::Result<Printed, Box<Fault>>;

#[derive(Clone)]
pub struct Printed {
    pub transcript: Transcript,
    /// The end of what the engine wrote to stderr at about that time.
    pub stderr: Option<Arc<str>>,
    /// For a case with `refused`, the line that gives the engine's reason.
    pub refusal: Option<Box<str>>,
    /// Only on the shared maths library.
    pub bits: Option<Box<BitsAnswer>>,
}

/// What `--bits` needs of an answer, beyond its lines.
#[derive(Clone)]
pub struct BitsAnswer {
    /// `None` if it has no steps.
    pub trace: Option<Output>,
    pub engine: Arc<BitsEngine>,
}

/// What `--bits` needs of an engine, when one of its answers differs.
pub struct BitsEngine {
    pub reach: MathsReach,
    /// It starts only if it is asked.
    pub on_own_maths: Mutex<Box<dyn Session>>,
}

impl Printed {
    pub fn new(transcript: Transcript, stderr: Option<Arc<str>>) -> Self {
        Self { transcript, stderr, refusal: None, bits: None }
    }

    pub fn trace(&self) -> Option<&Output> {
        self.bits.as_ref()?.trace.as_ref()
    }

    pub fn trace_mut(&mut self) -> Option<&mut Output> {
        self.bits.as_mut()?.trace.as_mut()
    }

    /// The size of its lines and its trace.
    pub fn bytes(&self) -> u64 {
        self.transcript.text.len() + self.trace().map_or(0, Output::len)
    }
}

/// What the scheduler needs to know in order to share an engine's cases out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// One more session would take this long to start.
    StartsIn(Duration),
    /// Its first session is still starting.
    Unknown,
    /// It starts a process for every call, and so wants this many cases in one.
    Batches(usize),
}

/// Whether each case's time is measured. Reading the clock is a large part of the cost of a light case.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Timing {
    #[default]
    Off,
    EachCase,
}

impl Timing {
    pub fn now(self) -> Option<Instant> {
        (self == Self::EachCase).then(Instant::now)
    }
}

/// What the cases of one run have in common.
#[derive(Clone, Default)]
pub struct AskOptions {
    pub tracing: Tracing,
    pub timing: Timing,
    cancelled: Arc<AtomicBool>,
}

impl AskOptions {
    pub fn new(tracing: Tracing) -> Self {
        Self { tracing, ..Self::default() }
    }

    pub fn with_timing(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// Options that are cancelled together with these.
    pub fn with_tracing(&self, tracing: Tracing) -> Self {
        Self { tracing, ..self.clone() }
    }

    /// Tells sessions that their answers are no longer wanted.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Calls `work`, and cancels these options if that is still going on at `deadline`.
    pub fn until<T>(&self, deadline: Instant, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let waited = ended.recv_timeout(deadline.saturating_duration_since(Instant::now()));
                if waited == Err(RecvTimeoutError::Timeout) {
                    self.cancel();
                }
            });
            work()
        })
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
