//! Serves a linked engine over the protocol, from a process of its own.
//!
//! The engine's `println!` goes to the same stream, and must never be compared. So each write of the server's own
//! starts and ends with a `switch` line, and parity sets aside whatever stands between two writes.

use std::convert::Infallible;
use std::io::{self, BufRead, Write};

use crate::api::{self, Request, Sink, Tracing};
use crate::call::{self, CallFailure, STACK_BYTES};
use crate::input::JsonText;
use crate::link::{EngineFunction, EngineFunctions, LinkError};

/// Starts each of the protocol's own lines.
pub const MARK: u8 = 0x1e;
pub const PROTOCOL_VERSION: &str = "1";
pub const SWITCH_LINE: &[u8] = b"\x1eswitch\n";
const WRITE_BYTES: usize = 64 << 10;

/// Ends the process once the last request is answered.
pub fn serve(functions: &EngineFunctions, name: &str) -> Result<Infallible, LinkError> {
    let function = functions.get(name).ok_or_else(|| {
        LinkError::new(format!("this program links no engine `{name}`"))
            .help("the name in `Parity::engine` must be the one in parity.yaml")
    })?;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES);
        let thread = thread.spawn_scoped(scope, || answer_all(function))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    std::process::exit(0)
}

fn answer_all(function: &EngineFunction) -> Result<(), LinkError> {
    let mark = char::from(MARK);
    io::stdout().write_all(&[format!("{mark}ready {PROTOCOL_VERSION}\n").as_bytes(), SWITCH_LINE].concat())?;
    let mut out = SwitchedStdout(SWITCH_LINE.into());
    for line in io::stdin().lock().lines() {
        let line = line?;
        let written = WrittenRequest::read(&line).map_err(|error| LinkError::new(format!("bad request: {error}")))?;
        let id = written.id;
        let result;
        (out, result) = call::call(function, &Request::new(&written.op, written.input, written.tracing), out);
        match result {
            Ok(()) => writeln!(out.0, "{mark}{id} ok")?,
            Err(CallFailure::Reported(text) | CallFailure::Panicked(text)) => {
                writeln!(out.0, "{mark}{id} error {}", text.replace('\n', " "))?;
            }
        }
        out.flush()?;
    }
    Ok(io::stdout().flush()?)
}

struct WrittenRequest<'a> {
    id: &'a str,
    op: String,
    /// JSON.
    input: &'a str,
    tracing: Tracing,
}

impl<'a> WrittenRequest<'a> {
    fn read(line: &'a str) -> api::Result<Self> {
        let members = JsonText::new(line).members()?;
        let member = |key: &str| {
            let found = members.iter().find(|(name, _)| name.is_string(key));
            found.map(|(_, value)| value.text()).ok_or_else(|| format!("it has no `{key}`"))
        };
        let is_traced = members.iter().any(|(name, value)| name.is_string("trace") && value.text() == "true");
        Ok(Self {
            id: member("id")?,
            op: serde_json::from_str(member("op")?)?,
            input: member("input")?,
            tracing: if is_traced { Tracing::On } else { Tracing::Off },
        })
    }
}

/// Holds what is yet to be written, after a `switch` line.
#[derive(Debug)]
struct SwitchedStdout(Vec<u8>);

impl Sink for SwitchedStdout {}

impl Write for SwitchedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend_from_slice(bytes);
        if self.0.len() >= WRITE_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    /// One call, so that no other thread's `println!` gets in between.
    fn flush(&mut self) -> io::Result<()> {
        self.0.extend_from_slice(SWITCH_LINE);
        let written = io::stdout().write_all(&self.0);
        self.0.truncate(SWITCH_LINE.len());
        written
    }
}
