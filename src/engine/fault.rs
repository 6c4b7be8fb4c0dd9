//! Why an engine has no lines for a case.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use humantime::format_duration;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::process::child::Ending;
use crate::text::{counted, mebibytes};

const READY_LINE: &str = "its ready line (`\\x1eready 1`)";

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub stderr: Option<Arc<str>>,
    /// Something else that the user should know of it.
    pub note: Option<String>,
}

/// What an engine did. Displayed, it reads on from the engine's name: "timed out after 30s".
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

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reported { text } => write!(f, "reported an error: {text}"),
            Self::Panicked { text } | Self::Unmeasurable { text } => f.write_str(text),
            Self::Exited { ending, wanted: 0 } => write!(f, "{ending}"),
            Self::Exited { ending, wanted } => write!(f, "{ending}, not {wanted}"),
            Self::TimedOut { limit } => write!(f, "timed out after {}", format_duration(*limit)),
            Self::AnsweredLate { limit } => write!(
                f,
                "timed out after {}, then answered once its stdin closed: unless it is just slow, it must flush \
                 stdout after each closing line",
                format_duration(*limit)
            ),
            Self::Flooded { stream } => {
                let stream = if *stream == Stream::Output { "output" } else { "stderr" };
                write!(f, "was stopped: its {stream} is past the limit of {} per case", mebibytes(limits::OUTPUT_BYTES))
            }
            Self::Leaked { programs } => {
                let names = if programs.is_empty() { String::new() } else { format!(" (`{}`)", programs.join("`, `")) };
                write!(
                    f,
                    "ended, but leaked a child{names} that kept its output open; wait for it, or redirect its output"
                )
            }
            Self::LeftRunning { programs } => write!(
                f,
                "ended, but left a child (`{}`) that could still write its `outputs`; wait for it, or start it in \
                 `setup`",
                programs.join("`, `")
            ),
            Self::Miscounted { lines, cases } => write!(
                f,
                "printed {} for {}, but a `batch` filter prints one line per case",
                counted(*lines, "line"),
                counted(*cases, "case")
            ),
            Self::FailedTogether { cases, cause } => write!(
                f,
                "{cause} when given {} together, but not with either half: it depends on chance or on earlier cases",
                counted(*cases, "case")
            ),
            Self::MissingOutput { pattern } => {
                write!(f, "wrote no file that matches `{pattern}`; if it may be missing, set `allow_empty: true`")
            }
            Self::PrintedToSeveral { pattern, files } => {
                write!(f, "wrote {files} files that match `{pattern}`, and `prints_to` needs one")
            }
            Self::Blank => f.write_str("printed nothing to compare; if that is right, set `allow_empty: true`"),
            Self::AllDropped { rule } => write!(
                f,
                "printed nothing to compare but what {rule} drops; to ignore only a part of a line, use `field` or \
                 `replace`; if that is right, set `allow_empty: true`"
            ),
            Self::Answered { start } if start.is_empty() => f.write_str("answered, but it must refuse this case"),
            Self::Answered { start } => write!(f, "answered, but it must refuse this case; it printed `{start}`"),
            Self::RefusedOtherwise { pattern, last_line } if last_line.is_empty() => {
                write!(f, "refused with no message, but `refused` wants one that matches `{pattern}`")
            }
            Self::RefusedOtherwise { pattern, last_line } => {
                write!(f, "refused, but its message doesn't match `{pattern}`: {last_line}")
            }
            Self::NotReady { problem, .. } => problem.fmt(f),
            Self::BrokeProtocol { breach } => breach.fmt(f),
            Self::StrayOutput { text } => {
                write!(f, "printed to standard output, which is never compared; use `out`, or `eprintln!`: {text}")
            }
            Self::CouldNotRun { text } => write!(f, "couldn't be run: {text}"),
            Self::CouldNotCompare { text } => write!(f, "couldn't be compared: {text}"),
            Self::Skipped { failures, last } => {
                write!(f, "{}, so this case was skipped; it last {last}", last.repeated(*failures))
            }
            Self::Cancelled => f.write_str("was stopped with the run"),
        }
    }
}

impl Display for StartProblem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OtherVersion(version) => write!(f, "speaks version {version} of the protocol, not 1"),
            Self::AnsweredFirst => write!(f, "answered before {READY_LINE}"),
            Self::Ended(ending) => write!(f, "{ending} before {READY_LINE}"),
            Self::NeverFlushed => write!(f, "printed {READY_LINE} but never flushed stdout"),
            Self::Silent(limit) => write!(
                f,
                "never printed and flushed {READY_LINE} in {}; a program that doesn't speak the protocol needs \
                 `exec` or `batch`",
                format_duration(*limit)
            ),
        }
    }
}

impl Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::WrongId => f.write_str("answered with the wrong id"),
            Self::SecondReadyLine => f.write_str("printed a second ready line"),
            Self::EndedBeforeAnswer(ending) => write!(f, "{ending} before it answered"),
            Self::ClosingLineAfterLast => f.write_str("printed a closing line after its last answer"),
            Self::TextAfterLast => f.write_str("printed more after its last answer"),
            Self::EndedBadly(ending) => write!(f, "{ending} after its last answer"),
            Self::NeverEnded(limit) => write!(f, "didn't exit within {} of its stdin closing", format_duration(*limit)),
        }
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
