//! A number that is to be rounded: how it is read, and how it is written into a line.

use super::decimal::Decimal;
use super::exact::{is_zero, round_decimal, round_double};
use super::line::{Line, Mark, RoundedFrom};
use crate::project::rules::NegativeZero;

pub struct Unrounded<'a> {
    /// The nearest double.
    pub value: f64,
    form: NumberForm<'a>,
}

enum NumberForm<'a> {
    /// Any spelling of a double. The double is what is rounded.
    Double,
    /// An integer. Its digits are kept even where a double couldn't hold them.
    Integer(&'a [u8]),
    /// The same, from plain text.
    PlainInteger(&'a [u8]),
    /// A decimal of which every digit counts.
    Decimal(Decimal<'a>),
}

impl<'a> Unrounded<'a> {
    /// Reads the VALUE of an exact number, which stands for a double unless it is an integer.
    pub fn double(text: &'a [u8]) -> Option<Self> {
        let unsigned = without_sign(text);
        let size = match unsigned.first()? {
            b'0'..=b'9' | b'.' => fast_float2::parse::<f64, _>(unsigned).ok(),
            _ => None,
        };
        let is_integer = unsigned.iter().all(u8::is_ascii_digit);
        // A decimal too large for a double is no spelling of one.
        let size = size.filter(|size| size.is_finite() || is_integer).or_else(|| non_finite(unsigned))?;
        Some(Self {
            value: if text[0] == b'-' { -size } else { size },
            form: if is_integer { NumberForm::Integer(unsigned) } else { NumberForm::Double },
        })
    }

    /// Reads a plain number, of which every digit counts.
    pub fn decimal(text: &'a [u8]) -> Option<Self> {
        let mut number = Self::double(text)?;
        match number.form {
            NumberForm::Integer(digits) => number.form = NumberForm::PlainInteger(digits),
            NumberForm::Double if number.value.is_finite() => {
                number.form = NumberForm::Decimal(Decimal::read(without_sign(text))?)
            }
            _ => {}
        }
        Some(number)
    }

    /// Appends the rounded text to `line`, and marks it.
    pub fn write(&self, places: usize, negative_zero: NegativeZero, line: &mut Line) {
        let value = self.value;
        let text = &mut line.text;
        let start = text.len();
        if value.is_sign_negative() && !value.is_nan() {
            text.push(b'-');
        }
        let mut tie = None;
        let mut rounded_from = RoundedFrom::Double;
        match self.form {
            NumberForm::Integer(digits) => {
                write_integer(digits, places, text);
                rounded_from = RoundedFrom::Integer;
            }
            NumberForm::PlainInteger(digits) => {
                write_integer(digits, places, text);
                rounded_from = RoundedFrom::Decimal { past_tie: -0.5 };
            }
            NumberForm::Decimal(decimal) => {
                let rounding = round_decimal(decimal, value.abs(), places, text);
                tie = rounding.tie;
                rounded_from = RoundedFrom::Decimal { past_tie: rounding.past_tie };
            }
            NumberForm::Double if value.is_nan() => text.extend_from_slice(b"nan"),
            NumberForm::Double if value.is_infinite() => text.extend_from_slice(b"inf"),
            NumberForm::Double => tie = round_double(value.abs(), places, text),
        }
        if negative_zero == NegativeZero::Fold && text[start] == b'-' && is_zero(&text[start + 1..]) {
            text.remove(start);
        }
        line.marks.push(Mark { span: start..text.len(), value, places, tie, rounded_from });
    }
}

fn write_integer(digits: &[u8], places: usize, text: &mut Vec<u8>) {
    text.extend_from_slice(digits);
    if places > 0 {
        text.push(b'.');
    }
    text.resize(text.len() + places, b'0');
}

fn without_sign(text: &[u8]) -> &[u8] {
    match text {
        [b'-' | b'+', rest @ ..] => rest,
        _ => text,
    }
}

/// Not-a-number and infinity, as C, Swift, JavaScript, Java, Go, .NET and others print them.
pub fn non_finite(text: &[u8]) -> Option<f64> {
    const NANS: [&str; 9] = ["nan", "snan", "qnan", "nanq", "nans", "nan.0", "1.#qnan", "1.#snan", "1.#ind"];
    const INFINITIES: [&str; 5] = ["inf", "infinity", "inf.0", "∞", "1.#inf"];
    let is_among = |word: &str, spellings: &[&str]| spellings.iter().any(|one| word.eq_ignore_ascii_case(one));
    let text = str::from_utf8(text).ok()?;
    let without_payload = match text.split_once('(') {
        Some((word, payload)) if payload.ends_with(')') => word,
        _ => text,
    };
    if is_among(without_payload, &NANS) {
        return Some(f64::NAN);
    }
    is_among(text, &INFINITIES).then_some(f64::INFINITY)
}
