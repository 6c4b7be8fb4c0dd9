//! What of an engine's output goes into a record, and how a record becomes a source again.

use std::io::{self, Write};

use compact_str::CompactString;

use super::Facts;
use crate::compare::source::Source;
use crate::compare::witness;
use crate::normalise::exact::is_zero;
use crate::normalise::line::{Line, Mark};
use crate::normalise::set::Normalisation;
use crate::normalise::{Normaliser, zero};
use crate::output::{Output, Spool};

impl Facts {
    /// The record's `lines` as a source. Rules that they have been through aren't applied again.
    pub fn source<'a>(&self, lines: &'a Output, normaliser: &Normaliser) -> Source<'a> {
        let done = |fingerprint: &str| self.rules.split(',').any(|recorded| recorded == fingerprint);
        let rules = normaliser.rules.iter().enumerate().filter(|(_, rule)| done(&rule.fingerprint));
        Source::recorded(lines.lines(), rules.map(|(number, _)| Normalisation::Rule(number)).collect(), self.exact)
    }
}

/// The record of `outputs[0]`. The others agree with it.
pub fn of(outputs: &[&Output], input_hash: u64, normaliser: &Normaliser) -> io::Result<(Facts, Output)> {
    let (mut exact, mut lines) = canonical(&outputs[..1], normaliser)?;
    // No tie excuses a record with exact numbers, so its plain ones are kept as their witnesses settle them.
    if exact && outputs.len() > 1 {
        (exact, lines) = canonical(outputs, normaliser)?;
    }
    let rewriting = normaliser.rules.iter().filter(|rule| rule.rewrites());
    let rules = rewriting.map(|rule| rule.fingerprint.as_str()).collect::<Vec<_>>().join(",");
    Ok((Facts { input_hash, exact, rules: CompactString::from(rules) }, lines))
}

/// The canonical lines of `outputs[0]`, and whether any number in them is exact.
fn canonical(outputs: &[&Output], normaliser: &Normaliser) -> io::Result<(bool, Output)> {
    let mut sources: Vec<Source> = outputs.iter().map(|output| Source::new("the engine", output.lines())).collect();
    let (mut exact, mut spool) = (false, Spool::default());
    loop {
        sources.iter_mut().try_for_each(|source| source.advance(normaliser, |_| {}).map(drop))?;
        if sources.len() > 1 {
            witness::settle(
                &mut sources.iter_mut().filter_map(Source::line_mut).collect::<Vec<_>>(),
                normaliser.negative_zero,
            );
        }
        let Some(line) = sources[0].line() else { return Ok((exact, spool.finish()?)) };
        exact |= line.rigid || !line.marks.is_empty();
        write_line(line, normaliser, &mut spool)?;
    }
}

fn write_line(line: &Line, normaliser: &Normaliser, out: &mut impl Write) -> io::Result<()> {
    let mut copied = 0;
    for mark in line.marks.iter().filter(|_| normaliser.exact_numbers) {
        if let Some(value) = mark.tie_text(line).or_else(|| lone_zero(line, mark, normaliser)) {
            out.write_all(&line.text[copied..mark.span.start])?;
            write!(out, "{{{}:.{}}}", String::from_utf8_lossy(&value), mark.places)?;
            copied = mark.span.end;
        }
    }
    out.write_all(&line.text[copied..])?;
    out.write_all(if line.newline { b"\n" } else { b"" })
}

/// A zero where a plain `-0` wouldn't fold, as in `bend-0.00`. Like a tie, it has to go on witnessing.
fn lone_zero(line: &Line, mark: &Mark, normaliser: &Normaliser) -> Option<Vec<u8>> {
    let (before, from) = line.text.split_at(mark.span.start);
    let text = &from[..mark.span.len()];
    let is_lone = normaliser.folds_zero() && is_zero(text) && !zero::folds(before, from);
    is_lone.then(|| text.iter().copied().take_while(u8::is_ascii_digit).collect())
}
