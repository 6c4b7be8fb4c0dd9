//! Compares streams of lines.
//!
//! Lines that are sure to match are passed over in bulk. Only the others are normalised and compared.

use std::io;

use super::advance::Advancer;
use super::comparison::{Comparison, Divergence, SourcePair};
use super::shortcuts::{LinesWanted, Shortcuts};
use super::source::Source;
use super::split::{SplitOptions, Splitter};
use super::{needed, witness, worst};
use crate::normalise::Normaliser;
use crate::normalise::line::Line;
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
    /// What it adds to.
    pub earlier: Comparison,
}

pub type OnMatch<'a> = &'a mut dyn FnMut([&Line; 2]);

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
    let mut comparison = std::mem::take(&mut scope.earlier);
    let Some(first) = sources.first() else { return Ok(comparison) };
    let left_out = first.reader.context.left_out;
    let wanted = if scope.on_match.is_some() { LinesWanted::AllUnequal } else { LinesWanted::Differing };
    let mut shortcuts = Shortcuts::new(sources, normaliser, scope.are_identical, wanted);
    let joins_lines = !normaliser.rules_that(CompiledRule::joins_lines).without(left_out).is_empty();
    let mut advancer = Advancer::new(joins_lines && scope.split.is_some());
    let mut splitter = scope.split.map(Splitter::new);
    // The pairs that agree so far. Most cases are all equal bytes, and never need the list.
    let mut agreeing = scope.pairs;
    loop {
        let collecting = comparison.divergences.last().is_some_and(Divergence::wants_more_lines);
        let agreeing_pairs = agreeing.as_ref().map_or(SourcePair::count(sources.len()), Vec::len);
        let is_decided = agreeing_pairs == 0 && !comparison.divergences.is_empty();
        if is_decided && !collecting && shortcuts.have_all_rules_matched(normaliser) {
            break;
        }
        if !collecting && !sources.iter().any(|source| source.reader.holds_lines()) {
            if let Some(splitter) = splitter.as_mut().filter(|splitter| splitter.is_due()) {
                let compare_piece = |sources: &mut [Source], normaliser: &Normaliser, earlier| {
                    let scope = ComparisonScope { pairs: agreeing.clone(), earlier, ..Default::default() };
                    compare_within(sources, normaliser, scope)
                };
                splitter.split(sources, normaliser, &compare_piece, &mut comparison);
            }
            let skipped = shortcuts.skip(sources, agreeing_pairs, normaliser, &mut comparison)?;
            if skipped > 0 {
                note_lines_read(&mut splitter, skipped);
                continue;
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

fn note_lines_read(splitter: &mut Option<Splitter>, lines: u64) {
    if let Some(splitter) = splitter {
        splitter.note_lines_read(lines);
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
