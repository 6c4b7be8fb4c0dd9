//! The values behind the numbers in which two lines differ.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::explain::gap::{FEW_ULPS, Gap};
use crate::explain::survey::{DifferenceDetail, DifferingPlace, LineSurvey};
use crate::normalise::line::{Line, RoundedFrom};
use crate::normalise::token;
use crate::text::printable;

const MOST_PAIRS: usize = 4;

/// A line, and the name of the source that has it.
pub struct NamedLine<'a> {
    pub source: &'a str,
    pub line: Line,
}

/// One number that differs, before it was rounded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnroundedPair {
    /// The sources that printed it.
    pub sources: [String; 2],
    pub values: [String; 2],
    /// It is empty if there is no distance to give.
    pub gap: String,
}

struct NumberInLine<'a> {
    text: &'a [u8],
    value: f64,
    /// `None` if it is plain text.
    rounded_from: Option<RoundedFrom>,
}

/// The first numbers that differ in two sources' lines, if they were exact or are only ulps apart.
///
/// Numbers under a tolerance are left to `survey`.
pub fn pairs(one: &NamedLine, other: &NamedLine, survey: &LineSurvey) -> Vec<UnroundedPair> {
    let mut pairs = Vec::new();
    let mut one_done = 0;
    let mut other_done = 0;
    for (in_one, in_other) in token::numbers(&one.line.text).zip(token::numbers(&other.line.text)) {
        let in_same_place = one.line.text[one_done..in_one.start].trim_ascii()
            == other.line.text[other_done..in_other.start].trim_ascii();
        if !in_same_place || pairs.len() == MOST_PAIRS {
            break;
        }
        one_done = in_one.end;
        other_done = in_other.end;
        let next_allowed = survey.allowed.get(survey.allowed.partition_point(|[span, _]| span.end <= in_one.start));
        let is_out_of_bounds = |place: &DifferingPlace| {
            place.bytes[0] == in_one.start && matches!(place.detail, Some(DifferenceDetail::OutOfBounds { .. }))
        };
        if next_allowed.is_some_and(|[span, _]| span.start < in_one.end) || survey.places.iter().any(is_out_of_bounds) {
            continue;
        }
        if let Some(left) = NumberInLine::read(&one.line, in_one)
            && let Some(right) = NumberInLine::read(&other.line, in_other)
            && values_say_more(&left, &right)
        {
            pairs.push(UnroundedPair {
                sources: [one.source, other.source].map(printable),
                values: [left.value, right.value].map(|value| format!("{value:?}")),
                gap: Gap::between(left.value, right.value).to_string(),
            });
        }
    }
    pairs
}

/// Whether the numbers differ, and their doubles say more than their texts do.
fn values_say_more(left: &NumberInLine, right: &NumberInLine) -> bool {
    let are_integers = token::is_integer(left.text) && token::is_integer(right.text);
    // A double can't stand for a long integer or a long decimal, whose digits are in print anyway.
    let are_long_integers = are_integers && left.value.abs().max(right.value.abs()) >= 2_f64.powi(53);
    let are_long_decimals = left.value == right.value && (left.is_decimal() || right.is_decimal());
    if left.text == right.text || are_long_integers || are_long_decimals {
        return false;
    }
    let are_near = !are_integers && token::ulps(left.value, right.value) < FEW_ULPS;
    are_near || left.rounded_from.is_some() || right.rounded_from.is_some()
}

impl<'a> NumberInLine<'a> {
    fn read(line: &'a Line, span: Range<usize>) -> Option<Self> {
        let text = &line.text[span.clone()];
        Some(match line.marks_in(&span) {
            [mark] => Self { text, value: mark.value, rounded_from: Some(mark.rounded_from) },
            _ => Self { text, value: fast_float2::parse(text).ok()?, rounded_from: None },
        })
    }

    fn is_decimal(&self) -> bool {
        matches!(self.rounded_from, Some(RoundedFrom::Decimal { .. }))
    }
}
