//! One engine's answer under `--bits`.

use crate::engine::{BitsAnswer, Printed};
use crate::output::transcript::Transcript;
use crate::project::{EngineId, Project};

#[derive(Clone, Copy)]
pub struct BitsSource<'a> {
    pub engine: EngineId,
    pub name: &'a str,
    pub lines: &'a Transcript,
    pub bits: &'a BitsAnswer,
}

impl<'a> BitsSource<'a> {
    /// `None` unless the engine ran on the shared maths library.
    pub fn of(project: &'a Project, engine: EngineId, printed: &'a Printed) -> Option<Self> {
        Some(Self {
            engine,
            name: project.engine_name(engine),
            lines: &printed.transcript,
            bits: printed.bits.as_ref()?,
        })
    }
}
