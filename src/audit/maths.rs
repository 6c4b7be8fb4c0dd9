//! The maths functions that are audited, and the op with which an engine is asked for their results.

use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use parity_kit::libm::OP;

use crate::engine::{Answer, Cause, Fault, Tracing};
use crate::error::Result;
use crate::plan::{SuiteId, SuiteWork};
use crate::project::document::{Document, Span};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::run::Runner;
use crate::schedule::Pool;
use crate::suite::{Case, Entry, ExitCodes, Op, Suite};
use ArgumentRange::{Between, Scales};

const HEX_DIGITS: usize = 16;

pub struct MathsFunction {
    pub name: &'static str,
    /// One per argument.
    ranges: &'static [ArgumentRange],
}

enum ArgumentRange {
    Between(f64, f64),
    /// From 2 to the minus this to 2 to this, with each doubling as likely as another.
    Scales(u64),
}

pub static FUNCTIONS: [MathsFunction; 10] = [
    MathsFunction { name: "exp", ranges: &[Between(-20.0, 20.0)] },
    MathsFunction { name: "log", ranges: &[Scales(20)] },
    MathsFunction { name: "sin", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "cos", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "atan", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "atan2", ranges: &[Between(-100.0, 100.0), Between(-100.0, 100.0)] },
    MathsFunction { name: "asin", ranges: &[Between(-1.0, 1.0)] },
    MathsFunction { name: "acos", ranges: &[Between(-1.0, 1.0)] },
    MathsFunction { name: "pow", ranges: &[Between(0.0, 100.0), Between(-10.0, 10.0)] },
    MathsFunction { name: "hypot", ranges: &[Between(-100.0, 100.0), Between(-100.0, 100.0)] },
];

impl ArgumentRange {
    /// It calls no maths function, so a seed gives the same inputs on every machine.
    fn draw(&self, random: &mut Rng) -> f64 {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        match *self {
            Between(low, high) => low + (high - low) * (random.u64(..1 << 53) as f64 / (1_u64 << 53) as f64),
            Scales(doublings) => {
                let one = 1.0_f64.to_bits();
                let reach = doublings << FRACTION_BITS;
                f64::from_bits(random.u64(one - reach..one + reach))
            }
        }
    }
}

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

    fn read(&self, answer: Answer) -> BatchResults {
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

/// Asks the engines of one pool for the results of maths functions.
pub struct MathsCaller<'a> {
    pub runner: &'a Runner<'a>,
    pub pool: &'a Pool<'a>,
}

impl MathsCaller<'_> {
    /// Sends `batches` to `engines`. `judge` gets each with its results, and `receive` what that makes of them.
    pub fn ask<T: Send>(
        &self,
        engines: EngineSet,
        batches: &[MathsBatch],
        timeout: Option<Duration>,
        judge: impl Fn(&MathsBatch, ByEngine<BatchResults>) -> T + Sync,
        mut receive: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<()> {
        let numbers: Vec<u32> = (0..batches.len() as u32).collect();
        let entries = batches.iter().zip(0..).map(|(batch, number)| batch.entry(number, engines, timeout)).collect();
        let suite = Suite { name: OP.into(), document: Document::new(OP, ""), entries, ..Suite::default() };
        let read = |_, case: Case, answers: &mut ByEngine<Answer>| {
            let batch = &batches[case.number as usize];
            let results = engines.iter().filter_map(|engine| Some((engine, batch.read(answers.remove(engine)?))));
            Ok(judge(batch, results.collect()))
        };
        let work = SuiteWork { id: SuiteId::FIRST, suite: &suite, numbers: &numbers, engines };
        self.runner.run(self.pool, &[work], Tracing::Off, read, |result| Ok(receive(result)))?;
        Ok(())
    }

    /// `count` results of one engine for each of `functions`, as far as the first that it fails on.
    pub fn sample(
        &self,
        engine: EngineId,
        functions: &'static [MathsFunction],
        count: usize,
    ) -> Result<Vec<BatchResults>> {
        // An engine with no kit may never answer an op that it doesn't know.
        const TIMEOUT: Duration = Duration::from_secs(5);
        let batches: Vec<_> =
            functions.iter().map(|function| MathsBatch::new(function, count, &mut Rng::with_seed(0))).collect();
        let mut samples = Vec::new();
        let own = |_: &MathsBatch, mut results: ByEngine<BatchResults>| results.remove(engine).expect("it was asked");
        self.ask(EngineSet::only(engine), &batches, Some(TIMEOUT), own, |results| {
            let flow = if results.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            samples.push(results);
            flow
        })?;
        Ok(samples)
    }
}
