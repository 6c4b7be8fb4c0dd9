//! Compares two engines' traces, a step at a time. Steps are paired in order, and none is kept but the last.

pub mod plot;
pub mod step;
mod value;

use std::io;

use indexmap::IndexMap;

use crate::output::Output;
use step::Steps;
use value::Distance;

/// How many of the fields that differ are remembered.
const MOST_FIELDS: usize = 100;

/// How two traces compare.
#[derive(Debug, Default)]
pub struct Drift {
    /// The length of each.
    pub steps: [u64; 2],
    /// The first step at which any field differs.
    pub first: Option<Parting>,
    /// The first at which one differs by more than last bits.
    pub material: Option<Parting>,
    /// The last step of the shorter trace, if one is shorter.
    pub early_end: Option<Moment>,
    /// Each field that ever differs, in the order in which they start to.
    pub fields: IndexMap<Vec<u8>, Course>,
}

/// What a field has come to in the steps in which it differs.
#[derive(Debug)]
pub struct Course {
    pub is_material: bool,
    size: f64,
}

#[derive(Clone, Debug)]
pub struct Moment {
    /// Its place in the trace, from 0.
    pub index: u64,
    /// The value of `step`, printable.
    pub step: String,
}

#[derive(Debug)]
pub struct Parting {
    pub at: Moment,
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
    pub gap: String,
}

/// Where in a trace one of the ordinary lines is printed.
#[derive(Clone, Debug)]
pub enum Printing {
    During(Moment),
    AfterLast(Moment),
}

impl Drift {
    pub fn between(traces: [&Output; 2]) -> io::Result<Self> {
        let (mut drift, [mut one, mut other]) = (Self::default(), traces.map(Steps::new));
        while one.advance()? & other.advance()? {
            if one.line() != other.line() {
                drift.note(&one, &other);
            }
        }
        while one.advance()? | other.advance()? {}
        drift.steps = [one.count(), other.count()];
        let shorter = if one.count() < other.count() { &one } else { &other };
        drift.early_end = (one.count() != other.count()).then(|| shorter.moment());
        Ok(drift)
    }

    /// Greater for traces that stay together longer.
    pub fn closeness(&self) -> impl Ord + use<> {
        let end = self.early_end.as_ref().map_or(u64::MAX, |last| last.index + 1);
        [&self.material, &self.first].map(|parting| parting.as_ref().map_or(end, |parting| parting.at.index))
    }

    fn note(&mut self, one: &Steps, other: &Steps) {
        let mut differing = Vec::new();
        for (name, values) in step::paired_fields(one.line(), other.line()) {
            let distance = value::distance(values, self.fields.get(name).map_or(0.0, |course| course.size));
            if distance == Distance::None {
                continue;
            }
            differing.push((name, values, distance));
            if self.fields.len() < MOST_FIELDS && !self.fields.contains_key(name) {
                self.fields.insert(name.into(), Course { is_material: false, size: 0.0 });
            }
            if let Some(course) = self.fields.get_mut(name) {
                let number = values[0].and_then(value::number).filter(|number| number.is_finite());
                course.size = course.size.max(number.unwrap_or(0.0).abs());
                course.is_material |= distance == Distance::Material;
            }
        }
        for (parting, least) in [(&mut self.first, Distance::LastBits), (&mut self.material, Distance::Material)] {
            if parting.is_none() && differing.iter().any(|(.., distance)| *distance >= least) {
                differing.sort_by_key(|(.., distance)| std::cmp::Reverse(*distance));
                let fields = differing.iter().filter(|(.., distance)| *distance >= least);
                let fields = fields.map(|&(name, values, _)| Field {
                    name: name.into(),
                    values: values.map(|value| value.map(Vec::from)),
                    before: [one, other].map(|steps| step::field(steps.line_before(), name).map(Vec::from)),
                    gap: value::gap(values),
                });
                *parting = Some(Parting { at: one.moment(), before: one.step_before(), fields: fields.collect() });
            }
        }
    }
}

pub fn has_steps(trace: &Output) -> io::Result<bool> {
    Steps::new(trace).advance()
}

/// Finds line `number` of `plain` in `trace`. There is no telling if the trace doesn't hold the same lines.
pub fn printing(trace: &Output, plain: &Output, number: u64) -> io::Result<Option<Printing>> {
    let (mut traced, mut plain) = (trace.lines(), plain.lines());
    let (mut last, mut steps) = (Vec::new(), 0);
    while let Some(line) = traced.next()? {
        if step::is_step(line) {
            if plain.number() >= number {
                return Ok(Some(Printing::During(step::moment(line, steps))));
            }
            line.clone_into(&mut last);
            steps += 1;
        } else if plain.number() < number && plain.next()? != Some(line) {
            return Ok(None);
        }
    }
    // The line may be the one that is missing at the end.
    let is_found = plain.number() >= number || plain.next()?.is_none();
    Ok((is_found && steps > 0).then(|| Printing::AfterLast(step::moment(&last, steps - 1))))
}
