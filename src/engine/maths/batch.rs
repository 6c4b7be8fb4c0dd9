//! The op with which an engine is asked for the results of a maths function.

use std::time::Duration;

use fastrand::Rng;
use parity_kit::libm::OP;

use super::functions::{ArgumentRange, MathsFunction};
use crate::engine::fault::{Cause, Fault};
use crate::engine::interface::Answer;
use crate::project::EngineSet;
use crate::project::document::{Document, Span};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::suite::{Entry, ExitCodes, Op, Suite};

const HEX_DIGITS: usize = 16;

/// Many inputs for one function.
pub struct MathsBatch {
    pub function: &'static MathsFunction,
    /// For each argument, its values.
    pub arguments: Vec<Vec<f64>>,
}

/// An engine's results for a batch.
pub type BatchResults = std::result::Result<Vec<f64>, Box<Fault>>;

impl MathsBatch {
    pub fn new(function: &'static MathsFunction, count: usize, random: &mut Rng) -> Self {
        let values = |range: &ArgumentRange| (0..count).map(|_| range.draw(random)).collect();
        Self { function, arguments: function.ranges.iter().map(values).collect() }
    }

    /// A suite with a case for each of `batches`.
    pub fn suite_of(batches: &[Self], engines: EngineSet, timeout: Option<Duration>) -> Suite {
        let entries = batches.iter().zip(0..).map(|(batch, number)| batch.entry(number, engines, timeout)).collect();
        Suite { name: OP.into(), document: Document::new(OP, ""), entries, ..Suite::default() }
    }

    fn entry(&self, number: u32, engines: EngineSet, timeout: Option<Duration>) -> Entry {
        let arguments = ["x", "y"].into_iter().zip(&self.arguments).map(|(key, values)| (key, hex(values)));
        let input = [("function", self.function.name.into())].into_iter().chain(arguments);
        Entry {
            name: Template::parse(self.function.name),
            span: Span::default(),
            op: Op::Fixed(OP.into()),
            engines,
            timeout,
            allow_empty: false,
            exit: ExitCodes::SUCCESS,
            refused: None,
            expect: None,
            input: input.map(|(key, text)| (key.into(), Value::Text(text.into()))).collect(),
            axes: Vec::new(),
            first: number,
            len: 1,
        }
    }

    pub fn read(&self, answer: Answer) -> BatchResults {
        let output = answer?.transcript.text;
        let count = self.arguments[0].len();
        let mut lines = output.lines();
        let line = if output.len() == (count * HEX_DIGITS + 1) as u64 { lines.next()? } else { None };
        let results: Option<Vec<f64>> = line.and_then(|line| line.chunks_exact(HEX_DIGITS).map(from_hex).collect());
        match results {
            Some(results) if results.len() == count => Ok(results),
            _ => Err(Cause::Unmeasurable { text: "printed something other than a line of results".into() }.into()),
        }
    }
}

fn from_hex(digits: &[u8]) -> Option<f64> {
    let bits = u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
    Some(f64::from_bits(bits))
}

fn hex(values: &[f64]) -> String {
    let mut digits = Vec::with_capacity(values.len() * HEX_DIGITS);
    for byte in values.iter().flat_map(|value| value.to_be_bytes()) {
        digits.extend([byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
    }
    String::from_utf8(digits).expect("hex digits")
}
