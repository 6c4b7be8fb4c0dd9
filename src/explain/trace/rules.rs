//! The user's rules, as they apply to the steps of two traces. Only steps that differ go through them.

use std::io;

use super::step::{FieldValues, PairedField};
use super::value::{self, Distance};
use crate::compare::files::{SourceFiles, parts};
use crate::normalise::Normaliser;
use crate::normalise::rule::CompiledRule;
use crate::output::Output;
use crate::output::transcript::Transcript;

pub struct StepRules<'a> {
    pub normaliser: &'a Normaliser,
    pub engines: [&'a str; 2],
}

impl StepRules<'_> {
    pub(super) fn distance(&self, values: FieldValues, size: f64) -> Distance {
        match value::distance(values, size) {
            Distance::None if !self.normaliser.folds_zero() && value::are_unlike_zeros(values) => Distance::Material,
            distance => distance,
        }
    }

    /// Whether a rule ignores the whole step.
    pub(super) fn drop_step(&self, line: &[u8]) -> io::Result<bool> {
        Ok(self.normaliser.rules.iter().any(CompiledRule::drops_lines)
            && self.match_lines([line.into(), Vec::new()])?)
    }

    /// Those of `differing`, which are places in `fields`, whose difference no rule allows.
    ///
    /// Rules act on text, and two ports may spell or order a step's other fields in their own ways. So the first port's
    /// step is held against a copy of it, which has the second port's values in just the fields in question.
    pub(super) fn not_allowed(&self, fields: &[PairedField], differing: Vec<usize>) -> io::Result<Vec<usize>> {
        if self.normaliser.rules.is_empty() || differing.is_empty() {
            return Ok(differing);
        }
        let allow = |changed: &[usize]| self.match_lines([step_text(fields, &[]), step_text(fields, changed)]);
        if allow(&differing)? {
            return Ok(Vec::new());
        }
        let mut not_allowed = Vec::new();
        for &place in &differing {
            if !allow(&[place])? {
                not_allowed.push(place);
            }
        }
        Ok(if not_allowed.is_empty() { differing } else { not_allowed })
    }

    fn match_lines(&self, lines: [Vec<u8>; 2]) -> io::Result<bool> {
        let transcripts = lines.map(|line| Transcript::from(Output::Memory(line)));
        let sources = [0, 1].map(|side| SourceFiles::of_engine(self.engines[side], &transcripts[side]));
        let comparison = parts(&sources, self.normaliser)?.parts[0].compare(self.normaliser)?;
        Ok(comparison.divergences.is_empty())
    }
}

/// The first trace's step, with the second's values at the places `changed`. Its exact numbers are written in full.
fn step_text(fields: &[PairedField], changed: &[usize]) -> Vec<u8> {
    let mut words = Vec::with_capacity(fields.len());
    for (place, field) in fields.iter().enumerate() {
        match field.values[usize::from(changed.contains(&place))] {
            Some(b"") => words.push(field.name.to_vec()),
            Some(text) => words.push([field.name, b"=", &value::unbraced(text)].concat()),
            None => {}
        }
    }
    let mut line = words.join(&b' ');
    line.push(b'\n');
    line
}
