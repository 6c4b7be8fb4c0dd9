//! Why an engine has no lines for a case.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::process::child::Ending;

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub stderr: Option<Arc<str>>,
    /// Something else that the user should know of it.
    pub note: Option<String>,
}

/// What an engine did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// It answered with an error.
    Reported {
        text: String,
    },
    Panicked {
        text: String,
    },
    /// A program ended otherwise than with the code `wanted`.
    Exited {
        ending: Ending,
        wanted: i32,
    },
    TimedOut {
        limit: Duration,
    },
    /// It timed out, and answered as soon as its stdin closed.
    AnsweredLate {
        limit: Duration,
    },
    Flooded {
        stream: Stream,
    },
    /// It ended, and these children of it kept its output open.
    Leaked {
        programs: Vec<String>,
    },
    /// It ended, and these children of it could still have written its `outputs`.
    LeftRunning {
        programs: Vec<String>,
    },
    /// A `batch` filter printed more or fewer lines than it read.
    Miscounted {
        lines: u64,
        cases: u64,
    },
    /// A `batch` filter failed on some cases, and on neither half of them.
    FailedTogether {
        cases: u64,
        cause: Box<Cause>,
    },
    MissingOutput {
        pattern: String,
    },
    /// `prints_to` matches more than one file.
    PrintedToSeveral {
        pattern: String,
        files: usize,
    },
    Blank,
    /// It printed only what `rule` drops.
    AllDropped {
        rule: String,
    },
    /// It answered a case that it must refuse. `start` is how its output starts.
    Answered {
        start: String,
    },
    /// It refused a case with a message that the case's pattern doesn't match.
    RefusedOtherwise {
        pattern: String,
        last_line: String,
    },
    /// A `serve` engine never came to its first case.
    NotReady {
        problem: StartProblem,
        has_started_before: bool,
    },
    BrokeProtocol {
        breach: Breach,
    },
    /// A linked engine printed to the process's standard output.
    StrayOutput {
        text: String,
    },
    CouldNotRun {
        text: String,
    },
    CouldNotCompare {
        text: String,
    },
    /// It wasn't asked, since it had failed this many times in a row.
    Skipped {
        failures: u32,
        last: Box<Cause>,
    },
    /// Its answer was no longer wanted.
    Cancelled,
    /// An audit found that its answers can't be measured.
    Unmeasurable {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    Output,
    Stderr,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StartProblem {
    OtherVersion(String),
    AnsweredFirst,
    Ended(Ending),
    NeverFlushed,
    Silent(Duration),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Breach {
    WrongId,
    SecondReadyLine,
    EndedBeforeAnswer(Ending),
    ClosingLineAfterLast,
    TextAfterLast,
    EndedBadly(Ending),
    NeverEnded(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    /// It gave no lines, in good order.
    Refusal,
    /// It died, or broke the protocol.
    Crash,
    /// It had to be stopped: too slow, or too much output.
    Runaway,
    /// It can't be started, or wasn't asked.
    Unavailable,
}

impl Cause {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Reported { .. }
            | Self::Panicked { .. }
            | Self::Exited { ending: Ending::Code(_), .. }
            | Self::Miscounted { .. }
            | Self::MissingOutput { .. }
            | Self::PrintedToSeveral { .. }
            | Self::Blank
            | Self::AllDropped { .. }
            | Self::Answered { .. }
            | Self::RefusedOtherwise { .. }
            | Self::Unmeasurable { .. } => FaultKind::Refusal,
            Self::Exited { ending: Ending::Signal(_), .. }
            | Self::FailedTogether { .. }
            | Self::BrokeProtocol { .. }
            | Self::StrayOutput { .. }
            | Self::CouldNotRun { .. }
            | Self::CouldNotCompare { .. } => FaultKind::Crash,
            // One that has started before may well start again.
            Self::NotReady { has_started_before: true, .. }
            | Self::TimedOut { .. }
            | Self::AnsweredLate { .. }
            | Self::Flooded { .. }
            | Self::LeftRunning { .. }
            | Self::Leaked { .. } => FaultKind::Runaway,
            Self::NotReady { has_started_before: false, .. } | Self::Skipped { .. } | Self::Cancelled => {
                FaultKind::Unavailable
            }
        }
    }

    /// Whether it is a wrong result on a case with `refused`, and not a breakdown.
    pub fn is_wrong_refusal(&self) -> bool {
        matches!(self, Self::Answered { .. } | Self::RefusedOtherwise { .. })
    }

    /// "crashed 5 times in a row", for the last of that many `failures`.
    pub fn repeated(&self, failures: u32) -> String {
        let verb = match self {
            Self::TimedOut { .. } | Self::AnsweredLate { .. } => "timed out",
            _ if self.kind() == FaultKind::Crash => "crashed",
            _ => "failed",
        };
        format!("{verb} {failures} times in a row")
    }
}

impl Fault {
    pub fn new(cause: Cause, stderr: Option<Arc<str>>) -> Box<Self> {
        Box::new(Self { cause, stderr, note: None })
    }

    pub fn kind(&self) -> FaultKind {
        self.cause.kind()
    }
}

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Self {
        Self::CouldNotRun { text: error.to_string() }
    }
}

impl From<Cause> for Box<Fault> {
    fn from(cause: Cause) -> Self {
        Fault::new(cause, None)
    }
}

impl From<std::io::Error> for Box<Fault> {
    fn from(error: std::io::Error) -> Self {
        Cause::from(error).into()
    }
}

impl From<crate::error::Error> for Box<Fault> {
    fn from(error: crate::error::Error) -> Self {
        Cause::CouldNotRun { text: error.message().into() }.into()
    }
}
