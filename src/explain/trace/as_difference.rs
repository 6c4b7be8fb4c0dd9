//! Where two traces part, as a failure. Each array has the second trace against the first, and then the reverse.

use super::StateDifference;
use super::step::TraceStep;
use crate::compare::common_prefix;
use crate::explain::difference::Difference;
use crate::explain::survey::{DifferenceDetail, shown_value};
use crate::text::{char_start, printable};

/// How many of a step's differing fields are shown.
const FIELDS: usize = 4;

pub fn of_state(state: &StateDifference) -> [Difference; 2] {
    let first = &state.fields[0];
    let lines = [0, 1].map(|side| differing_fields(state, side));
    let equal = common_prefix(lines[0].as_bytes(), lines[1].as_bytes());
    let caret = lines[0][..char_start(lines[0].as_bytes(), equal)].chars().count();
    [[0, 1], [1, 0]].map(|sides| {
        let [expected, actual] = sides.map(|side| first.values[side].as_deref().map(shown_value));
        let step = state.at.step.clone();
        Difference {
            field: Some(printable(&first.name)),
            detail: Some(DifferenceDetail::State { step, expected, actual, gap: first.gap.to_string() }),
            expected: vec![lines[sides[0]].clone()],
            actual: vec![lines[sides[1]].clone()],
            carets: [caret; 2],
            ..Difference::default()
        }
    })
}

/// `step=12 x=0.5 vx=2`.
fn differing_fields(state: &StateDifference, side: usize) -> String {
    let mut line = String::new();
    if state.fields[0].name != b"step" {
        line = format!("step={}", state.at.step);
    }
    for field in state.fields.iter().take(FIELDS) {
        if let Some(value) = &field.values[side] {
            line += &format!(" {}={}", shown_value(&field.name), shown_value(value));
        }
    }
    line.trim_start().into()
}

pub fn of_early_end(last: &TraceStep, steps: [u64; 2]) -> [Difference; 2] {
    [[0, 1], [1, 0]].map(|[expected, actual]| Difference {
        detail: Some(DifferenceDetail::TraceLength {
            step: last.step.clone(),
            expected: steps[expected],
            actual: steps[actual],
        }),
        ..Difference::default()
    })
}
