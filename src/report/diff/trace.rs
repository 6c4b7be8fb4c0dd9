//! What the traces show, in words. The terminal and the HTML page say it the same way.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::compare::common_prefix;
use crate::explain::trace::{Field, PrintPosition, StateDifference, TraceComparison};
use crate::report::failure::{self, clip};
use crate::report::screen::{self, FAINT, STRONG, WIDTH};
use crate::run::trace::{Print, TracePair, Traces};
use crate::text::{counted, grouped, printable};

const FIELDS: usize = 6;
const NAME_WIDTH: usize = 16;
/// Enough for any double in its shortest digits.
const VALUE_WIDTH: usize = 24;
const NOT_IN_STATE: &str = "the cause is in the printing, or in state that isn't traced.";

/// One thing to say of a pair of traces.
#[derive(Serialize)]
pub struct Finding {
    pub text: String,
    /// Rows of printable cells, the first being the heading; or none.
    pub table: Vec<[String; 4]>,
    /// What a plot calls it, and its place in the trace.
    pub marker: Option<(&'static str, u64)>,
}

pub fn title(TracePair { engines: [closest, engine], drift, .. }: &TracePair) -> String {
    printable(format!("Trace of {engine} against {closest}, {}", counted(drift.steps[1], "step")))
}

pub fn findings(TracePair { engines, drift, print, .. }: &TracePair) -> Vec<Finding> {
    let engines = engines.each_ref().map(printable);
    let TraceComparison { steps, first, material, early_end, .. } = drift;
    let finding = |text: &str, marker| Finding { text: text.into(), table: Vec::new(), marker };
    let parted = |parting: &StateDifference, text: String, label| Finding {
        table: table(parting, &engines),
        ..finding(&text, Some((label, parting.at.index)))
    };
    let mut findings = Vec::new();
    match (first, material) {
        (Some(first), Some(material)) if first.at.index == material.at.index => {
            findings.push(parted(first, format!("State first differs at step {}:", first.at.step), "differs"));
        }
        (Some(first), material) => {
            let text = format!("State first differs at step {}, in last bits only:", first.at.step);
            findings.push(parted(first, text, "last bits"));
            findings.push(match material {
                Some(at) => parted(at, format!("It first differs materially at step {}:", at.at.step), "materially"),
                None => finding("It never differs by more than last bits.", None),
            });
        }
        (None, _) if early_end.is_some() => findings.push(finding("State is the same at every step both have.", None)),
        (None, _) => findings.push(finding("State is the same at every step.", None)),
    }
    findings.extend(early_end.iter().map(|last| {
        let shorter = usize::from(steps[1] < steps[0]);
        let (more, longer) = (counted(steps[0].abs_diff(steps[1]), "more step"), &engines[1 - shorter]);
        let text = format!("The trace of {} ends after step {}; {longer} has {more}.", engines[shorter], last.step);
        finding(&text, Some(("one ends", last.index)))
    }));
    let parts_at = first.as_ref().map(|first| first.at.index).or(early_end.as_ref().map(|last| last.index));
    findings.extend(match (print, parts_at) {
        (Print::Agrees, Some(_)) => Some(finding("It never shows in print.", None)),
        (Print::Agrees, None) | (Print::Differs, Some(_)) => None,
        (_, None) => Some(finding(&format!("So {NOT_IN_STATE}"), None)),
        (Print::DiffersAt { line, printing }, Some(parts_at)) => {
            let (when, at) = match printing {
                PrintPosition::During(at) => ("at step", at),
                PrintPosition::AfterLast(at) => ("after the last step,", at),
            };
            let text = match at.index < parts_at {
                true => format!("Line {line} differs before that, {when} {}, so {NOT_IN_STATE}", at.step),
                false => format!("It first shows in print {when} {}, in line {line}.", at.step),
            };
            Some(finding(&text, Some(("in print", at.index))))
        }
    });
    findings
}

fn table(StateDifference { before, fields, .. }: &StateDifference, engines: &[String; 2]) -> Vec<[String; 4]> {
    let [closest, engine] = engines.each_ref().map(|name| clip(name, 0, VALUE_WIDTH));
    let mut rows = vec![["field".into(), closest, engine, "gap".into()]];
    for Field { name, values, before: earlier, gap } in fields.iter().take(FIELDS) {
        let from = match values {
            [Some(one), Some(other)] if one.len().max(other.len()) > VALUE_WIDTH => {
                common_prefix(one, other).saturating_sub(VALUE_WIDTH / 2)
            }
            _ => 0,
        };
        let row = |name: &str, values: &[Option<Vec<u8>>; 2], gap: &str| {
            let [one, other] = values.each_ref().map(|value| value_cell(value.as_deref(), from));
            [clip(name, 0, NAME_WIDTH), one, other, gap.into()]
        };
        rows.push(row(&printable(name), values, &gap.to_string()));
        rows.extend(before.iter().map(|step| row(&format!("  step {step}"), earlier, "")));
    }
    let more = fields.len().saturating_sub(FIELDS) as u64;
    rows.extend((more > 0).then(|| [format!("and {} more", grouped(more)), "".into(), "".into(), "".into()]));
    rows
}

/// A value from byte `from` on, as far as it fits.
fn value_cell(value: Option<&[u8]>, from: usize) -> String {
    let Some(value) = value else { return "(no such field)".into() };
    let skip = printable(&value[..from.min(value.len())]).chars().count();
    clip(&printable(value), skip, VALUE_WIDTH)
}

/// Why there are fewer pairs than there might be, in printable sentences.
pub fn notes(Traces { pairs, untraced, errors, trouble }: &Traces) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(errors.iter().map(|error| format!("Asked for a trace, {}", failure::error_line(error))));
    notes.extend(trouble.iter().map(|trouble| printable(format!("The traces couldn't be compared: {trouble}"))));
    if !untraced.is_empty() {
        let how = "An engine traces by printing `step=N key=value ...` lines when its request asks for a trace; \
            an `exec` engine needs a `trace:` command.";
        notes.push(printable(format!("No trace from {}. {how}", untraced.join(", "))));
    }
    if pairs.is_empty() && notes.is_empty() {
        notes.push("No traces to compare: that takes two engines that answer.".into());
    }
    notes
}

pub fn write(out: &mut dyn Write, traces: &Traces) -> io::Result<()> {
    for pair in &traces.pairs {
        writeln!(out, "\n{}", title(pair).style(STRONG))?;
        for Finding { text, table, .. } in findings(pair) {
            screen::wrapped(out, "  ", "    ", &text)?;
            write_table(out, &table)?;
        }
    }
    for note in notes(traces) {
        writeln!(out)?;
        screen::wrapped(out, "", "  ", &note)?;
    }
    let mut stderrs = traces.errors.iter().filter_map(|error| Some((&error.engine, error.stderr.as_ref()?)));
    stderrs.try_for_each(|(engine, stderr)| failure::write_stderr(out, engine, stderr))
}

/// Cells are set left, so that two values line up digit by digit.
fn write_table(out: &mut dyn Write, rows: &[[String; 4]]) -> io::Result<()> {
    let widths = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    for (at, row) in rows.iter().enumerate() {
        let padded = |(cell, width): (&String, usize)| format!("{cell}{}", " ".repeat(width - cell.width() + 2));
        let cells: String = row.iter().zip(widths).map(padded).collect();
        // A field's name must not start a line of the log with `::`.
        let cells = if cells.starts_with("::") { cells.replacen("::", ":.", 1) } else { cells };
        let room = WIDTH - 4 - cells.width();
        let gap = &*row[3];
        // The distance alone says enough where its ulps don't fit.
        let gap = if gap.width() > room { clip(gap.split(" (").next().unwrap_or(gap), 0, room) } else { gap.into() };
        let line = format!("    {}", (cells + &gap).trim_end());
        let is_faint = at == 0 || row[0].starts_with(' ');
        if is_faint { writeln!(out, "{}", line.style(FAINT))? } else { writeln!(out, "{line}")? }
    }
    Ok(())
}
