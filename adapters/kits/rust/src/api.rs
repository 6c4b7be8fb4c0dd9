//! What a linked engine is given.

use std::any::Any;
use std::fmt::{self, Debug, Display};
use std::io::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::input::JsonText;
use crate::trace_line;

/// What an engine returns. An error fails the case, with its message.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Whether engines are asked to print their state at every step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tracing {
    /// They print only their lines.
    #[default]
    Off,
    /// They print a trace too.
    On,
}

/// One case, as an engine is asked for it.
#[derive(Debug)]
pub struct Request<'a> {
    op: &'a str,
    /// JSON.
    input: &'a str,
    tracing: Tracing,
}

impl<'a> Request<'a> {
    #[doc(hidden)]
    pub fn new(op: &'a str, input: &'a str, tracing: Tracing) -> Self {
        Self { op, input, tracing }
    }

    /// What the engine is asked to do: the case's `op`, which by default is its suite's name.
    pub fn op(&self) -> &'a str {
        self.op
    }

    /// Whether the engine should also print its state at every step, as `step=N key=value ...`.
    pub fn trace(&self) -> bool {
        self.tracing == Tracing::On
    }

    /// The whole input, as any type that serde can read. Floats arrive exactly, and `-0` keeps its sign.
    pub fn input<T: Deserialize<'a>>(&self) -> Result<T> {
        T::deserialize(JsonText::new(self.input)).map_err(|error| format!("bad input: {error}").into())
    }

    /// The input named `key`.
    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Result<T> {
        T::deserialize(self.json(key)?).map_err(|error| format!("bad input `{key}`: {error}").into())
    }

    /// The integer named `key`. One beyond 2^53 is sent as a string, and this reads either form.
    pub fn integer<T: FromStr>(&self, key: &str) -> Result<T> {
        let text = self.json(key)?.text().trim_matches('"');
        // As in the kits: JavaScript can't tell `7.0` from `7`.
        let whole = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        let text = whole.map_or(text, |(whole, _)| whole);
        let text = if text == "-0" { "0" } else { text };
        text.parse().map_err(|_| format!("the input `{key}` is no integer in range: {text}").into())
    }

    fn json(&self, key: &str) -> Result<JsonText<'a>> {
        let inputs = JsonText::new(self.input).members()?;
        let input = inputs.into_iter().find(|(name, _)| name.is_string(key));
        input.map(|(_, value)| value).ok_or_else(|| format!("there is no input `{key}`").into())
    }
}

/// Where a case's lines go. The engine may ignore a write that fails, so the sink has to remember it.
pub trait Sink: Write + Any + Debug + Send + Sync {}

impl Sink for io::Sink {}

/// Takes a case's lines. Write to it with [`writeln!`].
#[derive(Debug)]
pub struct Printer {
    sink: Box<dyn Sink>,
    /// Why the first state that couldn't be printed wasn't. The engine may have ignored it.
    step_failure: Option<String>,
    /// How many steps it has printed, if a trace is wanted.
    steps: Option<u64>,
}

/// Keeps nothing.
impl Default for Printer {
    fn default() -> Self {
        Self { sink: Box::new(io::sink()), step_failure: None, steps: None }
    }
}

impl Printer {
    pub(crate) fn new(request: &Request, sink: impl Sink) -> Self {
        Self { sink: Box::new(sink), step_failure: None, steps: request.trace().then_some(0) }
    }

    /// Prints the fields of `state` as one line of the trace, `step=N key=value ...`, in the same bytes as every kit.
    ///
    /// It does nothing unless a trace is wanted. N is the field `step`, or else the number of earlier calls.
    #[inline]
    pub fn step<T: Serialize + ?Sized>(&mut self, state: &T) -> io::Result<()> {
        let Some(earlier_steps) = self.steps else { return Ok(()) };
        self.steps = Some(earlier_steps + 1);
        match trace_line::of(state, earlier_steps) {
            Ok(line) => writeln!(self, "{line}"),
            Err(error) => {
                let text = format!("can't print the state: {error}");
                self.step_failure.get_or_insert(text.clone());
                Err(io::Error::other(text))
            }
        }
    }

    /// Lets [`write!`] and [`writeln!`] work without importing [`std::io::Write`].
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        Write::write_fmt(self, text)
    }

    /// The sink that it was made with, and why a state wasn't printed.
    pub(crate) fn finish<S: Sink>(self) -> (S, Option<String>) {
        let sink: Box<dyn Any> = self.sink;
        (*sink.downcast().expect("the engine has not replaced its `Printer`"), self.step_failure)
    }
}

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Prints `value` in full, for parity to round to `places`, so that every engine is rounded alike.
///
/// ```
/// use parity_kit::exact;
///
/// assert_eq!(format!("at {}", exact(-5.585, 2)), "at {-5.585:.2}");
/// assert_eq!(exact(1e21, 0).to_string(), "{1e21:.0}");
/// ```
pub fn exact(value: f64, places: usize) -> impl Display {
    struct Exact(f64, usize);

    impl Display for Exact {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            // `Debug` never spells a float as an integer, which parity would keep digit for digit.
            write!(f, "{{{:?}:.{}}}", self.0, self.1)
        }
    }

    Exact(value, places)
}
