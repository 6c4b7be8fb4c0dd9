//! Exact numbers, `{VALUE:.PLACES}`: the runner rounds them, so that every engine is rounded alike.

use std::io::{self, Write};

use memchr::memchr_iter;

use super::EXACT_NUMBERS;
use super::line::{Line, Mark, Tie};
use crate::limits;

/// Appends `raw` to `line`, with each exact number rounded.
///
/// It looks back from each `}` in what it has written, so that no exact number is left in the result.
pub fn expand(raw: &[u8], fold_zero: bool, line: &mut Line) -> io::Result<()> {
    let mut copied = 0;
    for close in memchr_iter(b'}', raw) {
        line.text.extend_from_slice(&raw[copied..close]);
        copied = close;
        let Some((open, value, places)) = split(&line.text) else { continue };
        let Some(number) = Number::read(value) else { continue };
        if places > limits::PLACES {
            return Err(io::Error::other(format!(
                "an exact number is past the limit of {} decimal places",
                limits::PLACES
            )));
        }
        line.text.truncate(open);
        while line.marks.pop_if(|mark| mark.span.end > open).is_some() {}
        number.write(places, fold_zero, line);
        line.steps |= 1 << EXACT_NUMBERS;
        copied = close + 1;
    }
    line.text.extend_from_slice(&raw[copied..]);
    Ok(())
}

/// Expands the exact numbers that a rule has spelt, as a golden's reader would.
pub fn expand_again(fold_zero: bool, line: &mut Line) -> io::Result<()> {
    let spelt = |close| split(&line.text[..close]).is_some_and(|(_, value, _)| Number::read(value).is_some());
    if !memchr_iter(b'}', &line.text).any(spelt) {
        return Ok(());
    }
    line.rigid |= !std::mem::take(&mut line.marks).is_empty();
    expand(&std::mem::take(&mut line.text), fold_zero, line)
}

/// Reads `{VALUE:.PLACES` at the end of `text`: where it starts, the value, and the places.
fn split(text: &[u8]) -> Option<(usize, &[u8], usize)> {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (before, places) = text.split_at(text.len() - digits);
    let before = before.strip_suffix(b":.").filter(|_| digits > 0)?;
    let near = before.len().saturating_sub(limits::NUMBER_BYTES + 1);
    let open = near + memchr::memrchr2(b'{', b'}', &before[near..])?;
    let places = places.iter().fold(0_usize, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
    (before[open] == b'{').then(|| (open, &before[open + 1..], places))
}

pub struct Number {
    pub value: f64,
    /// The digits of an integer spelling, which are kept even where a double couldn't hold them.
    digits: Option<compact_str::CompactString>,
}

impl Number {
    pub fn read(text: &[u8]) -> Option<Self> {
        let (negative, unsigned) = match text {
            [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
            _ => (false, text),
        };
        let size = match unsigned.first()? {
            b'0'..=b'9' | b'.' => fast_float2::parse::<f64, _>(unsigned).ok(),
            _ => None,
        };
        let digits =
            unsigned.iter().all(u8::is_ascii_digit).then(|| compact_str::CompactString::from_utf8_lossy(unsigned));
        // A decimal too large for a double is no spelling of one.
        let size = size.filter(|size| size.is_finite() || digits.is_some()).or_else(|| non_finite(unsigned))?;
        Some(Self { value: if negative { -size } else { size }, digits })
    }

    /// Appends the rounded text to `line`, and marks it.
    pub fn write(&self, places: usize, fold_zero: bool, line: &mut Line) {
        let (value, text) = (self.value, &mut line.text);
        let start = text.len();
        if value.is_sign_negative() && !value.is_nan() {
            text.push(b'-');
        }
        let mut tie = None;
        match &self.digits {
            Some(digits) => {
                text.extend_from_slice(digits.as_bytes());
                text.extend((places > 0).then_some(b'.'));
                text.resize(text.len() + places, b'0');
            }
            None if value.is_nan() => text.extend_from_slice(b"nan"),
            None if value.is_infinite() => text.extend_from_slice(b"inf"),
            None => tie = round(value.abs(), places, text),
        }
        if fold_zero && text[start] == b'-' && is_zero(&text[start + 1..]) {
            text.remove(start);
        }
        line.marks.push(Mark { span: start..text.len(), value, places, tie });
    }
}

/// Not-a-number and infinity, as C, Swift, JavaScript, Java, Go, .NET and others print them.
fn non_finite(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok()?.to_ascii_lowercase();
    let word = text.strip_suffix(')').and_then(|open| open.split_once('(')).map_or(&*text, |(word, _payload)| word);
    match word {
        "nan" | "snan" | "qnan" | "nanq" | "nans" | "nan.0" | "1.#qnan" | "1.#snan" | "1.#ind" => Some(f64::NAN),
        "inf" | "infinity" | "inf.0" | "∞" | "1.#inf" if word == text => Some(f64::INFINITY),
        _ => None,
    }
}

pub fn is_zero(digits: &[u8]) -> bool {
    digits.iter().all(|byte| matches!(byte, b'0' | b'.'))
}

/// How near to a tie a value must be to be that tie. Both are in units of the last printed place.
pub fn window(size: f64) -> f64 {
    (size * 1e-13).clamp(5e-10, 1e-3)
}

/// Appends `size`, which is finite and not negative, rounded to `places`.
fn round(size: f64, places: usize, text: &mut Vec<u8>) -> Option<Tie> {
    const POWERS: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let Some(scaled) = POWERS.get(places).map(|power| size * power).filter(|&scaled| scaled < 1e15) else {
        return round_by_digits(size, places, text);
    };
    let below = scaled as u64;
    let past_half = scaled - below as f64 - 0.5;
    // The product was rounded once, so it decides only where that error can't matter.
    if (past_half.abs() - window(scaled)).abs() <= scaled * f64::EPSILON {
        return round_by_digits(size, places, text);
    }
    let (up, tie) = decide(past_half, scaled, below % 2 == 1);
    // Written from the last digit back; there are 16 at most, and a point.
    let (mut units, mut digits, mut start) = (below + u64::from(up), [b'.'; 17], 17);
    for place in 0.. {
        start -= 1 + usize::from(place == places && places > 0);
        digits[start] = b'0' + (units % 10) as u8;
        units /= 10;
        if units == 0 && place >= places {
            break;
        }
    }
    text.extend_from_slice(&digits[start..]);
    tie
}

fn round_by_digits(size: f64, places: usize, text: &mut Vec<u8>) -> Option<Tie> {
    // More than a double's worth, so that cutting the digits off here changes no decision.
    const BEYOND: usize = 40;
    let start = text.len();
    write!(text, "{size:.*}", places + BEYOND).expect("writing to memory");
    let cut = text.len() - BEYOND;
    // Half is 0.5000… or 0.4999…. Taking it away digit by digit keeps a small distance from it precise.
    let [first, rest] = if text[cut] >= b'5' { *b"50" } else { *b"49" };
    let shift_in = |sum: f64, digit: u8, half: u8| (f64::from(digit) - f64::from(half) + sum) / 10.0;
    let tail = text[cut + 1..].iter().rev().fold(0.0, |sum, &digit| shift_in(sum, digit, rest));
    let past_half = shift_in(tail, text[cut], first);
    text.truncate(cut - usize::from(places == 0));
    let scaled =
        text[start..].iter().filter(|byte| **byte != b'.').fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
    let (up, tie) = decide(past_half, scaled + 0.5, text[text.len() - 1] % 2 == 1);
    if up {
        step_up(text, start);
    }
    tie
}

/// Whether to round away from zero, and the tie if it is one.
fn decide(past_half: f64, scaled: f64, below_is_odd: bool) -> (bool, Option<Tie>) {
    if past_half.abs() <= window(scaled) {
        (below_is_odd, Some(if below_is_odd { Tie::AwayFromZero } else { Tie::TowardZero }))
    } else {
        (past_half > 0.0, None)
    }
}

/// Adds one to the last place of the digits from `start` on.
fn step_up(text: &mut Vec<u8>, start: usize) {
    for digit in text[start..].iter_mut().rev().filter(|byte| **byte != b'.') {
        if *digit != b'9' {
            *digit += 1;
            return;
        }
        *digit = b'0';
    }
    text.insert(start, b'1');
}

/// Takes one from the last place of `digits`, which are not zero.
fn step_down(digits: &mut Vec<u8>) {
    for digit in digits.iter_mut().rev().filter(|byte| **byte != b'.') {
        if *digit != b'0' {
            *digit -= 1;
            break;
        }
        *digit = b'9';
    }
    if let [b'0', b'0'..=b'9', ..] = digits[..] {
        digits.remove(0);
    }
}

impl Mark {
    /// Its rounded text in `line`, without the sign.
    pub fn digits<'a>(&self, line: &'a Line) -> &'a [u8] {
        let text = &line.text[self.span.clone()];
        text.strip_prefix(b"-").unwrap_or(text)
    }

    /// For a tie, the digits of the neighbour that it did not go to.
    pub fn odd_neighbour(&self, line: &Line) -> Option<Vec<u8>> {
        let tie = self.tie?;
        let mut digits = self.digits(line).to_vec();
        match tie {
            Tie::TowardZero => step_up(&mut digits, 0),
            Tie::AwayFromZero => step_down(&mut digits),
        }
        Some(digits)
    }

    /// For a tie, the tie itself, such as `-5.585`.
    pub fn tie_text(&self, line: &Line) -> Option<Vec<u8>> {
        let mut text = match self.tie? {
            Tie::TowardZero => self.digits(line).to_vec(),
            Tie::AwayFromZero => self.odd_neighbour(line)?,
        };
        text.extend_from_slice(if self.places == 0 { b".5" } else { b"5" });
        if self.value < 0.0 {
            text.insert(0, b'-');
        }
        Some(text)
    }
}
