//! The order in which `unordered` puts lines, and the items of a list.

use std::ops::Range;

use super::line::Line;

/// Numbers that may differ come last, and by value, so that what matches within a tolerance sorts alike.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    /// The text without those numbers.
    words: Vec<u8>,
    numbers: Vec<i32>,
    spelling: Vec<u8>,
}

impl SortKey {
    /// Of a `part` of `line`, whose allowances are in order.
    pub fn of(line: &Line, part: Range<usize>) -> Self {
        let mut key = Self { words: Vec::with_capacity(part.len()), numbers: Vec::new(), spelling: Vec::new() };
        let first = line.allowances.partition_point(|allowance| allowance.span.start < part.start);
        let mut copied = part.start;
        for allowance in line.allowances[first..].iter().take_while(|allowance| allowance.span.end <= part.end) {
            if allowance.span.start < copied {
                continue;
            }
            let number = &line.text[allowance.span.clone()];
            key.words.extend_from_slice(line.text[copied..allowance.span.start].trim_ascii());
            key.words.push(b'0');
            key.numbers.push(rank(number));
            key.spelling.extend_from_slice(number);
            copied = allowance.span.end;
        }
        key.words.extend_from_slice(&line.text[copied..part.end]);
        key
    }
}

/// An integer that sorts as the number does. It has few digits, so that last bits seldom change the order.
fn rank(number: &[u8]) -> i32 {
    let value: f32 = fast_float2::parse(number).unwrap_or(0.0);
    let size = value.abs().to_bits() as i32;
    if value.is_sign_negative() { -size } else { size }
}
