//! Compares streams of lines.
//!
//! Equal bytes are passed over in bulk. Only where they differ are lines normalised and compared.

use std::io;

use memchr::{memchr_iter, memrchr};

use super::comparison::{Comparison, Divergence, SourcePair};
use super::prefix::common_prefix;
use super::source::Source;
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
    /// Is shown the current lines of two sources, wherever they are read and found to match.
    pub on_match: Option<OnMatch<'a>>,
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
    let mut comparison = Comparison::default();
    let Some(first) = sources.first() else { return Ok(comparison) };
    let left_out = first.reader.context.left_out;
    let applying = |holds: fn(&CompiledRule) -> bool| normaliser.rules_that(holds).without(left_out);
    // Equal bytes have equal canonical lines only if they go through the same rules, and dropped lines are counted.
    let may_skip = applying(CompiledRule::drops_lines).is_empty()
        && (scope.are_identical || applying(CompiledRule::reads_across_lines).is_empty())
        && sources.iter().all(|source| source.reader.context.done.is_empty());
    let may_blank_lines = !applying(CompiledRule::rewrites).is_empty();
    let all_rules = applying(|_| true);
    // The pairs that agree so far. Most cases are all equal bytes, and never need the list.
    let mut agreeing = scope.pairs;
    loop {
        // Only by reading every line can it be said that a rule matched nothing.
        let all_rules_matched = all_rules.without(normaliser.matched.get()).is_empty();
        let collecting = comparison.divergences.last().is_some_and(Divergence::wants_more_lines);
        if all_rules_matched && !collecting {
            if !comparison.divergences.is_empty() && agreeing.as_ref().is_some_and(Vec::is_empty) {
                break;
            }
            let holds_lines = sources.iter().any(|source| source.reader.holds_lines());
            if may_skip && !holds_lines && (comparison.has_text || !may_blank_lines) {
                skip_equal_lines(sources, &mut comparison)?;
            }
        }
        if !advance(sources, normaliser, &mut comparison)? {
            break;
        }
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

/// Passes over the whole lines with which every source goes on alike.
fn skip_equal_lines(sources: &mut [Source], comparison: &mut Comparison) -> io::Result<()> {
    loop {
        for source in sources.iter_mut() {
            source.fill()?;
        }
        let [first, others @ ..] = &*sources else { return Ok(()) };
        let window = first.reader.lines.window();
        let equal = common_to_all(window, others);
        let Some(last_newline) = memrchr(b'\n', &window[..equal]) else { return Ok(()) };
        let skipped = &window[..=last_newline];
        comparison.has_text = comparison.has_text || !skipped.trim_ascii_start().is_empty();
        let bytes = skipped.len();
        let lines = memchr_iter(b'\n', skipped).count() as u64;
        for source in sources.iter_mut() {
            source.skip(bytes, lines);
        }
    }
}

/// How many bytes of `window` all `others` start with.
///
/// It goes in growing strides, so that sources which stay equal aren't read far past the one that doesn't.
fn common_to_all(window: &[u8], others: &[Source]) -> usize {
    let mut equal = 0;
    loop {
        let stride = &window[equal..window.len().min(equal * 4 + 128)];
        let mut len = stride.len();
        for other in others {
            len = common_prefix(&stride[..len], &other.reader.lines.window()[equal..]);
        }
        equal += len;
        if len < stride.len() || equal == window.len() {
            return equal;
        }
    }
}

/// Moves every source to its next canonical line, and says whether any had one.
fn advance(sources: &mut [Source], normaliser: &Normaliser, comparison: &mut Comparison) -> io::Result<bool> {
    let mut any = false;
    for source in sources.iter_mut() {
        if let Some(line) = source.advance(normaliser, |dropped_by| comparison.count_line(dropped_by))? {
            any = true;
            comparison.has_text = comparison.has_text || !line.text.trim_ascii_start().is_empty();
        }
    }
    Ok(any)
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
