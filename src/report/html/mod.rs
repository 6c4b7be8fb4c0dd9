//! `--html`: one page that needs no network. All that varies is JSON in it, which its script shows only as text.

mod case;
mod document;
mod lines;
mod origin;

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::command::Flags;
use super::diff::fields::FieldRoom;
use super::file::DeferredFile;
use super::next_step::{self, NextStep};
use super::summary::{self, OrphanNotice, VerdictLine};
use super::table::ReportTable;
use super::{diff, failure, normalised};
use crate::error::{Error, Exit, Result};
use crate::explain::trace::plot::Plots;
use crate::judge::inspection::Inspection;
use crate::judge::outcome::{Outcome, Status};
use crate::output::Spool;
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::run::trace::Traces;
use crate::text::{counted, printable, printable_lines};
use case::ListedCase;
use document::embedded;
use lines::Extent;
pub use origin::PageOrigin;

/// Once the listed cases take this many bytes, later ones get only their first differing line.
const BRIEF_FROM: u64 = 48 << 20;
/// From here on they are only counted, or a browser couldn't open the page.
const UNLISTED_FROM: u64 = 100 << 20;

pub struct Html {
    file: DeferredFile,
    flags: Flags,
    origin: PageOrigin,
    header: Header,
    /// The cases that didn't pass, or the only case.
    cases: JsonItems,
    unlisted: u64,
    /// What the traces of a few cases show.
    traces: JsonItems,
}

#[derive(Serialize)]
struct TracedCase<'a> {
    id: String,
    pairs: Vec<Value>,
    plots: &'a Plots,
    notes: Vec<String>,
}

/// The items of a JSON list. All but the first mebibyte are on disk.
#[derive(Default)]
struct JsonItems(Spool);

impl JsonItems {
    fn push(&mut self, item: &impl Serialize) -> Result<()> {
        let separator = if self.0.len() == 0 { "" } else { "," };
        Ok(writeln!(self.0, "{separator}{}", embedded(item))?)
    }
}

impl Html {
    pub fn create(path: &Path, flags: Flags, origin: PageOrigin) -> Result<Self> {
        Ok(Self {
            file: DeferredFile::new(path)?,
            flags,
            origin,
            header: Header::default(),
            cases: JsonItems::default(),
            unlisted: 0,
            traces: JsonItems::default(),
        })
    }

    fn list(&mut self, outcome: &Outcome, inspection: Option<&Inspection>, next: Vec<NextStep>) -> Result<()> {
        let extent = if self.cases.0.len() < BRIEF_FROM { Extent::Full } else { Extent::Brief };
        self.cases.push(&ListedCase::new(outcome, inspection, next, &self.header, &self.flags, extent))
    }

    fn write(&mut self, run: &Value) -> Result<()> {
        let (before, after) = document::around_data();
        let traces = std::mem::take(&mut self.traces.0).finish()?;
        let cases = std::mem::take(&mut self.cases.0).finish()?;
        self.file.write(|out| {
            write!(out, "{before}{{\"origin\":{},\"run\":{},\"traced\":[", embedded(&self.origin), embedded(run))?;
            traces.copy_to(out)?;
            write!(out, "],\"cases\":[")?;
            cases.copy_to(out)?;
            write!(out, "]}}{after}")
        })
    }
}

/// The terminal's table, with the suites that fail first.
fn suite_table(summary: &Summary) -> ReportTable {
    let mut table = summary::table(summary);
    let totals = summary.suites.iter().filter(|totals| totals.cases > 0);
    let mut rows: Vec<_> = table.rows.into_iter().zip(totals).collect();
    rows.sort_by_key(|(_, totals)| totals.failed == 0);
    table.rows = rows.into_iter().map(|(row, _)| row).collect();
    table
}

impl Report for Html {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        if outcome.status == Status::Pass && self.header.selected > 1 {
            return Ok(());
        }
        if self.cases.0.len() >= UNLISTED_FROM {
            self.unlisted += 1;
            return Ok(());
        }
        self.list(outcome, outcome.inspection.as_deref(), next_step::after_run(outcome, &self.header, &self.flags))
    }

    /// The only case is listed again, in full.
    fn inspection(&mut self, outcome: &Outcome, inspection: &Inspection) -> Result<()> {
        self.cases = JsonItems::default();
        self.list(outcome, Some(inspection), next_step::after_diff(outcome, &self.header, &self.flags))
    }

    fn traces(&mut self, outcome: &Outcome, traces: &Traces) -> Result<()> {
        let mut pairs = Vec::new();
        for pair in &traces.pairs {
            let remarks = diff::trace::remarks(pair, FieldRoom::PAGE);
            let engine = printable(&pair.engines[1]);
            pairs.push(json!({ "title": diff::trace::title(pair), "engine": engine, "remarks": remarks }));
        }
        let mut notes = diff::trace::notes(traces);
        if traces.cause.is_some() {
            notes.push(format!("{}:", diff::trace::CAUSE_TITLE));
        }
        notes.extend(diff::trace::cause(traces));
        self.traces.push(&TracedCase { id: printable(&outcome.id), pairs, plots: &traces.plots, notes })
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        let VerdictLine { opening, figures } = VerdictLine::of(summary);
        let mut notes = summary::notes(summary);
        if self.unlisted > 0 {
            let failures = counted(self.unlisted, "more failure");
            notes.push(format!("{failures} didn't fit on this page; `--json` lists them all"));
        }
        let mut problems = Vec::new();
        for error in &summary.faults {
            let text = format!("After the last case, {}", failure::error_line(error));
            problems.push(json!({ "text": text, "next": [] }));
        }
        if let Some(orphans) = OrphanNotice::of(summary, &self.flags) {
            problems.push(json!({ "text": orphans.line, "next": orphans.next }));
        }
        self.write(&json!({
            "exit": summary.exit as u8,
            "verdict": opening,
            "figures": figures,
            "table": suite_table(summary),
            "fields": normalised::field_table(&summary.normalised),
            "notes": notes,
            "problems": problems,
            "how_to_trace": diff::trace::HOW_TO_TRACE,
        }))
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let message: Vec<String> = printable_lines(&error.to_string()).collect();
        self.write(&json!({
            "exit": Exit::NoVerdict as u8,
            "verdict": "No verdict",
            "figures": "parity stopped before it could tell",
            "table": null,
            "fields": null,
            "notes": [],
            "problems": [{ "text": message.join("\n"), "next": [] }],
        }))
    }
}
