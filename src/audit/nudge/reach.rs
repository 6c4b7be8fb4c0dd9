//! Finds out which engines the nudge can reach, and which functions a suite makes them call.

use super::findings::{Detection, NoCalls, NudgeFindings};
use super::nudger::{NudgeTarget, Nudger};
use crate::audit::rerun::{AnswerChange, EngineWork, SuiteCases, unmeasurable};
use crate::audit::result::{AuditResult, EngineFailures};
use crate::engine::maths::preload::MathsChange;
use crate::engine::maths::probe::MathsProbe;
use crate::engine::maths::{Obstacle, UnreachedEngine};
use crate::error::Result;
use crate::parallel;
use crate::plan::SuiteId;
use crate::project::EngineId;
use crate::suite::Case;

/// A run under a nudge that only watches.
struct WatchedRun {
    target: NudgeTarget,
    /// Why some of the engine was out of reach.
    obstacle: Option<Obstacle>,
    failures: EngineFailures,
}

/// What is known to be out of reach before any case has run.
pub fn probe(nudger: &Nudger, engine: EngineId) -> Result<Vec<UnreachedEngine>> {
    let probed = MathsProbe::new(&nudger.auditor.runner.built, engine, &nudger.preload, MathsChange::NONE)?;
    let probed = probed.find_own_functions();
    let mut obstacles = Vec::new();
    if probed.own_functions.len() == probed.answered.len() {
        obstacles.extend(probed.obstacle);
    }
    if obstacles.is_empty() && !probed.own_functions.is_empty() {
        obstacles
            .push(Obstacle::OwnFunctions { functions: probed.own_functions.into_iter().map(Into::into).collect() });
    }
    Ok(obstacles.iter().map(|obstacle| obstacle.of_engine(&nudger.name(engine))).collect())
}

/// Runs a suite under a nudge that only watches. Gives the engines that call a function, and reports the others.
pub fn targets(
    nudger: &Nudger,
    suite: SuiteId,
    engines: &[EngineId],
    audit: &mut AuditResult<NudgeFindings>,
) -> Result<Vec<NudgeTarget>> {
    let plan = nudger.auditor.plan;
    let mut works = Vec::new();
    for &engine in engines {
        // The gate would notice nothing in a case that the engine is known to fail.
        let is_known_failure = |case: Case| plan.known.excused(case, &case.id()).contains(engine);
        let numbers = nudger.auditor.numbers(suite, engine, is_known_failure);
        if !numbers.is_empty() {
            works.push(EngineWork { engine, suites: vec![SuiteCases { suite, numbers }] });
        }
    }
    let jobs = nudger.auditor.runner.jobs;
    let jobs_each = jobs.div_ceil(works.len().max(1));
    let mut targets = Vec::new();
    for watched in parallel::map(works, jobs, |work| watch(nudger, work, jobs_each)) {
        let WatchedRun { target, obstacle, failures } = watched?;
        if !failures.is_empty() {
            audit.failures.merge(failures);
            continue;
        }
        let engine = nudger.name(target.work.engine);
        let has_calls = !target.functions.is_empty();
        if let Some(obstacle) = obstacle {
            audit.found.add_unreached(UnreachedEngine { partly: has_calls, ..obstacle.of_engine(&engine) });
        } else if !has_calls {
            audit.found.no_calls.push(NoCalls { suite: plan.suite(suite).suite.name.to_string(), engine });
        }
        if has_calls {
            targets.push(target);
        }
    }
    Ok(targets)
}

fn watch(nudger: &Nudger, work: EngineWork, jobs: usize) -> Result<WatchedRun> {
    let plain = nudger.plain_env(work.engine);
    let (watching, notes) = nudger.changed_env(work.engine, MathsChange::NONE)?;
    let (recording, mut failures) = nudger.auditor.record(&work, watching, jobs)?;
    let target = NudgeTarget { work, recording, functions: notes.called() };
    // An engine that varies by itself would seem to detect every nudge.
    if failures.is_empty()
        && !target.functions.is_empty()
        && let Some(Detection { case, change }) = nudger.first_change(&target, plain.clone())?
    {
        let message = "gave two answers with no nudge at all; the `repeat` audit looks for the cause".into();
        let error = match change {
            AnswerChange::Error(error) => error,
            AnswerChange::Difference(_) => unmeasurable(&nudger.name(target.work.engine), message),
        };
        failures.add(case, error);
    }
    let obstacle = notes.obstacle()?.or_else(|| notes.power_operator());
    Ok(WatchedRun { target, obstacle, failures })
}
