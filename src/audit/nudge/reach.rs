//! Finds out which engines the nudge can reach, and which functions a suite makes them call.

use super::findings::{Detection, NoCalls, NudgeFindings, UnreachedEngine};
use super::nudger::{NudgeTarget, Nudger};
use super::preload::Nudge;
use crate::audit::maths::{FUNCTIONS, MathsCaller};
use crate::audit::rerun::{AnswerChange, EngineWork, SuiteCases, unmeasurable};
use crate::audit::result::{AuditResult, EngineFailures};
use crate::error::Result;
use crate::parallel;
use crate::plan::SuiteId;
use crate::project::EngineId;
use crate::suite::Case;

const SAMPLES: usize = 16;

/// A run under a nudge that only watches.
struct WatchedRun {
    target: NudgeTarget,
    /// Why some of the engine was out of reach.
    obstacle: Option<String>,
    failures: EngineFailures,
}

/// Asks an engine with a kit for each function, nudged and not. One that doesn't move is out of reach.
pub fn probe(nudger: &Nudger, engine: EngineId) -> Result<Option<UnreachedEngine>> {
    let runner = nudger.auditor.runner;
    if runner.spec(engine).config.program().is_some() {
        return Ok(None);
    }
    let sample = |env| -> Result<Vec<Vec<f64>>> {
        let pool = runner.pool_with_env(engine, env)?.with_jobs(1);
        let samples = MathsCaller { runner, pool: &pool }.sample(engine, &FUNCTIONS, SAMPLES)?;
        Ok(samples.into_iter().flatten().collect())
    };
    let plain = nudger.plain_env(engine);
    let before = sample(plain.clone())?;
    if before.is_empty() {
        return Ok(None);
    }
    let (nudged, notes) = nudger.preload.apply(plain, Nudge { up: 1.0, ..Nudge::default() })?;
    let after = sample(nudged).unwrap_or_default();
    let mut unmoved = Vec::new();
    for (function, (before, after)) in FUNCTIONS.iter().zip(before.iter().zip(&after)) {
        if before == after {
            unmoved.push(function.name);
        }
    }
    if unmoved.is_empty() {
        return Ok(None);
    }
    let reason = nudger.preload.obstacle(&notes)?.unwrap_or_else(|| format!("it has its own {}", unmoved.join(", ")));
    Ok(Some(UnreachedEngine { engine: nudger.name(engine), partly: unmoved.len() < FUNCTIONS.len(), reason }))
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
        if let Some(reason) = obstacle {
            let unreached = UnreachedEngine { engine, partly: has_calls, reason };
            if !audit.found.unreached.contains(&unreached) {
                audit.found.unreached.push(unreached);
            }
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
    let (watching, notes) = nudger.preload.apply(plain, Nudge::default())?;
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
    Ok(WatchedRun { target, obstacle: nudger.preload.obstacle(&notes)?, failures })
}
