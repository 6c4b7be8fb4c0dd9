//! Compares two engines' traces, a step at a time. StepReader are paired in order, and none is kept but the last.

pub mod plot;
pub mod step;
mod value;

use std::cmp::Reverse;
use std::io;

use indexmap::IndexMap;

use super::gap::Gap;
use crate::output::Output;
use step::{PairedField, StepReader, TraceStep};
use value::Distance;

/// How many of the fields that differ are remembered.
const MOST_FIELDS: usize = 100;

/// How two traces compare.
#[derive(Debug, Default)]
pub struct TraceComparison {
    /// The length of each.
    pub steps: [u64; 2],
    /// The first step at which any field differs.
    pub first: Option<StateDifference>,
    /// The first at which one differs by more than last bits.
    pub material: Option<StateDifference>,
    /// The last step of the shorter trace, if one is shorter.
    pub early_end: Option<TraceStep>,
    /// Each field that ever differs, in the order in which they start to.
    pub fields: IndexMap<Vec<u8>, FieldHistory>,
}

/// What a field has come to in the steps in which it differs.
#[derive(Debug)]
pub struct FieldHistory {
    pub is_material: bool,
    /// Its largest finite size.
    size: f64,
}

/// A step at which the traces differ.
#[derive(Debug)]
pub struct StateDifference {
    pub at: TraceStep,
    /// The value of `step` in the step before.
    pub before: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Vec<u8>,
    /// In each trace; `None` where it lacks the field.
    pub values: [Option<Vec<u8>>; 2],
    pub before: [Option<Vec<u8>>; 2],
    pub gap: Gap,
}

/// Where in a trace one of the ordinary lines is printed.
#[derive(Clone, Debug)]
pub enum PrintPosition {
    During(TraceStep),
    AfterLast(TraceStep),
}

/// A field that differs in the current step.
struct DifferingField<'a> {
    field: PairedField<'a>,
    distance: Distance,
}

impl TraceComparison {
    pub fn between(traces: [&Output; 2]) -> io::Result<Self> {
        let mut comparison = Self::default();
        let mut one = StepReader::new(traces[0]);
        let mut other = StepReader::new(traces[1]);
        loop {
            match (one.advance()?, other.advance()?) {
                (false, false) => break,
                (true, true) if one.line() != other.line() => comparison.note(&one, &other),
                _ => {}
            }
        }
        comparison.steps = [one.count(), other.count()];
        if one.count() != other.count() {
            let shorter = if one.count() < other.count() { &one } else { &other };
            comparison.early_end = Some(shorter.current());
        }
        Ok(comparison)
    }

    /// Greater for traces that stay together longer.
    pub fn closeness(&self) -> impl Ord + use<> {
        let end = self.early_end.as_ref().map_or(u64::MAX, |last| last.index + 1);
        [&self.material, &self.first]
            .map(|difference| difference.as_ref().map_or(end, |difference| difference.at.index))
    }

    /// Takes in a step whose text differs.
    fn note(&mut self, one: &StepReader, other: &StepReader) {
        let mut differing = Vec::new();
        for field in step::paired_fields(one.line(), other.line()) {
            let size = self.fields.get(field.name).map_or(0.0, |history| history.size);
            let distance = value::distance(field.values, size);
            if distance != Distance::None {
                self.remember(&field, distance);
                differing.push(DifferingField { field, distance });
            }
        }
        if self.first.is_none() {
            self.first = StateDifference::new(&differing, Distance::LastBits, one, other);
        }
        if self.material.is_none() {
            self.material = StateDifference::new(&differing, Distance::Material, one, other);
        }
    }

    fn remember(&mut self, field: &PairedField, distance: Distance) {
        if self.fields.len() < MOST_FIELDS && !self.fields.contains_key(field.name) {
            self.fields.insert(field.name.into(), FieldHistory { is_material: false, size: 0.0 });
        }
        if let Some(history) = self.fields.get_mut(field.name) {
            let number = field.values[0].and_then(value::number).filter(|number| number.is_finite());
            history.size = history.size.max(number.unwrap_or(0.0).abs());
            history.is_material |= distance == Distance::Material;
        }
    }
}

impl StateDifference {
    /// The current step, with the fields that are at `least` so far apart, the furthest first. `None` if none is.
    fn new(differing: &[DifferingField], least: Distance, one: &StepReader, other: &StepReader) -> Option<Self> {
        let mut far_enough: Vec<_> = differing.iter().filter(|field| field.distance >= least).collect();
        if far_enough.is_empty() {
            return None;
        }
        far_enough.sort_by_key(|field| Reverse(field.distance));
        let fields = far_enough.iter().map(|DifferingField { field, .. }| Field {
            name: field.name.into(),
            values: field.values.map(|value| value.map(Vec::from)),
            before: [one, other].map(|steps| step::field(steps.line_before(), field.name).map(Vec::from)),
            gap: value::gap(field.values),
        });
        Some(Self { at: one.current(), before: one.step_before(), fields: fields.collect() })
    }
}

pub fn has_steps(trace: &Output) -> io::Result<bool> {
    StepReader::new(trace).advance()
}

/// Finds line `number` of `plain` in `trace`. There is no telling if the trace doesn't hold the same lines.
pub fn print_position(trace: &Output, plain: &Output, number: u64) -> io::Result<Option<PrintPosition>> {
    let mut traced = trace.lines();
    let mut plain = plain.lines();
    let mut last = Vec::new();
    let mut steps = 0;
    while let Some(line) = traced.next()? {
        if step::is_step(line) {
            if plain.number() >= number {
                return Ok(Some(PrintPosition::During(step::step_of(line, steps))));
            }
            line.clone_into(&mut last);
            steps += 1;
        } else if plain.number() < number && plain.next()? != Some(line) {
            return Ok(None);
        }
    }
    // The line may be the one that is missing at the end.
    let is_found = plain.number() >= number || plain.next()?.is_none();
    Ok((is_found && steps > 0).then(|| PrintPosition::AfterLast(step::step_of(&last, steps - 1))))
}
