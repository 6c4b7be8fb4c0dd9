//! The `serve` protocol, as bytes. No I/O but writes to a spool.
//!
//! ```text
//! engine:  \x1eready 1
//! runner:  {"id":17,"op":"shot","input":{"aim":-5.5}}
//! engine:  the case's lines, then \x1e17 ok   or   \x1e17 error MESSAGE
//! ```

#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

use memchr::{memchr, memchr2};
use parity_kit::server::SWITCH_LINE;
pub use parity_kit::server::{MARK, PROTOCOL_VERSION as VERSION};

use super::interface::Tracing;
use crate::output::Spool;
use crate::project::value::write_json_text;
use crate::suite::Case;

/// An error's message is cut off here, so that a line without end can't fill the memory.
const SIGNAL_BYTES: usize = 16 << 10;

pub fn write_request(id: u64, case: Case, tracing: Tracing, folder: &Path, out: &mut Vec<u8>) {
    out.extend_from_slice(b"{\"id\":");
    out.extend_from_slice(itoa::Buffer::new().format(id).as_bytes());
    out.extend_from_slice(b",\"op\":");
    write_json_text(case.op(), out);
    out.extend_from_slice(b",\"input\":");
    case.write_json(folder, out);
    if tracing == Tracing::On {
        out.extend_from_slice(b",\"trace\":true");
    }
    out.extend_from_slice(b"}\n");
}

/// A request that belongs to no case, and so has the id 0.
pub fn write_own_request(op: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(b"{\"id\":0,\"op\":");
    write_json_text(op, out);
    out.extend_from_slice(b",\"input\":{}}\n");
}

/// A line of the protocol's own.
#[derive(Debug, PartialEq)]
pub enum Signal {
    Ready { version: String },
    Close { id: u64, error: Option<String> },
}

/// Separates signals from the text around them, however the stream is cut into pieces.
#[derive(Default)]
pub struct Decoder {
    /// What has been printed since the last signal.
    pub text: Spool,
    /// A line, from its mark on, that may yet turn out to be a signal.
    pending: Vec<u8>,
    /// A linked engine's answers and its stray output share the stream. Each `switch` line swaps `text` with this.
    other_text: Option<Spool>,
}

impl Decoder {
    pub fn obey_switch_lines(&mut self) {
        self.other_text = Some(Spool::default());
    }

    /// Consumes `bytes` up to the end of the next signal, or all of them.
    pub fn next(&mut self, bytes: &mut &[u8]) -> io::Result<Option<Signal>> {
        while !bytes.is_empty() {
            if self.pending.is_empty() {
                let text = memchr(MARK, bytes).unwrap_or(bytes.len());
                self.text.write_all(&bytes[..text])?;
                *bytes = &bytes[text..];
                if bytes.is_empty() {
                    break;
                }
            }
            // A second mark starts a new candidate, unless it is part of an error's message.
            let own_mark = usize::from(self.pending.is_empty());
            let other_stop = if self.in_message() { b'\n' } else { MARK };
            let end = memchr2(b'\n', other_stop, &bytes[own_mark..]).map_or(bytes.len(), |at| at + own_mark);
            let kept = end.min(SIGNAL_BYTES - self.pending.len());
            self.pending.extend_from_slice(&bytes[..kept]);
            // What doesn't fit of an error's message is dropped. Anything else is read again as text.
            let consumed = if kept < end && self.in_message() { end } else { kept };
            *bytes = &bytes[consumed..];
            let Some((&next, rest)) = bytes.split_first() else { break };
            if next == b'\n'
                && let Some(signal) = parse(&self.pending[1..])
            {
                self.pending.clear();
                *bytes = rest;
                return Ok(Some(signal));
            }
            if let Some(other_text) = &mut self.other_text
                && SWITCH_LINE.split_last() == Some((&next, &self.pending))
            {
                std::mem::swap(&mut self.text, other_text);
                self.pending.clear();
                *bytes = rest;
            } else if !self.in_message() {
                self.text.write_all(&self.pending)?;
                self.pending.clear();
            }
        }
        Ok(None)
    }

    fn in_message(&self) -> bool {
        self.pending.get(1..).and_then(split_id).is_some_and(|(_, rest)| rest.starts_with(b" error "))
    }

    /// Whether anything has been printed since the last signal.
    pub fn has_text(&self) -> bool {
        self.text.len() > 0 || !self.pending.is_empty()
    }
}

fn parse(line: &[u8]) -> Option<Signal> {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    if let Some(version) = line.strip_prefix(b"ready ") {
        return Some(Signal::Ready { version: String::from_utf8_lossy(version).into() });
    }
    let (id, rest) = split_id(line)?;
    let error = match rest {
        b" ok" => None,
        b" error" => Some(String::new()),
        _ => Some(String::from_utf8_lossy(rest.strip_prefix(b" error ")?).into()),
    };
    Some(Signal::Close { id, error })
}

fn split_id(line: &[u8]) -> Option<(u64, &[u8])> {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (id, rest) = line.split_at(digits);
    Some((str::from_utf8(id).ok()?.parse().ok()?, rest))
}
