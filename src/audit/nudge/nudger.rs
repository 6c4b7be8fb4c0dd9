//! Runs an engine again with its maths nudged.

use std::ops::ControlFlow;

use super::findings::Detection;
use crate::audit::rerun::{AnswerChange, Auditor, ChangedCase, EngineWork, RecordedAnswers, Replay};
use crate::engine::command_env::CommandEnv;
use crate::engine::maths::MathsNotes;
use crate::engine::maths::preload::{MathsChange, Preload};
use crate::error::Result;
use crate::project::EngineId;

/// One engine on one suite, and its answers with the maths left as it is.
pub struct NudgeTarget {
    pub work: EngineWork,
    pub recording: RecordedAnswers,
    /// The maths functions that it calls.
    pub functions: Vec<&'static str>,
}

pub struct Nudger<'a> {
    pub auditor: &'a Auditor<'a>,
    pub preload: Preload,
}

impl Nudger<'_> {
    pub fn plain_env(&self, engine: EngineId) -> &CommandEnv {
        &self.auditor.runner.spec(engine).env
    }

    pub fn changed_env(&self, engine: EngineId, change: MathsChange) -> Result<(CommandEnv, MathsNotes)> {
        self.preload.apply(self.auditor.runner.spec(engine), change)
    }

    pub fn name(&self, engine: EngineId) -> String {
        self.auditor.runner.spec(engine).config.name.clone()
    }

    pub fn first_change(&self, target: &NudgeTarget, env: CommandEnv) -> Result<Option<Detection>> {
        let mut first = None;
        let replay = Replay { work: &target.work, env, recorded_name: "undisturbed", new_name: "nudged" };
        let outside = self.auditor.replay(&target.recording, replay, |ChangedCase { case, change }| {
            first = Some(Detection { case: Some(self.auditor.id(case)), change });
            ControlFlow::Break(())
        })?;
        Ok(first.or(outside.map(|error| Detection { case: None, change: AnswerChange::Error(error) })))
    }
}
