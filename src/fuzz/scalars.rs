//! The numbers or dates that an input may take: those of the first ring, and how far the `fuzz:` block lets it go.

use std::cmp::Ordering;

use super::range::ValueRange;
use crate::project::rules::decimal;
use crate::project::value::Value;
use crate::suite::axis::date;
use crate::suite::fuzz::FuzzBounds;

#[derive(Clone, Debug)]
pub struct ScalarDomain {
    /// Between the ends that the `fuzz:` block gives, or else those of the examples.
    pub range: ValueRange,
    pub limit: ScalarLimit,
}

/// What the `fuzz:` block holds an input to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarLimit {
    Free,
    LowEnd,
    HighEnd,
    /// Any decimal between them, however many places it has.
    BothEnds,
    /// Only the values of the range: integers, days or the steps that are given.
    Steps,
}

impl ScalarDomain {
    pub fn of_examples(range: ValueRange) -> Self {
        Self { range, limit: ScalarLimit::Free }
    }

    /// `examples` are of the same type as `bounds`, and `numbers` are those that the cases have.
    pub fn given(bounds: &FuzzBounds, examples: Option<&ValueRange>, numbers: &[&str]) -> Self {
        let between = |from: &str, to: &str| ValueRange::given(from, to, bounds.step.as_deref(), numbers);
        // With only one end, the first ring goes from there to the far end of the examples.
        let one_sided = |end: &str, far_end: usize, limit| {
            let alone = Self { range: between(end, end), limit };
            match examples.filter(|examples| alone.allows(&examples.ends()[far_end])) {
                Some(examples) => Self { range: between(end, &examples.end_texts()[far_end]), limit },
                None => alone,
            }
        };
        match (&bounds.from, &bounds.to) {
            (Some(from), Some(to)) => {
                let range = between(from, to);
                let has_steps = bounds.step.is_some() || range.places() == 0;
                Self { range, limit: if has_steps { ScalarLimit::Steps } else { ScalarLimit::BothEnds } }
            }
            (Some(from), None) => one_sided(from, 1, ScalarLimit::LowEnd),
            (None, Some(to)) => one_sided(to, 0, ScalarLimit::HighEnd),
            (None, None) => unreachable!("a range has an end"),
        }
    }

    /// The values of the first ring.
    pub fn drawn(&self) -> ValueRange {
        match self.limit {
            ScalarLimit::Free => self.range.with_room(),
            ScalarLimit::LowEnd => self.range.with_room().starting_with(&self.range),
            ScalarLimit::HighEnd => self.range.with_room().ending_with(&self.range),
            ScalarLimit::BothEnds | ScalarLimit::Steps => self.range.clone(),
        }
    }

    /// Whether `value` keeps the `fuzz:` block's bounds.
    pub fn allows(&self, value: &Value) -> bool {
        match self.limit {
            ScalarLimit::Free => true,
            ScalarLimit::LowEnd => self.keeps_low_end(value),
            ScalarLimit::HighEnd => self.keeps_high_end(value),
            ScalarLimit::BothEnds => self.is_between_ends(value),
            ScalarLimit::Steps => self.range.contains(value),
        }
    }

    pub fn is_between_ends(&self, value: &Value) -> bool {
        self.keeps_low_end(value) && self.keeps_high_end(value)
    }

    fn keeps_low_end(&self, value: &Value) -> bool {
        let [low, _] = self.range.ends();
        let is_negative = |value: &Value| matches!(value, Value::Number(text) if text.starts_with('-'));
        // `-0.0` counts as below zero.
        compare(value, &low).is_some_and(Ordering::is_ge) && (is_negative(&low) || !is_negative(value))
    }

    fn keeps_high_end(&self, value: &Value) -> bool {
        let [_, high] = self.range.ends();
        compare(value, &high).is_some_and(Ordering::is_le)
    }
}

/// `None` unless both are numbers or both are dates.
fn compare(one: &Value, other: &Value) -> Option<Ordering> {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => Some(decimal(one)?.cmp(&decimal(other)?)),
        (Value::Text(one), Value::Text(other)) => Some(date(one)?.cmp(&date(other)?)),
        _ => None,
    }
}
