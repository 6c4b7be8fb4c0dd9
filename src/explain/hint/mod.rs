//! Names the likely cause of a difference. A hint never changes a verdict, and a wrong one is
//! worse than none, so each test here wants evidence that unrelated lines would hardly give.

mod arithmetic;
mod invisible;
mod number;
mod order;
#[cfg(test)]
mod tests;
mod words;

use serde::{Deserialize, Serialize};

/// The likely cause of a difference, printed as `hint[KIND]: text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    /// A short, stable name, such as `last-digit`.
    pub kind: String,
    /// The cause and the usual fix.
    pub text: String,
}

impl Hint {
    fn new(kind: &str, text: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), text: text.into() }
    }
}

/// Explains the difference between two sources, given their lines from the first that differs.
///
/// `rounded` says that the first differing number was an exact number in both, so the runner
/// rounded it and the engines' own rounding can't be the cause.
pub fn hint(expected: &[&[u8]], actual: &[&[u8]], rounded: bool) -> Option<Hint> {
    let (&left, &right) = (expected.first()?, actual.first()?);
    if left == right {
        return None;
    }
    // Order comes before arithmetic: values that moved often land one away from another by chance.
    invisible::hint(left, right)
        .or_else(|| arithmetic::decimal_comma(left, right))
        .or_else(|| order::reordered_lines(expected, actual))
        .or_else(|| order::reordered_fields(left, right))
        .or_else(|| order::shifted(expected, actual))
        .or_else(|| {
            // After a line is added or lost, the first two lines are not versions of each other.
            let paired = !expected.ends_with(actual) && !actual.ends_with(expected);
            paired.then(|| arithmetic::hint(left, right, rounded))?
        })
}
