//! The end of a run in words: a table of suites by engines, every exception, and the verdict.

use std::io::{self, Write};

use indexmap::IndexSet;
use owo_colors::OwoColorize;

use super::command::Flags;
use super::next_step::{self, NextStep};
use super::screen::{self, BAD, GOOD};
use super::table::{ReportTable, TableCell};
use super::{bits, failure, normalised};
use crate::error::Exit;
use crate::judge::outcome::{EngineError, Status};
use crate::run::summary::{EngineTotals, Header, Summary};
use crate::text::{counted, grouped, printable};

/// How many known failures or orphans are named.
const LISTED: usize = 5;

/// The last line of a run.
pub struct VerdictLine {
    /// "Parity holds", without its colon.
    pub opening: &'static str,
    pub figures: String,
}

/// Golden records whose case is gone.
pub struct OrphanNotice {
    /// It is printable.
    pub line: String,
    pub next: Vec<NextStep>,
}

/// The exceptions, what failed outside any case, and the verdict.
pub fn write_ending(out: &mut dyn Write, summary: &Summary, flags: &Flags) -> io::Result<()> {
    write_exceptions(out, summary, flags)?;
    writeln!(out, "{}", verdict(summary))
}

pub fn write_exceptions(out: &mut dyn Write, summary: &Summary, flags: &Flags) -> io::Result<()> {
    if let Some(fields) = normalised::field_table(&summary.normalised) {
        fields.write(out)?;
        writeln!(out)?;
    }
    for note in notes(summary) {
        screen::wrapped(out, "", "  ", &note)?;
    }
    write_late_errors(out, &summary.faults)?;
    if let Some(orphans) = OrphanNotice::of(summary, flags) {
        screen::wrapped(out, &format!("{} ", "ORPHANED".style(BAD)), "  ", &orphans.line)?;
        next_step::write(out, "  ", &orphans.next)?;
    }
    Ok(())
}

/// With styles, and no newline.
pub fn verdict(summary: &Summary) -> String {
    let VerdictLine { opening, figures } = VerdictLine::of(summary);
    let style = if summary.exit == Exit::Holds { GOOD } else { BAD };
    format!("{} {figures}", format!("{opening}:").style(style))
}

/// What engines did wrong on their way out.
pub fn write_late_errors(out: &mut dyn Write, errors: &[EngineError]) -> io::Result<()> {
    for error in errors {
        writeln!(out, "{} after the last case", "ERROR".style(BAD))?;
        failure::write_error(out, error)?;
    }
    Ok(())
}

pub fn table(summary: &Summary) -> ReportTable {
    let header = &summary.header;
    let mut heading = vec!["suite", "cases", "lines", "failed"];
    heading.extend(header.engines.iter().map(String::as_str));
    let mut table = ReportTable::new(heading);
    let seconds = summary.seconds();
    for (suite, totals) in header.suites.iter().zip(&summary.suites) {
        if totals.cases == 0 {
            continue;
        }
        let mut row = vec![TableCell::plain(&suite.name)];
        row.extend([totals.cases, totals.lines, totals.failed].map(grouped).map(TableCell::plain));
        for (engine, totals) in header.engines.iter().zip(&totals.by_engine) {
            if suite.engines.contains(engine) {
                row.push(engine_cell(totals, seconds.get(&(&suite.name, engine)).copied().unwrap_or(0.0)));
            } else {
                row.push(TableCell::plain("-"));
            }
        }
        table.rows.push(row);
    }
    table
}

/// `9 differ, 2 errors, 41ms`.
fn engine_cell(totals: &EngineTotals, seconds: f64) -> TableCell {
    let mut failures = Vec::new();
    if totals.differing > 0 {
        failures.push(format!("{} differ", grouped(totals.differing)));
    }
    if totals.errors > 0 {
        failures.push(counted(totals.errors, "error"));
    }
    if failures.is_empty() {
        TableCell::plain(duration(seconds))
    } else {
        TableCell::failing(format!("{}, {}", failures.join(", "), duration(seconds)))
    }
}

pub fn duration(seconds: f64) -> String {
    if seconds < 0.9995 { format!("{:.0}ms", seconds * 1000.0) } else { format!("{seconds:.1}s") }
}

/// Everything that made this run less than a comparison of all bytes on all engines, in printable lines.
pub fn notes(summary: &Summary) -> Vec<String> {
    let header = &summary.header;
    let mut notes = normalised::notes(&summary.normalised, &summary.idle_rules);
    notes.extend(known_failure_lines(summary));
    if header.bits {
        notes.extend(bits::notes(&summary.bits));
    }
    if !header.left_out.is_empty() {
        notes.push(format!("left out: {}", header.left_out.join(", ")));
    }
    if !header.overridden.is_empty() {
        let inputs = header.overridden.join(", ");
        notes.push(format!("`--set` changed {inputs}, so goldens, `expect` and known failures were left out"));
    }
    if let Some(shard) = header.shard {
        notes.push(format!("shard {} of {}", shard.index, shard.count));
    }
    let not_run = header.cases() - summary.cases();
    if not_run > 0 {
        notes.push(format!("stopped at the first failure, with {} not run", counted(not_run, "case")));
    }
    notes.iter().map(printable).collect()
}

fn known_failure_lines(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    for (entry, totals) in summary.header.known_failures.iter().zip(&summary.known) {
        if totals.failed == 0 {
            continue;
        }
        let cases = counted(totals.failed, "case");
        let mut line = format!("known failure of {} on {} ({cases})", entry.engine, entry.case);
        if let Some(reason) = &entry.reason {
            line += &format!(": {reason}");
        }
        lines.push(line);
    }
    if lines.len() > LISTED {
        let more = counted((lines.len() - LISTED) as u64, "more known failure");
        lines.truncate(LISTED);
        lines.push(format!("and {more}"));
    }
    lines
}

impl OrphanNotice {
    pub fn of(summary: &Summary, flags: &Flags) -> Option<Self> {
        let orphans = &summary.header.orphans;
        if orphans.is_empty() {
            return None;
        }
        let mut named: Vec<&str> = orphans.iter().take(LISTED).map(String::as_str).collect();
        if orphans.len() > LISTED {
            named.push("…");
        }
        let records = counted(orphans.len() as u64, "golden record");
        let line = printable(format!("{records} whose case is gone: {}", named.join(", ")));
        let absent = summary.header.suites.iter().find_map(|suite| suite.absent_reference.as_deref());
        let next = match suites_with_orphans(&summary.header) {
            Some(suites) => vec![next_step::prune_orphans(&suites, absent, flags)],
            None => vec![next_step::rename_golden(), next_step::prune_orphans(&[], absent, flags)],
        };
        Some(Self { line, next })
    }

    /// The line and the next step, without styles.
    pub fn text(&self) -> String {
        format!("{}\n{}", self.line, screen::unstyled(|out| next_step::write(out, "", &self.next)).trim_end())
    }
}

/// The suites that the orphans belong to, unless one of those is gone.
fn suites_with_orphans(header: &Header) -> Option<Vec<&str>> {
    let mut suites = IndexSet::new();
    for id in &header.orphans {
        let holds_it = |name: &&str| id.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
        suites.insert(header.suites.iter().map(|suite| suite.name.as_str()).find(holds_it)?);
    }
    Some(Vec::from_iter(suites))
}

impl VerdictLine {
    pub fn of(summary: &Summary) -> Self {
        let mut statuses = Vec::new();
        for (status, count) in Status::ALL.into_iter().zip(summary.counts) {
            match status {
                _ if count == 0 => {}
                Status::Pass => {}
                Status::Error => statuses.push(counted(count, "error")),
                _ => statuses.push(format!("{} {}", grouped(count), status.name())),
            }
        }
        let statuses = if statuses.is_empty() { String::new() } else { format!(" ({})", statuses.join(", ")) };
        let cases = counted(summary.cases(), "case");
        let lines = counted(summary.suites.iter().map(|suite| suite.lines).sum(), "line");
        let engines = counted(summary.header.engines.len() as u64, "engine");
        let rest = format!("{lines}, {engines}, {}", duration(summary.elapsed.as_secs_f64()));
        if summary.exit == Exit::Holds {
            return Self { opening: "Parity holds", figures: format!("{cases}{statuses}, {rest}") };
        }
        let mut figures = vec![format!("{} of {cases} failed{statuses}", grouped(summary.failed()))];
        if !summary.faults.is_empty() {
            figures.push(format!("{} after the last case", counted(summary.faults.len() as u64, "error")));
        }
        if !summary.header.orphans.is_empty() {
            figures.push(counted(summary.header.orphans.len() as u64, "orphaned record"));
        }
        figures.push(rest);
        Self { opening: "Parity fails", figures: figures.join(", ") }
    }
}
