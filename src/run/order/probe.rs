//! Runs one case in new processes, after some others, and judges it as the gate does.

use std::ops::ControlFlow;
use std::time::Instant;

use crate::compare::files::SourceFiles;
use crate::engine::{Answer, AskOptions, Printed};
use crate::explain::trace::rules::StepRules;
use crate::explain::trace::{TraceComparison, TraceExtent};
use crate::judge::lineup::Lineup;
use crate::judge::outcome::{Outcome, Status};
use crate::judge::referee::Referee;
use crate::plan::{Plan, PlannedSuite, SuiteWork};
use crate::project::{ByEngine, EngineId, EngineSet, Project};
use crate::run::runner::Runner;
use crate::schedule::{self, EarlierCases};
use crate::suite::Case;

pub struct Prober<'a> {
    pub plan: &'a Plan<'a>,
    pub runner: &'a Runner<'a>,
    pub planned: &'a PlannedSuite,
    pub case: Case<'a>,
    /// Those of its first run. Only the `exec` engines' are used.
    pub answers: &'a ByEngine<Answer>,
}

/// One more run of the case.
pub struct Probe {
    pub outcome: Outcome,
    answers: ByEngine<Answer>,
}

/// The deadline came first, or the engines couldn't be started.
pub struct Unfinished;

/// The engines that answer several cases in one process.
pub fn long_lived(project: &Project) -> EngineSet {
    project.engines_where(|config| !config.is_exec())
}

/// Whether the case failed through what its engines did, and not through the state of its golden.
pub fn engines_failed(outcome: &Outcome) -> bool {
    matches!(outcome.status, Status::Error | Status::Differ)
}

impl Probe {
    pub fn fails(&self) -> bool {
        engines_failed(&self.outcome)
    }
}

impl Prober<'_> {
    /// The engines that are run again.
    pub fn engines(&self) -> EngineSet {
        self.answers.engines().and(long_lived(self.plan.project))
    }

    /// Whether `case` is one that any of them is given.
    pub fn shares_an_engine(&self, case: Case) -> bool {
        !case.entry.engines.and(self.engines()).is_empty()
    }

    pub fn after(&self, earlier: &[Case], deadline: Instant) -> Result<Probe, Unfinished> {
        let mut answers = self.ask(earlier, deadline).ok_or(Unfinished)?;
        for engine in self.answers.engines().without(self.engines()).iter() {
            answers.insert(engine, self.answers[engine].clone());
        }
        let outcome = Referee::new(self.plan, self.planned.id, self.case, &answers).judge().map_err(|_| Unfinished)?;
        Ok(Probe { outcome, answers })
    }

    fn ask(&self, earlier: &[Case], deadline: Instant) -> Option<ByEngine<Answer>> {
        let engines = self.engines();
        if Instant::now() >= deadline {
            return None;
        }
        let pool = self.runner.subprocess_pool(engines).ok()?.after(EarlierCases { cases: earlier.into(), engines });
        let work = [SuiteWork { numbers: &[self.case.number], engines, ..self.planned.work() }];
        let options = &AskOptions::default();
        let mut taken = None;
        let take = |_, _: Case, answers: &mut ByEngine<Answer>| Ok(std::mem::take(answers));
        let mut keep = |answers, _| {
            taken = Some(answers);
            Ok(ControlFlow::Continue(()))
        };
        options.until(deadline, || schedule::run(&pool, &work, options, &take, &mut keep)).ok()?;
        taken.filter(|_| !options.is_cancelled())
    }

    /// The engines whose answers in the two probes differ.
    pub fn changed_engines(&self, one: &Probe, other: &Probe) -> EngineSet {
        let has_changed = |&engine: &EngineId| match (&one.answers[engine], &other.answers[engine]) {
            (Ok(one), Ok(other)) => !self.agree(engine, one, other),
            (Err(one), Err(other)) => one.cause != other.cause,
            _ => true,
        };
        self.engines().iter().filter(has_changed).collect()
    }

    fn agree(&self, engine: EngineId, one: &Printed, other: &Printed) -> bool {
        let name = self.plan.project.engine_name(engine);
        let sources = [one, other].map(|printed| SourceFiles::of_engine(name, &printed.transcript));
        let result = Lineup::of_equals(sources.into()).compare(&self.planned.normaliser);
        let traces_agree = one.trace().zip(other.trace()).is_none_or(|(one, other)| {
            let rules = StepRules { normaliser: &self.planned.normaliser, engines: [name; 2] };
            let traces = TraceComparison::between([one, other], &rules, TraceExtent::ToMaterialDifference);
            traces.is_ok_and(|traces| traces.first.is_none() && traces.early_end.is_none())
        });
        traces_agree && result.is_ok_and(|result| result.differences.is_empty())
    }
}
