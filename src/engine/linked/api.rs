//! What a linked engine is given: the Rust counterpart of the kits.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::input::JsonText;
use super::trace_line;
use crate::engine::capture::Collector;
use crate::engine::fault::Cause;
use crate::engine::interface::Tracing;
use crate::output::{Output, Spool};

/// What an engine returns. An error fails the case, with its message.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// One case, as an engine is asked for it.
#[derive(Debug)]
pub struct Request<'a> {
    op: &'a str,
    /// JSON.
    input: &'a str,
    tracing: Tracing,
}

impl<'a> Request<'a> {
    pub(crate) fn new(op: &'a str, input: &'a str, tracing: Tracing) -> Self {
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

/// Takes a case's lines. Write to it with [`writeln!`].
#[derive(Debug, Default)]
pub struct Printer {
    spool: Spool,
    /// The first write that failed. The engine may have ignored it, but the output is then not whole.
    failure: Option<Cause>,
    /// How many steps it has printed, if a trace is wanted.
    steps: Option<u64>,
}

impl Printer {
    pub(crate) fn new(request: &Request) -> Self {
        Self { steps: request.trace().then_some(0), ..Self::default() }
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
                self.failure.get_or_insert(Cause::Reported { text: text.clone() });
                Err(io::Error::other(text))
            }
        }
    }

    /// Lets [`write!`] and [`writeln!`] work without importing [`std::io::Write`].
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        Write::write_fmt(self, text)
    }

    pub(crate) fn finish(self) -> std::result::Result<Output, Cause> {
        match self.failure {
            Some(cause) => Err(cause),
            None => Ok(self.spool.finish()?),
        }
    }
}

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.spool.collect(bytes) {
            Ok(_) => Ok(bytes.len()),
            Err(cause) => Err(io::Error::other(self.failure.get_or_insert(cause).to_string())),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Prints `value` in full, for the runner to round to `places`, so that every engine is rounded alike.
///
/// ```
/// use parity_runner::exact;
///
/// assert_eq!(format!("at {}", exact(-5.585, 2)), "at {-5.585:.2}");
/// assert_eq!(exact(1e21, 0).to_string(), "{1e21:.0}");
/// ```
pub fn exact(value: f64, places: usize) -> impl Display {
    struct Exact(f64, usize);

    impl Display for Exact {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            // `Debug` never spells a float as an integer, which the runner would keep digit for digit.
            write!(f, "{{{:?}:.{}}}", self.0, self.1)
        }
    }

    Exact(value, places)
}
