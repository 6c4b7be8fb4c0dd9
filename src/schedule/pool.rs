//! The running engines. Their sessions stay alive from one suite, and one call, to the next.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::earlier::{EarlierCases, SessionHistory};
use super::health::Health;
use crate::engine::{Answer, AskOptions, Cause, Engine, Fault, FaultKind, Pace, Session, refusal};
use crate::error::Result;
use crate::output::Overflow;
use crate::parallel;
use crate::plan::SuiteWork;
use crate::plan::known::KnownFailures;
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::suite::Case;

pub struct Pool<'a> {
    engines: ByEngine<PooledEngine>,
    known: &'a KnownFailures,
    pub(super) jobs: usize,
    stops_at_breakdowns: bool,
    earlier: EarlierCases<'a>,
    /// For each engine, the first thing that it did wrong as a session was closed.
    closing_faults: Mutex<ByEngine<Box<Fault>>>,
}

struct PooledEngine {
    engine: Arc<dyn Engine>,
    idle: Mutex<Vec<PooledSession>>,
    health: Mutex<Health>,
}

struct PooledSession {
    session: Box<dyn Session>,
    history: SessionHistory,
}

/// Is asked before each case whether to go on with it.
pub(super) type StartNext<'a> = &'a mut dyn FnMut() -> bool;

/// Why an engine wasn't asked for all its cases.
enum EarlyStop {
    /// The rest get this fault.
    Fault(Box<Fault>),
    TakenBack,
}

/// What an engine said to some cases.
pub(super) struct Replies {
    pub answers: Vec<Answer>,
    /// If cases are timed, what each took, as far as the engine was asked.
    pub times: Vec<Duration>,
}

impl<'a> Pool<'a> {
    pub fn new(engines: Vec<(EngineId, Arc<dyn Engine>)>, known: &'a KnownFailures, jobs: usize) -> Self {
        let pooled = |(id, engine)| (id, PooledEngine { engine, idle: Mutex::default(), health: Mutex::default() });
        let engines = engines.into_iter().map(pooled).collect();
        let earlier = EarlierCases::default();
        Self { engines, known, jobs, stops_at_breakdowns: false, earlier, closing_faults: Mutex::default() }
    }

    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Gives each new process `earlier` before the cases that it is asked for.
    pub fn after(self, earlier: EarlierCases<'a>) -> Self {
        Self { earlier, ..self }
    }

    /// For a caller that wants only the first crash or timeout. No engine is skipped for its failures, and the cases
    /// that were queued behind one are cancelled, so that the caller needn't wait for each of them to time out too.
    pub fn stopping_at_breakdowns(self) -> Self {
        Self { stops_at_breakdowns: true, ..self }
    }

    /// Finds a missing program, op or placeholder before anything runs.
    pub fn check(&self, work: &[SuiteWork]) -> Result<()> {
        let checks = work.iter().flat_map(|work| work.engines.iter().map(move |engine| (work, engine))).collect();
        let check = |(work, engine): (&SuiteWork, EngineId)| {
            self.engines[engine].engine.check(&mut work.cases().filter(|case| work.asks(engine, *case)))
        };
        parallel::map(checks, self.jobs, check).into_iter().collect()
    }

    pub(super) fn pace(&self, engine: EngineId) -> Pace {
        self.engines[engine].engine.pace()
    }

    /// One answer for each of `cases`, which are of one suite, until `start_next` says that the rest aren't wanted.
    pub(super) fn ask(&self, engine: EngineId, cases: &[Case], options: &AskOptions, start_next: StartNext) -> Replies {
        let pooled = &self.engines[engine];
        let mut replies = Replies { answers: Vec::with_capacity(cases.len()), times: Vec::new() };
        let Some(first) = cases.first() else { return replies };
        let mut stop = pooled.health.lock().unwrap().reason_to_skip(&first.suite.name).map(EarlyStop::Fault);
        if stop.is_none() {
            let idle = pooled.idle.lock().unwrap().pop();
            let mut lent = idle.unwrap_or_else(|| self.new_session(engine, options));
            stop = self.take_answers(engine, &mut *lent.session, cases, options, start_next, &mut replies);
            lent.session.correct_times(&mut replies.times);
            lent.history.add(&cases[..replies.answers.len()]);
            // It may have been sent the rest, and mustn't go on with them.
            if matches!(stop, Some(EarlyStop::TakenBack)) {
                lent.session = self.new_session(engine, options).session;
            }
            pooled.idle.lock().unwrap().push(lent);
        }
        let for_the_rest = match stop {
            Some(EarlyStop::TakenBack) => return replies,
            Some(EarlyStop::Fault(fault)) => fault,
            None if replies.answers.len() == cases.len() => return replies,
            None => Cause::CouldNotRun { text: "it gave no answer".into() }.into(),
        };
        replies.answers.resize_with(cases.len(), || Err(for_the_rest.clone()));
        replies
    }

    fn new_session(&self, engine: EngineId, options: &AskOptions) -> PooledSession {
        let mut session = self.engines[engine].engine.clone().session();
        if !self.is_batch(engine) {
            self.earlier.give_to(&mut *session, engine, options);
        }
        PooledSession { session, history: SessionHistory::default() }
    }

    fn is_batch(&self, engine: EngineId) -> bool {
        matches!(self.pace(engine), Pace::Batches(_))
    }

    fn take_answers(
        &self,
        engine: EngineId,
        session: &mut dyn Session,
        cases: &[Case],
        options: &AskOptions,
        start_next: StartNext,
        Replies { answers, times }: &mut Replies,
    ) -> Option<EarlyStop> {
        let pooled = &self.engines[engine];
        let suite = &cases[0].suite.name;
        // A filter's refusal costs several processes, and a broken one refuses everything.
        let counts_refusals = self.is_batch(engine) && !self.stops_at_breakdowns;
        let mut overflow = Overflow::default();
        let mut is_on_a_good_run = false;
        let earlier = if self.is_batch(engine) { self.earlier.in_batch(engine, suite) } else { Vec::new() };
        let sent = if earlier.is_empty() { Cow::Borrowed(cases) } else { Cow::Owned([&earlier, cases].concat()) };
        let mut waiting_since = options.timing.now();
        let mut stream = session.ask(&sent, options).skip(earlier.len());
        for case in cases {
            if !start_next() {
                return Some(EarlyStop::TakenBack);
            }
            let answer = stream.next()?;
            if let Some(since) = &mut waiting_since {
                let now = Instant::now();
                times.push(now - *since);
                *since = now;
            }
            answers.push(refusal::settle(*case, answer).and_then(|mut printed| {
                overflow.admit(&mut printed.transcript.text)?;
                if let Some(trace) = printed.trace_mut() {
                    overflow.admit(trace)?;
                }
                Ok(printed)
            }));
            if options.is_cancelled() {
                return Some(EarlyStop::Fault(Cause::Cancelled.into()));
            }
            let fault = answers.last().and_then(|answer| answer.as_ref().err());
            let fault = fault.filter(|fault| !fault.cause.is_wrong_refusal());
            let Some(fault) = fault.filter(|fault| fault.kind() != FaultKind::Refusal || counts_refusals) else {
                if !is_on_a_good_run {
                    pooled.health.lock().unwrap().note_answer(suite);
                }
                is_on_a_good_run = true;
                continue;
            };
            is_on_a_good_run = false;
            if self.stops_at_breakdowns {
                return Some(EarlyStop::Fault(Cause::Cancelled.into()));
            }
            let mut health = pooled.health.lock().unwrap();
            // An engine that can't start won't for the next case either, expected or not.
            if fault.kind() == FaultKind::Unavailable || !self.known.expects_fault(*case, engine) {
                health.note_failure(suite, fault);
            }
            if let Some(skipping) = health.reason_to_skip(suite) {
                return Some(EarlyStop::Fault(skipping));
            }
        }
        None
    }

    /// Whether `engine` has got through any case without breaking down.
    pub fn has_answered(&self, engine: EngineId) -> bool {
        self.engines[engine].health.lock().unwrap().has_answered()
    }

    /// What the sessions of `engines` have been asked for, while none is busy. Equal ones are given once.
    pub fn histories(&self, engines: EngineSet) -> Vec<SessionHistory> {
        let mut histories = Vec::new();
        for (_, pooled) in self.engines.iter().filter(|(engine, _)| engines.contains(*engine)) {
            for idle in pooled.idle.lock().unwrap().iter() {
                if !histories.contains(&idle.history) {
                    histories.push(idle.history.clone());
                }
            }
        }
        histories
    }

    /// Ends every session. The next case starts a new one.
    pub fn close_sessions(&self) {
        let mut sessions = Vec::new();
        for (engine, pooled) in self.engines.iter() {
            sessions.extend(pooled.idle.lock().unwrap().drain(..).map(|idle| (engine, idle.session)));
        }
        let mut faults = self.closing_faults.lock().unwrap();
        for (engine, closed) in parallel::map(sessions, usize::MAX, |(engine, session)| (engine, session.close())) {
            if let Err(fault) = closed
                && faults.get(engine).is_none()
            {
                faults.insert(engine, fault);
            }
        }
    }

    /// Ends every session, and gives what engines did wrong on the way out, now or earlier.
    pub fn close(&self) -> ByEngine<Box<Fault>> {
        self.close_sessions();
        std::mem::take(&mut self.closing_faults.lock().unwrap())
    }
}
