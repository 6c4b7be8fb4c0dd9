//! A `serve` engine: a long-lived process that is sent many requests before its first answer.

mod pipes;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use duct::Expression;

use super::process::{TICK, describe};
use super::protocol::{self, Signal};
use super::{Answer, Call, Engine, Fault, FaultKind, Printed, Session};
use crate::suite::Case;
use pipes::{Event, Pipes};

/// A short timeout is meant for a case, not for a virtual machine's start.
const LEAST_TIME_TO_START: Duration = Duration::from_secs(10);
const MOST_TIME_TO_EXIT: Duration = Duration::from_secs(10);
const LEAST_TIME_TO_EXIT: Duration = Duration::from_secs(2);

type Tried<T> = Result<T, Box<Fault>>;

pub struct Serve {
    command: Expression,
    folder: PathBuf,
    timeout: Duration,
    start_time: OnceLock<Duration>,
}

impl Serve {
    pub fn new(command: Expression, folder: PathBuf, timeout: Duration) -> Self {
        Self { command, folder, timeout, start_time: OnceLock::new() }
    }

    fn start(&self, call: &Call) -> Tried<Pipes> {
        let (started, limit) = (Instant::now(), self.timeout.max(LEAST_TIME_TO_START));
        let mut pipes = Pipes::start(&self.command)?;
        let ready = "its ready line (`\\x1eready 1`)";
        let problem = match pipes.next(started + limit, call)? {
            Event::Signal(Signal::Ready { version }) if version == protocol::VERSION => {
                pipes.count_text_as_stderr()?;
                self.start_time.get_or_init(|| started.elapsed());
                return Ok(pipes);
            }
            Event::Signal(Signal::Ready { version }) => {
                format!("speaks version {version} of the protocol, not {}", protocol::VERSION)
            }
            Event::Signal(Signal::Close { .. }) => format!("answered before {ready}"),
            Event::Ended(status) => format!("{} before {ready}", describe(status)),
            Event::Late if was_held_back(&mut pipes, call) => format!("printed {ready} but never flushed stdout"),
            Event::Late => format!(
                "never printed and flushed {ready} in {}; a program that doesn't speak the protocol needs `exec` or `batch`",
                humantime::format_duration(limit)
            ),
        };
        pipes.count_text_as_stderr()?;
        // One that has started before may well start again.
        let kind = if self.start_time.get().is_some() { FaultKind::Runaway } else { FaultKind::Unavailable };
        Err(Fault::new(kind, problem).with_stderr(pipes.stderr()))
    }
}

/// An engine that only forgot to flush gives up its output as soon as its stdin closes.
fn was_held_back(pipes: &mut Pipes, call: &Call) -> bool {
    pipes.close_stdin();
    matches!(pipes.next(Instant::now() + 12 * TICK, call), Ok(Event::Signal(_)))
}

impl Engine for Serve {
    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(Running { engine: self, pipes: None, next_id: 1 })
    }

    fn start_time(&self) -> Option<Duration> {
        self.start_time.get().copied()
    }
}

struct Running {
    engine: Arc<Serve>,
    /// `None` before the first case and after a breakdown.
    pipes: Option<Pipes>,
    next_id: u64,
}

impl Running {
    fn exchange(&mut self, pipes: &mut Pipes, cases: &[Case], call: &Call, take: &mut dyn FnMut(Answer)) -> Tried<()> {
        let first_id = self.next_id;
        self.next_id += cases.len() as u64;
        for (id, case) in (first_id..).zip(cases) {
            protocol::write_request(id, *case, call.trace, &self.engine.folder, pipes.requests());
        }
        pipes.expect(cases.len());
        for (id, case) in (first_id..).zip(cases) {
            let limit = case.entry.timeout.unwrap_or(self.engine.timeout);
            let crash = |message: String| Err(Fault::new(FaultKind::Crash, message));
            match pipes.next(pipes.last_signal() + limit, call)? {
                Event::Signal(Signal::Close { id: answered, error }) if answered == id => {
                    let (output, stderr) = (pipes.take_text()?, pipes.recent_stderr());
                    take(match error {
                        None => Ok(Printed { output, stderr }),
                        Some(error) => {
                            Err(Fault::new(FaultKind::Refusal, format!("reported an error: {error}"))
                                .with_stderr(stderr))
                        }
                    });
                }
                Event::Signal(Signal::Close { .. }) => return crash("answered with the wrong id".into()),
                Event::Signal(Signal::Ready { .. }) => return crash("printed a second ready line".into()),
                Event::Ended(status) => return crash(format!("{} before it answered", describe(status))),
                Event::Late => {
                    let mut fault = Fault::timeout(limit);
                    if was_held_back(pipes, call) {
                        fault.message += ", then answered once its stdin closed: unless it is just slow, it must flush stdout after each closing line";
                    }
                    return Err(fault);
                }
            }
        }
        Ok(())
    }
}

impl Session for Running {
    fn answer(&mut self, cases: &[Case], call: &Call, take: &mut dyn FnMut(Answer)) {
        let mut pipes = match self.pipes.take().map_or_else(|| self.engine.start(call), Ok) {
            Ok(pipes) => pipes,
            Err(fault) => return take(Err(fault)),
        };
        match self.exchange(&mut pipes, cases, call, take) {
            Ok(()) => self.pipes = Some(pipes),
            Err(fault) => take(Err(fault.with_stderr(pipes.stderr()))),
        }
    }

    fn close(self: Box<Self>) -> Tried<()> {
        let Some(mut pipes) = self.pipes else { return Ok(()) };
        let limit = self.engine.timeout.clamp(LEAST_TIME_TO_EXIT, MOST_TIME_TO_EXIT);
        pipes.close_stdin();
        let problem = match pipes.next(Instant::now() + limit, &Call::default())? {
            Event::Signal(_) => "printed a closing line after its last answer".into(),
            _ if pipes.has_text() => "printed more after its last answer".into(),
            Event::Ended(status) if status.success() => return Ok(()),
            Event::Ended(status) => format!("{} after its last answer", describe(status)),
            Event::Late => format!("didn't exit within {} of its stdin closing", humantime::format_duration(limit)),
        };
        pipes.count_text_as_stderr()?;
        Err(Fault::new(FaultKind::Crash, problem).with_stderr(pipes.stderr()))
    }
}
