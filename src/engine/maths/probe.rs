//! Asks a fresh copy of an engine for every maths function, and sees which of them the preloads were asked for.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::batch::MathsBatch;
use super::functions::FUNCTIONS;
use super::notes::MathsNotes;
use super::obstacle::Obstacle;
use super::preload::{MathsChange, Preload};
use super::reach::ProbeResult;
use crate::engine::fault::FaultKind;
use crate::engine::interface::{AskOptions, Engine};
use crate::engine::launch::BuiltEngines;
use crate::error::Result;
use crate::project::{EngineId, EngineSet};
use crate::suite::Case;

const SAMPLES: usize = 4;
/// An engine with no kit may never answer an op that it doesn't know.
const TIMEOUT: Duration = Duration::from_secs(5);

pub struct MathsProbe {
    /// `None` for an engine that takes no requests.
    engine: Option<Arc<dyn Engine>>,
    is_library: bool,
    notes: MathsNotes,
}

impl MathsProbe {
    /// It starts nothing yet.
    pub fn new(built: &BuiltEngines, engine: EngineId, preload: &Preload, change: MathsChange) -> Result<Self> {
        let spec = built.spec(engine);
        let (env, notes) = preload.apply(spec, change)?;
        let engine = spec.config.program().is_none().then(|| built.subprocess(engine, env)).transpose()?;
        Ok(Self { engine, is_library: spec.config.library().is_some(), notes })
    }

    pub fn find_own_functions(self) -> ProbeResult {
        self.run(SAMPLES)
    }

    /// It sends no arguments, so an engine that would break down over a function isn't taken for one that lacks it.
    pub fn find_known_functions(self) -> ProbeResult {
        self.run(0)
    }

    fn run(self, samples: usize) -> ProbeResult {
        let Some(engine) = self.engine else { return ProbeResult::default() };
        let mut random = Rng::with_seed(0);
        let batches: Vec<_> =
            FUNCTIONS.iter().map(|function| MathsBatch::new(function, samples, &mut random)).collect();
        let suite = MathsBatch::suite_of(&batches, EngineSet::default(), Some(TIMEOUT));
        let cases: Vec<Case> = (0..suite.len()).map(|number| suite.case(number)).collect();

        let mut result = ProbeResult::default();
        let mut session = engine.session();
        for (batch, answer) in batches.iter().zip(session.ask(&cases, &AskOptions::default())) {
            let is_refused = answer.as_ref().is_err_and(|fault| fault.kind() == FaultKind::Refusal);
            match batch.read(answer) {
                Ok(_) => result.answered.push(batch.function.name),
                // A language may lack a function, and an older kit knows only the first ten.
                Err(fault) if is_refused => _ = result.refusal.get_or_insert(fault),
                Err(fault) => {
                    result.breakdown = Some(fault);
                    break;
                }
            }
        }
        // Node writes some notes as it ends. How it ends is the gate's business.
        _ = session.close();

        let called = self.notes.called();
        result.own_functions = result.answered.iter().copied().filter(|name| !called.contains(name)).collect();
        result.power_operator = self.notes.power_operator();
        result.mentions_webassembly = self.notes.mentions_webassembly();
        if self.is_library && result.answered.is_empty() && result.refusal.is_some() {
            // That is the one reason for which parity's loader refuses.
            result.obstacle = Some(Obstacle::webassembly());
        } else if !result.answered.is_empty() {
            result.obstacle = self.notes.obstacle().ok().flatten();
        }
        result
    }
}
