//! Compares two engines' traces, a step at a time. Steps are paired in order, and none is kept but the last.

pub mod as_difference;
pub mod plot;
pub mod rules;
pub mod step;
mod thinning;
pub mod value;

use std::cmp::Reverse;
use std::io;

use indexmap::IndexMap;

use super::gap::Gap;
use crate::output::Output;
use crate::output::steps::is_step;
use rules::StepRules;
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
    /// Whether more fields differ than `fields` has room for.
    pub has_more_fields: bool,
    /// Whether any step isn't the same byte for byte.
    pub has_other_bytes: bool,
}

/// How far two traces are read.
#[derive(Clone, Copy, PartialEq)]
pub enum TraceExtent {
    Whole,
    ToMaterialDifference,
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
    field: &'a PairedField<'a>,
    distance: Distance,
}

impl TraceComparison {
    pub fn between(traces: [&Output; 2], rules: &StepRules, extent: TraceExtent) -> io::Result<Self> {
        let mut comparison = Self::default();
        let mut one = StepReader::new(traces[0]);
        let mut other = StepReader::new(traces[1]);
        while extent == TraceExtent::Whole || comparison.material.is_none() {
            let mut has_step = [one.advance()?, other.advance()?];
            if has_step == [false, false] {
                break;
            }
            if has_step == [true, true] && one.line() == other.line() {
                continue;
            }
            comparison.has_other_bytes = true;
            for (steps, has_step) in [&mut one, &mut other].into_iter().zip(&mut has_step) {
                while *has_step && rules.drop_step(steps.line())? {
                    *has_step = steps.advance()?;
                }
            }
            match has_step {
                [true, true] => comparison.note(&one, &other, rules)?,
                [false, true] => comparison.early_end = Some(one.current()),
                [true, false] => comparison.early_end = Some(other.current()),
                [false, false] => {}
            }
        }
        comparison.steps = [one.count(), other.count()];
        Ok(comparison)
    }

    /// The step at which the traces first differ by more than last bits, or after which one of them ends.
    pub fn material_step(&self) -> Option<&TraceStep> {
        self.material.as_ref().map(|difference| &difference.at).or(self.early_end.as_ref())
    }

    /// Whether the first step that differs does so only in last bits.
    pub fn starts_in_last_bits(&self) -> bool {
        let index_of = |difference: &Option<StateDifference>| difference.as_ref().map(|found| found.at.index);
        self.first.is_some() && index_of(&self.first) != index_of(&self.material)
    }

    /// Greater for traces that stay together longer.
    pub fn closeness(&self) -> impl Ord + use<> {
        let end = self.early_end.as_ref().map_or(u64::MAX, |last| last.index + 1);
        [&self.material, &self.first]
            .map(|difference| difference.as_ref().map_or(end, |difference| difference.at.index))
    }

    /// Takes in a step whose text differs.
    fn note(&mut self, one: &StepReader, other: &StepReader, rules: &StepRules) -> io::Result<()> {
        let fields = step::paired_fields(one.line(), other.line());
        let size_of = |field: &PairedField| self.fields.get(field.name).map_or(0.0, |history| history.size);
        let distances: Vec<Distance> =
            fields.iter().map(|field| rules.distance(field.values, size_of(field))).collect();
        let apart = (0..fields.len()).filter(|&place| distances[place] != Distance::None).collect();
        let mut differing = Vec::new();
        for place in rules.not_allowed(&fields, apart)? {
            self.remember(&fields[place], distances[place]);
            differing.push(DifferingField { field: &fields[place], distance: distances[place] });
        }
        if self.first.is_none() {
            self.first = StateDifference::new(&differing, Distance::LastBits, one, other);
        }
        if self.material.is_none() {
            self.material = StateDifference::new(&differing, Distance::Material, one, other);
        }
        Ok(())
    }

    fn remember(&mut self, field: &PairedField, distance: Distance) {
        if self.fields.len() < MOST_FIELDS && !self.fields.contains_key(field.name) {
            self.fields.insert(field.name.into(), FieldHistory { is_material: false, size: 0.0 });
        }
        if let Some(history) = self.fields.get_mut(field.name) {
            let number = field.values[0].and_then(value::number).filter(|number| number.is_finite());
            history.size = history.size.max(number.unwrap_or(0.0).abs());
            history.is_material |= distance == Distance::Material;
        } else {
            self.has_more_fields = true;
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

/// Finds line `number` of `plain` in `trace`. There is no telling if the trace doesn't hold the same lines.
pub fn print_position(trace: &Output, plain: &Output, number: u64) -> io::Result<Option<PrintPosition>> {
    let mut traced = trace.lines();
    let mut plain = plain.lines();
    let mut last = Vec::new();
    let mut steps = 0;
    while let Some(line) = traced.next()? {
        if is_step(line) {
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
