//! One case as the page's script reads it. Every string is printable.

use serde::Serialize;
use serde_json::{Value, json};

use crate::explain::align::mark::{self, Marked};
use crate::explain::align::{Alignment, Row};
use crate::explain::difference::Difference;
use crate::judge::outcome::{Outcome, Status};
use crate::report::diff::{lines, trace};
use crate::report::failure::{self, Flags};
use crate::run::summary::Header;
use crate::run::trace::TracePair;
use crate::text::{printable, printable_lines};

#[derive(Serialize)]
pub struct Listed<'a> {
    id: String,
    status: Status,
    suite: String,
    place: String,
    odd: Vec<String>,
    headline: String,
    next: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<Excerpt<'a>>,
    /// Each an engine and the end of its stderr.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stderr: Vec<[String; 2]>,
}

/// A difference's first lines. Those after the first haven't been aligned or compared, so they have no marks.
#[derive(Serialize)]
struct Excerpt<'a> {
    /// The source that it is held against, then the odd ones.
    sources: [String; 2],
    line: u64,
    first: [Option<Marked>; 2],
    rest: [&'a [String]; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<[String; 2]>,
}

impl<'a> Listed<'a> {
    pub fn new(outcome: &'a Outcome, header: &Header, flags: &Flags, brief: bool) -> Self {
        let suite = header.suite_of(outcome);
        let of_errors = outcome.errors.iter().filter_map(|error| Some((&error.engine, error.stderr.as_ref()?)));
        let stderr = of_errors.chain(outcome.stderr.iter().map(|(engine, text)| (engine, text))).filter(|_| !brief);
        let shown = |text: &str| printable_lines(text).collect::<Vec<_>>().join("\n");
        Self {
            id: printable(&outcome.id),
            status: outcome.status,
            suite: printable(&suite.name),
            place: printable(format!("{}:{}", suite.file, outcome.line)),
            odd: outcome.failed_engines.iter().map(printable).collect(),
            headline: failure::headline(outcome, header),
            next: failure::next_step(outcome, header, flags),
            errors: outcome.errors.iter().map(failure::error_line).collect(),
            differences: outcome.differences.iter().map(|difference| Excerpt::new(difference, brief)).collect(),
            stderr: stderr.map(|(engine, text)| [printable(engine), shown(text)]).collect(),
        }
    }
}

impl<'a> Excerpt<'a> {
    fn new(Difference { sources, against, line, expected, actual, hint, .. }: &'a Difference, brief: bool) -> Self {
        let first = match [expected.first(), actual.first()] {
            [Some(one), Some(other)] => mark::texts(one.as_bytes(), other.as_bytes()).map(Some),
            firsts => firsts.map(|line| line.map(|line| Marked::none(line.as_bytes()))),
        };
        Self {
            sources: [printable(against), printable(sources.join(", "))],
            line: *line,
            first,
            rest: [expected, actual].map(|lines| lines.get(1..).filter(|_| !brief).unwrap_or_default()),
            hint: hint.as_ref().map(|hint| [&hint.kind.to_string(), &hint.text].map(printable)),
        }
    }
}

pub fn alignment(alignment: &Alignment) -> Value {
    let row = |row: &Row| match row {
        Row::Skipped { lines } => json!({ "skipped": lines }),
        Row::Same { expected, actual } => json!({ "cells": [expected, actual] }),
        Row::Change { expected, actual, values } => {
            json!({ "cells": [expected, actual], "values": values.iter().map(lines::values_line).collect::<Value>() })
        }
    };
    json!({ "tally": lines::tally(alignment), "rows": alignment.rows.iter().map(row).collect::<Value>() })
}

pub fn trace(pair: &TracePair) -> Value {
    json!({
        "title": trace::title(pair),
        "engines": pair.engines.each_ref().map(printable),
        "findings": trace::findings(pair),
        "plots": pair.plots,
    })
}
