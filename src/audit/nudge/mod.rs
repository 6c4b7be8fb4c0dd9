//! Finds the smallest error in an engine's maths library that each suite would notice.

mod findings;
mod nudger;
mod reach;
mod search;

use super::rerun::Auditor;
use super::result::{AuditResult, EngineFailures};
use crate::engine::maths::preload::Preload;
use crate::error::Result;
use crate::parallel;
use crate::project::Project;
use crate::run::Stages;
pub use findings::{Detection, NudgeFindings, Sensitivity};
use nudger::Nudger;

pub fn audit(project: &Project, stages: Stages) -> Result<AuditResult<NudgeFindings>> {
    let mut audit = AuditResult::measured(NudgeFindings::default(), EngineFailures::default());
    Auditor::for_each_stage(stages, |auditor| {
        nudge_stage(Nudger { auditor, preload: Preload::new(project)? }, &mut audit)
    })?;
    Ok(audit)
}

fn nudge_stage(nudger: Nudger, audit: &mut AuditResult<NudgeFindings>) -> Result<()> {
    let auditor = nudger.auditor;
    let mut engines = Vec::new();
    let probed =
        parallel::map(auditor.plan.live.iter().collect(), auditor.runner.jobs, |engine| reach::probe(&nudger, engine));
    for (engine, unreached) in auditor.plan.live.iter().zip(probed) {
        let unreached = unreached?;
        if unreached.iter().all(|unreached| unreached.partly) {
            engines.push(engine);
        }
        unreached.into_iter().for_each(|unreached| audit.found.add_unreached(unreached));
    }
    for planned in &auditor.plan.suites {
        let targets = reach::targets(&nudger, planned.id, &engines, audit)?;
        search::measure(&nudger, &planned.suite.name, &targets, audit)?;
    }
    Ok(())
}
