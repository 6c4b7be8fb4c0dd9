//! The maths functions that are audited, and the op with which an engine is asked for their results.

use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;

use crate::engine::linked::libm::OP;
use crate::engine::{Answer, Cause, Fault, Tracing};
use crate::error::Result;
use crate::plan::{SuiteId, SuiteWork};
use crate::project::document::{Document, Span};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::run::Runner;
use crate::schedule::Pool;
use crate::suite::{Case, Entry, Suite};
use Domain::{Between, Scales};

const HEX_DIGITS: usize = 16;

pub struct Function {
    pub name: &'static str,
    /// One for each argument.
    domains: &'static [Domain],
}

enum Domain {
    Between(f64, f64),
    /// From 2 to the minus this to 2 to this, with each doubling as likely as another.
    Scales(u64),
}

pub static FUNCTIONS: [Function; 10] = [
    Function { name: "exp", domains: &[Between(-20.0, 20.0)] },
    Function { name: "log", domains: &[Scales(20)] },
    Function { name: "sin", domains: &[Between(-10.0, 10.0)] },
    Function { name: "cos", domains: &[Between(-10.0, 10.0)] },
    Function { name: "atan", domains: &[Between(-10.0, 10.0)] },
    Function { name: "atan2", domains: &[Between(-100.0, 100.0), Between(-100.0, 100.0)] },
    Function { name: "asin", domains: &[Between(-1.0, 1.0)] },
    Function { name: "acos", domains: &[Between(-1.0, 1.0)] },
    Function { name: "pow", domains: &[Between(0.0, 100.0), Between(-10.0, 10.0)] },
    Function { name: "hypot", domains: &[Between(-100.0, 100.0), Between(-100.0, 100.0)] },
];

impl Domain {
    /// It calls no maths function, so a seed gives the same inputs on every machine.
    fn draw(&self, random: &mut Rng) -> f64 {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        match *self {
            Between(low, high) => low + (high - low) * (random.u64(..1 << 53) as f64 / (1_u64 << 53) as f64),
            Scales(doublings) => {
                let (one, reach) = (1.0_f64.to_bits(), doublings << FRACTION_BITS);
                f64::from_bits(random.u64(one - reach..one + reach))
            }
        }
    }
}

/// Many inputs for one function.
pub struct Request {
    pub function: &'static Function,
    /// For each argument, its values.
    pub arguments: Vec<Vec<f64>>,
}

/// An engine's results for a request.
pub type Results = std::result::Result<Vec<f64>, Box<Fault>>;

impl Request {
    pub fn new(function: &'static Function, count: usize, random: &mut Rng) -> Self {
        let values = |domain: &Domain| (0..count).map(|_| domain.draw(random)).collect();
        Self { function, arguments: function.domains.iter().map(values).collect() }
    }

    fn entry(&self, number: u32, engines: EngineSet, timeout: Option<Duration>) -> Entry {
        let arguments = ["x", "y"].into_iter().zip(&self.arguments).map(|(key, values)| (key, hex(values)));
        let input = [("function", self.function.name.into())].into_iter().chain(arguments);
        Entry {
            name: Template::parse(self.function.name),
            span: Span::default(),
            op: OP.into(),
            engines,
            timeout,
            allow_empty: false,
            exit: 0,
            expect: None,
            input: input.map(|(key, text)| (key.into(), Value::Text(text.into()))).collect(),
            axes: Vec::new(),
            first: number,
            len: 1,
        }
    }

    fn read(&self, answer: Answer) -> Results {
        let (output, count) = (answer?.output, self.arguments[0].len());
        let mut lines = output.lines();
        let line = if output.len() == (count * HEX_DIGITS + 1) as u64 { lines.next()? } else { None };
        let double = |digits| Some(f64::from_bits(u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?));
        let results: Option<Vec<f64>> = line.and_then(|line| line.chunks_exact(HEX_DIGITS).map(double).collect());
        let wrong = || Cause::Unmeasurable { text: "printed something other than a line of results".into() }.into();
        results.filter(|results| results.len() == count).ok_or_else(wrong)
    }
}

fn hex(values: &[f64]) -> String {
    let mut digits = Vec::with_capacity(values.len() * HEX_DIGITS);
    for byte in values.iter().flat_map(|value| value.to_be_bytes()) {
        digits.extend([byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
    }
    String::from_utf8(digits).expect("hex digits")
}

/// Sends `requests` to `engines`. `judge` gets each with its results, and `receive` what that makes of them.
pub fn ask<T: Send>(
    (runner, pool): (&Runner, &Pool),
    engines: EngineSet,
    requests: &[Request],
    timeout: Option<Duration>,
    judge: impl Fn(&Request, ByEngine<Results>) -> T + Sync,
    mut receive: impl FnMut(T) -> ControlFlow<()>,
) -> Result<()> {
    let numbers: Vec<u32> = (0..requests.len() as u32).collect();
    let entries = requests.iter().zip(0..).map(|(request, number)| request.entry(number, engines, timeout)).collect();
    let suite = Suite { name: OP.into(), document: Document::new(OP, ""), entries, ..Suite::default() };
    let read = |_, case: Case, answers: &mut ByEngine<Answer>| {
        let request = &requests[case.number as usize];
        let results = engines.iter().filter_map(|engine| Some((engine, request.read(answers.remove(engine)?))));
        Ok(judge(request, results.collect()))
    };
    let work = SuiteWork { id: SuiteId::FIRST, suite: &suite, numbers: &numbers, engines };
    runner.run(pool, &[work], Tracing::Off, read, |result| Ok(receive(result)))?;
    Ok(())
}

/// `count` results of one engine for each of `functions`, as far as the first that it fails on.
pub fn sample(
    runner: &Runner,
    pool: &Pool,
    engine: EngineId,
    functions: &'static [Function],
    count: usize,
) -> Result<Vec<Results>> {
    // An engine with no kit may never answer an op that it doesn't know.
    const TIMEOUT: Duration = Duration::from_secs(5);
    let requests: Vec<_> =
        functions.iter().map(|function| Request::new(function, count, &mut Rng::with_seed(0))).collect();
    let mut samples = Vec::new();
    let own = |_: &Request, mut results: ByEngine<Results>| results.remove(engine).expect("it was asked");
    ask((runner, pool), EngineSet::only(engine), &requests, Some(TIMEOUT), own, |results| {
        let flow = if results.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        samples.push(results);
        flow
    })?;
    Ok(samples)
}
