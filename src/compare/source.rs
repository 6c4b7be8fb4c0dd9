//! A source of lines: an engine, a golden, a case's `expect`, or a file.

use std::io;

use super::tolerance::{self, ToleratedGap};
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::set::{Normalisation, NormalisationSet};
use crate::normalise::{LineStatus, Normaliser};
use crate::output::Lines;

pub const EXPECT: &str = "expect";
pub const GOLDEN: &str = "golden";

pub struct Source<'a> {
    pub name: &'a str,
    pub(super) lines: Lines<'a>,
    pub(super) origin: LineOrigin,
    /// The rules that its lines have been through already.
    pub(super) rules_done: NormalisationSet,
    /// Whether each of its lines is [`Line::rigid`].
    rigid: bool,
    line: Line,
    ended: bool,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, lines: Lines<'a>) -> Self {
        Self {
            name,
            lines,
            origin: LineOrigin::Printed,
            rules_done: NormalisationSet::EMPTY,
            rigid: false,
            line: Line::default(),
            ended: false,
        }
    }

    /// A golden's lines, which are canonical under `rules_done`. If its numbers were `exact`, no tie excuses them.
    pub fn recorded(lines: Lines<'a>, rules_done: NormalisationSet, exact: bool) -> Self {
        Self { origin: LineOrigin::Recorded, rules_done, rigid: exact, ..Self::new(GOLDEN, lines) }
    }

    /// Moves to the next canonical line, telling `dropped` of each rule that drops one on the way.
    pub fn advance(
        &mut self,
        normaliser: &Normaliser,
        mut dropped: impl FnMut(Normalisation),
    ) -> io::Result<Option<&Line>> {
        loop {
            self.fill()?;
            let Some(raw) = self.lines.next()? else {
                self.ended = true;
                return Ok(None);
            };
            match normaliser.normalise(raw, self.origin, self.rules_done, &mut self.line) {
                Ok(LineStatus::Kept) => break,
                Ok(LineStatus::DroppedBy(rule)) => dropped(rule),
                Err(error) => return Err(io::Error::other(format!("{}, line {}: {error}", self.name, self.number()))),
            }
        }
        self.line.rigid |= self.rigid;
        Ok(Some(&self.line))
    }

    pub(super) fn fill(&mut self) -> io::Result<()> {
        self.lines.fill().map_err(|error| io::Error::other(format!("{}: {error}", self.name)))
    }

    /// The current line; `None` past the end.
    pub fn line(&self) -> Option<&Line> {
        (!self.ended).then_some(&self.line)
    }

    pub fn line_mut(&mut self) -> Option<&mut Line> {
        (!self.ended).then_some(&mut self.line)
    }

    /// The number of the current line as it was printed, or of the one that is missing.
    pub fn number(&self) -> u64 {
        self.lines.number() + u64::from(self.ended)
    }

    pub(super) fn same_line_as(&self, other: &Self) -> bool {
        match (self.line(), other.line()) {
            (Some(one), Some(other)) => one.same_as(other),
            (None, None) => true,
            _ => false,
        }
    }

    /// If the current lines match, the gaps that needed a tolerance. Sources that have both ended match.
    pub(super) fn gaps_to(&self, other: &Self, normaliser: &Normaliser) -> Option<Vec<ToleratedGap>> {
        match (self.line(), other.line()) {
            (Some(one), Some(other)) => tolerance::gaps(one, other, normaliser),
            (None, None) => Some(Vec::new()),
            _ => None,
        }
    }
}
