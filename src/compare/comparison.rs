//! The result of a comparison.

use compact_str::CompactString;
use indexmap::IndexMap;

use super::source::Source;
use crate::normalise::fields::is_same_name;
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::set::Normalisation;

/// How much of each source is kept from a first difference on, for hints and reports.
pub(super) const EXCERPT_LINES: usize = 1000;
pub(super) const EXCERPT_BYTES: usize = 64 << 10;
/// JSON whose keys are data has no end of paths. A rule's fields past this many count as numbers in no field.
pub const MOST_FIELDS: usize = 200;

#[derive(Debug, Default)]
pub struct Comparison {
    /// Lines read from the first source.
    pub lines: u64,
    /// Whether any source has a canonical line that isn't blank.
    pub has_text: bool,
    /// Each place where some pair of sources first differs, in order.
    pub divergences: Vec<Divergence>,
    /// In the order in which they were first needed.
    pub counts: Vec<NormalisationCount>,
    count_places: CountPlaces,
}

/// For each normalisation, its place among the counts.
#[derive(Clone, Debug)]
struct CountPlaces([Option<u8>; Normalisation::COUNT]);

impl Default for CountPlaces {
    fn default() -> Self {
        Self([None; Normalisation::COUNT])
    }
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
    /// If the sources are binary, how many bytes come before it. Each excerpt is then one line of a few bytes.
    pub offset: Option<u64>,
}

/// A source's canonical lines from a divergence on. There are none if it had ended.
#[derive(Debug)]
pub struct SourceExcerpt {
    /// The number of the first, as the source printed it.
    pub number: u64,
    /// How many canonical lines come before the first.
    pub position: u64,
    pub origin: LineOrigin,
    pub lines: Vec<Line>,
    bytes: usize,
}

/// How many lines matched only by one normalisation, or were dropped by it.
#[derive(Clone, Debug, PartialEq)]
pub struct NormalisationCount {
    pub normalisation: Normalisation,
    pub lines: u64,
    /// For a tolerance, the widest gap that it let through in each field. Numbers in no field have an empty name.
    pub worst_gaps: IndexMap<CompactString, WorstGap, foldhash::fast::RandomState>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorstGap {
    /// In the unit of the tolerance's first bound.
    pub size: f64,
    /// The same as doubles give it. Gaps are ranked by this, which is quick to work out.
    pub(super) estimate: f64,
    pub line: u64,
    /// For a JSON value, its path with the places in lists.
    pub path: Option<CompactString>,
}

impl NormalisationCount {
    pub fn worst_gap(&self) -> Option<f64> {
        self.worst_gaps.values().map(|gap| gap.size).reduce(f64::max)
    }

    /// If a gap of about this size is the widest so far in `field`, gives its place, for the caller to fill in.
    pub(super) fn make_room_for_gap(&mut self, field: &str, estimate: f64) -> Option<usize> {
        if self.has_seen_gap(field, estimate) {
            return None;
        }
        let gap = WorstGap { size: estimate, estimate, line: 0, path: None };
        Some(self.worst_gaps.insert_full(self.name_kept_for(field).into(), gap).0)
    }

    #[inline]
    fn has_seen_gap(&self, field: &str, estimate: f64) -> bool {
        let known = match self.worst_gaps.first() {
            // Most rules have one field.
            Some((first, gap)) if is_same_name(first, field) => Some(gap),
            _ => self.worst_gaps.get(self.name_kept_for(field)),
        };
        known.is_some_and(|known| known.estimate >= estimate)
    }

    fn name_kept_for<'a>(&self, field: &'a str) -> &'a str {
        if self.worst_gaps.len() < MOST_FIELDS || self.worst_gaps.contains_key(field) { field } else { "" }
    }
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

    /// Adds a comparison of other pairs of the same sources.
    pub(super) fn absorb(&mut self, other: Self) {
        self.lines = self.lines.max(other.lines);
        self.has_text |= other.has_text;
        self.divergences.extend(other.divergences);
        for count in other.counts {
            let own = self.count_of(count.normalisation);
            own.lines = own.lines.max(count.lines);
            for (field, gap) in count.worst_gaps {
                if own.worst_gaps.get(&field).is_none_or(|known| known.size < gap.size) {
                    own.worst_gaps.insert(field, gap);
                }
            }
        }
    }

    /// Adds a comparison of later lines, which all matched.
    pub(super) fn append(&mut self, later: Self) {
        self.has_text |= later.has_text;
        for count in later.counts {
            let own = self.count_of(count.normalisation);
            own.lines += count.lines;
            for (field, gap) in count.worst_gaps {
                if let Some(place) = own.make_room_for_gap(&field, gap.estimate) {
                    own.worst_gaps[place] = gap;
                }
            }
        }
    }

    /// One that has no lines yet, but knows the widest gaps of this one.
    pub(super) fn for_later_lines(&self) -> Self {
        let counts = self.counts.iter().map(|count| NormalisationCount { lines: 0, ..count.clone() }).collect();
        Self { counts, count_places: self.count_places.clone(), ..Self::default() }
    }

    /// Whether `rule` has let a gap through in `field` that is no narrower than about this size.
    #[inline]
    pub(super) fn has_seen_gap(&self, rule: Normalisation, field: &str, estimate: f64) -> bool {
        self.count_places.0[rule.bit()]
            .is_some_and(|place| self.counts[usize::from(place)].has_seen_gap(field, estimate))
    }

    pub(super) fn count_line(&mut self, normalisation: Normalisation) {
        self.count_of(normalisation).lines += 1;
    }

    pub(super) fn count_of(&mut self, normalisation: Normalisation) -> &mut NormalisationCount {
        let place = *self.count_places.0[normalisation.bit()].get_or_insert_with(|| {
            self.counts.push(NormalisationCount { normalisation, lines: 0, worst_gaps: IndexMap::default() });
            (self.counts.len() - 1) as u8
        });
        &mut self.counts[usize::from(place)]
    }
}

impl SourceExcerpt {
    /// One of just `line`, or of none.
    pub fn with_only(&self, line: Option<&Line>) -> Self {
        let number = line.map_or(self.number, |line| line.number);
        Self { number, lines: Vec::from_iter(line.cloned()), ..*self }
    }
}

impl SourcePair {
    /// Every pair among so many sources.
    pub(super) fn all(sources: usize) -> Vec<Self> {
        (0..sources).flat_map(|a| (a + 1..sources).map(move |b| Self { a, b })).collect()
    }

    /// How many [`Self::all`] gives.
    pub(super) fn count(sources: usize) -> usize {
        sources * (sources - 1) / 2
    }
}

impl Divergence {
    /// One at the sources' current lines, whose excerpts are still empty.
    pub(super) fn new(pairs: Vec<SourcePair>, sources: &[Source]) -> Self {
        let excerpt = |source: &Source| SourceExcerpt {
            number: source.number(),
            position: source.position(),
            origin: source.reader.origin,
            lines: Vec::new(),
            bytes: 0,
        };
        Self { pairs, excerpts: sources.iter().map(excerpt).collect(), offset: None }
    }

    /// One between binary sources, each of which goes on with its `bytes`.
    pub(super) fn of_bytes(pairs: Vec<SourcePair>, offset: u64, bytes: Vec<Vec<u8>>) -> Self {
        let excerpt = |text: Vec<u8>| SourceExcerpt {
            number: 0,
            position: 0,
            origin: LineOrigin::Printed,
            bytes: text.len(),
            lines: vec![Line { text, ..Line::default() }],
        };
        Self { pairs, excerpts: bytes.into_iter().map(excerpt).collect(), offset: Some(offset) }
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
