//! One comparison of named sources, and what it found.

use super::outcome::NormalisedLines;
use crate::compare::outlier::majority;
use crate::compare::source::Source;
use crate::compare::{Comparison, compare};
use crate::explain::difference::{Difference, differences};
use crate::normalise::Normaliser;

/// The sources of one comparison, and the baseline if it doesn't depend on the result.
pub struct Lineup<'a> {
    pub sources: Vec<Source<'a>>,
    pub(super) baseline: Option<usize>,
}

/// What a comparison found.
pub struct LineupResult {
    pub comparison: Comparison,
    pub baseline: usize,
    pub differences: Vec<Difference>,
}

impl<'a> Lineup<'a> {
    /// Sources of which the largest group that agrees is the baseline.
    pub fn of_equals(sources: Vec<Source<'a>>) -> Self {
        Self { sources, baseline: None }
    }

    pub fn compare(mut self, normaliser: &Normaliser) -> std::io::Result<LineupResult> {
        let comparison = compare(&mut self.sources, normaliser)?;
        if comparison.divergences.is_empty() {
            return Ok(LineupResult { comparison, baseline: self.baseline.unwrap_or(0), differences: Vec::new() });
        }
        let baseline = self.baseline.unwrap_or_else(|| majority(&comparison, self.sources.len()));
        let names: Vec<&str> = self.sources.iter().map(|source| source.name).collect();
        Ok(LineupResult { differences: differences(&comparison, &names, baseline), comparison, baseline })
    }
}

impl LineupResult {
    pub fn normalised(&self, normaliser: &Normaliser) -> Vec<NormalisedLines> {
        let mut normalised = Vec::new();
        for count in self.comparison.counts.iter().filter(|count| count.lines > 0) {
            normalised.push(NormalisedLines {
                by: normaliser.label(count.normalisation),
                lines: count.lines,
                dropped: normaliser.drops_lines_by(count.normalisation),
                worst_gap: count.worst_gap,
            });
        }
        normalised
    }
}
