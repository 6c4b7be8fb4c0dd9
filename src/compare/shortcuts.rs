//! Chooses the ways in which lines may be passed over, as far as the rules and the sources allow.

use std::io;

use super::comparison::{Comparison, SourcePair};
use super::near::NearLines;
use super::skip;
use super::source::{EXPECT, Source};
use crate::normalise::Normaliser;
use crate::normalise::line::LineOrigin;
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::NormalisationSet;

/// Getting ready to pass over near lines costs about as much as reading these.
const LINES_BEFORE_NEAR: u32 = if cfg!(test) { 1 } else { 16 };
/// After tries that pass over nothing, it waits for half as many lines. It counts up to these tries.
const MOST_FAILED_TRIES: u32 = 64;

/// Which lines a caller must see.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinesWanted {
    Differing,
    AllUnequal,
}

pub(super) struct Shortcuts {
    rules: NormalisationSet,
    wanted: LinesWanted,
    /// Equal bytes have equal canonical lines only if they go through the same rules, and dropped lines are counted.
    skips_equal_lines: bool,
    /// A rule could empty a line, or change an exact number.
    has_rewrites: bool,
    /// Exact numbers are counted only between engines.
    rounds_between_engines: bool,
    /// It is made on the first try, and is `None` if the rules don't allow it.
    near: Option<Option<Box<NearLines>>>,
    lines_until_near: u32,
    failed_tries: u32,
}

impl Shortcuts {
    pub fn new(sources: &[Source], normaliser: &Normaliser, are_identical: bool, wanted: LinesWanted) -> Self {
        let left_out = sources[0].reader.context.left_out;
        let has = |holds: fn(&CompiledRule) -> bool| !normaliser.rules_that(holds).without(left_out).is_empty();
        let is_engine = |source: &Source| source.reader.origin == LineOrigin::Printed && source.name != EXPECT;
        Self {
            rules: NormalisationSet::of_rules(0..normaliser.rules.len()).without(left_out),
            wanted,
            skips_equal_lines: !has(CompiledRule::drops_lines)
                && (are_identical || !has(CompiledRule::reads_across_lines))
                && sources.iter().all(|source| source.reader.context.done.is_empty()),
            has_rewrites: has(CompiledRule::rewrites),
            rounds_between_engines: normaliser.exact_numbers && sources.iter().all(is_engine),
            near: None,
            lines_until_near: LINES_BEFORE_NEAR,
            failed_tries: 0,
        }
    }

    /// Only by reading every line can it be said that a rule matched nothing.
    pub fn have_all_rules_matched(&self, normaliser: &Normaliser) -> bool {
        self.rules.without(normaliser.matched.get()).is_empty()
    }

    /// Passes over lines that are sure to match. Gives how many of them weren't equal; more may follow those.
    pub fn skip(
        &mut self,
        sources: &mut [Source],
        agreeing_pairs: usize,
        normaliser: &Normaliser,
        comparison: &mut Comparison,
    ) -> io::Result<u64> {
        let skips_unread = self.skips_equal_lines && self.have_all_rules_matched(normaliser);
        if skips_unread && (comparison.has_text || !self.has_rewrites) {
            skip::equal_lines(sources, comparison)?;
        }
        let all_agree = agreeing_pairs == SourcePair::count(sources.len());
        if self.wanted == LinesWanted::AllUnequal || self.has_rewrites || !all_agree {
            return Ok(0);
        }
        if skips_unread && self.rounds_between_engines {
            let skipped = skip::lines_that_round_alike(sources, comparison);
            if skipped > 0 {
                return Ok(skipped);
            }
        }
        Ok(self.skip_near_lines(sources, normaliser, comparison))
    }

    fn skip_near_lines(&mut self, sources: &mut [Source], normaliser: &Normaliser, comparison: &mut Comparison) -> u64 {
        if self.lines_until_near > 0 {
            self.lines_until_near -= 1;
            return 0;
        }
        let Some(near) = self.near.get_or_insert_with(|| NearLines::new(sources, normaliser).map(Box::new)) else {
            return 0;
        };
        let skipped = near.skip(sources, normaliser, comparison);
        self.failed_tries = if skipped > 0 { 0 } else { (self.failed_tries + 1).min(MOST_FAILED_TRIES) };
        self.lines_until_near = self.failed_tries / 2;
        skipped
    }
}
