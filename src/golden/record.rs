//! What of an engine's output goes into a record, and how a record becomes a source again.

use std::io::{self, Write};

use compact_str::CompactString;

use super::Facts;
use crate::compare::source::Source;
use crate::compare::witness;
use crate::normalise::exact::is_zero;
use crate::normalise::line::{Line, Mark};
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::Normalisation;
use crate::normalise::{Normaliser, token, zero};
use crate::output::{Output, Spool};
use crate::project::rules::Action;

/// A double keeps this many digits through being written and read again.
const SAFE_DIGITS: usize = 15;

impl Facts {
    fn fingerprints(&self) -> impl Iterator<Item = &str> {
        self.rules.split(',').filter(|fingerprint| !fingerprint.is_empty())
    }

    fn has_been_through(&self, rule: &CompiledRule) -> bool {
        self.fingerprints().any(|recorded| recorded == rule.fingerprint)
    }

    /// The record's `lines` as a source. Rules that they have been through aren't applied again.
    pub fn source<'a>(&self, lines: &'a Output, normaliser: &Normaliser) -> Source<'a> {
        let done = normaliser.rules.iter().enumerate().filter(|(_, rule)| self.has_been_through(rule));
        Source::recorded(lines.lines(), done.map(|(number, _)| Normalisation::Rule(number)).collect(), self.exact)
    }

    /// Whether the record can stand for what was printed, under these rules. It can't once a rule that it has been
    /// through is gone, or under a new `round`, which would round its numbers a second time.
    pub fn fits(&self, normaliser: &Normaliser) -> bool {
        let rules = &normaliser.rules;
        let is_new_round =
            |rule: &CompiledRule| matches!(rule.action, Action::Round(_)) && !self.has_been_through(rule);
        self.fingerprints().all(|recorded| rules.iter().any(|rule| rule.fingerprint == recorded))
            && !rules.iter().any(is_new_round)
    }
}

/// Which exact numbers keep their braces in a record.
#[derive(Clone, Copy, PartialEq)]
enum Braces {
    /// Those that may excuse a plain number.
    Witnesses,
    All,
}

/// The canonical lines of an engine, and what kinds of number are in them.
struct CanonicalLines {
    lines: Output,
    has_exact_numbers: bool,
    has_plain_numbers: bool,
    /// Whether a rule has left exact numbers that can't be told from plain ones.
    has_lost_marks: bool,
}

/// The record of `outputs[0]`. The others are all the other engines, and agree with it.
pub fn of(outputs: &[&Output], input_hash: u64, normaliser: &Normaliser) -> io::Result<(Facts, Output)> {
    let mut canonical = canonical_lines(&outputs[..1], normaliser, Braces::Witnesses)?;
    // No tie excuses a record with exact numbers, so its plain ones are kept as their witnesses settle them.
    if canonical.has_exact_numbers && outputs.len() > 1 {
        canonical = canonical_lines(outputs, normaliser, Braces::Witnesses)?;
    }
    Ok((facts(input_hash, canonical.has_exact_numbers, normaliser), canonical.lines))
}

/// Like [`of`], where some engine wasn't run or is excused. It may yet show that a plain number here was a tie, so a
/// record that has both kinds of number keeps them apart, by the braces of every exact one.
pub fn for_unseen_engines(
    outputs: &[&Output],
    input_hash: u64,
    normaliser: &Normaliser,
) -> io::Result<(Facts, Output)> {
    let canonical = canonical_lines(outputs, normaliser, Braces::All)?;
    let is_mixed = canonical.has_exact_numbers && canonical.has_plain_numbers;
    if is_mixed && !canonical.has_lost_marks && normaliser.exact_numbers {
        return Ok((facts(input_hash, false, normaliser), canonical.lines));
    }
    of(outputs, input_hash, normaliser)
}

fn facts(input_hash: u64, exact: bool, normaliser: &Normaliser) -> Facts {
    let rewriting = normaliser.rules.iter().filter(|rule| rule.rewrites());
    let rules = rewriting.map(|rule| rule.fingerprint.as_str()).collect::<Vec<_>>().join(",");
    Facts { input_hash, exact, rules: CompactString::from(rules) }
}

/// Of `outputs[0]`, with the others as witnesses.
fn canonical_lines(outputs: &[&Output], normaliser: &Normaliser, braces: Braces) -> io::Result<CanonicalLines> {
    let mut sources: Vec<Source> = outputs.iter().map(|output| Source::new("the engine", output.lines())).collect();
    let mut spool = Spool::default();
    let mut has_marks = false;
    let mut has_plain_numbers = false;
    let mut has_lost_marks = false;
    loop {
        for source in &mut sources {
            source.advance(normaliser, |_| {})?;
        }
        if sources.len() > 1 {
            let mut lines: Vec<_> = sources.iter_mut().filter_map(Source::line_mut).collect();
            witness::settle(&mut lines, normaliser.negative_zero);
        }
        let Some(line) = sources[0].line() else { break };
        has_marks |= !line.marks.is_empty();
        has_lost_marks |= line.rigid;
        has_plain_numbers =
            has_plain_numbers || token::numbers(&line.text).any(|number| line.marks_in(&number).is_empty());
        write_line(line, normaliser, braces, &mut spool)?;
    }
    let has_exact_numbers = has_marks || has_lost_marks;
    Ok(CanonicalLines { lines: spool.finish()?, has_exact_numbers, has_plain_numbers, has_lost_marks })
}

fn write_line(line: &Line, normaliser: &Normaliser, braces: Braces, out: &mut impl Write) -> io::Result<()> {
    let mut copied = 0;
    for mark in line.marks.iter().filter(|_| normaliser.exact_numbers) {
        let rounded = &line.text[mark.span.clone()];
        let reads_back = rounded.iter().filter(|byte| byte.is_ascii_digit()).count() <= SAFE_DIGITS;
        let as_rounded = || (braces == Braces::All && reads_back).then(|| rounded.to_vec());
        if let Some(value) = mark.tie_text(line).or_else(|| lone_zero(line, mark, normaliser)).or_else(as_rounded) {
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
