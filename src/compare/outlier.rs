//! Says which sources are the outliers, given which pairs `agree`.

/// A source that differs from another.
#[derive(Debug, PartialEq)]
pub struct Outlier {
    pub source: usize,
    /// The baseline, unless a tolerance let both sources match the baseline.
    pub against: usize,
}

impl Outlier {
    /// Puts together those that agree with each other and differ from the same source.
    pub fn group(outliers: Vec<Self>, agree: impl Fn(usize, usize) -> bool) -> Vec<Vec<Self>> {
        let mut groups: Vec<Vec<Self>> = Vec::new();
        for outlier in outliers {
            let is_alike = |first: &Self| first.against == outlier.against && agree(first.source, outlier.source);
            match groups.iter_mut().find(|group| is_alike(&group[0])) {
                Some(group) => group.push(outlier),
                None => groups.push(vec![outlier]),
            }
        }
        groups
    }
}

/// The first source of the largest group that agrees, among the first `count`.
pub fn majority(agree: impl Fn(usize, usize) -> bool, count: usize) -> usize {
    let allies = |source: usize| (0..count).filter(|&other| agree(source, other)).count();
    (0..count).rev().max_by_key(|&source| allies(source)).unwrap_or(0)
}

/// Every pair that differs has at least one end in the result.
pub fn outliers(agree: impl Fn(usize, usize) -> bool, count: usize, baseline: usize) -> Vec<Outlier> {
    let matches_baseline = |source: usize| agree(source, baseline);
    let mut outliers = Vec::new();
    for source in 0..count {
        let against = if matches_baseline(source) {
            (0..count).find(|&other| matches_baseline(other) && !agree(source, other))
        } else {
            Some(baseline)
        };
        if let Some(against) = against {
            outliers.push(Outlier { source, against });
        }
    }
    outliers
}
