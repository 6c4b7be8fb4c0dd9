//! How plain a difference is to see, so that shrinking doesn't trade a gross one for a slip in the last digit.

use bigdecimal::BigDecimal;

use crate::judge::outcome::Outcome;
use crate::normalise::token::numbers;
use crate::project::rules::decimal;

/// Numbers that are further apart than one part in this many differ at a glance.
const GLARING_PARTS: u64 = 1000;
/// Numbers that are closer than one part in this many differ as rounding errors do.
const ROUNDING_PARTS: u64 = 1_000_000_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum GapSize {
    /// Only in the last printed digit, in the last bits, or in spelling.
    #[default]
    LastDigit,
    Small,
    Glaring,
}

#[derive(Clone, Copy, Default)]
pub struct Glare {
    /// In the line that a report points at.
    first_line: GapSize,
    /// In that and the few that follow it.
    any_line: GapSize,
}

impl Glare {
    pub fn of(outcome: &Outcome) -> Self {
        let mut glare = Self::default();
        for difference in &outcome.differences {
            let gap_at = |at: usize| match (difference.expected.get(at), difference.actual.get(at)) {
                (Some(one), Some(other)) => gap_in_line(one, other),
                _ => GapSize::Glaring,
            };
            let later = 1..difference.expected.len().max(difference.actual.len());
            glare.first_line = glare.first_line.max(gap_at(0));
            glare.any_line = later.map(gap_at).fold(glare.any_line.max(glare.first_line), GapSize::max);
        }
        glare
    }

    pub fn is_at_least(self, other: Self) -> bool {
        self.first_line >= other.first_line && self.any_line >= other.any_line
    }
}

/// Each number of `line`, with the text before it. The text after the last comes with no number.
fn split_at_numbers(line: &str) -> Vec<(&str, &str)> {
    let mut parts = Vec::new();
    let mut from = 0;
    for number in numbers(line.as_bytes()) {
        parts.push((&line[from..number.start], &line[number.clone()]));
        from = number.end;
    }
    parts.push((&line[from..], ""));
    // The end of a long line is cut off, and not at the same number in both.
    if line.ends_with('…') {
        parts.truncate(parts.len().saturating_sub(2).max(1));
    }
    parts
}

fn gap_in_line(one: &str, other: &str) -> GapSize {
    let gap = |((text, number), (other_text, other_number)): ((&str, &str), (&str, &str))| match (
        decimal(number),
        decimal(other_number),
    ) {
        _ if text != other_text => GapSize::Glaring,
        (Some(one), Some(other)) => gap_between(&one, &other),
        _ if number != other_number => GapSize::Glaring,
        _ => GapSize::LastDigit,
    };
    split_at_numbers(one).into_iter().zip(split_at_numbers(other)).map(gap).max().unwrap_or_default()
}

fn gap_between(one: &BigDecimal, other: &BigDecimal) -> GapSize {
    let gap = (one - other).abs();
    let size = one.abs().max(other.abs());
    let places = one.fractional_digit_count().max(other.fractional_digit_count());
    // Two integers that are two apart are more than a slip of rounding.
    let last_digit = BigDecimal::new(if places > 0 { 9 } else { 1 }.into(), places);
    if gap <= last_digit || &gap * ROUNDING_PARTS < size {
        GapSize::LastDigit
    } else if &gap * GLARING_PARTS < size {
        GapSize::Small
    } else {
        GapSize::Glaring
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_judged_by_the_printed_digits_and_by_the_size_of_the_numbers() {
        for (one, other, size) in [
            ("x 0.12 m", "x 0.13 m", GapSize::LastDigit),
            ("4", "4.0", GapSize::LastDigit),
            ("0.3", "0.30000000000000004", GapSize::LastDigit),
            ("1 7", "1 8", GapSize::LastDigit),
            ("9.81000", "9.81010", GapSize::Small),
            ("1.01 200", "1.02 250", GapSize::Glaring),
            ("goal 1", "miss 1", GapSize::Glaring),
            ("1", "NaN", GapSize::Glaring),
            ("1 2", "1 2 3", GapSize::Glaring),
            ("1.5 2 33…", "1.55 2 3…", GapSize::LastDigit),
        ] {
            assert_eq!(gap_in_line(one, other), size, "{one} and {other}");
        }
    }
}
