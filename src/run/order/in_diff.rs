//! Gives `diff` the failure that a run would have, where that takes earlier cases.

use std::time::{Duration, Instant};

use super::confirm::confirm;
use super::names::SharingSuites;
use super::probe::{Prober, engines_failed, long_lived};
use super::search::{History, OrderSearch, SearchResult};
use super::time_limit::TimeLimit;
use crate::error::{Error, Result};
use crate::judge::order::OrderFinding;
use crate::plan::Plan;
use crate::run::inspect::InspectedCase;
use crate::run::review::{self, LastFailedRun};
use crate::run::runner::Runner;
use crate::schedule::EarlierCases;
use crate::suite::Case;

/// For trying a case that passes after earlier ones, where nothing says that it would fail.
const TIME_TO_GLANCE: TimeLimit = TimeLimit { least: Duration::from_secs(1), probes: 6, most: Duration::from_secs(4) };
/// For the same, once something does. It outlasts the default timeout, since the failure may be a hang.
const TIME_TO_FIND: TimeLimit = TimeLimit { least: Duration::from_secs(40), probes: 6, most: Duration::from_secs(120) };
/// For each later step of a search.
const TIME_PER_STEP: Duration = Duration::from_secs(20);

pub struct DiffOrder<'a> {
    plan: &'a Plan<'a>,
    suites: SharingSuites<'a>,
    /// What `--after` names.
    after: &'a [String],
}

impl<'a> DiffOrder<'a> {
    pub fn new(plan: &'a Plan<'a>, after: &'a [String]) -> Result<Self> {
        let (planned, _) = plan.only_case()?;
        Ok(Self { plan, suites: SharingSuites::new(plan.project, &planned.suite)?, after })
    }

    /// Runs the case. If it fails only after earlier cases, `runner` from now on gives those to each process first.
    pub fn inspect<'r>(&'r self, runner: &mut Runner<'r>) -> Result<InspectedCase<'r>> {
        let (planned, case) = self.plan.only_case()?;
        let last_run = LastFailedRun::if_failed(self.plan.project, &case.id());
        let mut inspected =
            if self.after.is_empty() { self.alone_first(runner, last_run.as_ref())? } else { self.as_named(runner)? };
        if let Some(last_run) = &last_run {
            last_run.drop_doubted_hints(&planned.suite.name, &mut inspected.outcome);
        }
        Ok(inspected)
    }

    fn as_named<'r>(&'r self, runner: &mut Runner<'r>) -> Result<InspectedCase<'r>> {
        let earlier = self.suites.cases_named(self.after)?;
        self.require_shared_process(&earlier)?;
        let mut inspected = self.run_after(runner, &earlier)?;
        if !engines_failed(&inspected.outcome) {
            return Ok(inspected);
        }
        let prober = prober_of(&inspected, runner);
        if prober.after(&[], Instant::now() + TIME_PER_STEP).is_ok_and(|alone| !alone.fails()) {
            let finding = confirm(&prober, &earlier, TIME_PER_STEP);
            review::add_finding(&mut inspected.outcome, finding);
        }
        Ok(inspected)
    }

    fn alone_first<'r>(
        &'r self,
        runner: &mut Runner<'r>,
        last_run: Option<&LastFailedRun>,
    ) -> Result<InspectedCase<'r>> {
        let (planned, case) = self.plan.only_case()?;
        let mut inspected = InspectedCase::run(self.plan, runner, runner.pool(), planned, case)?;
        if engines_failed(&inspected.outcome) || self.plan.live.and(long_lived(self.plan.project)).is_empty() {
            return Ok(inspected);
        }
        // Then it has been fixed since.
        if last_run.is_some_and(|last_run| last_run.has_failed_alone(&case.id())) {
            return Ok(inspected);
        }
        runner.pool().close_sessions();
        let has_grounds = last_run.is_some_and(LastFailedRun::may_depend_on_order);
        let search = OrderSearch {
            prober: &prober_of(&inspected, runner),
            failure: None,
            time_to_find: if has_grounds { TIME_TO_FIND } else { TIME_TO_GLANCE },
            time_per_step: TIME_PER_STEP,
        };
        let mut finding = match search.run(self.histories(case, last_run)) {
            SearchResult::Failed(finding) => finding,
            SearchResult::Unfinished if last_run.is_some() => OrderFinding::OutOfTime,
            SearchResult::Unfinished | SearchResult::AlwaysPassed => return Ok(inspected),
        };
        if let Some(dependence) = finding.dependence() {
            inspected = self.run_after(runner, &self.suites.cases_named(&dependence.after)?)?;
            if !engines_failed(&inspected.outcome) {
                finding = OrderFinding::Chance;
            }
        }
        review::add_finding(&mut inspected.outcome, finding);
        Ok(inspected)
    }

    /// The sequences that the last run found, and then all that a whole run has before `case`.
    fn histories<'r>(&'r self, case: Case<'r>, last_run: Option<&LastFailedRun>) -> Vec<History<'r>> {
        let mut histories: Vec<History> = Vec::new();
        for names in last_run.into_iter().flat_map(|last_run| last_run.sequences(&case.id())) {
            // The suites may have changed since.
            if let Ok(cases) = self.suites.cases_named(names) {
                histories.push(Box::new(cases.into_iter().rev()));
            }
        }
        histories.push(Box::new(self.suites.before(case)));
        histories
    }

    fn run_after<'r>(&'r self, runner: &mut Runner<'r>, earlier: &[Case<'r>]) -> Result<InspectedCase<'r>> {
        let (planned, case) = self.plan.only_case()?;
        runner.start_after(EarlierCases { cases: earlier.into(), engines: long_lived(self.plan.project) })?;
        InspectedCase::run(self.plan, runner, runner.pool(), planned, case)
    }

    /// A case of `--after` that no process gets would have no effect.
    fn require_shared_process(&self, earlier: &[Case]) -> Result<()> {
        let project = self.plan.project;
        let (_, case) = self.plan.only_case()?;
        let is_shared = |other: &Case| {
            let mut engines = other.entry.engines.and(self.plan.live).and(long_lived(project)).iter();
            engines.any(|engine| !project.engine(engine).is_batch() || other.suite.name == case.suite.name)
        };
        let Some(other) = earlier.iter().find(|other| !is_shared(other)) else { return Ok(()) };
        Err(Error::new(format!("no engine runs {} and {} in one process", other.id(), case.id()))
            .help("an `exec` engine has a process per case, and a `batch` engine one per suite"))
    }
}

fn prober_of<'a>(inspected: &'a InspectedCase, runner: &'a Runner) -> Prober<'a> {
    let InspectedCase { plan, planned, case, answers, .. } = inspected;
    Prober { plan, runner, planned, case: *case, answers }
}
