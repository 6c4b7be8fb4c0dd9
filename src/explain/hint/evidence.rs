//! What hints have to go on.

use crate::normalise::line::LineOrigin;

/// A source's canonical lines, from the first that differs.
#[derive(Clone, Copy)]
pub struct DifferingLines<'a> {
    pub lines: &'a [&'a [u8]],
    pub origin: LineOrigin,
}

/// Who rounded the first number that differs.
#[derive(Clone, Copy, PartialEq)]
pub enum RoundedBy {
    /// It was an exact number in both sources, so the engines' own rounding can't be the cause.
    Parity,
    Engines,
}
