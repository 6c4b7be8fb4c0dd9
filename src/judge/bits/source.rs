//! One engine's answer under `--bits`.

use crate::engine::{BitsAnswer, Printed};
use crate::output::transcript::Transcript;

#[derive(Clone, Copy)]
pub struct BitsSource<'a> {
    pub name: &'a str,
    pub lines: &'a Transcript,
    pub bits: &'a BitsAnswer,
}

impl<'a> BitsSource<'a> {
    /// `None` unless the engine ran on the shared maths library.
    pub fn of(name: &'a str, printed: &'a Printed) -> Option<Self> {
        Some(Self { name, lines: &printed.transcript, bits: printed.bits.as_ref()? })
    }
}
