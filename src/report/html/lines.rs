//! One difference as the page's script reads it. Every string is printable.

use serde::Serialize;

use crate::explain::align::{Alignment, Cell, Row};
use crate::explain::difference::Difference;
use crate::explain::mark::{self, Marked};
use crate::report::diff::lines;
use crate::report::difference::{absent_line, difference_line, first_detail_line};
use crate::text::printable;

/// How much of a case the page holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Full,
    /// Only the first line that differs, and the last line of stderr.
    Brief,
}

#[derive(Serialize)]
pub struct ListedDifference {
    title: String,
    /// The expected side's, and then the actual side's.
    names: [String; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<String>,
    /// There are none for a missing file or a trace.
    rows: Vec<ListedRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<ListedHint>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ListedRow {
    Skipped {
        skipped: u64,
    },
    Same {
        same: [ListedCell; 2],
    },
    Change {
        change: [ListedCell; 2],
        #[serde(skip_serializing_if = "Vec::is_empty")]
        remarks: Vec<String>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum ListedCell {
    /// Its number, which is 0 if it isn't known, and its text.
    Line(u64, Marked),
    /// What to say of a line that isn't there.
    Absent(&'static str),
}

#[derive(Serialize)]
pub struct ListedHint {
    pub kind: String,
    pub text: String,
}

impl ListedDifference {
    pub fn new(difference: &Difference, alignment: Option<&Alignment>, extent: Extent) -> Self {
        let Difference { sources, against, hint, .. } = difference;
        let mut listed = Self {
            title: difference_line(difference),
            names: [printable(against), printable(sources.join(", "))],
            counts: None,
            rows: Vec::new(),
            detail: None,
            hint: hint.as_ref().map(|hint| ListedHint { kind: hint.kind.to_string(), text: printable(&hint.text) }),
        };
        match (alignment, extent) {
            (Some(alignment), Extent::Full) => {
                listed.counts = Some(lines::change_counts(alignment));
                listed.rows = alignment.rows.iter().map(|row| ListedRow::aligned(row, difference)).collect();
            }
            _ => {
                listed.counts = difference.is_in_lines().then(|| "later lines are not shown".into());
                listed.rows.extend(ListedRow::first_change(difference));
                listed.detail = first_detail_line(difference);
            }
        }
        listed
    }
}

impl ListedRow {
    fn aligned(row: &Row, difference: &Difference) -> Self {
        match row {
            Row::Skipped { lines } => Self::Skipped { skipped: *lines },
            Row::Same { expected, actual } => Self::Same { same: [expected, actual].map(ListedCell::of) },
            Row::Change { expected, actual, values, places } => {
                let cell =
                    |cell: &Option<Cell>| cell.as_ref().map_or(ListedCell::Absent("(no such line)"), ListedCell::of);
                let mut remarks = lines::place_lines(difference, places);
                remarks.extend(values.iter().map(|pair| format!("exact: {}", lines::values_line(pair))));
                Self::Change { change: [expected, actual].map(cell), remarks }
            }
        }
    }

    fn first_change(difference: &Difference) -> Option<Self> {
        let Difference { line, expected, actual, marked, .. } = difference;
        let [expected, actual] = match [expected.first(), actual.first()] {
            [None, None] => return None,
            [Some(one), Some(other)] => {
                marked.clone().unwrap_or_else(|| mark::texts(one.as_bytes(), other.as_bytes())).map(Some)
            }
            firsts => firsts.map(|line| line.map(|line| Marked::none(line.as_bytes()))),
        };
        let cell = |number, text| match text {
            Some(text) => ListedCell::Line(number, text),
            None => ListedCell::Absent(absent_line(difference)),
        };
        Some(Self::Change { change: [cell(0, expected), cell(*line, actual)], remarks: Vec::new() })
    }
}

impl ListedCell {
    fn of(cell: &Cell) -> Self {
        Self::Line(cell.number, cell.text.clone())
    }
}
