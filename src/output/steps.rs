//! Tells the steps of a trace from the ordinary lines among which they are printed.

use std::io::{self, Write};

use super::{Output, Spool};

pub fn is_step(line: &[u8]) -> bool {
    line.starts_with(b"step=")
}

pub fn has_steps(output: &Output) -> io::Result<bool> {
    let mut lines = output.lines();
    while let Some(line) = lines.next()? {
        if is_step(line) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn without_steps(trace: &Output) -> io::Result<Output> {
    let mut ordinary = Spool::default();
    let mut lines = trace.lines();
    while let Some(line) = lines.next()? {
        if !is_step(line) {
            ordinary.write_all(line)?;
        }
    }
    ordinary.finish()
}
