//! What a linked engine is given: the Rust counterpart of the kits.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::str::FromStr;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::engine::Fault;
use crate::limits;
use crate::output::{Output, Spool};
use crate::project::yaml::Pairs;

/// What an engine returns. An error fails the case, with its message.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// One case, as an engine is asked for it.
#[derive(Debug)]
pub struct Request<'a> {
    op: &'a str,
    input: &'a [u8],
    trace: bool,
}

impl<'a> Request<'a> {
    pub(crate) fn new(op: &'a str, input: &'a [u8], trace: bool) -> Self {
        Self { op, input, trace }
    }

    /// What the engine is asked to do: the case's `op`, which by default is its suite's name.
    pub fn op(&self) -> &'a str {
        self.op
    }

    /// Whether the engine should also print its state at every step, as `step=N key=value ...`.
    pub fn trace(&self) -> bool {
        self.trace
    }

    /// The whole input, as any type that serde can read. Floats arrive exactly, and `-0` keeps its sign.
    pub fn input<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_slice(self.input).map_err(|error| format!("bad input: {error}").into())
    }

    /// The input named `key`.
    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Result<T> {
        serde_json::from_str(self.json(key)?).map_err(|error| format!("bad input `{key}`: {error}").into())
    }

    /// The integer named `key`. One beyond 2^53 is sent as a string, and this reads either form.
    pub fn integer<T: FromStr>(&self, key: &str) -> Result<T> {
        let text = self.json(key)?.trim_matches('"');
        // As in the kits: JavaScript can't tell `7.0` from `7`.
        let whole = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        let text = whole.map_or(text, |(whole, _)| whole);
        let text = if text == "-0" { "0" } else { text };
        text.parse().map_err(|_| format!("the input `{key}` is no integer in range: {text}").into())
    }

    fn json(&self, key: &str) -> Result<&'a str> {
        let Pairs(inputs) = self.input::<Pairs<&RawValue>>()?;
        let (_, value) =
            inputs.into_iter().find(|(name, _)| name == key).ok_or_else(|| format!("there is no input `{key}`"))?;
        Ok(value.get())
    }
}

/// Takes a case's lines. Write to it with [`writeln!`].
#[derive(Debug, Default)]
pub struct Printer {
    spool: Spool,
    /// The first write that failed. The engine may have ignored it, but the output is then not whole.
    fault: Option<Box<Fault>>,
}

impl Printer {
    /// Lets [`write!`] and [`writeln!`] work without importing [`std::io::Write`].
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        Write::write_fmt(self, text)
    }

    pub(crate) fn finish(self) -> std::result::Result<Output, Box<Fault>> {
        self.fault.map_or_else(|| Ok(self.spool.finish()?), Err)
    }
}

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match self.spool.len() + bytes.len() as u64 {
            size if size > limits::OUTPUT_BYTES => Err(Fault::flood("output")),
            _ => self.spool.write(bytes).map_err(Into::into),
        };
        written.map_err(|fault| io::Error::other(self.fault.get_or_insert(fault).message.clone()))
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
