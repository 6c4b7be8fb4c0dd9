//! Compares streams of lines.
//!
//! Lines that are sure to match are passed over in bulk. Only the others are normalised and compared.

use std::io;

use super::advance::Advancer;
use super::comparison::{Comparison, Divergence, SourcePair};
use super::source::{EXPECT, Source};
use super::split::{SplitOptions, Splitter};
use super::{needed, skip, witness, worst};
use crate::normalise::Normaliser;
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::{Normalisation, NormalisationSet};

/// What is known before a comparison starts.
#[derive(Default)]
pub(super) struct ComparisonScope<'a> {
    /// `None` for all pairs.
    pub pairs: Option<Vec<SourcePair>>,
    /// Whether the sources are known to be the same bytes.
    pub are_identical: bool,
    /// Is shown the current lines of two sources, wherever they aren't the same bytes and are found to match.
    pub on_match: Option<OnMatch<'a>>,
    /// `None` keeps the work on this thread.
    pub split: Option<SplitOptions>,
}

pub type OnMatch<'a> = &'a mut dyn FnMut([&Line; 2]);

/// Which lines the rules allow to be passed over.
struct Shortcuts {
    /// Equal bytes have equal canonical lines only if they go through the same rules, and dropped lines are counted.
    skips_equal_lines: bool,
    /// A rule could empty a line, or change an exact number.
    has_rewrites: bool,
    /// Exact numbers are counted only between engines.
    rounds_between_engines: bool,
}

/// Compares every pair of `sources`.
#[cfg(any(test, fuzzing))]
pub fn compare(sources: &mut [Source], normaliser: &Normaliser) -> io::Result<Comparison> {
    compare_within(sources, normaliser, ComparisonScope::default())
}

/// It stops early only when all pairs are known to differ.
pub(super) fn compare_within(
    sources: &mut [Source],
    normaliser: &Normaliser,
    mut scope: ComparisonScope,
) -> io::Result<Comparison> {
    let mut comparison = Comparison::default();
    let Some(first) = sources.first() else { return Ok(comparison) };
    let left_out = first.reader.context.left_out;
    let all_rules = NormalisationSet::of_rules(0..normaliser.rules.len()).without(left_out);
    let shortcuts = Shortcuts::new(sources, normaliser, &scope);
    let joins_lines = !normaliser.rules_that(CompiledRule::joins_lines).without(left_out).is_empty();
    let mut advancer = Advancer::new(joins_lines && scope.split.is_some());
    let mut splitter = scope.split.map(Splitter::new);
    // The pairs that agree so far. Most cases are all equal bytes, and never need the list.
    let mut agreeing = scope.pairs;
    loop {
        // Only by reading every line can it be said that a rule matched nothing.
        let all_rules_matched = all_rules.without(normaliser.matched.get()).is_empty();
        let collecting = comparison.divergences.last().is_some_and(Divergence::wants_more_lines);
        if all_rules_matched && !collecting && all_pairs_differ(&comparison, &agreeing) {
            break;
        }
        if !collecting && !sources.iter().any(|source| source.reader.holds_lines()) {
            if let Some(splitter) = splitter.as_mut().filter(|splitter| splitter.is_due()) {
                let pairs = agreeing.as_ref();
                let compare_piece = |sources: &mut [Source], normaliser: &Normaliser| {
                    compare_within(sources, normaliser, ComparisonScope { pairs: pairs.cloned(), ..Default::default() })
                };
                splitter.split(sources, normaliser, &compare_piece, &mut comparison);
            }
            if all_rules_matched && shortcuts.skips_equal_lines && (comparison.has_text || !shortcuts.has_rewrites) {
                skip::equal_lines(sources, &mut comparison)?;
                if shortcuts.skips_alike_lines(sources, &agreeing) {
                    let skipped = skip::lines_that_round_alike(sources, &mut comparison);
                    if skipped > 0 {
                        note_lines_read(&mut splitter, skipped);
                        continue;
                    }
                }
            }
        }
        if !advancer.advance(sources, normaliser, &mut comparison)? {
            break;
        }
        note_lines_read(&mut splitter, 1);
        let agreeing = agreeing.get_or_insert_with(|| SourcePair::all(sources.len()));
        pair_unordered_lines(sources, agreeing, normaliser);
        let differing = compare_lines(sources, agreeing, normaliser, &mut comparison);
        if let (Some(on_match), [one, other]) = (&mut scope.on_match, &*sources)
            && let (Some(one), Some(other)) = (one.line(), other.line())
            && !agreeing.is_empty()
        {
            on_match([one, other]);
        }
        if !differing.is_empty() {
            comparison.divergences.push(Divergence::new(differing, sources));
        }
        for divergence in &mut comparison.divergences {
            if divergence.wants_more_lines() {
                divergence.add_lines(sources);
            }
        }
    }
    comparison.lines = sources[0].reader.lines.number();
    Ok(comparison)
}

fn all_pairs_differ(comparison: &Comparison, agreeing: &Option<Vec<SourcePair>>) -> bool {
    !comparison.divergences.is_empty() && agreeing.as_ref().is_some_and(Vec::is_empty)
}

fn note_lines_read(splitter: &mut Option<Splitter>, lines: u64) {
    if let Some(splitter) = splitter {
        splitter.note_lines_read(lines);
    }
}

impl Shortcuts {
    fn new(sources: &[Source], normaliser: &Normaliser, scope: &ComparisonScope) -> Self {
        let left_out = sources[0].reader.context.left_out;
        let has = |holds: fn(&CompiledRule) -> bool| !normaliser.rules_that(holds).without(left_out).is_empty();
        let is_engine = |source: &Source| source.reader.origin == LineOrigin::Printed && source.name != EXPECT;
        Self {
            skips_equal_lines: !has(CompiledRule::drops_lines)
                && (scope.are_identical || !has(CompiledRule::reads_across_lines))
                && sources.iter().all(|source| source.reader.context.done.is_empty()),
            has_rewrites: has(CompiledRule::rewrites),
            rounds_between_engines: normaliser.exact_numbers
                && scope.on_match.is_none()
                && sources.iter().all(is_engine),
        }
    }

    fn skips_alike_lines(&self, sources: &[Source], agreeing: &Option<Vec<SourcePair>>) -> bool {
        let all_pairs = sources.len() * (sources.len() - 1) / 2;
        let all_agree = agreeing.as_ref().is_none_or(|pairs| pairs.len() == all_pairs);
        self.rounds_between_engines && !self.has_rewrites && all_agree
    }
}

/// Lines that match within a tolerance may not sort alike, so each source looks for the first source's line.
fn pair_unordered_lines(sources: &mut [Source], agreeing: &[SourcePair], normaliser: &Normaliser) {
    let [first, others @ ..] = sources else { return };
    let Some(wanted) = first.line().filter(|line| line.unordered_by.is_some() && !line.allowances.is_empty()) else {
        return;
    };
    for pair in agreeing.iter().filter(|pair| pair.a == 0) {
        others[pair.b - 1].bring_forward(wanted, normaliser);
    }
}

/// Compares the sources' current lines. It takes the pairs that differ out of `agreeing`, and gives them.
fn compare_lines(
    sources: &mut [Source],
    agreeing: &mut Vec<SourcePair>,
    normaliser: &Normaliser,
    comparison: &mut Comparison,
) -> Vec<SourcePair> {
    let mut differing = Vec::new();
    let mut used = NormalisationSet::EMPTY;
    if agreeing.iter().any(|pair| !sources[pair.a].same_line_as(&sources[pair.b])) {
        let mut lines: Vec<_> = sources.iter_mut().filter_map(Source::line_mut).collect();
        if witness::settle(&mut lines, normaliser.negative_zero) {
            used.insert(Normalisation::Witness);
        }
        agreeing.retain(|&pair| {
            let Some(gaps) = sources[pair.a].gaps_to(&sources[pair.b], normaliser) else {
                differing.push(pair);
                return false;
            };
            used = used.union(gaps.iter().map(|gap| Normalisation::Rule(gap.allowance.rule)).collect());
            worst::note(&gaps, comparison);
            true
        });
    }
    if differing.is_empty() {
        for pair in agreeing.iter() {
            used = used.union(needed::normalisations(&sources[pair.a], &sources[pair.b], normaliser, used));
        }
        for normalisation in used.iter() {
            comparison.count_line(normalisation);
        }
    }
    differing
}
