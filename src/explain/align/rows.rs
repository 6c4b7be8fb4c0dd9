//! The rows of an alignment: each change, with the lines around it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::side::SideLine;
use super::unrounded::{self, UnroundedPair};
use crate::explain::mark::{self, Marked};
use crate::explain::survey::DifferingPlace;

/// Lines that agree, kept on each side of a change.
const CONTEXT: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Alignment {
    pub rows: Vec<Row>,
    pub changed: u64,
    /// Lines that the outlier lacks.
    pub missing: u64,
    /// Lines that only the outlier has.
    pub extra: u64,
    /// Whether there are more changes than these.
    pub cut_short: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
        values: Vec<UnroundedPair>,
        /// Those that have a detail to tell.
        places: Vec<DifferingPlace>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    /// As the source printed it, from 1.
    pub number: u64,
    pub text: Marked,
}

/// Collects the changes, with their context.
#[derive(Default)]
pub struct RowCollector<'a> {
    alignment: Alignment,
    /// Reading stops after this many changes.
    most_changes: u64,
    /// How many more lines are context for the last change.
    context_owed: usize,
    /// The latest lines that agree, which the next change would have for context.
    recent: VecDeque<AgreeingLines<'a>>,
    skipped: u64,
}

struct AgreeingLines<'a> {
    expected: SideLine<'a>,
    actual: SideLine<'a>,
}

impl<'a> RowCollector<'a> {
    pub fn new(most_changes: u64) -> Self {
        Self { most_changes, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.alignment.cut_short
    }

    /// Adds lines that may or may not agree.
    pub fn push(&mut self, expected: Option<SideLine<'a>>, actual: Option<SideLine<'a>>) {
        if self.is_full() {
            return;
        }
        let changes = self.alignment.changed + self.alignment.missing + self.alignment.extra;
        match (expected, actual) {
            (Some(expected), Some(actual)) if expected == actual => self.push_same(expected, actual),
            _ if changes == self.most_changes => self.alignment.cut_short = true,
            (expected, actual) => self.push_change(expected, actual),
        }
    }

    pub fn push_same(&mut self, expected: SideLine<'a>, actual: SideLine<'a>) {
        self.recent.push_back(AgreeingLines { expected, actual });
        if self.context_owed > 0 {
            self.context_owed -= 1;
            self.keep_recent();
        } else if self.recent.len() > CONTEXT {
            self.recent.pop_front();
            self.skipped += 1;
        }
    }

    fn push_change(&mut self, expected: Option<SideLine<'a>>, actual: Option<SideLine<'a>>) {
        self.keep_recent();
        self.context_owed = CONTEXT;
        let row = match (expected, actual) {
            (Some(expected), Some(actual)) => {
                self.alignment.changed += 1;
                changed_row(expected, actual)
            }
            (expected, None) => {
                self.alignment.missing += 1;
                Row::Change { expected: expected.map(unmarked), actual: None, values: Vec::new(), places: Vec::new() }
            }
            (None, actual) => {
                self.alignment.extra += 1;
                Row::Change { expected: None, actual: actual.map(unmarked), values: Vec::new(), places: Vec::new() }
            }
        };
        self.alignment.rows.push(row);
    }

    fn keep_recent(&mut self) {
        if self.skipped > 0 {
            self.alignment.rows.push(Row::Skipped { lines: self.skipped });
            self.skipped = 0;
        }
        for AgreeingLines { expected, actual } in self.recent.drain(..) {
            self.alignment.rows.push(Row::Same { expected: unmarked(expected), actual: unmarked(actual) });
        }
    }

    pub fn finish(mut self) -> Alignment {
        self.skipped += self.recent.len() as u64;
        self.recent.clear();
        self.keep_recent();
        self.alignment
    }
}

fn changed_row<'a>(mut expected: SideLine<'a>, mut actual: SideLine<'a>) -> Row {
    let mut survey = expected.survey(&mut actual);
    let [expected_text, actual_text] = mark::lines([expected.line(), actual.line()], &survey);
    let values = unrounded::pairs(expected.most_exact(), actual.most_exact(), &survey);
    survey.places.retain(|place| place.detail.is_some());
    Row::Change {
        expected: Some(Cell { number: expected.number, text: expected_text }),
        actual: Some(Cell { number: actual.number, text: actual_text }),
        values,
        places: survey.places,
    }
}

fn unmarked(line: SideLine) -> Cell {
    Cell { number: line.number, text: Marked::none(&line.line().text) }
}
