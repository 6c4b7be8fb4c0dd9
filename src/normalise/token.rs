//! Finds the plain numbers in a line.

use std::ops::{Range, RangeInclusive};

use super::scan::digits_end;

/// Each whole decimal number, with its sign, fraction and exponent.
///
/// A unit may follow one. Digits in a word, a hash or a version, such as `t876`, `3fa9` or `1.2.3`, are none.
pub fn numbers(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let digit = from + text[from..].iter().position(u8::is_ascii_digit)?;
            let starts_with_point = digit > from && text[digit - 1] == b'.' && !follows_value(text, digit - 1);
            let start = digit - usize::from(starts_with_point);
            let end = exponent_end(text, fraction_end(text, start));
            from = word_end(text, end);
            let glued = start > 0 && (is_word(text[start - 1]) || text[start - 1] == b'.');
            let suffix = &text[end..from];
            let hash_like = suffix.iter().any(u8::is_ascii_digit)
                || (&text[start..end] == b"0" && matches!(suffix, [b'x' | b'X', _, ..]));
            if !glued && !hash_like {
                let signed = start > 0 && text[start - 1] == b'-' && !follows_value(text, start - 1);
                return Some(start - usize::from(signed)..end);
            }
        }
    })
}

/// Each word that is so many hexadecimal `digits`, with or without `0x`.
pub fn hex_words(text: &[u8], digits: RangeInclusive<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut next_start = 0;
    text.split(|&byte| !is_word(byte) && byte != b'.').filter_map(move |word| {
        let start = next_start;
        next_start += word.len() + 1;
        let hex = without_hex_prefix(word);
        (digits.contains(&hex.len()) && hex.iter().all(u8::is_ascii_hexdigit)).then_some(start..start + word.len())
    })
}

pub fn without_hex_prefix(word: &[u8]) -> &[u8] {
    match word {
        [b'0', b'x' | b'X', hex @ ..] => hex,
        _ => word,
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn follows_value(text: &[u8], at: usize) -> bool {
    at > 0 && (is_word(text[at - 1]) || b")].".contains(&text[at - 1]))
}

/// The end of the digits and fraction that start at `start`.
#[inline]
pub fn fraction_end(text: &[u8], start: usize) -> usize {
    let end = digits_end(text, start);
    if let [b'.', b'0'..=b'9', ..] = text[end..] { digits_end(text, end + 1) } else { end }
}

/// The end of the exponent, if one follows the digits that stop at `end`.
#[inline]
pub fn exponent_end(text: &[u8], end: usize) -> usize {
    match text[end..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(text, end + 2),
        [b'e' | b'E', b'0'..=b'9', ..] => digits_end(text, end + 1),
        _ => end,
    }
}

fn word_end(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(|&byte| is_word(byte)) || matches!(text[at..], [b'.', b'0'..=b'9', ..]) {
        at += 1;
    }
    at
}

/// Whether a text that reads as a double is one of [`numbers`] too, unlike `+1`, `1.` or `inf`.
#[inline]
pub fn is_plain_spelling(double: &[u8]) -> bool {
    let start = usize::from(double.starts_with(b"-"));
    let end = digits_end(double, start);
    end > start && matches!(double[end..], [] | [b'e' | b'E', ..] | [b'.', b'0'..=b'9', ..])
}

pub fn is_integer(number: &[u8]) -> bool {
    number.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-')
}

/// How many steps from one double to the next lead from `a` to `b`.
pub fn ulps(a: f64, b: f64) -> u64 {
    let ordinal = |value: f64| {
        let size = value.abs().to_bits() as i64;
        if value.is_sign_negative() { -size } else { size }
    };
    ordinal(a).abs_diff(ordinal(b))
}
