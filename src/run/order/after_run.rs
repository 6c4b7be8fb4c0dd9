//! Looks into a few of a run's failures, once its cases are done.

use std::time::{Duration, Instant};

use super::probe::{Prober, Unfinished, engines_failed, long_lived};
use super::search::{History, OrderSearch, SearchResult};
use super::time_limit::TimeLimit;
use crate::engine::{Answer, Cause, FaultKind};
use crate::judge::order::OrderFinding;
use crate::judge::outcome::Outcome;
use crate::plan::{Plan, SuiteId};
use crate::project::ByEngine;
use crate::run::review::{self, Rerun, RerunResult};
use crate::run::runner::Runner;
use crate::schedule::SessionHistory;
use crate::suite::Case;

/// How many failures of a run are looked into, and how many of those may be alike.
const MOST_SUSPECTS: usize = 8;
const MOST_ALIKE: usize = 3;
/// For running all of them alone. This is all that ordinary failures can cost.
const TIME_ALONE: Duration = Duration::from_secs(2);
/// For each of a search's three steps.
const TIME_PER_STEP: TimeLimit = TimeLimit { least: Duration::from_secs(5), probes: 30, most: Duration::from_secs(12) };
/// No search starts once the earlier ones have taken this long together.
const TIME_FOR_MORE_SEARCHES: Duration = Duration::from_secs(3);

/// What the engines gave for a case that failed.
pub struct FailedAnswers {
    number: u32,
    answers: ByEngine<Answer>,
}

/// The failures that may depend on earlier cases. Its limits are for all stages together.
#[derive(Default)]
pub struct Suspects {
    waiting: Vec<Suspect>,
    chosen: usize,
    spent_alone: Duration,
    spent_searching: Duration,
}

struct Suspect {
    outcome: Outcome,
    first_run: FailedAnswers,
    /// How many suspects before it are like it.
    earlier_alike: usize,
}

impl FailedAnswers {
    /// Takes `answers`, if running the case again could explain `outcome`.
    pub fn take(plan: &Plan, case: Case, outcome: &Outcome, answers: &mut ByEngine<Answer>) -> Option<Box<Self>> {
        let is_pointless = |cause: &Cause| {
            cause.kind() == FaultKind::Unavailable || matches!(cause, Cause::Flooded { .. } | Cause::NotReady { .. })
        };
        let could_be_explained = engines_failed(outcome)
            && !answers.engines().and(long_lived(plan.project)).is_empty()
            && !outcome.errors.iter().any(|error| is_pointless(&error.cause));
        could_be_explained.then(|| Box::new(Self { number: case.number, answers: std::mem::take(answers) }))
    }
}

impl Suspects {
    pub fn consider(&mut self, outcome: &Outcome, first_run: FailedAnswers) {
        if self.chosen == MOST_SUSPECTS {
            return;
        }
        let earlier_alike = self.waiting.iter().filter(|suspect| review::fail_alike(&suspect.outcome, outcome)).count();
        if earlier_alike < MOST_ALIKE {
            self.chosen += 1;
            self.waiting.push(Suspect { outcome: outcome.clone(), first_run, earlier_alike });
        }
    }

    /// Runs this stage's suspects again. If there are any, it first ends the sessions of the gate.
    pub fn look_into(&mut self, plan: &Plan, runner: &Runner) -> Vec<Rerun> {
        let mut suspects = std::mem::take(&mut self.waiting);
        if suspects.is_empty() {
            return Vec::new();
        }
        let sessions = runner.pool().histories(long_lived(plan.project));
        runner.pool().close_sessions();
        // A timeout may use up all the time there is.
        suspects.sort_by_key(|suspect| (has_timed_out(&suspect.outcome), suspect.earlier_alike));
        let mut reruns = Vec::new();
        for Suspect { outcome, first_run, .. } in suspects {
            let planned = plan.suite(outcome.suite);
            let case = planned.suite.case(first_run.number);
            let prober = Prober { plan, runner, planned, case, answers: &first_run.answers };
            let has_earlier_cases = cases_before(plan, planned.id, case).any(|other| prober.shares_an_engine(other));
            // An engine that breaks down on every case has had each in a new process.
            let engines_work = first_run.answers.engines().iter().all(|engine| runner.pool().has_answered(engine));
            if has_earlier_cases && engines_work {
                let result = self.rerun(&prober, &outcome, &sessions);
                reruns.push(Rerun { outcome, result });
            }
        }
        reruns
    }

    fn rerun(&mut self, prober: &Prober, failure: &Outcome, sessions: &[SessionHistory]) -> RerunResult {
        let started = Instant::now();
        let alone = prober.after(&[], started + TIME_ALONE.saturating_sub(self.spent_alone));
        let took = started.elapsed();
        self.spent_alone += took;
        match alone {
            Err(Unfinished) => RerunResult::Unknown,
            Ok(probe) if probe.fails() => RerunResult::FailsAlone,
            Ok(_) if self.spent_searching > TIME_FOR_MORE_SEARCHES => RerunResult::PassesAlone(OrderFinding::OutOfTime),
            Ok(_) => {
                let started = Instant::now();
                let failure = Some(failure);
                let time_per_step = TIME_PER_STEP.given(took);
                let search = OrderSearch { prober, failure, time_to_find: TIME_PER_STEP, time_per_step };
                let finding = match search.run(histories(prober, sessions)) {
                    SearchResult::Failed(finding) => finding,
                    SearchResult::AlwaysPassed => OrderFinding::NotRepeated,
                    SearchResult::Unfinished => OrderFinding::OutOfTime,
                };
                self.spent_searching += started.elapsed();
                RerunResult::PassesAlone(finding)
            }
        }
    }
}

fn has_timed_out(outcome: &Outcome) -> bool {
    outcome.errors.iter().any(|error| error.cause.kind() == FaultKind::Runaway)
}

/// What each session that answered the case had before it. Last come all earlier cases, since the sessions of a linked
/// engine are threads of one process.
fn histories<'a>(prober: &Prober<'a>, sessions: &'a [SessionHistory]) -> Vec<History<'a>> {
    let all = || cases_before(prober.plan, prober.planned.id, prober.case);
    let mut histories: Vec<History> = Vec::new();
    for session in sessions.iter().filter(|session| session.has(prober.case)) {
        if !all().all(|case| session.has(case)) {
            histories.push(Box::new(all().filter(|&case| session.has(case))));
        }
    }
    histories.push(Box::new(all()));
    histories
}

/// The cases of this run that come before `case`, the latest first.
fn cases_before<'a>(plan: &'a Plan, suite: SuiteId, case: Case) -> impl Iterator<Item = Case<'a>> + use<'a> {
    let mut works = plan.work();
    works.truncate(suite.place() + 1);
    let own = &mut works[suite.place()];
    own.numbers = &own.numbers[..own.numbers.partition_point(|&number| number < case.number)];
    works.into_iter().rev().flat_map(|work| work.numbers.iter().rev().map(move |&number| work.suite.case(number)))
}
