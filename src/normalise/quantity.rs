//! Quantities that are written in several words, such as `-0 30 00`. Their first number carries the sign of all.

use super::token::{exponent_end, fraction_end};

/// Units of time, angle, length and weight that a smaller unit may follow. Each may also end in `s`.
const UNITS: [&str; 32] = [
    "year", "yr", "month", "week", "wk", "day", "d", "hour", "hr", "h", "minute", "min", "m", "second", "sec", "s",
    "degree", "deg", "°", "º", "′", "'", "mile", "yard", "yd", "foot", "feet", "ft", "stone", "st", "pound", "lb",
];

/// Whether the text `after` a whole number goes on with the same quantity, as a word of its own.
pub fn continues(after: &[u8]) -> bool {
    let next = skip_blanks(after);
    if starts_with_fraction_sign(next) {
        return true;
    }
    if next.len() == after.len() {
        return false;
    }
    if starts_with_digit(next) { is_minutes_and_seconds(next) || is_fraction(next) } else { is_unit_and_number(next) }
}

/// Whether blanks and then a digit start `text`.
pub fn number_follows(text: &[u8]) -> bool {
    let next = skip_blanks(text);
    next.len() < text.len() && starts_with_digit(next)
}

/// `30 00`, `5 30.25` or `30`, but neither `5 3` nor `10 200`.
fn is_minutes_and_seconds(text: &[u8]) -> bool {
    let Some(minutes) = Sixtieths::read(text) else { return false };
    let next = skip_blanks(minutes.after);
    let negative_follows = next.len() < minutes.after.len() && next.strip_prefix(b"-").is_some_and(starts_with_digit);
    if negative_follows {
        return false;
    }
    if !number_follows(minutes.after) {
        return minutes.has_two_digits;
    }
    Sixtieths::read(next).is_some_and(|seconds| minutes.has_two_digits || seconds.has_two_digits)
}

/// A number from 0 to 60. It reaches 60 where a program rounds 59.9 and doesn't carry.
struct Sixtieths<'a> {
    /// Before its point, if it has one.
    has_two_digits: bool,
    after: &'a [u8],
}

impl<'a> Sixtieths<'a> {
    fn read(text: &'a [u8]) -> Option<Self> {
        let whole_digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if !(1..=2).contains(&whole_digits) {
            return None;
        }
        let end = fraction_end(text, 0);
        let value: f64 = fast_float2::parse(&text[..end]).ok()?;
        if value > 60.0 || exponent_end(text, end) > end {
            return None;
        }
        Some(Self { has_two_digits: whole_digits == 2, after: &text[end..] })
    }
}

/// `1/2`, or `1.00/2.00` once it has been rounded.
fn is_fraction(text: &[u8]) -> bool {
    let (numerator, rest) = text.split_at(fraction_end(text, 0));
    let denominator = rest.strip_prefix(b"/").or_else(|| rest.strip_prefix("⁄".as_bytes()));
    starts_with_digit(numerator) && denominator.is_some_and(starts_with_digit)
}

/// One of `¼` to `¾`, or of `⅐` to `⅞`.
fn starts_with_fraction_sign(text: &[u8]) -> bool {
    matches!(text, [0xc2, 0xbc..=0xbe, ..] | [0xe2, 0x85, 0x90..=0x9e, ..])
}

/// `h 30 min` or `hours, 30 minutes`, but not the list `m 5 m`.
fn is_unit_and_number(text: &[u8]) -> bool {
    let (unit, rest) = split_unit(text);
    if !is_unit(unit) {
        return false;
    }
    let rest = rest.strip_prefix(b".").unwrap_or(rest);
    let rest = skip_blanks(rest.strip_prefix(b",").unwrap_or(rest));
    let number = skip_blanks(rest.strip_prefix(b"and").unwrap_or(rest));
    if !starts_with_digit(number) {
        return false;
    }
    let (next_unit, _) = split_unit(skip_blanks(&number[fraction_end(number, 0)..]));
    next_unit != unit
}

/// The letters and signs such as `°` that start `text`, and the rest. It stops past the length of any unit.
fn split_unit(text: &[u8]) -> (&[u8], &[u8]) {
    const LONGEST: usize = 16;
    let is_in_unit = |at: &usize| {
        let byte = text[*at];
        byte.is_ascii_alphabetic() || byte == b'\'' || !byte.is_ascii() && strip_blank(&text[*at..]).is_none()
    };
    text.split_at((0..text.len().min(LONGEST)).take_while(is_in_unit).count())
}

fn is_unit(word: &[u8]) -> bool {
    let singular = match word {
        [singular @ .., b's' | b'S'] if singular.len() > 1 => singular,
        _ => word,
    };
    UNITS.iter().any(|unit| singular.eq_ignore_ascii_case(unit.as_bytes()))
}

fn starts_with_digit(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_digit)
}

fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = strip_blank(text) {
        text = rest;
    }
    text
}

fn strip_blank(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b' ' | b'\t', rest @ ..] => Some(rest),
        // The no-break, thin and narrow no-break spaces, which typeset numbers have.
        [0xc2, 0xa0, rest @ ..] | [0xe2, 0x80, 0x89 | 0xaf, rest @ ..] => Some(rest),
        _ => None,
    }
}
