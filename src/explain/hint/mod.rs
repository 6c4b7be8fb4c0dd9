//! Names the likely cause of a difference. A hint never changes a verdict, and a wrong one is
//! worse than none, so each test here wants evidence that unrelated lines would hardly give.

mod arithmetic;
mod evidence;
mod hour;
mod invisible;
mod json_layout;
mod kept_sign;
mod kind;
mod limits;
mod number;
mod order;
mod swapped;
#[cfg(test)]
mod tests;
mod words;

pub use evidence::{DifferingLines, RoundedBy};
pub use kind::{Hint, HintKind};

/// Explains the difference between two sources.
pub fn hint(expected: DifferingLines, actual: DifferingLines, rounded_by: RoundedBy) -> Option<Hint> {
    let left = *expected.lines.first()?;
    let right = *actual.lines.first()?;
    if left == right {
        return None;
    }
    // Order comes before arithmetic: values that moved often land one away from another by chance.
    invisible::hint(left, right)
        .or_else(|| json_layout::hint(left, right))
        .or_else(|| kept_sign::hint(expected, actual))
        .or_else(|| arithmetic::decimal_comma(left, right))
        .or_else(|| order::reordered_lines(expected.lines, actual.lines))
        .or_else(|| swapped::hint(left, right))
        .or_else(|| order::reordered_fields(left, right))
        .or_else(|| order::shifted(expected.lines, actual.lines))
        .or_else(|| {
            // After a line is added or lost, the first two lines are not versions of each other.
            if expected.lines.ends_with(actual.lines) || actual.lines.ends_with(expected.lines) {
                return None;
            }
            hour::in_clocks(left, right).or_else(|| arithmetic::hint(left, right, rounded_by))
        })
}
