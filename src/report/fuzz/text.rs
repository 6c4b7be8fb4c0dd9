//! A search in words.

use std::collections::BTreeSet;
use std::io::{self, Write};

use owo_colors::OwoColorize;
use unicode_width::UnicodeWidthStr;

use super::search::FinishedSearch;
use crate::error::Exit;
use crate::fuzz::{FindingKind, FuzzFinding, FuzzSummary, KnownToFail, ShapeSummary, TrialCounts};
use crate::report::screen::{self, BAD, FAINT, GOOD, STRONG};
use crate::report::{difference, normalised};
use crate::report::{failure, summary};
use crate::text::{counted, grouped, printable};

const SHAPES_SHOWN: usize = 8;

pub fn write(out: &mut dyn Write, FinishedSearch { fuzzed, file, saved, .. }: &FinishedSearch) -> io::Result<()> {
    if let Some(finding) = &fuzzed.finding {
        write_finding(out, finding)?;
    } else {
        for shape in fuzzed.shapes.iter().take(SHAPES_SHOWN) {
            write_shape(out, shape)?;
        }
    }
    for note in notes(fuzzed) {
        screen::wrapped(out, "", "  ", &printable(note))?;
    }
    summary::write_late_errors(out, &fuzzed.faults)?;
    let opening = match fuzzed.exit() {
        Ok(Exit::Holds) => "Nothing found:".style(GOOD),
        Ok(_) => "Parity fails:".style(BAD),
        Err(_) => "No verdict:".style(BAD),
    };
    writeln!(out, "{opening} {}, {}", counts_line(fuzzed.counts()), summary::duration(fuzzed.elapsed.as_secs_f64()))?;
    if let Some(Ok(line)) = saved {
        writeln!(out, "saved at {}:{line}", printable(file))?;
    }
    Ok(())
}

fn write_finding(
    out: &mut dyn Write,
    FuzzFinding { kind, case, outcome, repeats, .. }: &FuzzFinding,
) -> io::Result<()> {
    let what = match kind {
        FindingKind::Hang => "an input that hangs an engine",
        FindingKind::Crash => "an input that crashes an engine",
        FindingKind::Refusal => "an input that only some engines refuse",
        FindingKind::Difference => "an input on which the engines differ",
    };
    writeln!(out, "{} {}\n\n{}", "FOUND".style(BAD), what.style(STRONG), case.block("  "))?;
    for error in &outcome.errors {
        failure::write_error(out, error)?;
    }
    for difference in &outcome.differences {
        difference::write(out, difference)?;
    }
    if !repeats {
        let warning = "It didn't happen again on engines that had just started, so it isn't shrunk. \
                       An engine depends on chance, or on what it was asked before.";
        screen::wrapped(out, "  ", "  ", warning)?;
    }
    writeln!(out)
}

fn write_shape(out: &mut dyn Write, ShapeSummary { op, engines, domains, counts }: &ShapeSummary) -> io::Result<()> {
    let heading = format!("op {op} on {}: {}", engines.join(", "), counts_line(*counts));
    screen::wrapped(out, "", "    ", &printable(heading))?;
    let width = domains.keys().map(|key| printable(key).width()).max().unwrap_or(0);
    for (key, domain) in domains {
        let key = format!("  {:width$}  ", printable(key));
        screen::wrapped(out, &key.style(FAINT).to_string(), &" ".repeat(width + 4), domain)?;
    }
    writeln!(out)
}

fn counts_line(TrialCounts { tried, agreed, refused, blank }: TrialCounts) -> String {
    let mut line = counted(tried, "input");
    let mut add = |count: u64, what: &str| {
        if count > 0 {
            line += &format!(", {} {what}", grouped(count));
        }
    };
    add(agreed, "agreed");
    add(refused, "refused by all");
    add(blank, "blank");
    add(tried - agreed - refused - blank, "failed");
    line
}

/// Everything that made the search narrower or more lenient than it might seem.
pub fn notes(fuzzed: &FuzzSummary) -> Vec<String> {
    let mut notes = Vec::new();
    if fuzzed.finding.is_none() {
        if fuzzed.shapes.len() > SHAPES_SHOWN {
            notes.push(format!("and {} more like these, which --json lists", fuzzed.shapes.len() - SHAPES_SHOWN));
        }
        for op in uncompared_ops(&fuzzed.shapes) {
            notes.push(format!("no input of op {op} was compared"));
        }
    }
    notes.extend(fuzzed.normalised.iter().map(normalised::line));
    for KnownToFail { op, engine } in &fuzzed.known {
        notes.push(format!("left out of op {op} for a known failure: {engine}"));
    }
    for op in &fuzzed.unpaired_ops {
        notes.push(format!("skipped: cases of op {op} with no two engines to compare"));
    }
    if !fuzzed.left_out.is_empty() {
        notes.push(format!("left out: {}", fuzzed.left_out.join(", ")));
    }
    if fuzzed.exhausted {
        notes.push("stopped early, with no new inputs left; `fuzz:` in the suite can allow more".into());
    }
    notes
}

fn uncompared_ops(shapes: &[ShapeSummary]) -> BTreeSet<&String> {
    let mut ops: BTreeSet<&String> = shapes.iter().map(|shape| &shape.op).collect();
    for shape in shapes.iter().filter(|shape| shape.counts.agreed > 0) {
        ops.remove(&shape.op);
    }
    ops
}
