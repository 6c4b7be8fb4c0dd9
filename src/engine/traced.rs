//! An engine as `--bits` asks it: each answer has the case's ordinary lines, and its trace beside them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashMap;

use super::fault::Fault;
use super::interface::{
    Answer, AnswerStream, AskOptions, BitsAnswer, BitsEngine, Engine, Pace, Printed, Session, Tracing,
};
use crate::error::Result;
use crate::output::steps::{has_steps, without_steps};
use crate::project::by_op::ByOp;
use crate::project::command::Command;
use crate::project::engine_config::EngineConfig;
use crate::suite::Case;

pub struct TracedEngine {
    engine: Arc<dyn Engine>,
    bits: Arc<BitsEngine>,
    source: TraceSource,
}

enum TraceSource {
    Nowhere,
    /// An `exec` engine's `trace`.
    OwnCommand(ByOp<Command>),
    /// The steps come among the ordinary lines. The map has each op that has had steps.
    AmongLines(Mutex<HashMap<String, OrdinaryLines>>),
}

/// What an op prints when it isn't asked for a trace.
#[derive(Clone, Copy, PartialEq)]
enum OrdinaryLines {
    /// So they can be picked out of a trace, and one request will do.
    AreNoSteps,
    /// Some start with `step=` too.
    LookLikeSteps,
}

impl TracedEngine {
    pub fn new(engine: Arc<dyn Engine>, config: &EngineConfig, bits: Arc<BitsEngine>) -> Self {
        let source = match config.program().map(|program| &program.trace) {
            None => TraceSource::AmongLines(Mutex::default()),
            Some(Some(trace)) => TraceSource::OwnCommand(trace.value.clone()),
            Some(None) => TraceSource::Nowhere,
        };
        Self { engine, bits, source }
    }
}

impl Engine for TracedEngine {
    fn check(&self, cases: &mut dyn Iterator<Item = Case>) -> Result<()> {
        self.engine.check(cases)
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        let first = self.engine.clone().session();
        let second = SecondRequests { session: self.engine.clone().session(), engine: self };
        Box::new(TracedSession { first, first_options: AskOptions::default(), second })
    }

    fn pace(&self) -> Pace {
        self.engine.pace()
    }
}

struct TracedSession {
    /// It is asked for every case.
    first: Box<dyn Session>,
    first_options: AskOptions,
    second: SecondRequests,
}

/// Asks for whichever of the lines and the trace a first answer lacks. Its session starts only if it is needed.
struct SecondRequests {
    engine: Arc<TracedEngine>,
    session: Box<dyn Session>,
}

impl Session for TracedSession {
    fn ask<'a>(&'a mut self, cases: &'a [Case<'a>], options: &'a AskOptions) -> AnswerStream<'a> {
        if options.tracing == Tracing::On {
            return self.first.ask(cases, options);
        }
        let has_steps_among_lines = matches!(self.second.engine.source, TraceSource::AmongLines(_));
        self.first_options = options.with_tracing(if has_steps_among_lines { Tracing::On } else { Tracing::Off });
        let answers = self.first.ask(cases, &self.first_options).zip(cases);
        Box::new(answers.map(|(answer, case)| self.second.complete(answer?, *case, options)))
    }

    fn correct_times(&self, waits: &mut [Duration]) {
        self.first.correct_times(waits);
    }

    fn close(self: Box<Self>) -> std::result::Result<(), Box<Fault>> {
        self.first.close().and(self.second.session.close())
    }
}

impl SecondRequests {
    fn complete(&mut self, first: Printed, case: Case, options: &AskOptions) -> Answer {
        let engine = self.engine.clone();
        let (printed, trace) = match &engine.source {
            TraceSource::OwnCommand(commands) if commands.get(case.op()).is_some() => {
                let traced =
                    self.session.ask_one(case, &options.with_tracing(Tracing::On)).map_err(note_that_it_was_tracing)?;
                let trace = traced.transcript.text;
                (first, has_steps(&trace)?.then_some(trace))
            }
            TraceSource::AmongLines(ops) if has_steps(&first.transcript.text)? => {
                let known = ops.lock().unwrap().get(case.op()).copied();
                let trace = first.transcript.text;
                if known == Some(OrdinaryLines::AreNoSteps) {
                    (Printed { transcript: without_steps(&trace)?.into(), ..first }, Some(trace))
                } else {
                    let printed = self.session.ask_one(case, options)?;
                    let look_alike = known.is_some() || has_steps(&printed.transcript.text)?;
                    let lines = if look_alike { OrdinaryLines::LookLikeSteps } else { OrdinaryLines::AreNoSteps };
                    ops.lock().unwrap().insert(case.op().into(), lines);
                    (printed, Some(trace))
                }
            }
            _ => (first, None),
        };
        Ok(Printed { bits: Some(Box::new(BitsAnswer { trace, engine: engine.bits.clone() })), ..printed })
    }
}

fn note_that_it_was_tracing(mut fault: Box<Fault>) -> Box<Fault> {
    fault.note.get_or_insert_with(|| "that was its `trace` command".into());
    fault
}
