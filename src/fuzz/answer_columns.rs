//! Finds the columns of answers that are sent to the engines along with the rest, as they are to a `serve` engine.
//!
//! An input that `expect` names stands in the output. If it still stands there when the engines are given another
//! case's value for it, they work it out themselves.

use std::path::Path;

use compact_str::CompactString;
use fastrand::Rng;

use super::domain::InputDomain;
use super::draw::Drawer;
use super::judge::{OUTPUT_START_BYTES, TrialResult};
use super::shape::{FuzzInput, ShapeId};
use super::trial::TrialRunner;
use crate::error::Result;

/// How many cases must show it.
const CASES_TRIED: usize = 3;

pub fn find(trials: &TrialRunner) -> Result<Vec<(ShapeId, CompactString)>> {
    let mut found = Vec::new();
    // A command says by itself which inputs it reads.
    for (place, shape) in trials.shapes.iter().enumerate().filter(|(_, shape)| !shape.is_sent_as_text) {
        let entry = &trials.plan.suites[0].suite.entries[shape.entry];
        for key in shape.domains.keys().filter(|key| entry.expectations().any(|line| line.reads(key))) {
            if is_answer(trials, ShapeId::at(place), key)? {
                found.push((ShapeId::at(place), key.clone()));
            }
        }
    }
    Ok(found)
}

fn is_answer(trials: &TrialRunner, id: ShapeId, key: &str) -> Result<bool> {
    let shape = trials.shape(id);
    let InputDomain::Inferred(domain) = &shape.domains[key] else { return Ok(false) };
    if domain.has_given {
        return Ok(false);
    }
    let mut drawer = Drawer::new(Rng::with_seed(0));
    for _ in 0..CASES_TRIED {
        let mut input = FuzzInput { shape: id, fields: drawer.example(shape) };
        let Some(printed) = whole_output(trials, &input)? else { return Ok(false) };
        let (_, value) = input.fields.iter_mut().find(|(own, _)| own == key).expect("each case of a shape has it");
        let Some(other) = domain.written.iter().find(|other| *other != value) else { return Ok(false) };
        let is_printed = printed.contains(&value.text(Path::new("")));
        *value = other.clone();
        if !is_printed || whole_output(trials, &input)? != Some(printed) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `None` unless the engines agree on a short output.
fn whole_output(trials: &TrialRunner, input: &FuzzInput) -> Result<Option<String>> {
    Ok(match trials.run_one(input)? {
        Some(TrialResult::Agreed { output_start, .. }) if output_start.len() < OUTPUT_START_BYTES => {
            String::from_utf8(output_start).ok()
        }
        _ => None,
    })
}
