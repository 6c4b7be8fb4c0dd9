//! Serves a linked engine over the protocol, for when it needs a process of its own.

use std::io::{self, BufRead, BufWriter, Write};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::api::Request;
use super::links::{self, EngineFunction, Links, STACK_BYTES};
use super::{guard, stray};
use crate::engine::fault::Cause;
use crate::engine::interface::Tracing;
use crate::engine::protocol::{MARK, VERSION};
use crate::error::{ErrorContext, Result};
use crate::platform::streams;

#[derive(Deserialize)]
struct WrittenRequest<'a> {
    id: u64,
    op: String,
    #[serde(borrow)]
    input: &'a RawValue,
    #[serde(default)]
    trace: bool,
}

pub fn serve(links: &Links, name: &str) -> Result<()> {
    let function = links.require(name)?;
    guard::catch_panics();
    stray::start_catching()?;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES);
        let thread = thread.spawn_scoped(scope, || answer_all(name, &function))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn answer_all(name: &str, function: &EngineFunction) -> Result<()> {
    let mut out = BufWriter::new(streams::stdout());
    let mark = char::from(MARK);
    writeln!(out, "{mark}ready {VERSION}")?;
    out.flush()?;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let WrittenRequest { id, op, input, trace } = serde_json::from_str(&line).context(|| "bad request")?;
        let tracing = if trace { Tracing::On } else { Tracing::Off };
        match links::call(name, function, &Request::new(&op, input.get(), tracing), "") {
            Ok(output) => {
                output.copy_to(&mut out)?;
                writeln!(out, "{mark}{id} ok")?;
            }
            Err(fault) => {
                let message = match fault.cause {
                    Cause::Reported { text } => text,
                    cause => cause.to_string(),
                };
                writeln!(out, "{mark}{id} error {}", message.replace('\n', " "))?;
            }
        }
        out.flush()?;
    }
    // The runner takes anything after the last answer for stray output.
    out.write_all(&stray::take())?;
    Ok(out.flush()?)
}
