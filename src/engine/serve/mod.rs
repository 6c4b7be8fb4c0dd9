//! A `serve` engine: a long-lived process that is sent many requests before its first answer.

mod connection;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::browser::Browser;
use super::command_env::CommandEnv;
use super::fault::{Breach, Cause, Fault, StartProblem};
use super::interface::{Answer, AnswerStream, AskOptions, Engine, Pace, Printed, Session};
use super::linked::stray;
use super::protocol::{self, Signal};
use super::refusal::UNKNOWN_OP;
use crate::process::child::Ending;
use crate::suite::Case;
use connection::{Connection, Event};

/// A short timeout is meant for a case, not for a virtual machine's start.
const LEAST_TIME_TO_START: Duration = Duration::from_secs(10);
const LEAST_TIME_TO_START_A_BROWSER: Duration = Duration::from_secs(60);
const LEAST_TIME_TO_EXIT: Duration = Duration::from_secs(2);
const MOST_TIME_TO_EXIT: Duration = Duration::from_secs(10);
/// The scheduler never starts a second copy that would take this long.
const TOO_LONG_TO_BE_WORTH_IT: Duration = Duration::from_secs(365 * 24 * 3600);
/// How long an engine that only forgot to flush gets to show it.
const TIME_TO_FLUSH: Duration = Duration::from_millis(300);

/// Two `linked` commands may have cargo write one path, so each has started before the next one builds.
static LINKED_START: Mutex<()> = Mutex::new(());

/// Whose program speaks the protocol.
#[derive(Clone, Copy, PartialEq)]
pub enum Server {
    Users,
    /// The Rust kit's, for a linked engine.
    Linked,
}

/// What is started for each copy of the engine.
pub enum ServeTarget {
    Program(Vec<String>),
    Browser(Browser),
}

pub struct Serve {
    target: ServeTarget,
    env: CommandEnv,
    timeout: Duration,
    server: Server,
    start_time: OnceLock<Duration>,
    /// A copy that was started before any session needed it.
    spare: Mutex<Option<Connection>>,
}

impl Serve {
    pub fn new(arguments: Vec<String>, env: CommandEnv, timeout: Duration, server: Server) -> Self {
        Self::started_by(ServeTarget::Program(arguments), env, timeout, server)
    }

    pub fn started_by(target: ServeTarget, env: CommandEnv, timeout: Duration, server: Server) -> Self {
        Self { target, env, timeout, server, start_time: OnceLock::new(), spare: Mutex::default() }
    }

    /// Starts a copy, and gives its answer to an op of parity's own. The first session takes that copy over.
    pub fn ask_ahead(&self, op: &str) -> Result<String, Box<Fault>> {
        let options = AskOptions::default();
        let mut connection = self.start(&options)?;
        protocol::write_own_request(op, connection.process.input());
        connection.expect(1);
        let answer = read_answer(&mut connection, 0, self.time_to_start(), &options);
        let text = answer.map_err(|cause| Fault::new(cause, connection.process.stderr_tail()))??.transcript.text;
        *self.spare.lock().unwrap() = Some(connection);
        Ok(String::from_utf8_lossy(&text.read(0..text.len())?).into())
    }

    fn time_to_start(&self) -> Duration {
        self.timeout.max(match self.target {
            ServeTarget::Program(_) => LEAST_TIME_TO_START,
            ServeTarget::Browser(_) => LEAST_TIME_TO_START_A_BROWSER,
        })
    }

    fn connect(&self) -> Result<Connection, Box<Fault>> {
        match &self.target {
            ServeTarget::Program(arguments) => Ok(Connection::start(&self.env.command(arguments)?)?),
            ServeTarget::Browser(browser) => {
                let (process, page) = browser.open(&self.env)?;
                Ok(Connection::new(process, Some(page)))
            }
        }
    }

    fn start(&self, options: &AskOptions) -> Result<Connection, Box<Fault>> {
        if let Some(connection) = self.spare.lock().unwrap().take() {
            return Ok(connection);
        }
        let _turn = (self.server == Server::Linked).then(|| LINKED_START.lock());
        let started = Instant::now();
        let limit = self.time_to_start();
        let mut connection = self.connect()?;
        let problem = match connection.next(limit, options)? {
            Event::Signal(Signal::Ready { version }) if version == protocol::VERSION => {
                connection.count_text_as_stderr()?;
                if self.server == Server::Linked {
                    connection.obey_switch_lines();
                }
                self.start_time.get_or_init(|| started.elapsed());
                return Ok(connection);
            }
            Event::Signal(Signal::Ready { version }) => StartProblem::OtherVersion(version),
            Event::Signal(Signal::Close { .. }) => StartProblem::AnsweredFirst,
            Event::Ended(ending) => StartProblem::Ended(ending),
            Event::Late if was_held_back(&mut connection, options) => StartProblem::NeverFlushed,
            Event::Late => StartProblem::Silent(limit),
        };
        connection.count_text_as_stderr()?;
        let cause = Cause::NotReady { problem, has_started_before: self.start_time.get().is_some() };
        Err(Fault::new(cause, connection.process.stderr_tail()))
    }
}

/// An engine that only forgot to flush gives up its output as soon as its stdin closes.
fn was_held_back(connection: &mut Connection, options: &AskOptions) -> bool {
    connection.process.close_stdin();
    matches!(connection.next(TIME_TO_FLUSH, options), Ok(Event::Signal(_)))
}

impl Engine for Serve {
    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(ServeSession { engine: self, connection: None, next_request: 1, next_answer: 1 })
    }

    fn pace(&self) -> Pace {
        match (&self.target, self.start_time.get()) {
            (_, None) => Pace::Unknown,
            (ServeTarget::Browser(browser), _) if !browser.allows_copies() => Pace::StartsIn(TOO_LONG_TO_BE_WORTH_IT),
            (_, Some(time)) => Pace::StartsIn(*time),
        }
    }
}

struct ServeSession {
    engine: Arc<Serve>,
    /// `None` before the first case and after a crash.
    connection: Option<Connection>,
    /// The ids of the next request to be sent, and of the next answer to come.
    next_request: u64,
    next_answer: u64,
}

impl ServeSession {
    /// The answer to the first of `cases`. If no request is in flight, all of them are sent.
    fn answer_first(&mut self, cases: &[Case], options: &AskOptions) -> Answer {
        if self.connection.is_none() {
            self.connection = Some(self.engine.start(options)?);
        }
        let connection = self.connection.as_mut().expect("it has just started");
        if !connection.is_busy() {
            self.next_answer = self.next_request;
            let input = connection.process.input();
            for case in cases {
                protocol::write_request(self.next_request, *case, options.tracing, &self.engine.env.folder, input);
                self.next_request += 1;
            }
            connection.expect(cases.len());
        }
        let limit = cases[0].entry.timeout.unwrap_or(self.engine.timeout);
        let answer = read_answer(connection, self.next_answer, limit, options);
        self.next_answer += 1;
        answer.unwrap_or_else(|cause| {
            let connection = self.connection.take().expect("it was just used");
            connection.process.child.stop();
            Err(Fault::new(cause, connection.process.stderr_tail()))
        })
    }

    /// Answers that nobody took would be taken for those of later cases.
    fn drop_if_busy(&mut self) {
        self.connection.take_if(|connection| connection.is_busy());
    }
}

fn reported(text: String, stderr: Option<Arc<str>>) -> Box<Fault> {
    let note = text.starts_with(UNKNOWN_OP).then(|| "a case's op is its suite's name, unless it has `op`".into());
    Box::new(Fault { cause: Cause::Reported { text }, stderr, note })
}

/// After an error, the process can't be asked any more.
fn read_answer(connection: &mut Connection, id: u64, limit: Duration, options: &AskOptions) -> Result<Answer, Cause> {
    let breach = match connection.next(limit, options)? {
        Event::Signal(Signal::Close { id: answered, error }) if answered == id => {
            let output = connection.take_text()?;
            let stderr = connection.recent_stderr();
            return Ok(match error {
                None => Ok(Printed::new(output.into(), stderr)),
                Some(text) => Err(reported(text, stderr)),
            });
        }
        Event::Signal(Signal::Close { .. }) => Breach::WrongId,
        Event::Signal(Signal::Ready { .. }) => Breach::SecondReadyLine,
        Event::Ended(ending) => Breach::EndedBeforeAnswer(ending),
        Event::Late if was_held_back(connection, options) => return Err(Cause::AnsweredLate { limit }),
        Event::Late => return Err(Cause::TimedOut { limit }),
    };
    Err(Cause::BrokeProtocol { breach })
}

impl Session for ServeSession {
    fn ask<'a>(&'a mut self, cases: &'a [Case<'a>], options: &'a AskOptions) -> AnswerStream<'a> {
        self.drop_if_busy();
        Box::new((0..cases.len()).map(|at| self.answer_first(&cases[at..], options)))
    }

    fn close(mut self: Box<Self>) -> Result<(), Box<Fault>> {
        self.drop_if_busy();
        let Some(mut connection) = self.connection else { return Ok(()) };
        let limit = self.engine.timeout.clamp(LEAST_TIME_TO_EXIT, MOST_TIME_TO_EXIT);
        connection.process.close_stdin();
        let breach = match connection.next(limit, &AskOptions::default())? {
            Event::Signal(_) => Breach::ClosingLineAfterLast,
            _ if connection.has_text() && self.engine.server == Server::Linked => {
                let text = connection.take_text()?;
                return Err(stray::fault(&text.read(0..text.len().min(stray::KEPT_BYTES as u64))?));
            }
            _ if connection.has_text() => Breach::TextAfterLast,
            Event::Ended(Ending::SUCCESS) => return Ok(()),
            Event::Ended(ending) => Breach::EndedBadly(ending),
            Event::Late => Breach::NeverEnded(limit),
        };
        connection.count_text_as_stderr()?;
        Err(Fault::new(Cause::BrokeProtocol { breach }, connection.process.stderr_tail()))
    }
}
