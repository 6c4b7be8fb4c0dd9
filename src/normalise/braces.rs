//! Finds the exact numbers in a line, `{VALUE:.PLACES}`, and puts their rounded text in their place.

use std::io;

use memchr::{memchr_iter, memrchr, memrchr2};

use super::line::{Line, LineOrigin};
use super::number::Unrounded;
use super::set::Normalisation;
use crate::limits;
use crate::project::rules::NegativeZero;

/// Text in the shape of an exact number. Its value may yet turn out to be no number.
struct Braced<'a> {
    /// Where its `{` is.
    open: usize,
    value: &'a [u8],
    places: usize,
}

/// Appends `raw` to `line`, with each exact number rounded.
///
/// It looks back from each `}` in what it has written, so that no exact number is left in the result.
pub fn expand(raw: &[u8], origin: LineOrigin, negative_zero: NegativeZero, line: &mut Line) -> io::Result<()> {
    let mut copied = 0;
    let mut nested_value;
    for close in memchr_iter(b'}', raw) {
        let piece = &raw[copied..close];
        line.text.extend_from_slice(piece);
        copied = close;
        let Some(Braced { open, value, places }) = Braced::at_end_of(&line.text) else { continue };
        // The rounded text overwrites the value, so the value is read from `raw`, or from a copy if it isn't there.
        let value = match piece.len().checked_sub(line.text.len() - open) {
            Some(open_in_piece) => &piece[open_in_piece + 1..][..value.len()],
            None => {
                nested_value = value.to_vec();
                &nested_value
            }
        };
        let Some(number) = read(value, places, origin) else { continue };
        if places > limits::PLACES {
            let message = format!("an exact number is past the limit of {} decimal places", limits::PLACES);
            return Err(io::Error::other(message));
        }
        line.text.truncate(open);
        while line.marks.last().is_some_and(|mark| mark.span.end > open) {
            line.marks.pop();
        }
        number.write(places, negative_zero, line);
        line.changed_by.insert(Normalisation::ExactNumbers);
        copied = close + 1;
    }
    line.text.extend_from_slice(&raw[copied..]);
    Ok(())
}

pub fn has_exact_number(text: &[u8]) -> bool {
    let closes_number =
        |close| Braced::at_end_of(&text[..close]).is_some_and(|braced| Unrounded::double(braced.value).is_some());
    memchr_iter(b'}', text).any(closes_number)
}

/// Expands the exact numbers that a rule has spelt, so that none is left for a golden's reader.
pub fn expand_again(negative_zero: NegativeZero, line: &mut Line) -> io::Result<()> {
    if !has_exact_number(&line.text) {
        return Ok(());
    }
    line.rigid |= !line.marks.is_empty();
    line.marks.clear();
    line.fields.clear();
    line.allowances.clear();
    let text = std::mem::take(&mut line.text);
    expand(&text, LineOrigin::Printed, negative_zero, line)
}

/// A golden spells a tie as the tie itself, which may have more digits than a double holds.
fn read(value: &[u8], places: usize, origin: LineOrigin) -> Option<Unrounded<'_>> {
    if origin == LineOrigin::Recorded && spells_tie(value, places) {
        Unrounded::decimal(value)
    } else {
        Unrounded::double(value)
    }
}

fn spells_tie(value: &[u8], places: usize) -> bool {
    value.ends_with(b"5") && memrchr(b'.', value).is_some_and(|point| value.len() - point - 2 == places)
}

impl<'a> Braced<'a> {
    /// Reads `{VALUE:.PLACES` at the end of `text`.
    fn at_end_of(text: &'a [u8]) -> Option<Self> {
        let digit_count = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        if digit_count == 0 {
            return None;
        }
        let (before, digits) = text.split_at(text.len() - digit_count);
        let before = before.strip_suffix(b":.")?;
        let earliest = before.len().saturating_sub(limits::NUMBER_BYTES + 1);
        let open = earliest + memrchr2(b'{', b'}', &before[earliest..])?;
        if before[open] != b'{' {
            return None;
        }
        let mut places: usize = 0;
        for digit in digits {
            places = places.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
        }
        Some(Self { open, value: &before[open + 1..], places })
    }
}
