//! The running engines. Sessions stay alive from one suite, and one call, to the next.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashSet;

use super::member::Member;
use super::outcome::{EngineError, Time};
use super::schedule::Schedule;
use crate::engine::surroundings::Surroundings;
use crate::engine::{Answer, Call, Engine};
use crate::error::Result;
use crate::parallel;
use crate::project::command::Words;
use crate::project::{EngineSet, Project};
use crate::suite::{Case, Suite};

/// Some of a suite's cases, for some engines. A case runs on those of them that it names.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub suite: &'a Suite,
    pub numbers: &'a [u32],
    pub engines: EngineSet,
}

/// Makes something of each case's answers, on whichever thread is free.
pub trait Judge: Sync {
    type Verdict: Send;

    /// `answers` is by engine number, with `None` for an engine that wasn't asked. `part` numbers the parts from 0.
    fn judge(&self, part: usize, case: Case, answers: &mut [Option<Answer>]) -> Result<Self::Verdict>;

    /// Whether a breakdown here is foreseen, and so no reason to give the engine up.
    fn expects_fault(&self, _case: Case, _engine: usize) -> bool {
        false
    }
}

impl<T: Send, F: Fn(usize, Case, &mut [Option<Answer>]) -> Result<T> + Sync> Judge for F {
    type Verdict = T;

    fn judge(&self, part: usize, case: Case, answers: &mut [Option<Answer>]) -> Result<T> {
        self(part, case, answers)
    }
}

pub struct Pool<'a> {
    project: &'a Project,
    /// By engine number.
    pub(super) members: Vec<Option<Member>>,
    pub(super) jobs: usize,
    set_up: Mutex<HashSet<Arc<str>>>,
}

impl<'a> Pool<'a> {
    pub fn new(project: &'a Project, engines: Vec<Option<Arc<dyn Engine>>>, jobs: usize) -> Self {
        Self {
            project,
            members: engines.into_iter().map(|engine| engine.map(Member::new)).collect(),
            jobs,
            set_up: Mutex::default(),
        }
    }

    /// A pool of other `engines`, in which no `setup` that has run here runs again.
    pub fn sequel(&self, engines: Vec<Option<Arc<dyn Engine>>>) -> Self {
        Self { set_up: self.set_up.lock().unwrap().clone().into(), ..Self::new(self.project, engines, self.jobs) }
    }

    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// For a caller that stops at the first breakdown. No engine is given up, and the cases that were queued behind
    /// a breakdown count as stopped, so that it needn't wait for each of them to time out too.
    pub fn seeking_breakdowns(mut self) -> Self {
        self.members.iter_mut().flatten().for_each(|member| member.seeks_breakdowns = true);
        self
    }

    /// Finds a missing program, op or placeholder before anything runs.
    pub fn check(&self, parts: &[Part]) -> Result<()> {
        let checks = parts.iter().flat_map(|part| part.engines.iter().map(move |engine| (part, engine)));
        let checks: Vec<_> = checks.filter(|(_, engine)| self.member(*engine).engine.has_templates()).collect();
        let check = |(part, engine): (&Part, usize)| {
            let cases = part.numbers.iter().map(|&number| part.suite.case(number));
            cases
                .filter(|case| case.entry.engines.contains(engine))
                .try_for_each(|case| self.member(engine).engine.check(case))
        };
        parallel::map(checks, self.jobs, check).into_iter().collect()
    }

    /// Runs `parts`, and hands `sink` each case's verdict in order until it breaks.
    pub fn run<J: Judge>(
        &self,
        parts: &[Part],
        trace: bool,
        judge: &J,
        mut sink: impl FnMut(J::Verdict) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Time>> {
        let (call, mut times, mut first) = (Call::new(trace), Vec::new(), 0);
        for stage in parts.chunk_by(|one, next| one.suite.runs_beside(next.suite)) {
            if call.is_stopped() {
                break;
            }
            self.set_up(stage[0])?;
            for ((part, engine), time) in Schedule::new(self, stage, first, &call, judge).run(&mut sink)? {
                times.push(self.time(&stage[part], engine, time));
            }
            first += stage.len();
        }
        Ok(times)
    }

    /// The answers to one case, by engine number.
    pub fn ask(&self, part: Part, trace: bool) -> Result<Vec<Option<Answer>>> {
        Ok(self.ask_timed(part, trace)?.0)
    }

    pub fn ask_timed(&self, part: Part, trace: bool) -> Result<(Vec<Option<Answer>>, Vec<Time>)> {
        let take =
            |_: usize, _: Case, answers: &mut [Option<Answer>]| Ok(answers.iter_mut().map(Option::take).collect());
        let mut taken = Vec::new();
        let times = self.run(&[part], trace, &take, |answers| {
            taken = answers;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((taken, times))
    }

    /// Those of `engines` that could give a trace of `case`.
    pub fn able_to_trace(&self, case: Case, engines: EngineSet) -> EngineSet {
        engines.iter().filter(|&engine| self.member(engine).engine.can_trace(case)).collect()
    }

    fn time(&self, part: &Part, engine: usize, time: Duration) -> Time {
        Time {
            suite: part.suite.name.to_string(),
            engine: self.project.engine_name(engine).into(),
            seconds: time.as_secs_f64(),
        }
    }

    /// Runs the suite's `setup`, unless that has been done.
    pub fn set_up(&self, Part { suite, numbers, .. }: Part) -> Result<()> {
        let Some(setup) = suite.setup.as_ref().filter(|_| !numbers.is_empty()) else { return Ok(()) };
        if !self.set_up.lock().unwrap().insert(suite.name.clone()) {
            return Ok(());
        }
        let surroundings = Surroundings::of_project(self.project);
        let step = |command| surroundings.run_step("`setup`", &surroundings.fill(&Words::new(command)?)?).map(drop);
        setup.0.iter().try_for_each(step).map_err(|error| suite.document.locate(setup.span, error))
    }

    pub(super) fn member(&self, engine: usize) -> &Member {
        self.members[engine].as_ref().expect("a part names only engines of the pool")
    }

    /// Ends every session, and gives what each engine did wrong on the way out.
    pub fn close(self) -> Vec<EngineError> {
        let members = self.members.into_iter().enumerate().filter_map(|(engine, member)| Some((engine, member?)));
        let sessions: Vec<_> = members
            .flat_map(|(engine, member)| member.into_sessions().into_iter().map(move |session| (engine, session)))
            .collect();
        let closed =
            parallel::map(sessions, usize::MAX, |(engine, session)| session.close().err().map(|fault| (engine, fault)));
        let mut faults: Vec<_> = closed.into_iter().flatten().collect();
        faults.dedup_by_key(|(engine, _)| *engine);
        faults.iter().map(|(engine, fault)| EngineError::new(self.project.engine_name(*engine), fault)).collect()
    }
}
