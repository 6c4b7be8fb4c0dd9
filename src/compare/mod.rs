//! The one comparison that serves every kind of source. It streams, and opens no file itself.
//!
//! Equal bytes are passed over in bulk. Only where they differ are lines normalised and compared.

mod prefix;
pub mod source;
#[cfg(test)]
mod tests;
pub mod tolerance;
pub mod verdict;
pub mod witness;

use std::io;

use memchr::{memchr_iter, memrchr};

use crate::normalise::Normaliser;
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::set::{Normalisation, NormalisationSet};
pub use prefix::common_prefix;
use source::Source;

/// How much of each source is kept from a first difference on, for hints and reports.
const EXCERPT_LINES: usize = 1000;
const EXCERPT_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Comparison {
    /// Lines read from the first source.
    pub lines: u64,
    /// Whether any source has a canonical line that isn't blank.
    pub has_text: bool,
    /// Each place where some pair of sources first differs, in order.
    pub partings: Vec<Parting>,
    pub excuses: Vec<Excuse>,
}

#[derive(Debug)]
pub struct Parting {
    /// The pairs that first differ here, lower number first.
    pub pairs: Vec<(usize, usize)>,
    /// One for each source.
    pub excerpts: Vec<Excerpt>,
}

/// A source's canonical lines from a parting on. There are none if it had ended.
#[derive(Debug)]
pub struct Excerpt {
    /// The number of the first, as the source printed it.
    pub number: u64,
    pub origin: LineOrigin,
    pub lines: Vec<Line>,
    bytes: usize,
}

/// Lines that matched only by one normalisation.
#[derive(Debug, PartialEq)]
pub struct Excuse {
    pub step: Normalisation,
    pub lines: u64,
    /// For a tolerance, the widest gap that it let through.
    pub gap: Option<f64>,
}

impl Comparison {
    /// Where sources `a` and `b` first differ.
    pub fn parting(&self, a: usize, b: usize) -> Option<&Parting> {
        self.partings.iter().find(|parting| parting.pairs.contains(&(a.min(b), a.max(b))))
    }

    pub fn agree(&self, a: usize, b: usize) -> bool {
        self.parting(a, b).is_none()
    }

    fn excuse(&mut self, step: Normalisation, lines: u64) -> &mut Excuse {
        let at = self.excuses.iter().position(|excuse| excuse.step == step).unwrap_or_else(|| {
            self.excuses.push(Excuse { step, lines: 0, gap: None });
            self.excuses.len() - 1
        });
        self.excuses[at].lines += lines;
        &mut self.excuses[at]
    }
}

/// Compares every pair of `sources`. It stops early only when all pairs are known to differ.
pub fn compare(sources: &mut [Source], normaliser: &Normaliser) -> io::Result<Comparison> {
    let mut comparison = Comparison::default();
    // Equal bytes have equal canonical lines only if they go through the same rules, and dropped lines are counted.
    let may_skip = !normaliser.drops_lines() && sources.iter().all(|source| source.rules_done.is_empty());
    let count = sources.len();
    let mut agreeing: Option<Vec<(usize, usize)>> = None;
    let all_pairs = || (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).collect();
    loop {
        let collecting = comparison.partings.last().is_some_and(Parting::wants_more);
        if !collecting && !comparison.partings.is_empty() && agreeing.as_ref().is_some_and(Vec::is_empty) {
            break;
        }
        if may_skip && !collecting && (comparison.has_text || !normaliser.rewrites()) {
            skip_equal_lines(sources, &mut comparison.has_text)?;
        }
        if !advance(sources, normaliser, &mut comparison)? {
            break;
        }
        let parted = compare_lines(sources, agreeing.get_or_insert_with(all_pairs), normaliser, &mut comparison);
        if !parted.is_empty() {
            let excerpt = |source: &Source| Excerpt {
                number: source.number(),
                origin: source.origin,
                lines: Vec::new(),
                bytes: 0,
            };
            comparison.partings.push(Parting { pairs: parted, excerpts: sources.iter().map(excerpt).collect() });
        }
        for parting in comparison.partings.iter_mut().filter(|parting| parting.wants_more()) {
            parting.collect(sources);
        }
    }
    comparison.lines = sources.first().map_or(0, |first| first.lines.number());
    Ok(comparison)
}

/// Passes over the whole lines with which every source goes on alike.
fn skip_equal_lines(sources: &mut [Source], has_text: &mut bool) -> io::Result<()> {
    loop {
        sources.iter_mut().try_for_each(Source::fill)?;
        let [first, others @ ..] = &*sources else { return Ok(()) };
        let window = first.lines.window();
        let equal = common_to_all(window, others);
        let Some(last_newline) = memrchr(b'\n', &window[..equal]) else { return Ok(()) };
        let skipped = &window[..=last_newline];
        *has_text = *has_text || !skipped.trim_ascii_start().is_empty();
        let (bytes, lines) = (skipped.len(), memchr_iter(b'\n', skipped).count() as u64);
        sources.iter_mut().for_each(|source| source.lines.skip(bytes, lines));
    }
}

/// It goes in growing strides, so that sources which stay equal aren't read far past the one that doesn't.
fn common_to_all(window: &[u8], others: &[Source]) -> usize {
    let mut equal = 0;
    loop {
        let stride = &window[equal..window.len().min(equal * 4 + 128)];
        let common = |len: usize, other: &Source| common_prefix(&stride[..len], &other.lines.window()[equal..]);
        let len = others.iter().fold(stride.len(), common);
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
        if let Some(line) = source.advance(normaliser, |rule| _ = comparison.excuse(rule, 1))? {
            any = true;
            comparison.has_text = comparison.has_text || !line.text.trim_ascii_start().is_empty();
        }
    }
    Ok(any)
}

/// Compares the sources' current lines. It takes the pairs that differ out of `agreeing`, and gives them.
fn compare_lines(
    sources: &mut [Source],
    agreeing: &mut Vec<(usize, usize)>,
    normaliser: &Normaliser,
    comparison: &mut Comparison,
) -> Vec<(usize, usize)> {
    let mut parted = Vec::new();
    let mut steps = NormalisationSet::EMPTY;
    if agreeing.iter().any(|&(a, b)| !sources[a].same_line_as(&sources[b])) {
        if witness::settle(
            &mut sources.iter_mut().filter_map(Source::line_mut).collect::<Vec<_>>(),
            normaliser.negative_zero,
        ) {
            steps.insert(Normalisation::Witness);
        }
        parted.extend(agreeing.extract_if(.., |&mut (a, b)| {
            let (Some(one), Some(other)) = (sources[a].line(), sources[b].line()) else {
                return !sources[a].same_line_as(&sources[b]);
            };
            let Some(gaps) = tolerance::gaps(one, other, normaliser) else { return true };
            for tolerance::ToleratedGap { rule, size: gap } in gaps {
                steps.insert(rule);
                let worst = &mut comparison.excuse(rule, 0).gap;
                *worst = Some(worst.unwrap_or(0.0).max(gap));
            }
            false
        }));
    }
    if parted.is_empty() && agreeing.iter().any(|&(a, b)| sources[a].lines.last() != sources[b].lines.last()) {
        steps = sources.iter().filter_map(Source::line).fold(steps, |all, line| all.union(line.changed_by));
        for step in steps.iter() {
            comparison.excuse(step, 1);
        }
    }
    parted
}

impl Parting {
    fn wants_more(&self) -> bool {
        self.excerpts.iter().all(|excerpt| excerpt.lines.len() < EXCERPT_LINES && excerpt.bytes < EXCERPT_BYTES)
    }

    fn collect(&mut self, sources: &[Source]) {
        for (excerpt, source) in self.excerpts.iter_mut().zip(sources) {
            if let Some(line) = source.line() {
                excerpt.bytes += line.text.len();
                excerpt.lines.push(line.clone());
            }
        }
    }
}
