//! A comparison's result, as plain data that any report can show.

use serde::{Deserialize, Serialize};

use super::hint::{DifferingLines, Hint, HintKind, RoundedBy, hint};
use super::mark::{self, Marked, NO_NEWLINE};
use super::survey::{DifferenceDetail, DifferingPlace, LineSurvey};
use super::unordered;
use crate::compare::outlier::{Outlier, outliers};
use crate::compare::{Comparison, Divergence, SourceExcerpt, witness};
use crate::normalise::Normaliser;
use crate::normalise::line::{Line, LineForm};
use crate::normalise::token;
use crate::project::rules::Action;
use crate::text::{char_start, printable};

const SHOWN_LINES: usize = 8;
const SHOWN_BYTES: usize = 320;
/// In a longer JSON document, a hint looks only at the values that differ.
const HINTED_BYTES: usize = 64 << 10;

/// Where some sources, which agree with each other, first differ from another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub sources: Vec<String>,
    pub against: String,
    /// `None` for stdout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// As the first of `sources` printed it, from 1. It is 0 for a missing or binary file, and for a trace.
    pub line: u64,
    /// In characters of the canonical line, from 1.
    pub column: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<DifferenceDetail>,
    /// A few printable lines of `against` from there on; none if it had ended.
    pub expected: Vec<String>,
    /// The same of `sources`.
    pub actual: Vec<String>,
    /// How many characters come before the difference in the first of `expected`, and of `actual`.
    #[serde(default)]
    pub carets: [usize; 2],
    /// Those two lines with their marks, if some numbers in them differ within a tolerance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<[Marked; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// In a shard, a hint that the shard's other failures don't bear out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubted_hint: Option<Hint>,
    /// How many canonical lines come before it.
    #[serde(skip)]
    pub position: u64,
}

impl Difference {
    /// Whether it is in the text of lines, and not in which files there are, in their bytes, or in what `--bits` adds.
    pub fn is_in_lines(&self) -> bool {
        self.line > 0 && !matches!(self.detail, Some(DifferenceDetail::Unrounded { .. }))
    }

    /// For one between traces, the step that it is at.
    pub fn step(&self) -> Option<&str> {
        match &self.detail {
            Some(DifferenceDetail::State { step, .. } | DifferenceDetail::TraceLength { step, .. }) => Some(step),
            _ => None,
        }
    }

    /// Whether it starts in a number that has a point or an exponent, in either source.
    pub fn is_in_a_fraction(&self) -> bool {
        [&self.expected, &self.actual].into_iter().zip(self.carets).any(|(lines, caret)| {
            let Some(line) = lines.first().filter(|_| self.is_in_lines()) else { return false };
            let byte = line.char_indices().nth(caret).map_or(line.len(), |(byte, _)| byte);
            let line = line.as_bytes();
            token::numbers(line).any(|span| (span.start..=span.end).contains(&byte) && !token::is_integer(&line[span]))
        })
    }
}

/// One difference per group of outliers that agree. `names` has a name for every source.
pub fn differences(
    comparison: &Comparison,
    names: &[&str],
    baseline: usize,
    normaliser: &Normaliser,
) -> Vec<Difference> {
    let agree = |one, other| comparison.agree(one, other);
    let mut differences = Vec::new();
    for group in Outlier::group(outliers(agree, names.len(), baseline), agree) {
        let Outlier { source, against } = group[0];
        let Divergence { excerpts, offset, .. } = comparison.divergence(source, against).expect("an outlier differs");
        let excerpts = [&excerpts[against], &excerpts[source]];
        differences.push(Difference {
            sources: group.iter().map(|outlier| names[outlier.source].into()).collect(),
            against: names[against].into(),
            ..match offset {
                Some(offset) => in_bytes(excerpts, *offset),
                None => in_lines(excerpts, normaliser),
            }
        });
    }
    differences
}

fn in_bytes(excerpts: [&SourceExcerpt; 2], offset: u64) -> Difference {
    let [expected, actual] = excerpts.map(|excerpt| {
        let bytes: Vec<String> = excerpt.lines[0].text.iter().map(|byte| format!("{byte:02x}")).collect();
        if bytes.is_empty() { Vec::new() } else { vec![bytes.join(" ")] }
    });
    Difference { detail: Some(DifferenceDetail::Bytes { offset }), expected, actual, ..Difference::default() }
}

fn in_lines(excerpts: [&SourceExcerpt; 2], normaliser: &Normaliser) -> Difference {
    let Some(unshared) = unordered::unshared(excerpts.map(|excerpt| &excerpt.lines[..]), normaliser) else {
        return in_first_lines(excerpts, normaliser);
    };
    let [expected, actual] = [0, 1].map(|side| excerpts[side].with_only(unshared[side]));
    let difference = in_first_lines([&expected, &actual], normaliser);
    match unshared {
        [Some(_), Some(_)] => difference,
        [Some(_), None] => Difference { detail: Some(DifferenceDetail::MissingLine), ..difference },
        [None, _] => Difference { detail: Some(DifferenceDetail::ExtraLine), ..difference },
    }
}

fn in_first_lines(excerpts: [&SourceExcerpt; 2], normaliser: &Normaliser) -> Difference {
    let [expected, actual] = excerpts;
    let mut difference = Difference { line: actual.number, position: actual.position, ..Difference::default() };
    let mut bytes = [0, 0];
    if let [Some(one), Some(other)] = excerpts.map(|excerpt| excerpt.lines.first()) {
        let lines = [one, other];
        let survey = LineSurvey::of(lines, normaliser);
        bytes = lines.map(|line| line.text.len());
        if let Some(first) = survey.places.first() {
            bytes = [0, 1].map(|side| char_start(&lines[side].text, first.bytes[side]));
            difference.line = first.line;
            difference.field = first.field.clone();
            difference.detail = first.detail.clone();
        }
        difference.marked = (!survey.allowed.is_empty()).then(|| mark::lines(lines, &survey));
        difference.hint = hint_for(excerpts, &survey, normaliser);
    }
    let Difference { column, carets, expected, actual, .. } = at_bytes([&expected.lines, &actual.lines], bytes);
    Difference { column, carets, expected, actual, ..difference }
}

/// The lines to show, and the place in the first of each side.
pub(super) fn at_bytes(lines: [&[Line]; 2], bytes: [usize; 2]) -> Difference {
    let mut carets = [0, 0];
    for side in 0..2 {
        let Some(first) = lines[side].first() else { continue };
        let from = shown_from(first, bytes[side]);
        carets[side] = printable(&first.text[from..bytes[side]]).chars().count() + usize::from(from > 0);
    }
    let before = lines[1].first().map_or(&[][..], |line| &line.text[..bytes[1]]);
    Difference {
        column: 1 + String::from_utf8_lossy(before).chars().count() as u64,
        carets,
        expected: shown(lines[0], bytes[0]),
        actual: shown(lines[1], bytes[1]),
        ..Difference::default()
    }
}

/// Both excerpts have a line.
fn hint_for(excerpts: [&SourceExcerpt; 2], survey: &LineSurvey, normaliser: &Normaliser) -> Option<Hint> {
    let lines = excerpts.map(|excerpt| &excerpt.lines[0]);
    let Some(place) = survey.places.first() else {
        let text = "only one of them ends its last line with a newline; end every line with one, or put \
                    `last_newline: ignore` under `compare`.";
        return Some(Hint::new(HintKind::Invisible, text));
    };
    if let Some(hint) = broken_json_hint(lines) {
        return Some(hint);
    }
    if let Some(alone) = survey_alone(lines, normaliser) {
        let Some(first) = alone.places.first() else {
            let text = "These two agree by themselves, since a tie or a zero may be printed either way. They are held \
                        apart only because a third source has another exact number here, so look at that one.";
            return Some(Hint::new(HintKind::ThirdSource, text));
        };
        if first.bytes != place.bytes {
            return None;
        }
    }
    let is_exact = |side: usize| {
        let byte = place.bytes[side];
        lines[side].rigid || !lines[side].marks_in(&(byte..byte + 1)).is_empty()
    };
    let rounded_by = if is_exact(0) && is_exact(1) { RoundedBy::Parity } else { RoundedBy::Engines };
    let hint_from = |expected: &[&[u8]], actual: &[&[u8]]| {
        let expected = DifferingLines { lines: expected, origin: excerpts[0].origin };
        hint(expected, DifferingLines { lines: actual, origin: excerpts[1].origin }, rounded_by)
    };
    let from_values =
        place.values.clone().and_then(|[one, other]| hint_from(&[&lines[0].text[one]], &[&lines[1].text[other]]));
    if from_values.as_ref().is_some_and(|hint| hint.kind == HintKind::Spelling) {
        // In a string, two spellings are two values.
        let is_string = place.values.as_ref().is_some_and(|[one, _]| lines[0].text[one.clone()].starts_with(b"\""));
        return from_values.filter(|_| !is_string);
    }
    if only_values_count(place, lines) {
        return from_values;
    }
    let settled = survey.settled_text(lines);
    let [expected, mut actual] = excerpts.map(texts);
    actual[0] = &settled;
    let has_json_rule = normaliser.rules.iter().any(|rule| matches!(rule.action, Action::Json) && rule.files.is_none());
    hint_from(&expected, &actual).filter(|hint| !(hint.kind == HintKind::JsonLayout && has_json_rule))
}

/// How the lines would differ with no other source beside them, if an exact number in one would then settle the other.
fn survey_alone(lines: [&Line; 2], normaliser: &Normaliser) -> Option<LineSurvey> {
    if !lines.into_iter().any(witness::may_witness) {
        return None;
    }
    let mut lines = lines.map(Line::clone);
    witness::settle(&mut lines.each_mut(), normaliser.negative_zero)
        .then(|| LineSurvey::of(lines.each_ref(), normaliser))
}

fn only_values_count(place: &DifferingPlace, lines: [&Line; 2]) -> bool {
    match place.detail {
        Some(DifferenceDetail::Values { .. }) => lines.iter().any(|line| line.text.len() > HINTED_BYTES),
        Some(_) => true,
        None => false,
    }
}

fn broken_json_hint(lines: [&Line; 2]) -> Option<Hint> {
    let number = lines.iter().find_map(|line| match line.form {
        LineForm::BrokenJson(number) => Some(number),
        _ => None,
    })?;
    let text = format!("what starts as JSON stops being JSON at line {number}, so it was compared as text.");
    Some(Hint::new(HintKind::BrokenJson, text))
}

fn texts(excerpt: &SourceExcerpt) -> Vec<&[u8]> {
    excerpt.lines.iter().map(|line| &line.text[..]).collect()
}

fn shown_from(line: &Line, at: usize) -> usize {
    char_start(&line.text, at.saturating_sub(SHOWN_BYTES / 2))
}

/// Long lines are cut down: the first around byte `at`, the others to their start.
fn shown(excerpt: &[Line], at: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in excerpt.iter().take(SHOWN_LINES) {
        let from = if lines.is_empty() { shown_from(line, at) } else { 0 };
        let to = char_start(&line.text, from + SHOWN_BYTES);
        let mut text = printable(&line.text[from..to]);
        if from > 0 {
            text.insert(0, '…');
        }
        if to < line.text.len() {
            text.push('…');
        }
        if !line.newline {
            text.push_str(NO_NEWLINE);
        }
        lines.push(text);
    }
    lines
}
