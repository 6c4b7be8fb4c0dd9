//! One case as the page's script reads it. Every string is printable.

use serde::Serialize;
use serde_json::{Value, json};

use crate::explain::align::{Alignment, Row};
use crate::explain::difference::Difference;
use crate::explain::mark::{self, Marked};
use crate::judge::outcome::{Outcome, Status};
use crate::report::command::Flags;
use crate::report::diff::{lines, trace};
use crate::report::difference::{difference_line, first_detail_line};
use crate::report::failure;
use crate::report::next_step::{self, NextStep};
use crate::run::summary::Header;
use crate::run::trace::TracePair;
use crate::text::{printable, printable_lines};

/// How much of a case the page holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Full,
    /// Only the first line that differs, and no stderr.
    Brief,
}

#[derive(Serialize)]
pub struct ListedCase<'a> {
    id: String,
    status: Status,
    suite: String,
    place: String,
    /// Those that failed or differ.
    engines: Vec<String>,
    headline: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    next: Vec<NextStep>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<ListedDifference<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stderr: Vec<ListedStderr>,
}

#[derive(Serialize)]
struct ListedStderr {
    engine: String,
    text: String,
}

#[derive(Serialize)]
struct ListedDifference<'a> {
    title: String,
    /// It is 0 for a missing or binary file.
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    expected: ListedLines<'a>,
    actual: ListedLines<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<ListedHint>,
}

/// One side of a difference.
#[derive(Serialize)]
struct ListedLines<'a> {
    name: String,
    first: Option<Marked>,
    /// They haven't been aligned or compared, so they have no marks.
    rest: &'a [String],
}

#[derive(Serialize)]
struct ListedHint {
    kind: String,
    text: String,
}

impl<'a> ListedCase<'a> {
    pub fn new(outcome: &'a Outcome, header: &Header, flags: &Flags, extent: Extent) -> Self {
        let suite = header.suite_of(outcome);
        Self {
            id: printable(&outcome.id),
            status: outcome.status,
            suite: printable(&suite.name),
            place: printable(format!("{}:{}", suite.file, outcome.line)),
            engines: outcome.failed_engines.iter().map(printable).collect(),
            headline: failure::headline(outcome, header),
            reason: failure::reason(outcome, header),
            next: next_step::after_run(outcome, header, flags),
            errors: outcome.errors.iter().map(failure::error_line).collect(),
            differences: outcome.differences.iter().map(|one| ListedDifference::new(one, extent)).collect(),
            stderr: if extent == Extent::Full { ListedStderr::all_of(outcome) } else { Vec::new() },
        }
    }
}

impl ListedStderr {
    fn new(engine: &str, stderr: &str) -> Self {
        Self { engine: printable(engine), text: printable_lines(stderr).collect::<Vec<_>>().join("\n") }
    }

    fn all_of(outcome: &Outcome) -> Vec<Self> {
        let mut all = Vec::new();
        for error in &outcome.errors {
            if let Some(stderr) = &error.stderr {
                all.push(Self::new(&error.engine, stderr));
            }
        }
        for (engine, stderr) in &outcome.stderr {
            all.push(Self::new(engine, stderr));
        }
        all
    }
}

impl<'a> ListedDifference<'a> {
    fn new(difference: &'a Difference, extent: Extent) -> Self {
        let Difference { sources, against, line, expected, actual, marked, hint, .. } = difference;
        let [first_expected, first_actual] = match [expected.first(), actual.first()] {
            [Some(one), Some(other)] => {
                marked.clone().unwrap_or_else(|| mark::texts(one.as_bytes(), other.as_bytes())).map(Some)
            }
            firsts => firsts.map(|line| line.map(|line| Marked::none(line.as_bytes()))),
        };
        let rest = |lines: &'a [String]| match extent {
            Extent::Full => lines.get(1..).unwrap_or_default(),
            Extent::Brief => &[],
        };
        Self {
            title: difference_line(difference),
            line: *line,
            detail: first_detail_line(difference),
            expected: ListedLines { name: printable(against), first: first_expected, rest: rest(expected) },
            actual: ListedLines { name: printable(sources.join(", ")), first: first_actual, rest: rest(actual) },
            hint: hint.as_ref().map(|hint| ListedHint { kind: hint.kind.to_string(), text: printable(&hint.text) }),
        }
    }
}

pub fn alignment(alignment: &Alignment, difference: &Difference) -> Value {
    let rows: Value = alignment.rows.iter().map(|one| row(one, difference)).collect();
    json!({ "counts": lines::change_counts(alignment), "rows": rows })
}

fn row(row: &Row, difference: &Difference) -> Value {
    match row {
        Row::Skipped { lines } => json!({ "skipped": lines }),
        Row::Same { expected, actual } => json!({ "expected": expected, "actual": actual }),
        Row::Change { expected, actual, values, places } => {
            let mut remarks = lines::place_lines(difference, places);
            remarks.extend(values.iter().map(|pair| format!("exact: {}", lines::values_line(pair))));
            json!({ "expected": expected, "actual": actual, "remarks": remarks })
        }
    }
}

pub fn trace(pair: &TracePair) -> Value {
    json!({
        "title": trace::title(pair),
        "engines": pair.engines.each_ref().map(printable),
        "remarks": trace::remarks(pair),
        "plots": pair.plots,
    })
}
