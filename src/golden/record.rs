//! What of an engine's output goes into a record, and how a record becomes a source again.

use std::io::{self, Write};

use compact_str::CompactString;

use super::Facts;
use crate::compare::files::{self, SourceBody, SourceFiles};
use crate::compare::part::Part;
use crate::compare::source::{GOLDEN, RecordHistory, Source};
use crate::compare::witness;
use crate::normalise::exact::is_zero;
use crate::normalise::line::{Line, Mark};
use crate::normalise::rule::CompiledRule;
use crate::normalise::{Normaliser, Reading, token, zero};
use crate::output::transcript::{Transcript, TranscriptWriter};
use crate::project::rules::Action;

/// A double keeps this many digits through being written and read again.
const SAFE_DIGITS: usize = 15;

impl Facts {
    fn fingerprints(&self) -> impl Iterator<Item = &str> {
        self.rules.split(',').filter(|fingerprint| !fingerprint.is_empty())
    }

    fn has(&self, fingerprint: &str) -> bool {
        self.fingerprints().any(|recorded| recorded == fingerprint)
    }

    fn has_line_by_line(&self, rule: &CompiledRule) -> bool {
        rule.line_by_line_fingerprint.as_deref().is_some_and(|fingerprint| self.has(fingerprint))
    }

    /// The record's `lines` as a source. Rules that they have been through aren't applied again.
    ///
    /// In a rule's `engines`, it goes by the name of the `engine` that it was recorded from.
    pub fn source<'a>(&self, lines: &'a Transcript, engine: &'a str, normaliser: &Normaliser) -> SourceFiles<'a> {
        let is_format_1 = normaliser.reading == Reading::Format1;
        let rules_done =
            normaliser.rules_that(|rule| self.has(&rule.fingerprint) || (is_format_1 && self.has_line_by_line(rule)));
        let history = RecordHistory { rules_done, had_rules: !self.rules.is_empty(), exact: self.exact };
        SourceFiles { name: GOLDEN, engine, record: Some(history), body: SourceBody::Transcript(lines) }
    }

    /// Whether a `json` rule read its lines one at a time.
    pub fn has_json_line_by_line(&self, normaliser: &Normaliser) -> bool {
        normaliser.rules.iter().any(|rule| self.has_line_by_line(rule))
    }

    /// Whether a rule that it has been through is gone. It may then lack something that counts now.
    pub fn has_lost_rule(&self, normaliser: &Normaliser) -> bool {
        let is_there = |recorded: &str| {
            let is_its = |rule: &CompiledRule| {
                rule.fingerprint == recorded || rule.line_by_line_fingerprint.as_deref() == Some(recorded)
            };
            normaliser.rules.iter().any(is_its)
        };
        !self.fingerprints().all(is_there)
    }

    /// Whether the record can stand for what was printed, under these rules. It can't once it has lost one, or under
    /// a new `round`, which would round its numbers a second time.
    pub fn fits(&self, normaliser: &Normaliser) -> bool {
        let is_new_round =
            |rule: &CompiledRule| matches!(rule.action, Action::Round(_)) && !self.has(&rule.fingerprint);
        !self.has_lost_rule(normaliser) && !normaliser.rules.iter().any(is_new_round)
    }
}

/// Which exact numbers keep their braces in a record.
#[derive(Clone, Copy, PartialEq)]
enum Braces {
    /// Those that may settle a plain number.
    Witnesses,
    All,
}

/// The canonical lines of an engine, and what kinds of number are in them.
struct CanonicalLines {
    lines: Transcript,
    numbers: NumberKinds,
}

#[derive(Default)]
struct NumberKinds {
    has_exact_numbers: bool,
    has_plain_numbers: bool,
    /// Whether a rule has left exact numbers that can't be told from plain ones.
    has_lost_marks: bool,
}

/// The record of `outputs[0]`. The others are all the other engines, and agree with it.
pub fn of(outputs: &[&Transcript], input_hash: u64, normaliser: &Normaliser) -> io::Result<(Facts, Transcript)> {
    let mut canonical = canonical_lines(&outputs[..1], normaliser, Braces::Witnesses)?;
    // No tie settles a record with exact numbers, so its plain ones are kept as their witnesses settle them.
    if canonical.numbers.has_exact_numbers && outputs.len() > 1 {
        canonical = canonical_lines(outputs, normaliser, Braces::Witnesses)?;
    }
    Ok((facts(input_hash, canonical.numbers.has_exact_numbers, normaliser), canonical.lines))
}

/// Like [`of`], where some engine wasn't run or is excused. It may yet show that a plain number here was a tie, so a
/// record that has both kinds of number keeps them apart, by the braces of every exact one.
pub fn for_unseen_engines(
    outputs: &[&Transcript],
    input_hash: u64,
    normaliser: &Normaliser,
) -> io::Result<(Facts, Transcript)> {
    let canonical = canonical_lines(outputs, normaliser, Braces::All)?;
    let is_mixed = canonical.numbers.has_exact_numbers && canonical.numbers.has_plain_numbers;
    if is_mixed && !canonical.numbers.has_lost_marks && normaliser.exact_numbers {
        return Ok((facts(input_hash, false, normaliser), canonical.lines));
    }
    of(outputs, input_hash, normaliser)
}

fn facts(input_hash: u64, exact: bool, normaliser: &Normaliser) -> Facts {
    let rewriting = normaliser.rules.iter().filter(|rule| rule.rewrites() && rule.engines.is_empty());
    let rules = rewriting.map(|rule| rule.fingerprint.as_str()).collect::<Vec<_>>().join(",");
    Facts { input_hash, exact, rules: CompactString::from(rules) }
}

/// Of `outputs[0]`, with the others as witnesses.
fn canonical_lines(outputs: &[&Transcript], normaliser: &Normaliser, braces: Braces) -> io::Result<CanonicalLines> {
    let engines: Vec<_> = outputs.iter().map(|output| SourceFiles::of_engine("the engine", output)).collect();
    let mut out = TranscriptWriter::default();
    let mut numbers = NumberKinds::default();
    for part in files::parts(&engines, normaliser)?.parts.iter().filter(|part| part.holders[0].place == 0) {
        if let Some(name) = &part.name {
            out.start_file(&files::canonical_name(name, &engines[0], normaliser)?)?;
        }
        write_part(part, normaliser, braces, &mut numbers, &mut out)?;
    }
    Ok(CanonicalLines { lines: out.finish()?, numbers })
}

fn write_part(
    part: &Part,
    normaliser: &Normaliser,
    braces: Braces,
    numbers: &mut NumberKinds,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut sources = part.sources(normaliser, None)?;
    if part.is_binary_file(normaliser, &mut sources)? {
        return part.holders[0].content.copy_to(out);
    }
    loop {
        for source in &mut sources {
            source.advance(normaliser, |_| {})?;
        }
        if sources.len() > 1 {
            let mut lines: Vec<_> = sources.iter_mut().filter_map(Source::line_mut).collect();
            witness::settle(&mut lines, normaliser.negative_zero);
        }
        let Some(line) = sources[0].line() else { return Ok(()) };
        numbers.has_exact_numbers |= !line.marks.is_empty() || line.rigid;
        numbers.has_lost_marks |= line.rigid;
        numbers.has_plain_numbers =
            numbers.has_plain_numbers || token::numbers(&line.text).any(|number| line.marks_in(&number).is_empty());
        write_line(line, normaliser, braces, out)?;
    }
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
