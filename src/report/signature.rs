//! Which failures are alike, so that the terminal can show one for all of them.

use std::mem::{Discriminant, discriminant};

use crate::engine::{Breach, Cause, StartProblem};
use crate::explain::hint::HintKind;
use crate::judge::order::OrderFinding;
use crate::judge::outcome::{Outcome, Status};
use crate::plan::SuiteId;
use crate::process::child::Ending;

/// An engine's own message often ends in the input, so only this many characters count.
const MESSAGE_START: usize = 40;

/// What like failures share.
#[derive(PartialEq)]
pub struct FailureSignature {
    status: Status,
    engines: Vec<String>,
    sign: FailureSign,
    /// Set where the remedy depends on the suite, as the `bless` to run does.
    suite: Option<SuiteId>,
}

#[derive(PartialEq)]
enum FailureSign {
    Error {
        cause: Discriminant<Cause>,
        detail: CauseDetail,
    },
    /// It depends on earlier cases, or is like one that does.
    Order(Option<Discriminant<Cause>>),
    Hint(HintKind),
    Nothing,
}

/// The part of a cause that stays the same from case to case. Counts, times and exit codes don't.
#[derive(PartialEq)]
enum CauseDetail {
    /// The start of what an engine or the system said, without its numbers.
    Message(String),
    Signal(String),
    Start(Discriminant<StartProblem>),
    Breach(Discriminant<Breach>),
    Nothing,
}

impl FailureSignature {
    pub fn of(outcome: &Outcome) -> Self {
        let hint = outcome.differences.first().and_then(|difference| difference.hint.as_ref());
        let order = outcome.order.as_deref();
        let sign = if matches!(
            order,
            Some(OrderFinding::Depends(_) | OrderFinding::Unconfirmed(_) | OrderFinding::Suspected { .. })
        ) {
            FailureSign::Order(outcome.errors.first().map(|error| discriminant(&error.cause)))
        } else if let Some(error) = outcome.errors.first() {
            FailureSign::of_cause(&error.cause)
        } else if let Some(hint) = hint {
            FailureSign::Hint(hint.kind)
        } else {
            FailureSign::Nothing
        };
        let suite = match outcome.status {
            Status::Error | Status::Differ => None,
            _ => Some(outcome.suite),
        };
        Self { status: outcome.status, engines: outcome.failed_engines.clone(), sign, suite }
    }
}

impl FailureSign {
    fn of_cause(cause: &Cause) -> Self {
        let detail = match cause {
            // Skipped cases belong with the failures that led to that.
            Cause::Skipped { last, .. } => return Self::of_cause(last),
            Cause::Reported { text }
            | Cause::Panicked { text }
            | Cause::CouldNotRun { text }
            | Cause::CouldNotCompare { text }
            | Cause::Unmeasurable { text } => {
                CauseDetail::Message(text.chars().filter(|c| !c.is_ascii_digit()).take(MESSAGE_START).collect())
            }
            Cause::Exited { ending: Ending::Signal(signal), .. }
            | Cause::BrokeProtocol { breach: Breach::EndedBeforeAnswer(Ending::Signal(signal)) } => {
                CauseDetail::Signal(signal.clone())
            }
            Cause::NotReady { problem, .. } => CauseDetail::Start(discriminant(problem)),
            Cause::BrokeProtocol { breach } => CauseDetail::Breach(discriminant(breach)),
            _ => CauseDetail::Nothing,
        };
        Self::Error { cause: discriminant(cause), detail }
    }
}
