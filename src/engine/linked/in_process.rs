//! Calls a linked engine on a thread of this process.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use parity_kit::Request;
use parity_kit::call::{CallFailure, STACK_BYTES, Sink, call};
use parity_kit::link::EngineFunction;

use super::{guard, stray};
use crate::engine::capture::Collector;
use crate::engine::fault::{Cause, Fault};
use crate::engine::interface::{Answer, AnswerStream, AskOptions, Engine, Printed, Session, Tracing};
use crate::engine::spec::EngineSpec;
use crate::error::Result;
use crate::output::{Output, Overflow, Spool};
use crate::process::stopwatch::{Stopwatch, TICK};
use crate::suite::Case;

pub struct InProcess {
    name: String,
    function: EngineFunction,
    timeout: Duration,
    folder: PathBuf,
}

/// A case that the engine's thread owns, since a thread that hangs is left behind and outlives the suites.
struct Job {
    id: String,
    op: Arc<str>,
    input: String,
}

/// The time is zero unless it was asked for.
type TimedAnswer = (Answer, Duration);

impl InProcess {
    /// The process must have been started with the engine's environment, as a hand-over does.
    pub fn new(spec: &EngineSpec, function: EngineFunction) -> Result<Self> {
        std::env::set_current_dir(&spec.env.folder)?;
        stray::start_catching()?;
        let name = spec.config.name.clone();
        Ok(Self { name, function, timeout: spec.config.timeout, folder: spec.env.folder.clone() })
    }

    fn job(&self, case: &Case) -> Job {
        let mut input = Vec::with_capacity(64);
        case.write_json(&self.folder, &mut input);
        Job { id: case.id(), op: case.op().into(), input: String::from_utf8(input).expect("JSON is text") }
    }

    fn answer(&self, job: &Job, tracing: Tracing) -> std::result::Result<Output, Box<Fault>> {
        let request = Request::new(&job.op, &job.input, tracing);
        let (sink, result) = guard::call(&self.name, &job.id, || call(&self.function, &request, SpoolSink::default()));
        let cause = match (sink.failure, result) {
            (None, Ok(())) => return Ok(sink.spool.finish()?),
            (Some(cause), _) => cause,
            (None, Err(CallFailure::Reported(text))) => Cause::Reported { text },
            (None, Err(CallFailure::Panicked(text))) => Cause::Panicked { text },
        };
        Err(cause.into())
    }

    /// Adds each job's answer to `answers`, until nobody wants them.
    fn work(&self, jobs: &[Job], options: &AskOptions, answers: &Weak<Mutex<Vec<TimedAnswer>>>) {
        let mut overflow = Overflow::default();
        for job in jobs {
            let started = options.timing.now();
            let answer = self.answer(job, options.tracing).and_then(|mut output| {
                overflow.admit(&mut output)?;
                Ok(Printed::new(output.into(), None))
            });
            let took = started.map_or(Duration::ZERO, |started| started.elapsed());
            let Some(answers) = answers.upgrade() else { return };
            answers.lock().unwrap().push((answer, took));
        }
    }
}

impl Engine for InProcess {
    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(InProcessSession { engine: self, thread: None, times: Vec::new() })
    }
}

/// What the engine prints for one case.
#[derive(Debug, Default)]
struct SpoolSink {
    spool: Spool,
    /// The first write that failed. The output is then not whole.
    failure: Option<Cause>,
}

impl Sink for SpoolSink {}

impl Write for SpoolSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.spool.collect(bytes) {
            Ok(_) => Ok(bytes.len()),
            Err(cause) => Err(io::Error::other(self.failure.get_or_insert(cause).to_string())),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct EngineThread {
    jobs: mpsc::Sender<(Vec<Job>, AskOptions)>,
    done: mpsc::Receiver<()>,
    answers: Arc<Mutex<Vec<TimedAnswer>>>,
    /// How many of its jobs' answers have yet to be taken.
    awaited: usize,
}

impl EngineThread {
    fn start(engine: Arc<InProcess>) -> io::Result<Self> {
        let (jobs, to_do) = mpsc::channel::<(Vec<Job>, AskOptions)>();
        let (finished, done) = mpsc::channel();
        let answers = Arc::default();
        let weak_answers = Arc::downgrade(&answers);
        std::thread::Builder::new().name(engine.name.clone()).stack_size(STACK_BYTES).spawn(move || {
            for (jobs, options) in to_do {
                engine.work(&jobs, &options, &weak_answers);
                _ = finished.send(());
            }
        })?;
        Ok(Self { jobs, done, answers, awaited: 0 })
    }

    /// Waits up to `limit` for the next answers. It wakes only every tick, and once all jobs are done, since waking for
    /// each light case would cost more than the case.
    fn wait(&mut self, limit: Duration, options: &AskOptions) -> std::result::Result<Vec<TimedAnswer>, Cause> {
        let mut case_time = Stopwatch::start();
        loop {
            let waited = self.done.recv_timeout(TICK);
            let answers = std::mem::take(&mut *self.answers.lock().unwrap());
            if !answers.is_empty() {
                self.awaited -= answers.len();
                return Ok(answers);
            }
            if waited == Err(RecvTimeoutError::Disconnected) {
                return Err(Cause::CouldNotRun { text: "its thread ended".into() });
            }
            if options.is_cancelled() {
                return Err(Cause::Cancelled);
            }
            if case_time.elapsed() > limit {
                return Err(Cause::TimedOut { limit });
            }
        }
    }
}

struct InProcessSession {
    engine: Arc<InProcess>,
    thread: Option<EngineThread>,
    /// What each answer of the last call took.
    times: Vec<Duration>,
}

impl InProcessSession {
    /// The answers to the first few of `cases`. If the thread has no jobs, it gets them all. After a fault it is lost.
    fn next_answers(&mut self, cases: &[Case], options: &AskOptions) -> Vec<TimedAnswer> {
        let mut thread = match self.thread.take().map_or_else(|| EngineThread::start(self.engine.clone()), Ok) {
            Ok(thread) => thread,
            Err(error) => return vec![(Err(error.into()), Duration::ZERO)],
        };
        if thread.awaited == 0 {
            _ = thread.jobs.send((cases.iter().map(|case| self.engine.job(case)).collect(), options.clone()));
            thread.awaited = cases.len();
        }
        let started = Instant::now();
        match thread.wait(cases[0].entry.timeout.unwrap_or(self.engine.timeout), options) {
            Ok(answers) => {
                self.thread = Some(thread);
                answers
            }
            Err(cause) => vec![(Err(cause.into()), started.elapsed())],
        }
    }
}

impl Session for InProcessSession {
    fn ask<'a>(&'a mut self, cases: &'a [Case<'a>], options: &'a AskOptions) -> AnswerStream<'a> {
        let mut ready = VecDeque::new();
        self.times.clear();
        // Answers that nobody took would be taken for those of later cases.
        self.thread.take_if(|thread| thread.awaited > 0);
        Box::new((0..cases.len()).map(move |at| {
            if ready.is_empty() {
                ready = self.next_answers(&cases[at..], options).into();
            }
            let (answer, took) = ready.pop_front().expect("at least one case was answered");
            self.times.push(took);
            answer
        }))
    }

    fn correct_times(&self, waits: &mut [Duration]) {
        waits.copy_from_slice(&self.times[..waits.len()]);
    }

    fn close(self: Box<Self>) -> std::result::Result<(), Box<Fault>> {
        let printed = stray::take();
        if printed.is_empty() { Ok(()) } else { Err(stray::fault(&printed)) }
    }
}
