//! The one comparison that serves every kind of source. It streams, and opens no file itself.
//!
//! Equal bytes are passed over in bulk. Only where they differ are lines normalised and compared.

mod comparison;
mod needed;
pub mod outlier;
mod prefix;
pub mod source;
#[cfg(test)]
mod tests;
pub mod tolerance;
pub mod witness;

use std::io;

use memchr::{memchr_iter, memrchr};

use crate::normalise::Normaliser;
use crate::normalise::set::{Normalisation, NormalisationSet};
pub use comparison::{Comparison, SourceExcerpt};
use comparison::{Divergence, SourcePair};
pub use prefix::common_prefix;
use source::Source;

/// Compares every pair of `sources`. It stops early only when all pairs are known to differ.
pub fn compare(sources: &mut [Source], normaliser: &Normaliser) -> io::Result<Comparison> {
    let mut comparison = Comparison::default();
    // Equal bytes have equal canonical lines only if they go through the same rules, and dropped lines are counted.
    let may_skip = !normaliser.drops_lines() && sources.iter().all(|source| source.rules_done.is_empty());
    // The pairs that agree so far. Most cases are all equal bytes, and never need the list.
    let mut agreeing: Option<Vec<SourcePair>> = None;
    loop {
        let collecting = comparison.divergences.last().is_some_and(Divergence::wants_more_lines);
        let all_differ = !comparison.divergences.is_empty() && agreeing.as_ref().is_some_and(Vec::is_empty);
        if all_differ && !collecting {
            break;
        }
        if may_skip && !collecting && (comparison.has_text || !normaliser.rewrites()) {
            skip_equal_lines(sources, &mut comparison)?;
        }
        if !advance(sources, normaliser, &mut comparison)? {
            break;
        }
        let agreeing = agreeing.get_or_insert_with(|| SourcePair::all(sources.len()));
        let differing = compare_lines(sources, agreeing, normaliser, &mut comparison);
        if !differing.is_empty() {
            comparison.divergences.push(Divergence::new(differing, sources));
        }
        for divergence in &mut comparison.divergences {
            if divergence.wants_more_lines() {
                divergence.add_lines(sources);
            }
        }
    }
    comparison.lines = sources.first().map_or(0, |first| first.lines.number());
    Ok(comparison)
}

/// Passes over the whole lines with which every source goes on alike.
fn skip_equal_lines(sources: &mut [Source], comparison: &mut Comparison) -> io::Result<()> {
    loop {
        for source in sources.iter_mut() {
            source.fill()?;
        }
        let [first, others @ ..] = &*sources else { return Ok(()) };
        let window = first.lines.window();
        let equal = common_to_all(window, others);
        let Some(last_newline) = memrchr(b'\n', &window[..equal]) else { return Ok(()) };
        let skipped = &window[..=last_newline];
        comparison.has_text = comparison.has_text || !skipped.trim_ascii_start().is_empty();
        let bytes = skipped.len();
        let lines = memchr_iter(b'\n', skipped).count() as u64;
        for source in sources.iter_mut() {
            source.lines.skip(bytes, lines);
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
            len = common_prefix(&stride[..len], &other.lines.window()[equal..]);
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
            for gap in gaps {
                used.insert(gap.rule);
                comparison.note_gap(gap.rule, gap.size);
            }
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
