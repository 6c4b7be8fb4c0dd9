//! Moves every source to its next canonical line.
//!
//! Where that may be a whole JSON document or the first of many unordered lines, the sources work side by side.

use std::io;

use super::comparison::Comparison;
use super::source::Source;
use crate::normalise::Normaliser;
use crate::normalise::set::Normalisation;
use crate::parallel;

/// It takes threads for so many steps after the start, or after a step that was worth them.
const STEPS_WITH_THREADS: u32 = 16;
/// A step is worth threads if it gives a line this long, or sorts this many.
const LONG_LINE_BYTES: usize = 256 << 10;
const LONG_RUN_LINES: usize = 2000;

pub(super) struct Advancer {
    /// Whether a rule makes one step out of many lines.
    may_take_long_steps: bool,
    steps_with_threads: u32,
}

impl Advancer {
    pub fn new(may_take_long_steps: bool) -> Self {
        Self { may_take_long_steps, steps_with_threads: STEPS_WITH_THREADS }
    }

    /// Says whether any source had a line.
    pub fn advance(
        &mut self,
        sources: &mut [Source],
        normaliser: &Normaliser,
        comparison: &mut Comparison,
    ) -> io::Result<bool> {
        if self.is_worth_threads(sources) {
            self.steps_with_threads -= 1;
            advance_side_by_side(sources, normaliser, comparison)?;
        } else {
            for source in sources.iter_mut() {
                source.advance(normaliser, |dropped_by| comparison.count_line(dropped_by))?;
            }
        }
        let mut any = false;
        for source in sources.iter() {
            let Some(line) = source.line() else { continue };
            any = true;
            comparison.has_text = comparison.has_text || !line.text.trim_ascii_start().is_empty();
            if line.text.len() > LONG_LINE_BYTES || source.reader.sorted.len() > LONG_RUN_LINES {
                self.steps_with_threads = STEPS_WITH_THREADS;
            }
        }
        Ok(any)
    }

    fn is_worth_threads(&self, sources: &[Source]) -> bool {
        let may_take_long = |source: &&Source| source.reader.lines.may_be_long() && source.reader.sorted.is_empty();
        self.may_take_long_steps && self.steps_with_threads > 0 && sources.iter().filter(may_take_long).count() > 1
    }
}

fn advance_side_by_side(
    sources: &mut [Source],
    normaliser: &Normaliser,
    comparison: &mut Comparison,
) -> io::Result<()> {
    let advance = |source: &mut Source| {
        let mut dropped = Comparison::default();
        source.advance(normaliser, |rule: Normalisation| dropped.count_line(rule))?;
        io::Result::Ok(dropped)
    };
    for dropped in parallel::map(sources.iter_mut().collect(), parallel::cores(), advance) {
        comparison.append(dropped?);
    }
    Ok(())
}
