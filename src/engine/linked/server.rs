//! Serves a linked engine over the protocol, for when it needs a process of its own.

use std::io::{self, BufRead, BufWriter, Write};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::api::{Printer, Request};
use super::{Function, STACK_BYTES, answer};
use crate::engine::protocol::{MARK, VERSION};
use crate::error::{Context, Result};

#[derive(Deserialize)]
struct Asked<'a> {
    id: u64,
    op: String,
    #[serde(borrow)]
    input: &'a RawValue,
    #[serde(default)]
    trace: bool,
}

/// A panic ends the process, and the runner at the other end blames the case.
pub fn serve(function: Function) -> Result<()> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || answer_all(&function))?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn answer_all(function: &Function) -> Result<()> {
    let (mut out, mark) = (BufWriter::new(io::stdout()), char::from(MARK));
    writeln!(out, "{mark}ready {VERSION}")?;
    out.flush()?;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let Asked { id, op, input, trace } = serde_json::from_str(&line).context(|| "bad request")?;
        let mut printer = Printer::default();
        let result = answer(function, &Request::new(&op, input.get().as_bytes(), trace), &mut printer);
        match printer
            .finish()
            .map_err(|fault| fault.message)
            .and_then(|output| result.map(|()| output).map_err(|error| error.to_string()))
        {
            Ok(output) => {
                output.copy_to(&mut out)?;
                writeln!(out, "{mark}{id} ok")?;
            }
            Err(message) => writeln!(out, "{mark}{id} error {}", message.replace('\n', " "))?,
        }
        out.flush()?;
    }
    Ok(())
}
