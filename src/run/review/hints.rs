//! Judges a hint that could be chance against all the failures like its own.
//!
//! Differences are alike if they are in one suite and file, and between the same sources. They are in one place if
//! they also have the same label.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

use crate::explain::difference::Difference;
use crate::explain::hint::HintKind;

/// Each map stops growing at this size.
const MOST_GROUPS: usize = 4096;
/// Fewer differences than this are no pattern.
const PATTERN: u64 = 3;
/// A hint must fit more than this many differences for each one that speaks against it.
const FITS_PER_MISFIT: u64 = 2;

#[derive(Default)]
pub struct HintCounts {
    by_suite: HashMap<u64, KindCounts>,
    by_place: HashMap<u64, KindCounts>,
}

/// How many differences have each kind of hint, or none.
#[derive(Default)]
struct KindCounts(HashMap<Option<HintKind>, u64>);

#[derive(Default)]
struct HintSupport {
    fits: u64,
    misfits: u64,
}

impl HintCounts {
    pub fn add(&mut self, suite: &str, difference: &Difference) {
        if !difference.is_in_lines() {
            return;
        }
        let kind = difference.hint.as_ref().map(|hint| hint.kind);
        count(&mut self.by_suite, suite_key(suite, difference), kind);
        count(&mut self.by_place, place_key(suite, difference), kind);
    }

    /// Whether `difference` has a hint that the others don't bear out.
    pub fn doubts(&self, suite: &str, difference: &Difference) -> bool {
        let Some(kind) = difference.hint.as_ref().map(|hint| hint.kind).filter(|kind| kind.may_be_chance()) else {
            return false;
        };
        let Some(in_suite) = self.by_suite.get(&suite_key(suite, difference)) else { return true };
        let in_suite = in_suite.support(kind);
        let is_refuted_in_suite = in_suite.misfits >= PATTERN && !in_suite.is_enough();
        match self.by_place.get(&place_key(suite, difference)).map(|counts| counts.support(kind)) {
            Some(in_place) if !in_place.is_enough() => true,
            Some(in_place) if in_place.fits >= PATTERN => false,
            _ => is_refuted_in_suite,
        }
    }
}

fn count(groups: &mut HashMap<u64, KindCounts>, key: u64, kind: Option<HintKind>) {
    if groups.len() < MOST_GROUPS || groups.contains_key(&key) {
        *groups.entry(key).or_default().0.entry(kind).or_default() += 1;
    }
}

impl KindCounts {
    /// A difference with another hint has another cause, and so says nothing. But a swap and any other order can each
    /// look like the other, so only one of those two stands: the swap, if it fits more than twice as many.
    fn support(&self, kind: HintKind) -> HintSupport {
        let of = |kind| self.0.get(&kind).copied().unwrap_or(0);
        let rivals = match kind {
            HintKind::Swapped => of(Some(HintKind::Reordered)),
            HintKind::Reordered => of(Some(HintKind::Swapped)) / FITS_PER_MISFIT.pow(2),
            _ => 0,
        };
        HintSupport { fits: of(Some(kind)), misfits: of(None) + rivals }
    }
}

impl HintSupport {
    fn is_enough(&self) -> bool {
        self.fits > FITS_PER_MISFIT * self.misfits
    }
}

/// The field that differs, or else the first word of the line. It has no digits, which change from case to case.
pub fn label(difference: &Difference) -> String {
    if let Some(field) = &difference.field {
        return field.chars().filter(|character| !character.is_ascii_digit()).collect();
    }
    let line = difference.expected.first().map_or("", String::as_str);
    let before = line.chars().take(difference.carets[0]);
    before
        .skip_while(|character| !character.is_alphabetic())
        .take_while(|character| character.is_alphabetic())
        .collect()
}

fn suite_key(suite: &str, difference: &Difference) -> u64 {
    hash((suite, &difference.file, &difference.sources, &difference.against))
}

fn place_key(suite: &str, difference: &Difference) -> u64 {
    hash((suite_key(suite, difference), label(difference)))
}

/// The same for all hints that stand or fall together.
pub fn hint_key(suite: &str, difference: &Difference) -> Option<u64> {
    Some(hash((place_key(suite, difference), difference.hint.as_ref()?.kind)))
}

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
