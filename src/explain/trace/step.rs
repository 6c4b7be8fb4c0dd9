//! Reads the `step=N key=value ...` lines of a trace.

use std::io;

use foldhash::HashMap;

use super::Moment;
use crate::output::{Lines, Output};
use crate::text::printable;

const LONGEST_NAME: usize = 24;

pub struct Steps<'a> {
    lines: Lines<'a>,
    line: Vec<u8>,
    before: Vec<u8>,
    count: u64,
}

impl<'a> Steps<'a> {
    pub fn new(trace: &'a Output) -> Self {
        Self { lines: trace.lines(), line: Vec::new(), before: Vec::new(), count: 0 }
    }

    /// Moves to the next step if there is one, and otherwise stays on the last.
    pub fn advance(&mut self) -> io::Result<bool> {
        while let Some(line) = self.lines.next()? {
            if is_step(line) {
                std::mem::swap(&mut self.line, &mut self.before);
                line.clone_into(&mut self.line);
                self.count += 1;
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn line(&self) -> &[u8] {
        &self.line
    }

    pub fn line_before(&self) -> &[u8] {
        &self.before
    }

    pub fn moment(&self) -> Moment {
        moment(&self.line, self.count.saturating_sub(1))
    }

    pub fn step_before(&self) -> Option<String> {
        Some(moment(&self.before, self.count.checked_sub(2)?).step)
    }
}

pub fn is_step(line: &[u8]) -> bool {
    line.starts_with(b"step=")
}

pub fn moment(line: &[u8], index: u64) -> Moment {
    let name = field(line, b"step").unwrap_or_default();
    Moment { index, step: printable(&name[..name.len().min(LONGEST_NAME)]) }
}

/// Each key and its value. A word with no `=` is a key with an empty value.
fn fields(line: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(|word| {
        word.iter().position(|&byte| byte == b'=').map_or((word, &[][..]), |at| (&word[..at], &word[at + 1..]))
    })
}

pub fn field<'a>(line: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    fields(line).find(|(key, _)| *key == name).map(|(_, value)| value)
}

/// A field's value in each of two steps, if it is there.
pub type Pair<'a> = [Option<&'a [u8]>; 2];

/// The fields of two steps, by key. A key that is repeated is paired in order.
pub fn paired_fields<'a>(one: &'a [u8], other: &'a [u8]) -> Vec<(&'a [u8], Pair<'a>)> {
    let mut pairs: Vec<_> = fields(one).map(|(key, value)| (key, [Some(value), None])).collect();
    let mut others = fields(other).peekable();
    // Ports nearly always print their fields in one order, which needs no search.
    for (key, values) in &mut pairs {
        let Some((_, value)) = others.next_if(|(next, _)| next == key) else { break };
        values[1] = Some(value);
    }
    let mut unpaired: HashMap<&[u8], Vec<usize>> = HashMap::default();
    for (at, (key, _)) in pairs.iter().enumerate().rev().take_while(|(_, (_, values))| values[1].is_none()) {
        unpaired.entry(key).or_default().push(at);
    }
    for (key, value) in others {
        match unpaired.get_mut(key).and_then(Vec::pop) {
            Some(at) => pairs[at].1[1] = Some(value),
            None => pairs.push((key, [None, Some(value)])),
        }
    }
    pairs
}
