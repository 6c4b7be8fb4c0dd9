//! `fuzz --json`.

use serde::Serialize;
use serde_json::value::RawValue;

use super::search::FinishedSearch;
use super::text::notes;
use crate::explain::difference::Difference;
use crate::fuzz::{FindingKind, FuzzFinding, FuzzSummary, OutsideExamples, RingCounts, ShapeSummary, TrialCounts};
use crate::judge::normalised::NormalisedLines;
use crate::judge::outcome::EngineError;
use crate::project::value::{Fields, Value};

#[derive(Serialize)]
pub struct FuzzJson<'a> {
    pub suite: &'a str,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub search: Option<SearchJson<'a>>,
}

#[derive(Serialize)]
pub struct SearchJson<'a> {
    #[serde(flatten)]
    counts: TrialCounts,
    rings: RingCounts,
    finding: Option<FindingJson<'a>>,
    exhausted: bool,
    shapes: &'a [ShapeSummary],
    notes: Vec<String>,
    excused: &'a [NormalisedLines],
    faults: &'a [EngineError],
}

#[derive(Serialize)]
struct FindingJson<'a> {
    kind: FindingKind,
    odd: &'a [String],
    name: &'a str,
    op: &'a str,
    input: Box<RawValue>,
    original: Box<RawValue>,
    yaml: String,
    repeats: bool,
    partly_shrunk: bool,
    outside: Option<&'a OutsideExamples>,
    saved: bool,
    errors: &'a [EngineError],
    differences: &'a [Difference],
}

impl<'a> SearchJson<'a> {
    pub fn new(FinishedSearch { fuzzed, root, saved, .. }: &'a FinishedSearch) -> Self {
        let as_sent = |input: &Fields| RawValue::from_string(Value::Map(input.clone()).text(root)).expect("it is JSON");
        let finding = fuzzed.finding.as_ref().map(
            |FuzzFinding { kind, op, case, original, outcome, repeats, is_partly_shrunk, outside }| FindingJson {
                kind: *kind,
                odd: &outcome.failed_engines,
                name: &case.name,
                op,
                input: as_sent(&case.input),
                original: as_sent(original),
                yaml: case.block("  "),
                repeats: *repeats,
                partly_shrunk: *is_partly_shrunk,
                outside: outside.as_ref(),
                saved: matches!(saved, Some(Ok(_))),
                errors: &outcome.errors,
                differences: &outcome.differences,
            },
        );
        let FuzzSummary { exhausted, shapes, normalised, faults, .. } = fuzzed;
        Self {
            counts: fuzzed.counts(),
            rings: fuzzed.rings,
            finding,
            exhausted: *exhausted,
            shapes,
            notes: notes(fuzzed),
            excused: normalised,
            faults,
        }
    }
}
