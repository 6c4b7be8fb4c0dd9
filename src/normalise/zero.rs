//! Negative zero loses its minus, where that starts a number and the number ends there.

use memchr::memchr_iter;

use super::line::{FieldKind, Line, NamedSpan};
use super::quantity;
use super::set::Normalisation;

/// How far a unit or a separator is followed, to see whether digits come after it.
const LONGEST_UNIT: usize = 16;

pub fn fold(line: &mut Line) {
    let mut minuses = folding_minuses(&line.text);
    let Some(first) = minuses.next() else { return };
    // The first is kept apart, so that a line with only one needs no allocation.
    let others: Vec<usize> = minuses.collect();
    drop_minuses(line, first, &others);
}

/// Once a comma is known to separate columns, `-0,5` has no decimal comma. Says whether the line changed.
pub fn fold_before_commas(line: &mut Line) -> bool {
    let folds_as_a_word = |field: &&NamedSpan| {
        let is_zero = field.kind == FieldKind::DelimitedColumn && line.text[field.span.clone()] == *b"-0";
        let spaced = || {
            Vec::from_iter(
                line.text[field.span.start + 1..]
                    .iter()
                    .take(LONGEST_UNIT)
                    .map(|&byte| if byte == b',' { b' ' } else { byte }),
            )
        };
        is_zero && folds(b"", &spaced())
    };
    let minuses: Vec<usize> = line.fields.iter().filter(folds_as_a_word).map(|field| field.span.start).collect();
    if let [first, others @ ..] = &minuses[..] {
        drop_minuses(line, *first, others);
    }
    !minuses.is_empty()
}

fn drop_minuses(line: &mut Line, first: usize, others: &[usize]) {
    line.changed_by.insert(Normalisation::NegativeZero);

    let mut written = first;
    let mut read = first + 1;
    for &end in others.iter().chain(&[line.text.len()]) {
        line.text.copy_within(read..end, written);
        written += end - read;
        read = end + 1;
    }
    line.text.truncate(written);

    let moved = |at: usize| at - usize::from(first < at) - others.partition_point(|&minus| minus < at);
    for mark in &mut line.marks {
        // In `-{0.5:.0}` the minus was this number's sign, and it says which tie that is.
        if mark.span.start > 0 && moved(mark.span.start - 1) == moved(mark.span.start) {
            mark.value = -mark.value;
        }
        mark.span = moved(mark.span.start)..moved(mark.span.end);
    }
    for span in line.spans_mut() {
        *span = moved(span.start)..moved(span.end);
    }
}

pub fn would_fold(text: &[u8]) -> bool {
    folding_minuses(text).next().is_some()
}

fn folding_minuses(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr_iter(b'-', text).filter(|&at| text.get(at + 1) == Some(&b'0') && folds(&text[..at], &text[at + 1..]))
}

/// Whether a minus between `before` and `after` is the sign of a zero. When in doubt it is not.
pub fn folds(before: &[u8], after: &[u8]) -> bool {
    if !starts_number(before) {
        return false;
    }
    let Some(len) = zero_len(after) else { return false };
    let (zero, rest) = after.split_at(len);
    ends_number(zero, rest) && !(zero == b"0" && quantity::continues(rest))
}

/// Whether `number`, with `after` behind it, carries the sign of a longer quantity of either kind below.
pub fn signs_quantity(number: &[u8], after: &[u8]) -> bool {
    signs_joined_quantity(number, after) || signs_spaced_quantity(number, after)
}

/// As in `-00:30`.
pub fn signs_joined_quantity(number: &[u8], after: &[u8]) -> bool {
    matches!(number, b"-0" | b"-00" | b"-000") && !after.starts_with(b",") && !ends_number(b"0", after)
}

/// As in `-0 30 00`. A list of numbers pads none of them, so after `-00` any number is enough.
pub fn signs_spaced_quantity(number: &[u8], after: &[u8]) -> bool {
    match number {
        b"-0" => quantity::continues(after),
        b"-00" | b"-000" => quantity::continues(after) || quantity::number_follows(after),
        _ => false,
    }
}

/// Pads a `-0` that kept its sign before `line` was rounded, if it would now lose it.
///
/// `-0 05.51` is rounded to `-0 5.5`, which reads as a list. `-00 5.5` does not.
pub fn keep_signs_after_rounding(line: &mut Line) {
    let exposed: Vec<usize> =
        folding_minuses(&line.text).filter(|&minus| quantity::number_follows(&line.text[minus + 2..])).collect();
    if exposed.is_empty() {
        return;
    }
    line.rebuild(|out| {
        let mut copied = 0;
        for minus in exposed {
            out.copy(copied..minus + 1);
            out.new.text.push(b'0');
            copied = minus + 1;
        }
        out.copy(copied..out.old.text.len());
    });
}

fn starts_number(before: &[u8]) -> bool {
    let opens = |byte: &u8| byte.is_ascii_whitespace() || b"([{,;:=<>|/*".contains(byte);
    match before {
        // After a letter or digit, a quote closes something or is a unit, and a minus subtracts.
        [.., earlier, b'"' | b'\''] => opens(earlier),
        [] | [b'"' | b'\''] => true,
        [.., last] => opens(last),
    }
}

/// The length of the `0`, `0.00` or `0.0e+00` that starts `text`.
pub fn zero_len(text: &[u8]) -> Option<usize> {
    let run = |from: usize, is: fn(&u8) -> bool| text[from..].iter().take_while(|byte| is(byte)).count();
    let mut len = match text {
        [b'0', b'.', b'0', ..] => 2 + run(2, |byte| *byte == b'0'),
        [b'0', ..] => 1,
        _ => return None,
    };
    match text[len..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => len += 2 + run(len + 2, u8::is_ascii_digit),
        // Without a sign or a point, `0e42` is more likely a piece of a hash.
        [b'e' | b'E', b'0'..=b'9', ..] if len > 1 || text[2] == b'0' => len += 1 + run(len + 1, u8::is_ascii_digit),
        _ => {}
    }
    Some(len)
}

fn ends_number(zero: &[u8], after: &[u8]) -> bool {
    let is_whole = zero.len() == 1;
    match after {
        [b'0'..=b'9', ..] => false,
        [b'x' | b'X', _, ..] if is_whole => false,
        // A decimal comma; but after a decimal point, a comma only separates.
        [b',', b'0'..=b'9', ..] => !is_whole,
        // A separator or a unit may follow, unless more digits follow that: `-0:30`, `-0°30′`, `-0h 30m`.
        _ => {
            let is_in_unit =
                |byte: &&u8| !byte.is_ascii_whitespace() && !byte.is_ascii_digit() && !b",;|()[]{}<>=".contains(byte);
            let unit_len = after.iter().take(LONGEST_UNIT).take_while(is_in_unit).count();
            match &after[unit_len..] {
                [b'0'..=b'9', ..] => false,
                rest @ [b' ' | b'\t', ..] if is_whole && unit_len > 0 => {
                    !rest.trim_ascii_start().first().is_some_and(u8::is_ascii_digit)
                }
                _ => true,
            }
        }
    }
}
