//! Negative zero loses its minus, where that starts a number and the number ends there.

use memchr::memchr_iter;

use super::line::Line;
use super::set::Normalisation;

pub fn fold(line: &mut Line) {
    let text = &line.text;
    let mut minuses =
        memchr_iter(b'-', text).filter(|&at| text.get(at + 1) == Some(&b'0') && folds(&text[..at], &text[at + 1..]));
    let Some(first) = minuses.next() else { return };
    let rest: Vec<usize> = minuses.collect();
    line.changed_by.insert(Normalisation::NegativeZero);
    let minuses = || std::iter::once(first).chain(rest.iter().copied());
    let ends = rest.iter().copied().chain([line.text.len()]);
    for (removed, (minus, end)) in minuses().zip(ends).enumerate() {
        line.text.copy_within(minus + 1..end, minus - removed);
    }
    line.text.truncate(line.text.len() - 1 - rest.len());
    let moved = |at: usize| at - usize::from(first < at) - rest.partition_point(|&minus| minus < at);
    for mark in &mut line.marks {
        // In `-{0.5:.0}` the minus was this number's sign, and it says which tie that is.
        if mark.span.start > 0 && moved(mark.span.start - 1) == moved(mark.span.start) {
            mark.value = -mark.value;
        }
        mark.span = moved(mark.span.start)..moved(mark.span.end);
    }
}

/// Whether a minus between `before` and `after` is the sign of a zero. When in doubt it is not.
pub fn folds(before: &[u8], after: &[u8]) -> bool {
    starts_number(before) && zero_len(after).is_some_and(|len| ends_number(&after[..len], &after[len..]))
}

/// Whether `number`, with `after` behind it, carries the sign of a longer quantity, as in `-00:30`.
pub fn signs_more(number: &[u8], after: &[u8]) -> bool {
    matches!(number, b"-0" | b"-00" | b"-000") && !after.starts_with(b",") && !ends_number(b"0", after)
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
    let whole = zero.len() == 1;
    match after {
        [b'0'..=b'9', ..] | [b'x' | b'X', _, ..] if whole || after[0].is_ascii_digit() => false,
        // A decimal comma; but after a decimal point, a comma only separates.
        [b',', b'0'..=b'9', ..] => !whole,
        // A separator or a unit may follow, unless more digits follow that: `-0:30`, `-0°30′`, `-0h 30m`.
        _ => {
            let ends = |byte: &u8| byte.is_ascii_whitespace() || b",;|()[]{}<>=".contains(byte);
            let unit = after.iter().take(16).take_while(|byte| !ends(byte) && !byte.is_ascii_digit()).count();
            match after[unit..] {
                [b'0'..=b'9', ..] => false,
                [b' ', ..] if whole && unit > 0 => {
                    !after[unit..].trim_ascii_start().first().is_some_and(u8::is_ascii_digit)
                }
                _ => true,
            }
        }
    }
}
