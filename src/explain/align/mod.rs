//! Lines two sources up, so that one missing line is one change. It holds a window of each, never the whole.

pub mod mark;
mod side;

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::difference::Difference;
use crate::compare::source::Source;
use crate::normalise::Normaliser;
use mark::{Marked, Values};
use side::{Entry, Side};

/// Lines that agree, kept on each side of a change.
const CONTEXT: usize = 2;
/// Reading stops after this many changes.
const MOST_CHANGES: u64 = 200;
/// The time for finding the best pairing of lines. After it they are paired in order.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Alignment {
    pub rows: Vec<Row>,
    pub changed: u64,
    /// Lines that the odd source lacks, and lines that it alone has.
    pub missing: u64,
    pub extra: u64,
    /// Whether there are more changes than these.
    pub cut_short: bool,
}

#[derive(Debug)]
pub enum Row {
    /// Lines that agree, and are far from any change.
    Skipped {
        lines: u64,
    },
    Same {
        expected: Cell,
        actual: Cell,
    },
    Change {
        expected: Option<Cell>,
        actual: Option<Cell>,
        values: Vec<Values>,
    },
}

#[derive(Debug, Serialize)]
pub struct Cell {
    /// As the source printed it, from 1.
    pub number: u64,
    pub text: Marked,
}

/// Aligns the two ends of `difference`. The rest of `sources` may witness, and give exact values.
pub fn align(sources: Vec<Source>, difference: &Difference, normaliser: &Normaliser) -> io::Result<Alignment> {
    let (odd, others) = sources.into_iter().partition(|source| difference.sources.iter().any(|odd| odd == source.name));
    let mut expected = Side::new(others, &difference.against, normaliser);
    let mut actual = Side::new(odd, &difference.sources[0], normaliser);
    let (mut rows, mut patience) = (Rows::default(), PATIENCE);

    // Up to the first difference the comparison has the last word, whatever the two lines look like on their own.
    while expected.first()?.is_some() && actual.first()?.is_some_and(|entry| entry.number < difference.line) {
        rows.same(expected.take(), actual.take());
    }
    for side in [&mut expected, &mut actual] {
        side.first()?.into_iter().for_each(|entry| entry.parts_here = true);
    }
    while !rows.alignment.cut_short {
        match (expected.first()?, actual.first()?) {
            (None, None) => break,
            (Some(one), Some(other)) if one == other => rows.same(expected.take(), actual.take()),
            _ => {
                let is_last = expected.fill()? & actual.fill()?;
                let started = Instant::now();
                let pairs = pair_up(expected.window(), actual.window(), is_last, started + patience);
                patience = patience.saturating_sub(started.elapsed());
                for (left, right) in pairs {
                    rows.push(left.then(|| expected.take()), right.then(|| actual.take()));
                }
            }
        }
    }
    Ok(rows.finish())
}

/// For each row, whether it takes a line from the left, and from the right.
fn pair_up(left: &[Entry], right: &[Entry], is_last: bool, deadline: Instant) -> Vec<(bool, bool)> {
    let mut runs = capture_diff_slices_deadline(Algorithm::RawMyers, left, right, Some(deadline));
    // What follows the last match may yet match lines beyond the window.
    if !is_last && let Some(last) = runs.iter().rposition(|run| run.tag() == DiffTag::Equal) {
        runs.truncate(last + 1);
    }
    let shapes = |entries: &[Entry]| entries.iter().map(|entry| entry.shape).collect::<Vec<_>>();
    let in_order = |left: Range<usize>, right: Range<usize>| {
        (0..left.len().max(right.len())).map(move |row| (row < left.len(), row < right.len()))
    };
    // Among lines that don't match, those that differ only in their numbers belong together.
    let by_shape = runs.iter().flat_map(|run| {
        let (left, right) = (shapes(&left[run.old_range()]), shapes(&right[run.new_range()]));
        capture_diff_slices_deadline(Algorithm::RawMyers, &left, &right, Some(deadline))
    });
    by_shape.flat_map(|run| in_order(run.old_range(), run.new_range())).collect()
}

/// Collects the changes, with their context.
#[derive(Default)]
struct Rows<'a> {
    alignment: Alignment,
    /// How many more lines are context for the last change.
    owed: usize,
    /// The latest lines that agree, which the next change would have for context.
    recent: VecDeque<(Entry<'a>, Entry<'a>)>,
    skipped: u64,
}

impl<'a> Rows<'a> {
    fn push(&mut self, expected: Option<Entry<'a>>, actual: Option<Entry<'a>>) {
        let Alignment { changed, missing, extra, cut_short, .. } = self.alignment;
        match (expected, actual) {
            _ if cut_short => {}
            (Some(expected), Some(actual)) if expected == actual => self.same(expected, actual),
            _ if changed + missing + extra == MOST_CHANGES => self.alignment.cut_short = true,
            (expected, actual) => self.change(expected, actual),
        }
    }

    fn same(&mut self, expected: Entry<'a>, actual: Entry<'a>) {
        self.recent.push_back((expected, actual));
        if self.owed > 0 {
            self.owed -= 1;
            self.keep_recent();
        } else if self.recent.len() > CONTEXT {
            self.recent.pop_front();
            self.skipped += 1;
        }
    }

    fn change(&mut self, mut expected: Option<Entry<'a>>, mut actual: Option<Entry<'a>>) {
        self.keep_recent();
        self.owed = CONTEXT;
        let alignment = &mut self.alignment;
        let row = if let (Some(one), Some(other)) = (&mut expected, &mut actual) {
            alignment.changed += 1;
            one.settle(other);
            let [expected, actual] = mark::lines(one.line(), other.line());
            Row::Change {
                expected: Some(Cell { number: one.number, text: expected }),
                actual: Some(Cell { number: other.number, text: actual }),
                values: mark::values(one.most_exact(), other.most_exact()),
            }
        } else {
            *(if actual.is_none() { &mut alignment.missing } else { &mut alignment.extra }) += 1;
            Row::Change { expected: expected.map(unmarked), actual: actual.map(unmarked), values: Vec::new() }
        };
        alignment.rows.push(row);
    }

    fn keep_recent(&mut self) {
        let lines = std::mem::take(&mut self.skipped);
        self.alignment.rows.extend((lines > 0).then_some(Row::Skipped { lines }));
        let row = |(expected, actual)| Row::Same { expected: unmarked(expected), actual: unmarked(actual) };
        self.alignment.rows.extend(self.recent.drain(..).map(row));
    }

    fn finish(mut self) -> Alignment {
        self.skipped += self.recent.drain(..).count() as u64;
        self.keep_recent();
        self.alignment
    }
}

fn unmarked(entry: Entry) -> Cell {
    Cell { number: entry.number, text: Marked::none(&entry.line().text) }
}
