//! The end of a run in words: a table of suites by engines, every exception, and the verdict.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use unicode_width::UnicodeWidthStr;

use super::failure::{self, Flags};
use super::screen::{self, BAD, FAINT, GOOD, NOTE};
use crate::error::Exit;
use crate::judge::outcome::{EngineError, NormalisedLines, Status};
use crate::run::summary::{EngineTotals, Summary};
use crate::text::{counted, grouped, printable};

const LISTED: usize = 5;

pub fn write(out: &mut dyn Write, summary: &Summary, flags: &Flags) -> io::Result<()> {
    write_table(out, &table(summary))?;
    writeln!(out)?;
    write_verdict(out, summary, flags)
}

/// The exceptions, what failed outside any case, and the verdict.
pub fn write_verdict(out: &mut dyn Write, summary: &Summary, flags: &Flags) -> io::Result<()> {
    for note in notes(summary) {
        screen::wrapped(out, "", "  ", &note)?;
    }
    write_faults(out, &summary.faults)?;
    if let Some(orphans) = orphans_line(summary) {
        screen::wrapped(out, &format!("{} ", "ORPHANED".style(BAD)), "  ", &orphans)?;
        writeln!(out, "  next: {} --prune", flags.command("bless", ""))?;
    }
    let (word, rest) = verdict(summary);
    writeln!(out, "{} {rest}", word.style(if summary.exit == Exit::Holds { GOOD } else { BAD }))
}

/// What engines did wrong on their way out.
pub fn write_faults(out: &mut dyn Write, faults: &[EngineError]) -> io::Result<()> {
    faults.iter().try_for_each(|fault| {
        writeln!(out, "{} after the last case", "ERROR".style(BAD))?;
        failure::write_error(out, fault)
    })
}

/// Rows of printable cells, the first being the heading.
pub fn table(summary: &Summary) -> Vec<Vec<String>> {
    let header = &summary.header;
    let heading =
        ["suite", "cases", "lines", "failed"].into_iter().map(Into::into).chain(header.engines.iter().cloned());
    let mut rows = vec![heading.collect::<Vec<String>>()];
    for (suite, totals) in header.suites.iter().zip(&summary.suites).filter(|(_, totals)| totals.cases > 0) {
        let cell = |(engine, totals): (&String, &EngineTotals)| match (
            suite.engines.contains(engine),
            duration(summary.seconds(&suite.name, engine)),
        ) {
            (false, _) => "-".into(),
            (true, time) if totals.differing + totals.errors > 0 => {
                format!("{} odd, {time}", grouped(totals.differing + totals.errors))
            }
            (true, time) => time,
        };
        let counts = [totals.cases, totals.lines, totals.failed].map(grouped);
        rows.push(
            [printable(&suite.name)]
                .into_iter()
                .chain(counts)
                .chain(header.engines.iter().zip(&totals.by_engine).map(cell))
                .collect(),
        );
    }
    rows
}

/// The first column is set left and the others right.
pub fn write_table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
    for (at, row) in rows.iter().enumerate() {
        let cell = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.width());
            match column {
                0 => format!("{}{gap}", cell.replacen("::", ":.", 1)),
                _ if cell.contains(" odd, ") => format!("  {gap}{}", cell.style(NOTE)),
                _ => format!("  {gap}{cell}"),
            }
        };
        let line: String = row.iter().enumerate().map(cell).collect();
        if at == 0 { writeln!(out, "{}", line.style(FAINT))? } else { writeln!(out, "{line}")? }
    }
    Ok(())
}

pub fn duration(seconds: f64) -> String {
    if seconds < 0.9995 { format!("{:.0}ms", seconds * 1000.0) } else { format!("{seconds:.1}s") }
}

/// Everything that made this run less than a comparison of all bytes on all engines, in printable lines.
pub fn notes(summary: &Summary) -> Vec<String> {
    let header = &summary.header;
    let mut notes: Vec<String> = summary.normalised.iter().map(normalised_line).collect();
    let known: Vec<_> =
        header.known_failures.iter().zip(&summary.known).filter(|(_, totals)| totals.failed > 0).collect();
    for (entry, totals) in known.iter().take(LISTED) {
        let reason = entry.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        notes.push(format!(
            "known failure of {} on {} ({}){reason}",
            entry.engine,
            entry.case,
            counted(totals.failed, "case")
        ));
    }
    notes.extend(
        (known.len() > LISTED).then(|| format!("and {} more known failures", grouped((known.len() - LISTED) as u64))),
    );
    notes.extend((!header.left_out.is_empty()).then(|| format!("left out: {}", header.left_out.join(", "))));
    if !header.overridden.is_empty() {
        let inputs = header.overridden.join(", ");
        notes.push(format!("`--set` changed {inputs}, so goldens, `expect` and known failures were left out"));
    }
    notes.extend(header.shard.map(|shard| format!("shard {} of {}", shard.index, shard.count)));
    let skipped = header.cases() - summary.cases();
    notes.extend(
        (skipped > 0).then(|| format!("stopped at the first failure, with {} not run", counted(skipped, "case"))),
    );
    notes.iter().map(printable).collect()
}

pub fn normalised_line(NormalisedLines { by, lines, dropped, worst_gap }: &NormalisedLines) -> String {
    let verb = if *dropped { "dropped by" } else { "matched only by" };
    let gap = worst_gap.map(|gap| format!("; worst gap {gap:?}")).unwrap_or_default();
    format!("{} {verb} {by}{gap}", counted(*lines, "line"))
}

pub fn orphans_line(summary: &Summary) -> Option<String> {
    let orphans = &summary.header.orphans;
    let (listed, more) =
        (orphans[..orphans.len().min(LISTED)].join(", "), if orphans.len() > LISTED { ", …" } else { "" });
    (!orphans.is_empty()).then(|| {
        printable(format!("{} whose case is gone: {listed}{more}", counted(orphans.len() as u64, "golden record")))
    })
}

/// The verdict's opening words, and the figures.
pub fn verdict(summary: &Summary) -> (&'static str, String) {
    let count = |status: Status| {
        (summary.counts[status as usize] > 0)
            .then(|| format!("{} {}", grouped(summary.counts[status as usize]), status.name()))
    };
    let kinds: Vec<String> =
        Status::ALL.into_iter().filter(|&status| status != Status::Pass).filter_map(count).collect();
    let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
    let (cases, lines) = (counted(summary.cases(), "case"), summary.suites.iter().map(|suite| suite.lines).sum());
    let rest = format!(
        "{}, {}, {}",
        counted(lines, "line"),
        counted(summary.header.engines.len() as u64, "engine"),
        duration(summary.elapsed.as_secs_f64())
    );
    match summary.exit {
        Exit::Holds => ("Parity holds:", format!("{cases}{kinds}, {rest}")),
        _ => ("Parity fails:", format!("{} of {cases} failed{kinds}, {rest}", grouped(summary.failed()))),
    }
}
