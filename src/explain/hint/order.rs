//! Hints for sources that print the same things in other places.

use std::collections::HashMap;

use super::kind::{Hint, HintKind};
use super::number::PrintedNumber;
use super::words;

/// How many equal lines show that the sources are back in step after a reordered block.
const SETTLED_LINES: usize = 3;
/// How far a shift is followed. More would add time and no certainty.
const SHIFT_VALUES: usize = 96;
const WIDEST_SHIFT: usize = 8;

pub fn reordered_lines(expected: &[&[u8]], actual: &[&[u8]]) -> Option<Hint> {
    // This spares most differences the cost of hashing every line.
    if !actual.contains(expected.first()?) || !expected.contains(actual.first()?) {
        return None;
    }
    let ends: Vec<usize> = balance_points(expected.iter().copied(), actual.iter().copied()).collect();
    let first = *ends.first()?;
    let last = *ends.last()?;
    let settled = expected[first..].iter().take(SETTLED_LINES).eq(actual[first..].iter().take(SETTLED_LINES));
    (settled || last == expected.len().max(actual.len())).then(|| reordered("lines"))
}

pub fn reordered_fields(left: &[u8], right: &[u8]) -> Option<Hint> {
    if left.len() != right.len() {
        return None;
    }
    let count = fields(left).count();
    let same_fields =
        count == fields(right).count() && balance_points(fields(left), fields(right)).last() == Some(count);
    if !same_fields {
        return None;
    }
    let pairs = || fields(left).zip(fields(right)).enumerate();
    let moved = || pairs().filter(|(_, (a, b))| a != b);
    let (first, _) = moved().next()?;
    let (last, _) = moved().last()?;
    // In `x 1 y 2` and `x 2 y 1` the labels stand still: the values changed, not their order.
    let labelled = moved().all(|(_, (a, _))| words::is_numeral(a))
        && pairs().any(|(at, (a, _))| (first..last).contains(&at) && !words::is_numeral(a));
    (!labelled).then(|| reordered("fields"))
}

fn reordered(what: &str) -> Hint {
    let text = format!(
        "The same {what} come in another order: the order of a map or set, or an unstable sort. \
         Sort before printing, by a key that breaks every tie."
    );
    Hint::new(HintKind::Reordered, text)
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b" \t,;|&()[]{}".contains(byte)).filter(|field| !field.is_empty())
}

/// Each count of items after which both sides have given the same ones, in any order.
fn balance_points<'a>(
    left: impl Iterator<Item = &'a [u8]>,
    right: impl Iterator<Item = &'a [u8]>,
) -> impl Iterator<Item = usize> {
    let mut surplus: HashMap<&[u8], isize> = HashMap::new();
    left.zip(right).zip(1..).filter_map(move |((a, b), count)| {
        if a != b {
            for (item, change) in [(a, 1), (b, -1)] {
                let entry = surplus.entry(item).or_default();
                *entry += change;
                if *entry == 0 {
                    surplus.remove(item);
                }
            }
        }
        surplus.is_empty().then_some(count)
    })
}

/// The words and numbers that each source has, from the first that differs.
#[derive(Default)]
struct ValueSequences<'a> {
    left: Vec<&'a [u8]>,
    right: Vec<&'a [u8]>,
}

pub fn shifted(expected: &[&[u8]], actual: &[&[u8]]) -> Option<Hint> {
    let first_lines = words::values(expected.first()?).zip(words::values(actual.first()?));
    let shared = first_lines.take_while(|(a, b)| a == b).count();
    let all = ValueSequences { left: values(expected, shared), right: values(actual, shared) };
    // Labels and counters that stay in place would break up the run, so try without them.
    let places = all.only_changed().shift().or_else(|| all.only_numerals()?.shift())?;
    let unit = if places == 1 { "place" } else { "places" };
    let text = format!(
        "The same values come {places} {unit} later on one side: an extra or missing random draw \
         or step. Compare what each side draws just before this."
    );
    Some(Hint::new(HintKind::Shifted, text))
}

fn values<'a>(lines: &[&'a [u8]], skip: usize) -> Vec<&'a [u8]> {
    lines.iter().flat_map(|line| words::values(line)).skip(skip).take(SHIFT_VALUES).collect()
}

impl<'a> ValueSequences<'a> {
    fn only_changed(&self) -> Self {
        let mut changed = Self::default();
        for (left, right) in self.left.iter().zip(&self.right) {
            if left != right {
                changed.left.push(left);
                changed.right.push(right);
            }
        }
        changed
    }

    /// `None` unless both start with a numeral.
    fn only_numerals(&self) -> Option<Self> {
        if !words::is_numeral(self.left.first()?) || !words::is_numeral(self.right.first()?) {
            return None;
        }
        let numerals = |values: &[&'a [u8]]| values.iter().copied().filter(|value| words::is_numeral(value)).collect();
        Some(Self { left: numerals(&self.left), right: numerals(&self.right) })
    }

    /// By how many places one side runs ahead of the other.
    fn shift(&self) -> Option<usize> {
        let Self { left, right } = self;
        (1..=WIDEST_SHIFT).find(|&places| runs_ahead(left, right, places) || runs_ahead(right, left, places))
    }
}

fn runs_ahead(ahead: &[&[u8]], behind: &[&[u8]], places: usize) -> bool {
    let Some(later) = behind.get(places..) else {
        return false;
    };
    let length = ahead.iter().zip(later).take_while(|(a, b)| a == b).count();
    let run = &ahead[..length];
    let fresh = || run.iter().enumerate().filter(|&(at, value)| !run[..at].contains(value));
    let characters: usize = run.chunk_by(|a, b| a == b).map(|repeats| repeats[0].len()).sum();
    // Few and short values match by chance, above all if the match then stops.
    let needed = match fresh().take(3).count() {
        0 | 1 => return false,
        2 if length == 2 => 12,
        2 => return false,
        _ if length == ahead.len().min(later.len()) => 3 + places,
        _ => 5 + places,
    };
    characters >= needed && !is_counter(&behind[..places + length])
}

/// `1 2 3` beside `2 3 4` is a count that starts elsewhere, and no sign of a lost draw.
fn is_counter(values: &[&[u8]]) -> bool {
    let numbers: Option<Vec<f64>> = values.iter().map(|value| Some(PrintedNumber::parse(value)?.value)).collect();
    numbers.is_some_and(|numbers| {
        numbers.windows(3).all(|three| {
            let step = three[1] - three[0];
            let next = three[2] - three[1];
            (step - next).abs() <= step.abs() * 1e-6
        })
    })
}
