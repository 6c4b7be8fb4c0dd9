//! A search in words.

use std::collections::BTreeSet;
use std::io::{self, Write};

use owo_colors::OwoColorize;
use unicode_width::UnicodeWidthStr;

use super::search::FinishedSearch;
use crate::error::Exit;
use crate::fuzz::{
    Departure, FindingKind, FuzzFinding, FuzzSummary, KnownToFail, OutsideExamples, OutsideInput, RingCounts,
    ShapeSummary, SlowInput, TrialCounts,
};
use crate::report::screen::{self, BAD, FAINT, GOOD, STRONG};
use crate::report::{bits, difference, normalised};
use crate::report::{failure, summary};
use crate::text::{char_start, counted, grouped, printable};

const SHAPES_SHOWN: usize = 8;
const SLOW_INPUT_BYTES: usize = 160;

pub fn write(out: &mut dyn Write, FinishedSearch { fuzzed, file, saved, .. }: &FinishedSearch) -> io::Result<()> {
    if let Some(finding) = &fuzzed.finding {
        write_finding(out, finding)?;
        if let Some(outside) = &finding.outside {
            write_outside(out, outside, file)?;
        }
    } else {
        for shape in fuzzed.shapes.iter().take(SHAPES_SHOWN) {
            write_shape(out, shape)?;
        }
        write_rings(out, fuzzed.rings)?;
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
    FuzzFinding { kind, case, outcome, repeats, is_partly_shrunk, .. }: &FuzzFinding,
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
    if *is_partly_shrunk {
        screen::wrapped(
            out,
            "  ",
            "  ",
            "The time ran out while it was being shrunk, so a simpler input may fail too.",
        )?;
    }
    writeln!(out)
}

/// The block isn't indented, so that it can be pasted as it is.
fn write_outside(out: &mut dyn Write, outside: &OutsideExamples, file: &str) -> io::Result<()> {
    let reasons: Vec<String> = outside.inputs.iter().map(outside_words).collect();
    let place = if outside.replaces_block { "in place of the `fuzz` block of" } else { "in" };
    let text = format!(
        "It lies outside the examples: {}. If the engines needn't agree there, rule it out with this {place} {file}:",
        reasons.join(", and ")
    );
    screen::wrapped(out, "", "", &printable(text))?;
    writeln!(out, "\n{}\n", outside.rule_out)
}

fn outside_words(OutsideInput { name, departure }: &OutsideInput) -> String {
    let how = match departure {
        Departure::Zero => "is zero",
        Departure::Larger => "is larger",
        Departure::Negative => "is negative",
        Departure::Lower => "is further below zero",
        Departure::Smaller => "is nearer to zero",
        Departure::Finer => "has more places",
        Departure::Earlier => "is earlier",
        Departure::Later => "is later",
        Departure::Longer => "is longer",
        Departure::Shorter => "is shorter",
        Departure::Characters => "has other characters",
    };
    format!("`{name}` {how}")
}

fn write_rings(out: &mut dyn Write, RingCounts { within, near, far }: RingCounts) -> io::Result<()> {
    if near + far == 0 {
        return Ok(());
    }
    let within = counted(within, "input");
    writeln!(out, "{within} within these domains, {} just outside, {} far outside", grouped(near), grouped(far))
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

fn counts_line(TrialCounts { tried, agreed, refused, blank, slow }: TrialCounts) -> String {
    let mut line = counted(tried, "input");
    let mut add = |count: u64, what: &str| {
        if count > 0 {
            line += &format!(", {} {what}", grouped(count));
        }
    };
    add(agreed, "agreed");
    add(refused, "refused by all");
    add(blank, "blank");
    add(slow, "too slow");
    add(tried - agreed - refused - blank - slow, "failed");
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
    if fuzzed.has_untried_ring {
        let place = if fuzzed.rings.near + fuzzed.rings.far == 0 { "outside" } else { "far outside" };
        notes.push(format!("no input {place} the examples was tried; that takes more `--time` or `--cases`"));
    }
    for SlowInput { engines, input } in &fuzzed.slow_inputs {
        notes.push(format!("too slow for {}, and so not compared: {}", engines.join(", "), shortened(input)));
    }
    if let Some(SlowInput { engines, input }) = &fuzzed.unfinished {
        notes.push(format!("the time ran out with no answer from {} to {}", engines.join(", "), shortened(input)));
    }
    notes.extend(fuzzed.normalised.iter().map(normalised::line));
    notes.extend(fuzzed.bits.iter().flat_map(bits::notes));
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

fn shortened(input: &str) -> String {
    let shown = &input[..char_start(input.as_bytes(), SLOW_INPUT_BYTES)];
    let cut = if shown.len() < input.len() { "…" } else { "" };
    format!("{shown}{cut}")
}

fn uncompared_ops(shapes: &[ShapeSummary]) -> BTreeSet<&String> {
    let mut ops: BTreeSet<&String> = shapes.iter().map(|shape| &shape.op).collect();
    for shape in shapes.iter().filter(|shape| shape.counts.agreed > 0) {
        ops.remove(&shape.op);
    }
    ops
}
