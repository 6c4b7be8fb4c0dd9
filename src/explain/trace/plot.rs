//! The values of the fields in which traces differ, at the steps that a plot shows.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;

use super::step::{self, StepReader};
use super::thinning::{Thinning, stride};
use super::{TraceComparison, value};
use crate::output::Output;
use crate::text::printable;

/// This many steps are kept on each side of one that a remark names.
const NEIGHBOURS: u64 = 10;
/// A longer value is no number that a plot could show in full.
const LONGEST_VALUE: usize = 64;

/// Every text is printable.
#[derive(Debug, Default, Serialize)]
pub struct Plots {
    pub engines: Vec<String>,
    /// How many steps the longest trace has.
    pub length: u64,
    /// Whether some steps are left out.
    pub is_thinned: bool,
    /// The value of `step`, by its place in the trace, for each step that any plot has.
    pub steps: BTreeMap<u64, String>,
    pub fields: Vec<Plot>,
    /// The fields that differ and are never a number.
    pub not_numbers: Vec<String>,
    /// Whether more fields differ than are named here.
    pub has_more_fields: bool,
}

#[derive(Debug, Serialize)]
pub struct Plot {
    pub field: String,
    /// The place in the trace of each step that is kept.
    pub places: Vec<u64>,
    /// For each engine, what it printed at those steps. It is empty where that is what the first engine printed.
    pub values: Vec<Vec<Option<String>>>,
}

/// Reads some fields from all the traces, a step at a time.
struct FieldReader<'a> {
    traces: Vec<StepReader<'a>>,
    /// Whether each trace has the current step.
    has_step: Vec<bool>,
    field_places: HashMap<&'a [u8], usize>,
}

impl Plots {
    /// One for each field that differs in any of `comparisons`, those that differ materially first.
    ///
    /// `named_steps` are places in the traces that have to be kept.
    pub fn new(traces: &[(&str, &Output)], comparisons: &[&TraceComparison], named_steps: &[u64]) -> io::Result<Self> {
        let names = differing_fields(comparisons);
        let length = comparisons.iter().flat_map(|comparison| comparison.steps).max().unwrap_or(0);
        let stride = stride(length, names.len());
        let mut plots = Self {
            engines: traces.iter().map(|(engine, _)| printable(engine)).collect(),
            length,
            is_thinned: stride > 1,
            has_more_fields: comparisons.iter().any(|comparison| comparison.has_more_fields),
            ..Self::default()
        };
        if names.is_empty() {
            return Ok(plots);
        }
        let thinnings = thin(FieldReader::new(traces, &names), length, stride)?;
        let mut kept = Vec::new();
        for (name, thinning) in names.iter().zip(thinnings) {
            let Some(mut places) = thinning.finish() else {
                plots.not_numbers.push(printable(name));
                continue;
            };
            places.extend([0, length - 1]);
            for named in named_steps {
                places.extend(named.saturating_sub(NEIGHBOURS)..length.min(named + NEIGHBOURS + 1));
            }
            kept.push((*name, places));
        }
        plots.read_values(traces, &kept)?;
        Ok(plots)
    }

    fn read_values(&mut self, traces: &[(&str, &Output)], kept: &[(&[u8], BTreeSet<u64>)]) -> io::Result<()> {
        let names: Vec<&[u8]> = kept.iter().map(|(name, _)| *name).collect();
        for (name, places) in kept {
            let places = places.iter().copied().collect();
            self.fields.push(Plot { field: printable(name), places, values: vec![Vec::new(); traces.len()] });
        }
        let mut reader = FieldReader::new(traces, &names);
        let mut steps_read = 0;
        for &place in kept.iter().flat_map(|(_, places)| places).collect::<BTreeSet<_>>() {
            while steps_read <= place {
                reader.advance()?;
                steps_read += 1;
            }
            self.steps.insert(place, step::step_of(reader.first_line(), place).step);
            let values = reader.values();
            for ((plot, (_, places)), values) in self.fields.iter_mut().zip(kept).zip(values.chunks(traces.len())) {
                if places.contains(&place) {
                    plot.push(values);
                }
            }
        }
        Ok(())
    }
}

fn differing_fields<'a>(comparisons: &[&'a TraceComparison]) -> Vec<&'a [u8]> {
    let mut is_material: IndexMap<&[u8], bool> = IndexMap::new();
    for (name, history) in comparisons.iter().flat_map(|comparison| &comparison.fields) {
        *is_material.entry(name).or_default() |= history.is_material;
    }
    is_material.sort_by_key(|_, is_material| !is_material);
    is_material.into_keys().collect()
}

/// One thinning per field.
fn thin(mut reader: FieldReader, length: u64, stride: u64) -> io::Result<Vec<Thinning>> {
    let engines = reader.traces.len();
    let mut thinnings: Vec<Thinning> = reader.field_places.iter().map(|_| Thinning::new(engines, stride)).collect();
    let mut numbers = Vec::new();
    for place in 0..length {
        reader.advance()?;
        numbers.clear();
        numbers.extend(reader.values().into_iter().map(|text| text.and_then(value::number)));
        for (thinning, numbers) in thinnings.iter_mut().zip(numbers.chunks(engines)) {
            thinning.add(place, numbers);
        }
    }
    Ok(thinnings)
}

impl Plot {
    fn push(&mut self, values: &[Option<&[u8]>]) {
        for (engine, value) in values.iter().enumerate() {
            let is_repeat = engine > 0 && *value == values[0];
            self.values[engine].push(if is_repeat { Some(String::new()) } else { value.map(shown_value) });
        }
    }
}

fn shown_value(value: &[u8]) -> String {
    match &*value::unbraced(value) {
        [] => "(empty)".into(),
        long if long.len() > LONGEST_VALUE => match value::number(long) {
            Some(number) => format!("{number:e}"),
            None => printable(&long[..LONGEST_VALUE]) + "…",
        },
        short => printable(short),
    }
}

impl<'a> FieldReader<'a> {
    fn new(traces: &[(&str, &'a Output)], names: &[&'a [u8]]) -> Self {
        Self {
            traces: traces.iter().map(|(_, trace)| StepReader::new(trace)).collect(),
            has_step: vec![false; traces.len()],
            field_places: names.iter().copied().zip(0..).collect(),
        }
    }

    fn advance(&mut self) -> io::Result<()> {
        for (trace, has_step) in self.traces.iter_mut().zip(&mut self.has_step) {
            *has_step = trace.advance()?;
        }
        Ok(())
    }

    /// The current step of each trace. It is empty for one that has ended.
    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.traces.iter().zip(&self.has_step).map(|(trace, &has_step)| if has_step { trace.line() } else { &[] })
    }

    fn first_line(&self) -> &[u8] {
        self.lines().find(|line| !line.is_empty()).unwrap_or_default()
    }

    /// The first field's value in each trace, then the second field's, and so on.
    fn values(&self) -> Vec<Option<&[u8]>> {
        let engines = self.traces.len();
        let mut values = vec![None; self.field_places.len() * engines];
        for (engine, line) in self.lines().enumerate() {
            for field in step::fields(line) {
                if let Some(place) = self.field_places.get(field.key) {
                    values[place * engines + engine].get_or_insert(field.value);
                }
            }
        }
        values
    }
}
