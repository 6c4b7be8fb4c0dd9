//! One engine's answer under `--bits`.

use crate::engine::{BitsAnswer, Printed};
use crate::normalise::braces::has_exact_number;
use crate::output::transcript::Transcript;
use crate::project::{EngineId, Project};

/// A longer output isn't searched for exact numbers.
const SEARCHED_BYTES: u64 = 64 << 10;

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

    pub fn may_have_exact_numbers(&self) -> bool {
        let text = &self.lines.text;
        text.len() > SEARCHED_BYTES || text.read(0..text.len()).is_ok_and(|bytes| has_exact_number(&bytes))
    }
}
