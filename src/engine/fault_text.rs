//! What an engine did wrong, in words that read on from its name: "timed out after 30s".

use std::fmt::{self, Display};

use humantime::format_duration;

use super::fault::{Breach, Cause, StartProblem, Stream};
use crate::limits;
use crate::text::{counted, mebibytes};

const READY_LINE: &str = "its ready line (`\\x1eready 1`)";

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
                 `replace`; if it should all go, set `allow_empty: true`"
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
