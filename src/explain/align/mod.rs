//! Lines two sources up, so that one missing line is one change. It holds a window of each, never the whole.

mod rows;
mod side;
mod unrounded;

use std::io;
use std::iter::repeat_n;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::difference::Difference;
use crate::compare::source::Source;
use crate::normalise::Normaliser;
use rows::RowCollector;
pub use rows::{Alignment, Cell, Row};
use side::{Side, SideLine};
pub use unrounded::UnroundedPair;

/// How much work an alignment may take.
#[derive(Clone, Copy)]
pub struct AlignLimits {
    /// Reading stops after this many changes.
    changes: u64,
    /// How many lines of each side are paired up at once.
    window_lines: usize,
    /// The time for finding the best pairing of lines. After it they are paired in order.
    time: Duration,
}

impl AlignLimits {
    /// For the one case of `diff`.
    pub const ONE_CASE: Self = Self { changes: 200, window_lines: 2000, time: Duration::from_secs(2) };
    /// For each failure of a run.
    pub const EACH_FAILURE: Self = Self { changes: 20, window_lines: 100, time: Duration::from_millis(500) };
}

/// The sides from which a row takes a line.
#[derive(Clone, Copy)]
enum RowSides {
    Both,
    Expected,
    Actual,
}

/// Aligns the two ends of `difference`. The rest of `sources` may witness, and give exact values.
pub fn align(
    sources: Vec<Source>,
    difference: &Difference,
    normaliser: &Normaliser,
    limits: AlignLimits,
) -> io::Result<Alignment> {
    let is_outlier = |source: &Source| difference.sources.iter().any(|name| name == source.name);
    let (outliers, others) = sources.into_iter().partition(is_outlier);
    let mut expected = Side::new(others, &difference.against, normaliser);
    let mut actual = Side::new(outliers, &difference.sources[0], normaliser);
    let mut rows = RowCollector::new(limits.changes);
    let mut time_left = limits.time;

    // Up to the first difference the comparison has the last word, whatever the two lines look like on their own.
    while expected.first()?.is_some() && actual.first()?.is_some_and(|line| line.position < difference.position) {
        rows.push_same(expected.take(), actual.take());
    }
    for side in [&mut expected, &mut actual] {
        if let Some(line) = side.first()? {
            line.is_first_difference = true;
        }
    }
    while !rows.is_full() {
        match (expected.first()?, actual.first()?) {
            (None, None) => break,
            (Some(one), Some(other)) if one == other => rows.push_same(expected.take(), actual.take()),
            _ => {
                expected.fill(limits.window_lines)?;
                actual.fill(limits.window_lines)?;
                let started = Instant::now();
                let pairing = pair_up(&mut expected, &mut actual, started + time_left);
                time_left = time_left.saturating_sub(started.elapsed());
                for sides in pairing {
                    match sides {
                        RowSides::Both => rows.push(Some(expected.take()), Some(actual.take())),
                        RowSides::Expected => rows.push(Some(expected.take()), None),
                        RowSides::Actual => rows.push(None, Some(actual.take())),
                    }
                }
            }
        }
    }
    Ok(rows.finish())
}

/// Lays the lines in the two sides' windows out in rows.
fn pair_up<'a>(expected: &mut Side<'a>, actual: &mut Side<'a>, deadline: Instant) -> Vec<RowSides> {
    let more_follows = !expected.has_ended() || !actual.has_ended();
    let left = expected.window();
    let right = actual.window();
    let mut runs = capture_diff_slices_deadline(Algorithm::RawMyers, left, right, Some(deadline));
    // What follows the last match may yet match lines beyond the window.
    if more_follows && let Some(last) = runs.iter().rposition(|run| run.tag() == DiffTag::Equal) {
        runs.truncate(last + 1);
    }
    let mut rows = Vec::new();
    for run in runs {
        for [on_left, on_right] in parts_by_shape(&left[run.old_range()], &right[run.new_range()], deadline) {
            let on_both = on_left.min(on_right);
            rows.extend(repeat_n(RowSides::Both, on_both));
            rows.extend(repeat_n(RowSides::Expected, on_left - on_both));
            rows.extend(repeat_n(RowSides::Actual, on_right - on_both));
        }
    }
    rows
}

/// Among lines that don't match, those that differ only in their numbers belong together. Gives how many lines each
/// part takes from each side.
fn parts_by_shape(left: &[SideLine], right: &[SideLine], deadline: Instant) -> Vec<[usize; 2]> {
    let parts = capture_diff_slices_deadline(Algorithm::RawMyers, &shapes(left), &shapes(right), Some(deadline));
    let equal_parts = parts.iter().filter(|part| part.tag() == DiffTag::Equal);
    let alike_in_parts: usize = equal_parts.map(|part| part.old_range().len()).sum();
    let alike_in_order = left.iter().zip(right).filter(|(one, other)| one.shape == other.shape).count();
    if alike_in_order >= alike_in_parts {
        return vec![[left.len(), right.len()]];
    }
    parts.iter().map(|part| [part.old_range().len(), part.new_range().len()]).collect()
}

fn shapes(lines: &[SideLine]) -> Vec<u64> {
    lines.iter().map(|line| line.shape).collect()
}
