//! Reads the `step=N key=value ...` lines of a trace.

use std::io;

use foldhash::HashMap;

use crate::output::steps::is_step;
use crate::output::{Lines, Output};
use crate::text::printable;

const LONGEST_NAME: usize = 24;

/// One step of a trace.
#[derive(Clone, Debug)]
pub struct TraceStep {
    /// Its place in the trace, from 0.
    pub index: u64,
    /// The value of `step`, printable.
    pub step: String,
}

pub struct StepReader<'a> {
    lines: Lines<'a>,
    line: Vec<u8>,
    before: Vec<u8>,
    count: u64,
}

impl<'a> StepReader<'a> {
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

    pub fn current(&self) -> TraceStep {
        step_of(&self.line, self.count.saturating_sub(1))
    }

    pub fn step_before(&self) -> Option<String> {
        Some(step_of(&self.before, self.count.checked_sub(2)?).step)
    }
}

pub fn step_of(line: &[u8], index: u64) -> TraceStep {
    let name = field(line, b"step").unwrap_or_default();
    TraceStep { index, step: printable(&name[..name.len().min(LONGEST_NAME)]) }
}

/// One word of a step. A word with no `=` is a key with an empty value.
pub struct KeyValue<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
}

pub fn fields(line: &[u8]) -> impl Iterator<Item = KeyValue<'_>> {
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.map(|word| match word.iter().position(|&byte| byte == b'=') {
        Some(at) => KeyValue { key: &word[..at], value: &word[at + 1..] },
        None => KeyValue { key: word, value: b"" },
    })
}

pub fn field<'a>(line: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    fields(line).find(|field| field.key == name).map(|field| field.value)
}

/// A field's value in each of two steps, if it is there.
pub type FieldValues<'a> = [Option<&'a [u8]>; 2];

pub struct PairedField<'a> {
    pub name: &'a [u8],
    pub values: FieldValues<'a>,
}

/// The fields of two steps, by key. A key that is repeated is paired in order.
pub fn paired_fields<'a>(one: &'a [u8], other: &'a [u8]) -> Vec<PairedField<'a>> {
    let mut pairs: Vec<_> =
        fields(one).map(|field| PairedField { name: field.key, values: [Some(field.value), None] }).collect();
    let mut others = fields(other).peekable();
    // Ports nearly always print their fields in one order, which needs no search.
    let mut in_order = 0;
    for pair in &mut pairs {
        let Some(field) = others.next_if(|field| field.key == pair.name) else { break };
        pair.values[1] = Some(field.value);
        in_order += 1;
    }
    let mut unpaired: HashMap<&[u8], Vec<usize>> = HashMap::default();
    for at in (in_order..pairs.len()).rev() {
        unpaired.entry(pairs[at].name).or_default().push(at);
    }
    for KeyValue { key, value } in others {
        match unpaired.get_mut(key).and_then(Vec::pop) {
            Some(at) => pairs[at].values[1] = Some(value),
            None => pairs.push(PairedField { name: key, values: [None, Some(value)] }),
        }
    }
    pairs
}
