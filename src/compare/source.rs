//! A stream of canonical lines: the stdout, or one file, of an engine, a golden, a case's `expect` or a saved output.

use std::io;

use super::tolerance::{self, NumberPair};
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::reader::LineReader;
use crate::normalise::set::{Normalisation, NormalisationSet};
use crate::normalise::{Normaliser, RuleContext};
use crate::output::Lines;

pub const EXPECT: &str = "expect";
pub const GOLDEN: &str = "golden";

/// How far ahead among unordered lines one that matches is looked for.
const UNORDERED_REACH: usize = 10_000;

pub struct Source<'a> {
    pub name: &'a str,
    pub(super) reader: LineReader<'a>,
    history: RecordHistory,
    /// The rules whose `engines` name it.
    pub(super) engine_rules: NormalisationSet,
    line: Line,
    /// How many canonical lines it has given or skipped.
    count: u64,
    ended: bool,
}

/// What a golden's lines went through before they were recorded.
#[derive(Clone, Copy, Default)]
pub struct RecordHistory {
    /// Those of today's rules that needn't be applied again.
    pub rules_done: NormalisationSet,
    /// Whether there was any rule, of today or not.
    pub had_rules: bool,
    /// Whether its numbers were exact. No tie can settle them then.
    pub exact: bool,
}

/// All that a source is, apart from its lines.
#[derive(Clone)]
pub(super) struct SourceSettings<'a> {
    name: &'a str,
    origin: LineOrigin,
    pub context: RuleContext,
    history: RecordHistory,
    engine_rules: NormalisationSet,
}

impl<'a> SourceSettings<'a> {
    pub fn source(&self, lines: Lines<'a>) -> Source<'a> {
        let mut source = Source::new(self.name, lines);
        source.reader.origin = self.origin;
        source.reader.context = self.context.clone();
        Source { history: self.history, engine_rules: self.engine_rules, ..source }
    }
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, lines: Lines<'a>) -> Self {
        Self {
            name,
            reader: LineReader::new(lines, LineOrigin::Printed, RuleContext::default()),
            history: RecordHistory::default(),
            engine_rules: NormalisationSet::EMPTY,
            line: Line::default(),
            count: 0,
            ended: false,
        }
    }

    /// Makes it a golden's lines.
    pub fn recorded(mut self, history: RecordHistory) -> Self {
        self.reader.origin = LineOrigin::Recorded;
        self.reader.context.done = history.rules_done;
        Self { history, ..self }
    }

    /// Says which rules don't apply to it, and which name it in their `engines`.
    pub(super) fn scoped(mut self, left_out: NormalisationSet, engine_rules: NormalisationSet) -> Self {
        self.reader.context.left_out = left_out;
        Self { engine_rules, ..self }
    }

    pub(super) fn settings(&self) -> SourceSettings<'a> {
        SourceSettings {
            name: self.name,
            origin: self.reader.origin,
            context: self.reader.context.clone(),
            history: self.history,
            engine_rules: self.engine_rules,
        }
    }

    /// Moves to the next canonical line, telling `dropped` of each rule that drops one on the way.
    pub fn advance(
        &mut self,
        normaliser: &Normaliser,
        mut dropped: impl FnMut(Normalisation),
    ) -> io::Result<Option<&Line>> {
        self.fill()?;
        let next = self.reader.next(normaliser, &mut dropped, &mut self.line);
        self.ended = !next.map_err(|error| io::Error::other(format!("{}, {error}", self.name)))?;
        if self.ended {
            return Ok(None);
        }
        self.count += 1;
        label(&mut self.line, self.history, self.engine_rules);
        Ok(Some(&self.line))
    }

    pub(super) fn was_rewritten(&self) -> bool {
        self.history.had_rules
    }

    /// Gives `line` what holds of all this source's lines.
    pub(super) fn label(&self, line: &mut Line) {
        label(line, self.history, self.engine_rules);
    }

    pub(super) fn fill(&mut self) -> io::Result<()> {
        self.reader.lines.fill().map_err(|error| io::Error::other(format!("{}: {error}", self.name)))
    }

    pub(super) fn skip(&mut self, bytes: usize, lines: u64) {
        self.reader.lines.skip(bytes, lines);
        self.count += lines;
    }

    /// Counts canonical lines that were taken from it, and compared elsewhere.
    pub(super) fn count_passed(&mut self, lines: u64) {
        self.count += lines;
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
        self.line().map_or(self.reader.lines.number() + 1, |line| line.number)
    }

    /// How many canonical lines come before the current one, or before the end.
    pub fn position(&self) -> u64 {
        self.count - u64::from(!self.ended)
    }

    pub(super) fn same_line_as(&self, other: &Self) -> bool {
        match (self.line(), other.line()) {
            (Some(one), Some(other)) => one.same_as(other),
            (None, None) => true,
            _ => false,
        }
    }

    /// If the current lines match, the numbers that needed a tolerance. Sources that have both ended match.
    pub(super) fn gaps_to<'s>(&'s self, other: &'s Self, normaliser: &'s Normaliser) -> Option<Vec<NumberPair<'s>>> {
        match (self.line(), other.line()) {
            (Some(one), Some(other)) => tolerance::gaps(one, other, normaliser),
            (None, None) => Some(Vec::new()),
            _ => None,
        }
    }

    /// If a later line of its unordered run matches `wanted` and the current one doesn't, they change places.
    pub(super) fn bring_forward(&mut self, wanted: &Line, normaliser: &Normaliser) {
        if self.ended || tolerance::gaps(wanted, &self.line, normaliser).is_some() {
            return;
        }
        for at in 0..self.reader.sorted.len().min(UNORDERED_REACH) {
            let later = &mut self.reader.sorted[at];
            label(later, self.history, self.engine_rules);
            // A missing last newline stays at the end.
            std::mem::swap(&mut later.newline, &mut self.line.newline);
            if tolerance::gaps(wanted, later, normaliser).is_some() {
                return std::mem::swap(later, &mut self.line);
            }
            std::mem::swap(&mut later.newline, &mut self.line.newline);
        }
    }
}

fn label(line: &mut Line, history: RecordHistory, engine_rules: NormalisationSet) {
    line.rigid |= history.exact;
    line.was_rewritten = history.had_rules;
    line.engine_rules = engine_rules;
}
