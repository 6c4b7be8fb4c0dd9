//! The engines of a run on one maths library.

use std::sync::{Arc, Mutex};

use super::preload::{MathsChange, Preload};
use super::probe::MathsProbe;
use super::reach::MathsReach;
use crate::engine::command_env::CommandEnv;
use crate::engine::interface::{BitsEngine, Engine};
use crate::engine::launch::BuiltEngines;
use crate::engine::traced::TracedEngine;
use crate::error::Result;
use crate::project::{ByEngine, EngineId, EngineSet, Project};

pub struct SharedMaths {
    engines: ByEngine<EngineOnSharedMaths>,
    _preload: Preload,
}

struct EngineOnSharedMaths {
    env: CommandEnv,
    bits: Arc<BitsEngine>,
}

impl SharedMaths {
    pub fn new(project: &Project, built: &BuiltEngines, wanted: EngineSet) -> Result<Self> {
        let preload = Preload::new(project)?;
        preload.require_compiler()?;
        let mut engines = ByEngine::default();
        for engine in wanted.iter() {
            let (env, notes) = preload.apply(built.spec(engine), MathsChange::Share)?;
            let probe = MathsProbe::new(built, engine, &preload, MathsChange::Share)?;
            let reach = MathsReach::new(notes, || probe.find_own_functions());
            let on_own_maths = Mutex::new(built.subprocess(engine, built.spec(engine).env.clone())?.session());
            engines.insert(engine, EngineOnSharedMaths { env, bits: Arc::new(BitsEngine { reach, on_own_maths }) });
        }
        Ok(Self { engines, _preload: preload })
    }

    /// It is a subprocess even if it is linked, since a library can be preloaded only as a program starts.
    pub fn engine(&self, built: &BuiltEngines, engine: EngineId) -> Result<Arc<dyn Engine>> {
        let EngineOnSharedMaths { env, bits } = &self.engines[engine];
        let subprocess = built.subprocess(engine, env.clone())?;
        Ok(Arc::new(TracedEngine::new(subprocess, built.spec(engine).config, bits.clone())))
    }
}
