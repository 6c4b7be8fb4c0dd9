//! Says which sources are odd, given which pairs differ.

use super::Comparison;

/// A source that differs from another. That is the baseline, unless a tolerance let both match the baseline.
#[derive(Debug, PartialEq)]
pub struct Odd {
    pub source: usize,
    pub against: usize,
}

/// The first source of the largest group that agrees, among the first `count`.
pub fn majority(comparison: &Comparison, count: usize) -> usize {
    let allies = |source: usize| (0..count).filter(|&other| comparison.agree(source, other)).count();
    (0..count).rev().max_by_key(|&source| allies(source)).unwrap_or(0)
}

/// Every pair that differs has at least one end in the result.
pub fn odd_sources(comparison: &Comparison, count: usize, baseline: usize) -> Vec<Odd> {
    let near = |source: usize| comparison.agree(source, baseline);
    let against = |source: usize| match near(source) {
        true => (0..count).find(|&other| near(other) && !comparison.agree(source, other)),
        false => Some(baseline),
    };
    (0..count).filter_map(|source| Some(Odd { source, against: against(source)? })).collect()
}
