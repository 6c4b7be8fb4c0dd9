//! The result of a comparison.

use super::source::Source;
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::set::Normalisation;

/// How much of each source is kept from a first difference on, for hints and reports.
pub(super) const EXCERPT_LINES: usize = 1000;
pub(super) const EXCERPT_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Comparison {
    /// Lines read from the first source.
    pub lines: u64,
    /// Whether any source has a canonical line that isn't blank.
    pub has_text: bool,
    /// Each place where some pair of sources first differs, in order.
    pub divergences: Vec<Divergence>,
    pub counts: Vec<NormalisationCount>,
}

/// Two sources, by their place in the comparison. `a` comes before `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourcePair {
    pub a: usize,
    pub b: usize,
}

/// A place where some sources first differ.
#[derive(Debug)]
pub struct Divergence {
    /// The pairs that first differ here.
    pub pairs: Vec<SourcePair>,
    /// One per source.
    pub excerpts: Vec<SourceExcerpt>,
}

/// A source's canonical lines from a divergence on. There are none if it had ended.
#[derive(Debug)]
pub struct SourceExcerpt {
    /// The number of the first, as the source printed it.
    pub number: u64,
    pub origin: LineOrigin,
    pub lines: Vec<Line>,
    bytes: usize,
}

/// How many lines matched only by one normalisation, or were dropped by it.
#[derive(Debug, PartialEq)]
pub struct NormalisationCount {
    pub normalisation: Normalisation,
    pub lines: u64,
    /// For a tolerance, the widest gap that it let through.
    pub worst_gap: Option<f64>,
}

impl Comparison {
    /// Where two sources first differ.
    pub fn divergence(&self, one: usize, other: usize) -> Option<&Divergence> {
        let pair = SourcePair { a: one.min(other), b: one.max(other) };
        self.divergences.iter().find(|divergence| divergence.pairs.contains(&pair))
    }

    pub fn agree(&self, one: usize, other: usize) -> bool {
        self.divergence(one, other).is_none()
    }

    pub(super) fn count_line(&mut self, normalisation: Normalisation) {
        self.count_of(normalisation).lines += 1;
    }

    pub(super) fn note_gap(&mut self, tolerance: Normalisation, gap: f64) {
        let count = self.count_of(tolerance);
        count.worst_gap = Some(count.worst_gap.unwrap_or(0.0).max(gap));
    }

    fn count_of(&mut self, normalisation: Normalisation) -> &mut NormalisationCount {
        let known = self.counts.iter().position(|count| count.normalisation == normalisation);
        let at = known.unwrap_or(self.counts.len());
        if known.is_none() {
            self.counts.push(NormalisationCount { normalisation, lines: 0, worst_gap: None });
        }
        &mut self.counts[at]
    }
}

impl SourcePair {
    /// Every pair among so many sources.
    pub(super) fn all(sources: usize) -> Vec<Self> {
        (0..sources).flat_map(|a| (a + 1..sources).map(move |b| Self { a, b })).collect()
    }
}

impl Divergence {
    /// One at the sources' current lines, whose excerpts are still empty.
    pub(super) fn new(pairs: Vec<SourcePair>, sources: &[Source]) -> Self {
        let excerpt = |source: &Source| SourceExcerpt {
            number: source.number(),
            origin: source.origin,
            lines: Vec::new(),
            bytes: 0,
        };
        Self { pairs, excerpts: sources.iter().map(excerpt).collect() }
    }

    pub(super) fn wants_more_lines(&self) -> bool {
        self.excerpts.iter().all(|excerpt| excerpt.lines.len() < EXCERPT_LINES && excerpt.bytes < EXCERPT_BYTES)
    }

    /// Adds each source's current line to its excerpt.
    pub(super) fn add_lines(&mut self, sources: &[Source]) {
        for (excerpt, source) in self.excerpts.iter_mut().zip(sources) {
            if let Some(line) = source.line() {
                excerpt.bytes += line.text.len();
                excerpt.lines.push(line.clone());
            }
        }
    }
}
