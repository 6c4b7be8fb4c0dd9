//! The places in which two lines differ, by field, and the numbers in them that rules allow to differ.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::compare::tolerance::{LineWalk, NumberPair, WalkStep};
use crate::normalise::Normaliser;
use crate::normalise::fields::place::{FieldFinder, FieldPlace, PlaceKind};
use crate::normalise::line::Line;
use crate::project::rules::Action;
use crate::text::{char_start, printable, short_number};

/// It stops after this many places, once it is past what a report shows of a long line.
const MOST_PLACES: usize = 10;
/// How much of a long line is shown.
pub(super) const SHOWN_BYTES: usize = 400;
const VALUE_BYTES: usize = 60;

/// Each pair has the expected line's part, then the actual line's.
#[derive(Default)]
pub struct LineSurvey {
    /// In order. There is one at least, unless the texts match.
    pub places: Vec<DifferingPlace>,
    /// In order, with any padding that goes with them.
    pub allowed: Vec<[Range<usize>; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DifferingPlace {
    pub bytes: [usize; 2],
    /// The two numbers, or the two values of the field.
    pub values: Option<[Range<usize>; 2]>,
    pub field: Option<String>,
    /// As the actual source printed it.
    pub line: u64,
    pub detail: Option<DifferenceDetail>,
}

/// What there is to say beyond where two sources differ. All of it is printable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum DifferenceDetail {
    Values {
        expected: String,
        actual: String,
    },
    OutOfBounds {
        expected: String,
        actual: String,
        /// In the unit of the first bound.
        gap: String,
        bound: String,
        rule: String,
    },
    MissingField,
    ExtraField,
    /// Among lines that may come in any order.
    MissingLine,
    ExtraLine,
    MissingFile,
    ExtraFile,
    /// They are binary, and this many bytes are the same.
    Bytes {
        offset: u64,
    },
    /// Exact numbers that round to the same text.
    Unrounded {
        expected: String,
        actual: String,
        gap: String,
    },
    /// A field of the traces. A value is `None` where the step lacks the field.
    State {
        step: String,
        expected: Option<String>,
        actual: Option<String>,
        gap: String,
    },
    /// One trace ends after `step`. The other two are how many steps each has.
    TraceLength {
        step: String,
        expected: u64,
        actual: u64,
    },
}

/// A difference that no tolerance is about, and where the lines are in step again, if that is known.
struct UnlikePlace {
    place: DifferingPlace,
    resume: Option<[usize; 2]>,
}

impl LineSurvey {
    pub fn of(lines: [&Line; 2], normaliser: &Normaliser) -> Self {
        let finders = lines.map(FieldFinder::new);
        let mut walk = LineWalk::new(lines, normaliser);
        let mut survey = Self::default();
        while let Some(step) = walk.step().filter(|_| !survey.is_long_enough()) {
            match step {
                WalkStep::Allowed(pair) => survey.allowed.push(with_padding(pair.spans, lines)),
                WalkStep::OutOfBounds(pair) => survey.places.push(out_of_bounds(&pair, &finders, normaliser)),
                WalkStep::Unlike(bytes) => {
                    let UnlikePlace { place, resume } = unlike(bytes, &finders);
                    survey.places.push(place);
                    let moves_on = |next: &[usize; 2]| next[0] > bytes[0] || next[1] > bytes[1];
                    let Some(next) = resume.filter(moves_on).or_else(|| next_numbers(bytes, lines)) else { break };
                    walk.jump_to(next);
                }
            }
        }
        survey.places.truncate(MOST_PLACES);
        survey
    }

    fn is_long_enough(&self) -> bool {
        let [first, .., last] = &self.places[..] else { return false };
        let is_past_what_is_shown = last.bytes[1] > first.bytes[1] + SHOWN_BYTES || self.places.len() > SHOWN_BYTES;
        self.places.len() >= MOST_PLACES && is_past_what_is_shown
    }

    /// The actual line's text, with the expected line's spelling of each number that is allowed to differ.
    pub fn settled_text(&self, [expected, actual]: [&Line; 2]) -> Vec<u8> {
        let mut text = Vec::with_capacity(actual.text.len());
        let mut copied = [0, 0];
        for [in_expected, in_actual] in &self.allowed {
            text.extend_from_slice(&actual.text[copied[1].min(in_actual.start)..in_actual.start]);
            text.extend_from_slice(
                &expected.text[copied[0].clamp(in_expected.start, in_expected.end)..in_expected.end],
            );
            copied = [in_expected.end, in_actual.end];
        }
        text.extend_from_slice(&actual.text[copied[1]..]);
        text
    }
}

fn with_padding(spans: [Range<usize>; 2], lines: [&Line; 2]) -> [Range<usize>; 2] {
    let is_column = |side: usize| lines[side].allowances.first().is_some_and(|allowance| allowance.is_padded);
    if spans[0].len() == spans[1].len() || !(is_column(0) || is_column(1)) {
        return spans;
    }
    [0, 1].map(|side| {
        let text = &lines[side].text;
        let before = text[..spans[side].start].iter().rev().take_while(|&&byte| byte == b' ').count();
        let after = text[spans[side].end..].iter().take_while(|&&byte| byte == b' ').count();
        spans[side].start - before..spans[side].end + after
    })
}

fn out_of_bounds(pair: &NumberPair, finders: &[FieldFinder; 2], normaliser: &Normaliser) -> DifferingPlace {
    let rule = &normaliser.rules[pair.allowance.rule];
    let (Some(operands), Action::Tolerance(tolerance)) = (&pair.operands, &rule.action) else {
        unreachable!("only a tolerance has bounds");
    };
    let mut texts = pair.texts.map(shown_value);
    for (text, value) in texts.iter_mut().zip(operands.decoded().into_iter().flatten()) {
        *text += &format!(" ({value})");
    }
    let [expected, actual] = texts;
    let size = operands.size();
    let is_plainly_over = size > 1.01 * operands.first_bound();
    let gap = if is_plainly_over { short_number(size) } else { format!("{size:?}") };
    let in_actual = finders[1].at(pair.spans[1].start);
    let line = in_actual.as_ref().map_or(finders[1].line.number, |field| field.line);
    let field = in_actual.or_else(|| finders[0].at(pair.spans[0].start));
    DifferingPlace {
        bytes: [pair.spans[0].start, pair.spans[1].start],
        values: operands.decoded().is_none().then(|| pair.spans.clone()),
        field: field.as_ref().and_then(name_of),
        line,
        detail: Some(DifferenceDetail::OutOfBounds {
            expected,
            actual,
            gap,
            bound: tolerance.to_string(),
            rule: printable(&*rule.place),
        }),
    }
}

fn unlike(bytes: [usize; 2], finders: &[FieldFinder; 2]) -> UnlikePlace {
    let fields = fields_at(bytes, finders);
    let line = fields[1].as_ref().map_or(finders[1].line.number, |field| field.line);
    let mut place = DifferingPlace { bytes, values: None, field: None, line, detail: None };
    let resume = match fields {
        [Some(expected), Some(actual)] if expected.name == actual.name => {
            let texts = [&finders[0].line.text[expected.value.clone()], &finders[1].line.text[actual.value.clone()]];
            if texts[0] == texts[1] {
                return UnlikePlace { place, resume: None };
            }
            place.field = name_of(&actual);
            let [in_expected, in_actual] = texts.map(shown_value);
            place.detail = Some(DifferenceDetail::Values { expected: in_expected, actual: in_actual });
            let ends = [expected.value.end, actual.value.end];
            place.values = Some([expected.value, actual.value]);
            Some(ends)
        }
        [Some(expected), Some(actual)] if expected.kind != PlaceKind::Text && actual.kind != PlaceKind::Text => {
            Some(one_sided_member([expected, actual], finders, &mut place))
        }
        [expected, actual] => {
            let is_text = |field: &FieldPlace| field.kind == PlaceKind::Text;
            place.field = actual.filter(is_text).or(expected.filter(is_text)).as_ref().and_then(name_of);
            None
        }
    };
    UnlikePlace { place, resume }
}

/// The field of each line in which they start to differ.
fn fields_at(bytes: [usize; 2], finders: &[FieldFinder; 2]) -> [Option<FieldPlace>; 2] {
    let mut fields = [0, 1].map(|side| finders[side].at(bytes[side]));
    for side in [1, 0] {
        let other = 1 - side;
        let Some(field) = &fields[side] else { continue };
        let counterpart = match field.kind {
            PlaceKind::Text => finders[other].named(&field.name, bytes[other]),
            // Of `12` and `123`, the first has ended here.
            PlaceKind::Json(_) if field.value.start < bytes[side] => {
                bytes[other].checked_sub(bytes[side] - field.value.start).and_then(|start| finders[other].at(start))
            }
            _ => None,
        };
        if counterpart.is_some() {
            fields[other] = counterpart;
            break;
        }
    }
    fields
}

/// Notes in `place` which JSON member only one line has. Gives where the lines are in step again.
fn one_sided_member(fields: [FieldPlace; 2], finders: &[FieldFinder; 2], place: &mut DifferingPlace) -> [usize; 2] {
    let texts = [&finders[0].line.text, &finders[1].line.text];
    let mut resume = place.bytes;
    let owner = match [fields[0].kind, fields[1].kind] {
        [PlaceKind::Json(expected_start), PlaceKind::Json(actual_start)] => {
            // Keys are sorted, so the other line has gone past the one that comes first.
            let owner = usize::from(texts[1][actual_start..] < texts[0][expected_start..]);
            let end = fields[owner].value.end;
            resume = [expected_start, actual_start];
            resume[owner] = end + usize::from(texts[owner][end..].starts_with(b","));
            owner
        }
        [expected, _] => {
            let owner = usize::from(expected == PlaceKind::JsonEnd);
            resume[owner] = fields[owner].value.end;
            owner
        }
    };
    place.field = name_of(&fields[owner]);
    place.detail = Some(if owner == 0 { DifferenceDetail::MissingField } else { DifferenceDetail::ExtraField });
    resume
}

/// The starts of the next numbers to which one rule applies.
fn next_numbers(bytes: [usize; 2], lines: [&Line; 2]) -> Option<[usize; 2]> {
    let later = |side: usize| lines[side].allowances.iter().filter(move |allowance| allowance.span.start > bytes[side]);
    let first = later(0).next()?;
    let counterpart =
        later(1).find(|counterpart| counterpart.rule == first.rule && counterpart.field == first.field)?;
    Some([first.span.start, counterpart.span.start])
}

fn name_of(field: &FieldPlace) -> Option<String> {
    (!field.name.is_empty()).then(|| field.name.to_string())
}

pub(super) fn shown_value(value: &[u8]) -> String {
    match value.len() {
        0 => "(empty)".into(),
        1..=VALUE_BYTES => printable(value),
        _ => printable(&value[..char_start(value, VALUE_BYTES)]) + "…",
    }
}
