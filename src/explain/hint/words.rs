//! Splits a line into numbers, words and single marks.
//!
//! This is more generous than normalisation, which must never touch what might not be a number:
//! `t876`, `12px`, `.5` and `inf` all hold one here. Hashes and versions stay whole words.

use crate::normalise::number;

/// The pieces of `line`, in order and with nothing left out.
pub fn split(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = line.get(start..).filter(|rest| !rest.is_empty())?;
        // In `3-2` and `a[1]-2`, the minus is no sign.
        let after_value = matches!(line[..start].last(), Some(b'0'..=b'9' | b')' | b']'));
        let length = match rest[0] {
            b'-' | b'+' | b'.' if after_value => 1,
            _ => piece_length(rest),
        };
        start += length;
        Some(&rest[..length])
    })
}

/// The words and numbers of `line`, without the marks between them.
pub fn values(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    split(line).filter(|piece| piece.iter().any(is_word_byte))
}

/// Whether `piece` is one number, written in digits.
pub fn is_numeral(piece: &[u8]) -> bool {
    numeral_length(piece) == Some(piece.len())
}

/// The value of a word for infinity or not-a-number, in any language's spelling.
pub fn non_finite(piece: &[u8]) -> Option<f64> {
    let size = number::non_finite(&piece[sign_length(piece)..])?;
    Some(if piece[0] == b'-' && size.is_infinite() { -size } else { size })
}

fn piece_length(text: &[u8]) -> usize {
    if let Some(length) = whole_numeral_length(text) {
        return length;
    }
    let sign = sign_length(text);
    let letters = sign + count(&text[sign..], is_letter);
    if non_finite(&text[..letters]).is_some() {
        return letters;
    }
    if !is_word_byte(&text[0]) {
        return 1;
    }
    if !text.get(letters).is_some_and(u8::is_ascii_digit) || whole_numeral_length(&text[letters..]).is_some() {
        return letters;
    }
    count(text, |byte| is_word_byte(byte) || *byte == b'.')
}

/// A numeral that at most a unit follows, unlike the start of `3fa9` or `1.2.3`.
fn whole_numeral_length(text: &[u8]) -> Option<usize> {
    let length = numeral_length(text)?;
    let rest = &text[length..];
    let gap = if rest.starts_with(b".") { 1 } else { count(rest, is_letter) };
    (!rest.get(gap).is_some_and(u8::is_ascii_digit)).then_some(length)
}

fn numeral_length(text: &[u8]) -> Option<usize> {
    let digits_at = |at: usize| count(&text[at..], u8::is_ascii_digit);
    let sign = sign_length(text);
    let mut end = sign + digits_at(sign);
    if text.get(end) == Some(&b'.') && digits_at(end + 1) > 0 {
        end += 1 + digits_at(end + 1);
    }
    if end == sign {
        return None;
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + sign_length(&text[end + 1..]);
        if digits_at(exponent) > 0 {
            end = exponent + digits_at(exponent);
        }
    }
    Some(end)
}

fn sign_length(text: &[u8]) -> usize {
    usize::from(matches!(text.first(), Some(b'-' | b'+')))
}

fn count(text: &[u8], holds: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| holds(byte)).count()
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || *byte == b'_' || !byte.is_ascii()
}

fn is_word_byte(byte: &u8) -> bool {
    is_letter(byte) || byte.is_ascii_digit()
}
