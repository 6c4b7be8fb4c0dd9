//! Number tokens, exact numbers and negative zero.

use std::sync::LazyLock;

use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive};
use regex::bytes::Regex;

use super::{NORMALISERS, assert_same, canonical, normaliser};
use crate::normalise::line::{Line, RoundedFrom};
use crate::normalise::token;

/// Tokens are decimal numbers, in order, and none is a piece of a word or of a longer number.
pub fn tokens_are_whole_numbers(text: &[u8]) {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?$").unwrap());
    static GOES_ON: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)^(\w*\.?|[eE][-+])\d").unwrap());
    let mut done = 0;
    for span in token::numbers(text) {
        let number = &text[span.clone()];
        let after = &text[span.end..];
        let in_word = text[..span.start].last().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        // A second exponent is none: `1e1e-1` is `1e1`, a unit, and a subtraction.
        let has_exponent = number.iter().any(|byte| byte.eq_ignore_ascii_case(&b'e'));
        let cut_short = GOES_ON.is_match(after) && !(has_exponent && matches!(after, [_, b'-' | b'+', ..]));
        assert!(done <= span.start && NUMBER.is_match(number), "{span:?} of `{}`", text.escape_ascii());
        assert!(!in_word && !cut_short, "{span:?} of `{}`", text.escape_ascii());
        done = span.end;
    }
}

/// Without the user's rules a canonical line is its own canonical form. With any, its marks lie on numbers, in order.
pub fn normalising_twice_changes_nothing(raw: &[u8]) {
    let raw = raw.split(|byte| *byte == b'\n').next().unwrap();
    for normaliser in NORMALISERS.iter() {
        let Some(once) = canonical(raw, normaliser) else { continue };
        assert!(once.marks.is_sorted_by(|one, next| one.span.end <= next.span.start));
        for mark in &once.marks {
            assert!(str::from_utf8(&once.text[mark.span.clone()]).unwrap().parse::<f64>().is_ok(), "{once:?}");
        }
        if normaliser.rules.is_empty() {
            assert_same(&canonical(&once.text, normaliser).unwrap().text, &once.text, raw);
        }
    }
}

/// An exact number is rounded, and its tie is named, as decimal arithmetic on the double's whole value has it.
pub fn rounding_is_exact(value: f64, places: usize) {
    let raw = format!("{{{value:e}:.{places}}}");
    let line = canonical(raw.as_bytes(), &NORMALISERS[0]).unwrap();
    assert_rounded(&line, rounded(value, places), &raw);
}

/// `round` rounds a plain `decimal`, and names its tie, as decimal arithmetic on all its digits has it.
pub fn round_counts_every_digit(decimal: &str, places: usize) {
    let line = canonical(decimal.as_bytes(), &normaliser(&format!("rules: [{{ round: {places} }}]"))).unwrap();
    assert_rounded(&line, rounded_decimal(&decimal.parse().unwrap(), places), decimal);
}

#[track_caller]
fn assert_rounded(line: &Line, expected: ExpectedRounding, raw: &str) {
    assert_same(&line.text, expected.text.as_bytes(), raw.as_bytes());
    let mark = &line.marks[0];
    let tie = mark.tie_text(line).map(|text| ExpectedTie {
        text: String::from_utf8(text).unwrap(),
        odd_digits: String::from_utf8(mark.odd_neighbour(line).unwrap()).unwrap(),
    });
    assert_eq!(tie, expected.tie, "{raw}");
    // Past 250 places a double may be too small to hold the distance.
    if let Some(distance) = expected.distance_to_tie
        && mark.places <= 250
    {
        let share = if mark.rounded_from == RoundedFrom::Double { 1e-12 } else { 1e-6 };
        let allowed_error = distance * share + 1e-33 * 0.1_f64.powi(mark.places as i32);
        let measured = mark.tie_distance(line).to_tie;
        assert!((measured - distance).abs() <= allowed_error, "{raw} is {distance:e} from a tie, not {measured:e}");
    }
}

pub(crate) struct ExpectedRounding {
    pub text: String,
    pub tie: Option<ExpectedTie>,
    /// `None` unless the value is finite.
    pub distance_to_tie: Option<f64>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct ExpectedTie {
    pub text: String,
    pub odd_digits: String,
}

pub(crate) fn rounded(value: f64, places: usize) -> ExpectedRounding {
    match BigDecimal::try_from(value) {
        Ok(value) => rounded_decimal(&value, places),
        Err(_) => ExpectedRounding { text: value.to_string().to_lowercase(), tie: None, distance_to_tie: None },
    }
}

fn rounded_decimal(value: &BigDecimal, places: usize) -> ExpectedRounding {
    let decimal = |digits: i64, places: usize| BigDecimal::new(digits.into(), places as i64);
    let rounding = |number: &BigDecimal, mode| number.with_scale_round(places as i64, mode);
    let plain = |number: &BigDecimal, places: usize| number.with_scale(places as i64).to_plain_string();
    let sign = |number: &BigDecimal| if value.is_negative() && number.is_positive() { "-" } else { "" };

    let size = value.abs();
    let tie = rounding(&size, RoundingMode::Down) + decimal(5, places + 1);
    let window = (&size * decimal(1, 13)).clamp(decimal(5, places + 10), decimal(1, places + 3));
    let is_tie = (&size - &tie).abs() <= window;
    let nearest = rounding(if is_tie { &tie } else { &size }, RoundingMode::HalfEven);
    ExpectedRounding {
        text: sign(&nearest).to_owned() + &plain(&nearest, places),
        tie: is_tie.then(|| ExpectedTie {
            text: sign(&tie).to_owned() + &plain(&tie, places + 1),
            odd_digits: plain(&(tie.double() - &nearest), places),
        }),
        distance_to_tie: (&size - &tie).abs().to_f64(),
    }
}
