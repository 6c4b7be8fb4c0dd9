//! One comparison of named sources, file by file, and what it found.

use std::io;
use std::sync::Arc;

use super::normalised::{self, NormalisedLines};
use crate::compare::files::{SourceFiles, parts};
use crate::compare::outlier::majority;
use crate::compare::part::Part;
use crate::explain::difference::{Difference, differences};
use crate::explain::survey::DifferenceDetail;
use crate::normalise::Normaliser;
use crate::parallel;

/// Past this many differences, only those between other sources are kept.
const MOST_DIFFERENCES: usize = 100;

/// The sources of one comparison, and the baseline if it doesn't depend on the result.
pub struct Lineup<'a> {
    pub sources: Vec<SourceFiles<'a>>,
    pub(super) baseline: Option<usize>,
    /// How many files are compared at once.
    pub threads: usize,
}

/// What a comparison found.
#[derive(Default)]
pub struct LineupResult {
    /// Lines read from the first source of each part.
    pub lines: u64,
    /// How many files were compared, besides stdout.
    pub files: u64,
    /// Whether any source has a canonical line that isn't blank.
    pub has_text: bool,
    /// The source that the others were held against, or else the first that differs nowhere.
    pub baseline: usize,
    pub differences: Vec<Difference>,
    /// Files that differ, but aren't among `differences`.
    pub unlisted_files: u64,
    pub normalised: Vec<NormalisedLines>,
    /// A file that no second source speaks of.
    pub lone_file: Option<Arc<str>>,
}

impl<'a> Lineup<'a> {
    /// Sources of which, in each file, the largest group that agrees is the baseline.
    pub fn of_equals(sources: Vec<SourceFiles<'a>>) -> Self {
        Self { sources, baseline: None, threads: 1 }
    }

    pub fn compare(&self, normaliser: &Normaliser) -> io::Result<LineupResult> {
        let all = parts(&self.sources, normaliser)?;
        let mut result = LineupResult::default();
        if self.threads == 1 {
            for part in &all.parts {
                result.add(self.compare_part(part, normaliser)?);
            }
        } else {
            // In batches, so that few results wait to be added.
            for batch in all.parts.chunks(2000) {
                for of_part in
                    parallel::map(batch.iter().collect(), self.threads, |part| self.compare_part(part, normaliser))
                {
                    result.add(of_part?);
                }
            }
        }
        for &rule in &all.dropped_by {
            normalised::add(&mut result.normalised, &[NormalisedLines::dropped_file(rule, normaliser)]);
        }
        let differs = |source: &SourceFiles| {
            result.differences.iter().flat_map(|difference| &difference.sources).any(|name| name == source.name)
        };
        result.baseline = self.baseline.or(self.sources.iter().position(|source| !differs(source))).unwrap_or(0);
        Ok(result)
    }

    fn compare_part(&self, part: &Part, normaliser: &Normaliser) -> io::Result<LineupResult> {
        let comparison = part.compare(normaliser).map_err(|error| match &part.name {
            Some(file) => io::Error::other(format!("{file}: {error}")),
            None => error,
        })?;
        let mut found = Vec::from_iter(self.presence_difference(part));
        if !comparison.divergences.is_empty() {
            let names: Vec<&str> = part.holders.iter().map(|holder| holder.name).collect();
            let given = part.holders.iter().position(|holder| Some(holder.place) == self.baseline);
            let baseline = given.unwrap_or_else(|| majority(|one, other| comparison.agree(one, other), names.len()));
            found.extend(differences(&comparison, &names, baseline, normaliser));
        }
        for difference in &mut found {
            difference.file = part.name.as_deref().map(Into::into);
        }
        Ok(LineupResult {
            lines: comparison.lines,
            files: u64::from(part.name.is_some()),
            has_text: comparison.has_text,
            differences: found,
            lone_file: part.name.clone().filter(|_| part.holders.len() + part.lacking.len() == 1),
            normalised: NormalisedLines::of(&comparison, part.name.as_ref(), normaliser),
            ..LineupResult::default()
        })
    }

    /// If only some sources have a file: the baseline's side is right, or else the larger, or else the first source's.
    fn presence_difference(&self, part: &Part) -> Option<Difference> {
        let first_lacking = *part.lacking.first()?;
        let holding: Vec<usize> = part.holders.iter().map(|holder| holder.place).collect();
        let baseline = self.baseline.filter(|baseline| holding.contains(baseline) || part.lacking.contains(baseline));
        let lacking_outweigh = (part.lacking.len(), holding[0]) > (holding.len(), first_lacking);
        let against = baseline.unwrap_or(if lacking_outweigh { first_lacking } else { holding[0] });
        let (others, detail) = if holding.contains(&against) {
            (&part.lacking, DifferenceDetail::MissingFile)
        } else {
            (&holding, DifferenceDetail::ExtraFile)
        };
        Some(Difference {
            sources: others.iter().map(|&place| self.sources[place].name.into()).collect(),
            against: self.sources[against].name.into(),
            detail: Some(detail),
            ..Difference::default()
        })
    }
}

impl LineupResult {
    fn add(&mut self, of_part: Self) {
        self.lines += of_part.lines;
        self.files += of_part.files;
        self.has_text |= of_part.has_text;
        self.lone_file = self.lone_file.take().or(of_part.lone_file);
        normalised::add(&mut self.normalised, &of_part.normalised);
        let is_between_others = |new: &Difference| {
            !self.differences.iter().any(|known| known.sources == new.sources && known.against == new.against)
        };
        if self.differences.len() < MOST_DIFFERENCES || of_part.differences.iter().any(is_between_others) {
            self.differences.extend(of_part.differences);
        } else if !of_part.differences.is_empty() {
            self.unlisted_files += 1;
        }
    }
}
