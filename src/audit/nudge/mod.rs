//! Finds the smallest error in an engine's maths library that each suite would notice.

mod findings;
mod nudger;
mod preload;
mod reach;
mod search;

use super::rerun::Auditor;
use super::result::{AuditResult, EngineFailures};
use crate::error::Result;
use crate::parallel;
pub use findings::{Detection, NudgeFindings, Sensitivity, UnreachedEngine};
use nudger::Nudger;
use preload::Preload;

pub fn audit(auditor: &Auditor) -> Result<AuditResult<NudgeFindings>> {
    let nudger = Nudger { auditor, preload: Preload::new(auditor.plan.project)? };
    let mut audit = AuditResult::measured(NudgeFindings::default(), EngineFailures::default());
    let mut engines = Vec::new();
    let probed =
        parallel::map(auditor.plan.live.iter().collect(), auditor.runner.jobs, |engine| reach::probe(&nudger, engine));
    for (engine, unreached) in auditor.plan.live.iter().zip(probed) {
        let unreached = unreached?;
        if unreached.as_ref().is_none_or(|unreached| unreached.partly) {
            engines.push(engine);
        }
        audit.found.unreached.extend(unreached);
    }
    for planned in &auditor.plan.suites {
        auditor.enter(planned.id)?;
        let targets = reach::targets(&nudger, planned.id, &engines, &mut audit)?;
        search::measure(&nudger, &planned.suite.name, &targets, &mut audit)?;
    }
    Ok(audit)
}
