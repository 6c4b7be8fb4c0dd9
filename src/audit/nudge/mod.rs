//! Finds the smallest error in an engine's maths library that each suite would notice.

mod ladder;
mod preload;
mod survey;

use std::ops::ControlFlow;

use serde::Serialize;

use super::rerun::Auditor;
use super::rerun::{Change, EngineWork, RecordedAnswers, Replay};
use super::result::{AuditResult, Failures};
use crate::engine::command_env::CommandEnv;
use crate::error::Result;
use crate::parallel;
use crate::project::EngineId;
use preload::Preload;

#[derive(Default, Serialize)]
pub struct Nudges {
    /// One for each suite and engine that calls a function.
    pub suites: Vec<Sensitivity>,
    /// Those that were within reach and call none.
    pub no_calls: Vec<NoCalls>,
    pub unreached: Vec<Unreached>,
}

#[derive(Serialize)]
pub struct Sensitivity {
    pub suite: String,
    pub engine: String,
    pub functions: Vec<&'static str>,
    /// Each nudge of one ulp.
    pub ulps: Vec<UlpNudge>,
    /// The relative error of least size that was detected, with its sign.
    pub smallest_error: Option<f64>,
    pub first_failure: Option<Detection>,
}

#[derive(Serialize)]
pub struct UlpNudge {
    pub nudge: &'static str,
    pub first_failure: Option<Detection>,
}

#[derive(Serialize)]
pub struct Detection {
    /// `None` if the engine failed before or after its cases.
    pub case: Option<String>,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Serialize)]
pub struct NoCalls {
    pub suite: String,
    pub engine: String,
}

#[derive(PartialEq, Serialize)]
pub struct Unreached {
    pub engine: String,
    /// Whether the nudge got hold of another part of it.
    pub partly: bool,
    pub reason: String,
}

/// One engine on one suite, and its answers with the maths left as it is.
struct Subject {
    work: EngineWork,
    recording: RecordedAnswers,
    functions: Vec<&'static str>,
}

struct Nudger<'a> {
    auditor: &'a Auditor<'a>,
    preload: Preload,
}

pub fn audit(auditor: &Auditor) -> Result<AuditResult<Nudges>> {
    let nudger = Nudger { auditor, preload: Preload::new(auditor.plan.project)? };
    let mut audit = AuditResult::measured(Nudges::default(), Failures::default());
    let mut engines = Vec::new();
    let probed = parallel::map(auditor.plan.live.iter().collect(), auditor.runner.jobs, |engine| nudger.probe(engine));
    for (engine, unreached) in auditor.plan.live.iter().zip(probed) {
        let unreached = unreached?;
        engines.extend(unreached.as_ref().is_none_or(|unreached| unreached.partly).then_some(engine));
        audit.found.unreached.extend(unreached);
    }
    for planned in &auditor.plan.suites {
        auditor.enter(planned.id)?;
        let subjects = nudger.survey(planned.id, &engines, &mut audit)?;
        nudger.measure(&planned.suite.name, &subjects, &mut audit)?;
    }
    Ok(audit)
}

impl Nudger<'_> {
    fn plain(&self, engine: EngineId) -> &CommandEnv {
        &self.auditor.runner.spec(engine).env
    }

    fn name(&self, engine: EngineId) -> String {
        self.auditor.runner.spec(engine).config.name.clone()
    }

    fn first_change(&self, subject: &Subject, env: CommandEnv) -> Result<Option<Detection>> {
        let mut first = None;
        let replay = Replay { work: &subject.work, env, names: ["undisturbed", "nudged"] };
        let outside = self.auditor.replay(&subject.recording, replay, |place, change| {
            first = Some(Detection { case: Some(self.auditor.id(place)), change });
            ControlFlow::Break(())
        })?;
        Ok(first.or(outside.map(|error| Detection { case: None, change: Change::Error(error) })))
    }
}
