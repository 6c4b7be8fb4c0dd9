//! One engine of a pool: its idle sessions, and whether it is still worth asking.

use std::sync::{Arc, Mutex};

use crate::engine::{Answer, Call, Engine, Fault, FaultKind, Session};
use crate::output::Overflow;
use crate::suite::{Case, Suite};

/// Breakdowns in a row after which an engine is given up. A crash costs little, a timeout a lot.
const RUNAWAYS: u32 = 3;
const CRASHES: u32 = 5;
/// The same for one that has answered in this suite, where a run of bad cases is likelier than a broken engine.
const CRASHES_ONCE_PROVEN: u32 = 50;
/// Starts the error of a case that an engine was therefore never asked for.
pub const GIVEN_UP: &str = "was given up";

pub(super) struct Member {
    pub engine: Arc<dyn Engine>,
    idle: Mutex<Vec<Box<dyn Session>>>,
    health: Mutex<Health>,
    /// See [`super::pool::Pool::seeking_breakdowns`].
    pub seeks_breakdowns: bool,
}

#[derive(Default)]
struct Health {
    ever_answered: bool,
    by_suite: foldhash::HashMap<Arc<str>, Streak>,
    /// Why it is asked for nothing more.
    given_up: Option<Box<Fault>>,
}

#[derive(Default)]
struct Streak {
    proven: bool,
    crashes: u32,
    runaways: u32,
    given_up: Option<Box<Fault>>,
}

impl Member {
    pub fn new(engine: Arc<dyn Engine>) -> Self {
        Self { engine, idle: Mutex::default(), health: Mutex::default(), seeks_breakdowns: false }
    }

    pub fn into_sessions(self) -> Vec<Box<dyn Session>> {
        self.idle.into_inner().unwrap()
    }

    /// One answer for each of `cases`, which are of one suite. The engine is restarted as often as that takes.
    pub fn answer(&self, cases: &[Case], call: &Call, expects_fault: impl Fn(Case) -> bool) -> Vec<Answer> {
        let (mut answers, mut overflow) = (Vec::with_capacity(cases.len()), Overflow::default());
        let mut session = self.idle.lock().unwrap().pop().unwrap_or_else(|| self.engine.clone().session());
        while let rest @ [next, ..] = &cases[answers.len()..] {
            let done = answers.len();
            let given_up = if call.is_stopped() {
                Some(Fault::stopped())
            } else {
                self.health.lock().unwrap().verdict(next.suite)
            };
            if let Some(fault) = given_up {
                answers.resize_with(cases.len(), || Err(fault.clone()));
                break;
            }
            session.answer(rest, call, &mut |answer| {
                answers.push(answer.and_then(|mut printed| {
                    overflow.admit(&mut printed.output)?;
                    Ok(printed)
                }));
            });
            let last = answers.len() - 1;
            let breakdown = answers[last].as_ref().err().filter(|fault| fault.kind != FaultKind::Refusal);
            if self.seeks_breakdowns && breakdown.is_some() {
                answers.resize_with(cases.len(), || Err(Fault::stopped()));
                break;
            }
            let answered = breakdown.is_none() || answers[done..].iter().any(Answer::is_ok);
            // An engine that can't start won't for the next case either, foreseen or not.
            let is_foreseen = |fault: &Fault| fault.kind != FaultKind::Unavailable && expects_fault(cases[last]);
            let breakdown = breakdown.filter(|fault| !call.is_stopped() && !is_foreseen(fault));
            self.health.lock().unwrap().note(next.suite, answered, breakdown.map(|fault| &**fault));
        }
        self.idle.lock().unwrap().push(session);
        answers
    }
}

impl Health {
    fn verdict(&self, suite: &Suite) -> Option<Box<Fault>> {
        self.given_up.clone().or_else(|| self.by_suite.get(&suite.name)?.given_up.clone())
    }

    fn note(&mut self, suite: &Suite, answered: bool, breakdown: Option<&Fault>) {
        let streak = self.by_suite.entry(suite.name.clone()).or_default();
        if answered {
            (self.ever_answered, streak.proven, streak.crashes, streak.runaways) = (true, true, 0, 0);
        }
        let Some(fault) = breakdown else { return };
        let gave_up = |count: u32| {
            let message = format!("{GIVEN_UP} after {count} failures in a row; it last {}", fault.message);
            Box::new(Fault { kind: FaultKind::Unavailable, message, stderr: fault.stderr.clone() })
        };
        match fault.kind {
            FaultKind::Unavailable => self.given_up = Some(Box::new(fault.clone())),
            FaultKind::Runaway => streak.runaways += 1,
            FaultKind::Crash | FaultKind::Refusal => streak.crashes += 1,
        }
        let crashes = if streak.proven { CRASHES_ONCE_PROVEN } else { CRASHES };
        if streak.given_up.is_none() && (streak.runaways >= RUNAWAYS || streak.crashes >= crashes) {
            streak.given_up = Some(gave_up(if streak.runaways >= RUNAWAYS { RUNAWAYS } else { crashes }));
            // One bad suite shouldn't cost the others their verdict, but an engine that never works fails them all.
            let lost = self.by_suite.values().filter_map(|streak| streak.given_up.as_ref());
            self.given_up = self.given_up.take().or(lost.filter(|_| !self.ever_answered).nth(1).cloned());
        }
    }
}
