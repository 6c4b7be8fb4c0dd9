//! Compares the values of a trace's fields. A number counts by its value, however it is spelt.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::step::FieldValues;
use crate::explain::gap::Gap;
use crate::normalise::number::Unrounded;
use crate::normalise::token;
use crate::project::rules::decimal;

/// Floats differ only in last bits while they are this close, relative to their size or absolutely.
const RELATIVE: f64 = 1e-9;
const ABSOLUTE: f64 = 1e-12;

static EXACT_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}:]+):\.[0-9]+\}").expect("a valid pattern"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    None,
    /// What two maths libraries, or two groupings of one expression, can come to.
    LastBits,
    Material,
}

/// `size` is how large the field has been, so that a drift doesn't become material by passing through zero.
pub fn distance(values: FieldValues, size: f64) -> Distance {
    match values {
        [one, other] if one == other => Distance::None,
        [Some(one), Some(other)] => {
            let one = unbraced(one);
            let other = unbraced(other);
            between_numbers(&one, &other, size).unwrap_or_else(|| between_texts(&one, &other))
        }
        _ => Distance::Material,
    }
}

/// How far apart two numbers are. Long integers are fingerprints, between which there is no distance.
pub fn gap(values: FieldValues) -> Gap {
    let [Some(one), Some(other)] = values.map(|value| value.and_then(number)) else { return Gap::Unmeasured };
    let texts = values.map(|value| unbraced(value.unwrap_or_default()));
    if !texts.iter().all(|text| token::is_integer(text)) || texts.iter().all(|text| is_large_double(text)) {
        Gap::between(one, other)
    } else if is_long(one) || is_long(other) {
        Gap::Unmeasured
    } else {
        Gap::Whole((one - other).abs())
    }
}

/// Whether an integer beyond 2^53 is spelt as a double is: in full, or with its fewest digits and then zeros.
fn is_large_double(text: &[u8]) -> bool {
    let Some(value) = number(text).filter(|value| is_long(*value)) else { return false };
    text == format!("{value}").as_bytes() || text == format!("{value:.0}").as_bytes()
}

/// Whether they are 0 and -0.
pub(super) fn are_unlike_zeros(values: FieldValues) -> bool {
    let [Some(one), Some(other)] = values.map(|value| value.and_then(number)) else { return false };
    one == 0.0 && other == 0.0 && one.is_sign_negative() != other.is_sign_negative()
}

pub fn number(value: &[u8]) -> Option<f64> {
    Unrounded::double(&unbraced(value)).map(|number| number.value)
}

pub(super) fn unbraced(value: &[u8]) -> Cow<'_, [u8]> {
    if value.contains(&b'{') { EXACT_NUMBER.replace_all(value, b"$1") } else { value.into() }
}

/// Whether it is beyond the integers that a double holds exactly.
fn is_long(value: f64) -> bool {
    value.abs() >= 2_f64.powi(53)
}

fn between_numbers(one: &[u8], other: &[u8], size: f64) -> Option<Distance> {
    let left = Unrounded::double(one)?.value;
    let right = Unrounded::double(other)?.value;
    let integers = [one, other].into_iter().filter(|text| token::is_integer(text)).count();
    if integers == 2 && is_large_double(one) && is_large_double(other) {
        return Some(between_doubles(left, right, size));
    }
    let distance = if integers > 0 && left == right && is_long(left) {
        let read = |text| decimal(str::from_utf8(text).ok()?);
        let in_full = format!("{left:.0}");
        let are_equal = read(one).is_some_and(|one| Some(one) == read(other))
            || integers == 1 && [one, other].contains(&in_full.as_bytes());
        if are_equal { Distance::None } else { Distance::LastBits }
    } else {
        between_doubles(left, right, size)
    };
    Some(if distance == Distance::LastBits && integers == 2 { Distance::Material } else { distance })
}

pub fn between_doubles(one: f64, other: f64, size: f64) -> Distance {
    let apart = (one - other).abs();
    if one == other || one.is_nan() && other.is_nan() {
        Distance::None
    } else if apart.is_finite() && apart <= ABSOLUTE.max(RELATIVE * size.max(one.abs()).max(other.abs())) {
        Distance::LastBits
    } else {
        Distance::Material
    }
}

/// A value such as `(1.0,2.5)` is its numbers, and the text between them.
fn between_texts(one: &[u8], other: &[u8]) -> Distance {
    let mut furthest = Distance::None;
    let mut one_done = 0;
    let mut other_done = 0;
    for (left, right) in token::numbers(one).zip(token::numbers(other)) {
        if one[one_done..left.start] != other[other_done..right.start] {
            return Distance::Material;
        }
        one_done = left.end;
        other_done = right.end;
        let left = &one[left];
        let right = &other[right];
        if left != right {
            furthest = furthest.max(between_numbers(left, right, 0.0).unwrap_or(Distance::Material));
        }
    }
    if one[one_done..] == other[other_done..] { furthest } else { Distance::Material }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(expected: Distance, pairs: &[(&str, &str)]) {
        for (one, other) in pairs {
            let left = Some(one.as_bytes());
            let right = Some(other.as_bytes());
            assert_eq!(
                [[left, right], [right, left]].map(|values| distance(values, 0.0)),
                [expected; 2],
                "{one} and {other}"
            );
        }
    }

    #[test]
    fn spelling_is_no_difference() {
        let floats = [("1", "1.0"), ("1e-07", "0.0000001"), ("-0.0", "0"), ("0.1", "0.10000000000000001")];
        let words = [("NaN", "-nan"), ("Infinity", "inf"), ("{1.50:.0}", "1.5"), ("(1.0,{2e0:.1})", "(1,2)")];
        let long = [
            ("9223372036854776000", "9.223372036854776e+18"),
            ("9223372036854775808", "9.223372036854776e+18"),
            ("018446744073709551615", "18446744073709551615"),
        ];
        assert_all(Distance::None, &[&floats[..], &words, &long].concat());
    }

    #[test]
    fn floats_that_are_close_differ_in_last_bits() {
        let pairs = [("0.30000000000000004", "0.3"), ("1.2e-16", "0"), ("{0.1:.1}", "{0.10000000000000002:.1}")];
        assert_all(Distance::LastBits, &pairs);
        assert_all(Distance::LastBits, &[("[1,0.3]", "[1.0,0.30000000000000004]")]);
        assert_all(
            Distance::LastBits,
            &[("48289956790313784", "48289956790313780"), ("1e20", "100000000000000020000")],
        );
        assert_all(Distance::LastBits, &[("9007199254740993", "9007199254740992.0")]);
    }

    #[test]
    fn all_else_is_material() {
        let integers = [("18446744073709551615", "18446744073709551614"), ("1000000000001", "1000000000002")];
        let others = [("1.0", "1.000001"), ("nan", "1"), ("inf", "-inf"), ("inf", "1e308"), ("up", "Up"), ("", "0")];
        assert_all(Distance::Material, &[&integers[..], &others, &[("1,2", "1,2,3"), ("1,2", "1;2")]].concat());
    }
}
