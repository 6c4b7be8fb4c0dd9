//! One case as the page's script reads it. Every string is printable.

use std::num::NonZeroU64;

use serde::Serialize;

use super::lines::{Extent, ListedDifference, ListedHint};
use crate::judge::inspection::Inspection;
use crate::judge::outcome::{EngineError, Outcome, Status};
use crate::report::command::Flags;
use crate::report::diff::facts::facts;
use crate::report::failure;
use crate::report::next_step::{self, NextStep};
use crate::run::summary::Header;
use crate::text::{printable, printable_lines};

#[derive(Serialize)]
pub struct ListedCase {
    id: String,
    status: Status,
    suite: String,
    place: String,
    /// Those that failed or differ.
    engines: Vec<String>,
    headline: String,
    /// Each is a label and a text.
    facts: Vec<(&'static str, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<String>,
    next: Vec<NextStep>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<ListedDifference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<ListedHint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stderr: Vec<ListedStderr>,
    /// How many more files differ than it has differences for.
    #[serde(skip_serializing_if = "Option::is_none")]
    unlisted_files: Option<NonZeroU64>,
    /// The command that gives its plots, if two of its engines can trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    plot_command: Option<String>,
}

#[derive(Serialize)]
struct ListedStderr {
    engine: String,
    text: String,
}

impl ListedCase {
    pub fn new(
        outcome: &Outcome,
        inspection: Option<&Inspection>,
        next: Vec<NextStep>,
        header: &Header,
        flags: &Flags,
        extent: Extent,
    ) -> Self {
        let suite = header.suite_of(outcome);
        let facts = inspection.map(|inspection| facts(outcome, inspection)).unwrap_or_default();
        let mut differences = Vec::new();
        for (at, difference) in outcome.differences.iter().enumerate() {
            let alignment = inspection.and_then(|inspection| inspection.alignments.get(at)?.as_ref());
            differences.push(ListedDifference::new(difference, alignment, extent));
        }
        let is_traceable = inspection.is_none_or(|inspection| inspection.is_traceable);
        Self {
            id: printable(&outcome.id),
            status: outcome.status,
            suite: printable(&suite.name),
            place: printable(format!("{}:{}", suite.file, outcome.line)),
            engines: outcome.failed_engines.iter().map(printable).collect(),
            headline: failure::headline(outcome, header),
            facts: facts.into_iter().map(|fact| (fact.label, fact.text)).collect(),
            reasons: failure::reason(outcome, header).into_iter().chain(known_reasons(outcome, header)).collect(),
            next,
            errors: outcome.errors.iter().map(error_text).collect(),
            differences,
            hint: failure::keyword_hint(outcome).map(|text| ListedHint { kind: "input".into(), text }),
            stderr: ListedStderr::all_of(outcome, extent),
            unlisted_files: NonZeroU64::new(outcome.unlisted_files),
            plot_command: is_traceable.then(|| next_step::plot_case(outcome, flags)),
        }
    }
}

fn known_reasons(outcome: &Outcome, header: &Header) -> Vec<String> {
    let mut reasons = Vec::new();
    for mark in outcome.known.iter().filter(|mark| !mark.passed) {
        let entry = &header.known_failures[mark.entry];
        let reason = entry.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        reasons.push(printable(format!("known failure of {} ({}:{}){reason}", entry.engine, entry.file, entry.line)));
    }
    reasons
}

fn error_text(error: &EngineError) -> String {
    let line = failure::error_line(error);
    match &error.note {
        Some(note) => format!("{line}\n{}", printable(note)),
        None => line,
    }
}

impl ListedStderr {
    fn new(engine: &str, stderr: &str, extent: Extent) -> Self {
        let text = match extent {
            Extent::Full => printable_lines(stderr).collect::<Vec<_>>().join("\n"),
            Extent::Brief => printable_lines(stderr.trim_end()).last().unwrap_or_default(),
        };
        Self { engine: printable(engine), text }
    }

    fn all_of(outcome: &Outcome, extent: Extent) -> Vec<Self> {
        let mut all = Vec::new();
        for error in &outcome.errors {
            if let Some(stderr) = &error.stderr {
                all.push(Self::new(&error.engine, stderr, extent));
            }
        }
        for (engine, stderr) in &outcome.stderr {
            all.push(Self::new(engine, stderr, extent));
        }
        all
    }
}
