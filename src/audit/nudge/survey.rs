//! Finds out which engines the nudge can reach, and which functions a suite makes them call.

use super::preload::Nudge;
use super::{Detection, NoCalls, Nudger, Nudges, Subject, Unreached};
use crate::audit::maths::{self, FUNCTIONS};
use crate::audit::rerun::{Change, EngineWork, unmeasurable};
use crate::audit::result::{AuditResult, Failures};
use crate::error::Result;
use crate::parallel;
use crate::plan::SuiteId;
use crate::project::EngineId;
use crate::suite::Case;

const SAMPLES: usize = 16;

impl Nudger<'_> {
    /// Asks an engine with a kit for each function, nudged and not. One that doesn't move is out of reach.
    pub fn probe(&self, engine: EngineId) -> Result<Option<Unreached>> {
        if self.auditor.runner.spec(engine).config.program().is_some() {
            return Ok(None);
        }
        let runner = self.auditor.runner;
        let sample =
            |env| maths::sample(runner, &runner.pool_with_env(engine, env)?.with_jobs(1), engine, &FUNCTIONS, SAMPLES);
        let before: Vec<_> = sample(self.plain(engine).clone())?.into_iter().flatten().collect();
        if before.is_empty() {
            return Ok(None);
        }
        let (nudged, notes) = self.preload.apply(self.plain(engine), Nudge { up: 1.0, ..Nudge::default() })?;
        let after = sample(nudged).unwrap_or_default().into_iter().flatten();
        let pairs = FUNCTIONS.iter().zip(before.into_iter().zip(after));
        let unmoved: Vec<_> =
            pairs.filter(|(_, (before, after))| before == after).map(|(function, _)| function.name).collect();
        if unmoved.is_empty() {
            return Ok(None);
        }
        let (partly, own) = (unmoved.len() < FUNCTIONS.len(), || format!("it has its own {}", unmoved.join(", ")));
        Ok(Some(Unreached {
            engine: self.name(engine),
            partly,
            reason: self.preload.obstacle(&notes)?.unwrap_or_else(own),
        }))
    }

    /// Runs a suite under a nudge that only watches. Gives the engines that call a function, and reports the others.
    pub fn survey(
        &self,
        suite: SuiteId,
        engines: &[EngineId],
        audit: &mut AuditResult<Nudges>,
    ) -> Result<Vec<Subject>> {
        let plan = self.auditor.plan;
        let jobs = self.auditor.runner.jobs;
        let work = |&engine: &EngineId| {
            // The gate would notice nothing in a case on which the engine is excused.
            let excused = |case: Case| {
                plan.known.matching(case, &case.id()).any(|entry| plan.known.entries[entry].engine == engine)
            };
            let numbers = self.auditor.numbers(suite, engine, excused);
            (!numbers.is_empty()).then(|| EngineWork { engine, suites: vec![(suite, numbers)] })
        };
        let works: Vec<EngineWork> = engines.iter().filter_map(work).collect();
        let jobs_each = jobs.div_ceil(works.len().max(1));
        let mut subjects = Vec::new();
        for watched in parallel::map(works, jobs, |work| self.watch(work, jobs_each)) {
            let (subject, obstacle, failures) = watched?;
            let (engine, calls) = (self.name(subject.work.engine), !subject.functions.is_empty());
            if !failures.0.is_empty() {
                audit.failures.merge(failures);
                continue;
            }
            if let Some(reason) = obstacle {
                let unreached = Unreached { engine, partly: calls, reason };
                if !audit.found.unreached.contains(&unreached) {
                    audit.found.unreached.push(unreached);
                }
            } else if !calls {
                audit.found.no_calls.push(NoCalls { suite: plan.suite(suite).suite.name.to_string(), engine });
            }
            subjects.extend(calls.then_some(subject));
        }
        Ok(subjects)
    }

    fn watch(&self, work: EngineWork, jobs: usize) -> Result<(Subject, Option<String>, Failures)> {
        let plain = self.plain(work.engine);
        let (watching, notes) = self.preload.apply(plain, Nudge::default())?;
        let (recording, mut failures) = self.auditor.record(&work, watching, jobs)?;
        let subject = Subject { work, recording, functions: notes.called() };
        // An engine that varies by itself would seem to detect every nudge.
        if failures.0.is_empty()
            && !subject.functions.is_empty()
            && let Some(Detection { case, change }) = self.first_change(&subject, plain.clone())?
        {
            let message = "gave two answers with no nudge at all; `parity audit repeat` looks for the cause".into();
            let error = match change {
                Change::Error(error) => error,
                Change::Difference(_) => unmeasurable(&self.name(subject.work.engine), message),
            };
            failures.add(case, error);
        }
        Ok((subject, self.preload.obstacle(&notes)?, failures))
    }
}
