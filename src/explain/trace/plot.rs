//! Thins two traces down to what a plot can show. Each stretch of steps keeps its extremes, so no spike is lost.

use std::io;

use serde::Serialize;

use super::step::{self, PairedField, StepReader};
use super::{TraceComparison, value};
use crate::output::Output;
use crate::text::printable;

const STRETCHES: u64 = 300;
const MOST_PLOTS: usize = 24;

#[derive(Debug, Default, Serialize)]
pub struct Plots {
    /// How many steps make a stretch.
    pub stride: u64,
    /// The value of `step` at the start of each stretch.
    pub starts: Vec<String>,
    pub fields: Vec<Plot>,
}

#[derive(Debug, Serialize)]
pub struct Plot {
    pub field: String,
    /// For each trace and stretch, the least and the greatest value in the order in which they came.
    pub values: [Vec<Option<[f64; 2]>>; 2],
    /// For each stretch, the widest gap between the traces.
    pub gaps: Vec<f64>,
}

impl Plots {
    /// One for each numeric field that differs, those that differ materially first.
    pub fn new(traces: [&Output; 2], comparison: &TraceComparison) -> io::Result<Self> {
        let mut names: Vec<&[u8]> = comparison.fields.keys().map(Vec::as_slice).collect();
        names.sort_by_key(|name| !comparison.fields[*name].is_material);
        names.truncate(MOST_PLOTS);
        let length = comparison.steps[0].max(comparison.steps[1]);
        let stride = length.div_ceil(STRETCHES).max(1);
        let stretches = length.div_ceil(stride) as usize;
        let empty = |name: &&[u8]| Plot {
            field: printable(name),
            values: [vec![None; stretches], vec![None; stretches]],
            gaps: vec![0.0; stretches],
        };
        let mut plots = Self { stride, starts: Vec::new(), fields: names.iter().map(empty).collect() };
        if names.is_empty() {
            return Ok(plots);
        }
        let mut traces = traces.map(StepReader::new);
        for index in 0..length {
            let mut lines = [&[][..]; 2];
            for (line, steps) in lines.iter_mut().zip(&mut traces) {
                if steps.advance()? {
                    *line = steps.line();
                }
            }
            if index % stride == 0 {
                let line = if lines[0].is_empty() { lines[1] } else { lines[0] };
                plots.starts.push(step::step_of(line, index).step);
            }
            for PairedField { name, values } in step::paired_fields(lines[0], lines[1]) {
                if let Some(at) = names.iter().position(|plotted| *plotted == name) {
                    let numbers = values.map(|text| text.and_then(value::number).filter(|number| number.is_finite()));
                    plots.fields[at].add((index / stride) as usize, numbers);
                }
            }
        }
        plots.fields.retain(|plot| plot.values.iter().flatten().any(Option::is_some));
        Ok(plots)
    }
}

impl Plot {
    fn add(&mut self, stretch: usize, numbers: [Option<f64>; 2]) {
        for (values, number) in self.values.iter_mut().zip(numbers) {
            let Some(number) = number else { continue };
            let extremes = values[stretch].get_or_insert([number; 2]);
            let least = extremes[0].min(extremes[1]);
            let greatest = extremes[0].max(extremes[1]);
            if number < least {
                *extremes = [greatest, number];
            } else if number > greatest {
                *extremes = [least, number];
            }
        }
        if let [Some(one), Some(other)] = numbers {
            self.gaps[stretch] = self.gaps[stretch].max((one - other).abs().min(f64::MAX));
        }
    }
}
