//! Says which sources are the outliers, given which pairs differ.

use super::comparison::Comparison;

/// A source that differs from another.
#[derive(Debug, PartialEq)]
pub struct Outlier {
    pub source: usize,
    /// The baseline, unless a tolerance let both sources match the baseline.
    pub against: usize,
}

/// The first source of the largest group that agrees, among the first `count`.
pub fn majority(comparison: &Comparison, count: usize) -> usize {
    let allies = |source: usize| (0..count).filter(|&other| comparison.agree(source, other)).count();
    (0..count).rev().max_by_key(|&source| allies(source)).unwrap_or(0)
}

/// Every pair that differs has at least one end in the result.
pub fn outliers(comparison: &Comparison, count: usize, baseline: usize) -> Vec<Outlier> {
    let matches_baseline = |source: usize| comparison.agree(source, baseline);
    let mut outliers = Vec::new();
    for source in 0..count {
        let against = if matches_baseline(source) {
            (0..count).find(|&other| matches_baseline(other) && !comparison.agree(source, other))
        } else {
            Some(baseline)
        };
        if let Some(against) = against {
            outliers.push(Outlier { source, against });
        }
    }
    outliers
}
