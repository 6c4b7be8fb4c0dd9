//! `--html`: one page that needs no network. All that varies is JSON in it, which its script shows only as text.

mod case;

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::command::Flags;
use super::file::DeferredFile;
use super::summary::{self, OrphanNotice, VerdictLine};
use super::{diff, failure, next_step, normalised};
use crate::error::{Error, Exit, Result};
use crate::judge::outcome::{Outcome, Status};
use crate::output::Spool;
use crate::run::Report;
use crate::run::inspect::Inspection;
use crate::run::summary::{Header, Summary};
use crate::run::trace::Traces;
use crate::text::{counted, printable, printable_lines};
use case::{Extent, ListedCase};

/// Once the listed cases take this many bytes, later ones get only their first differing line.
const BRIEF_FROM: u64 = 4 << 20;
/// From here on they are only counted, or a browser couldn't open the page.
const UNLISTED_FROM: u64 = 100 << 20;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 4] =
    [include_str!("element.js"), include_str!("plot.js"), include_str!("case.js"), include_str!("page.js")];

pub struct Html {
    file: DeferredFile,
    flags: Flags,
    header: Header,
    /// The cases that didn't pass, or the only case, as JSON.
    cases: Spool,
    unlisted: u64,
    /// What more is known of a few cases, by id.
    details: serde_json::Map<String, Value>,
}

impl Html {
    pub fn create(path: &Path, flags: Flags) -> Result<Self> {
        Ok(Self {
            file: DeferredFile::new(path)?,
            flags,
            header: Header::default(),
            cases: Spool::default(),
            unlisted: 0,
            details: serde_json::Map::new(),
        })
    }

    fn list(&mut self, outcome: &Outcome) -> Result<()> {
        if self.cases.len() >= UNLISTED_FROM {
            self.unlisted += 1;
            return Ok(());
        }
        let extent = if self.cases.len() < BRIEF_FROM { Extent::Full } else { Extent::Brief };
        let listed = ListedCase::new(outcome, &self.header, &self.flags, extent);
        let separator = if self.cases.len() == 0 { "" } else { "," };
        Ok(writeln!(self.cases, "{separator}{}", embedded(&listed))?)
    }

    fn write(&mut self, run: &Value) -> Result<()> {
        // A module's `import` and `export` are for the type checker; on the page they are all one script.
        let script = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
        let script: Vec<&str> = script.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
        let page = PAGE.replacen("/*style*/", STYLE, 1).replacen("/*script*/", &script.join("\n"), 1);
        let (before, after) = page.split_once("/*data*/").expect("the page has a place for data");
        let cases = std::mem::take(&mut self.cases).finish()?;
        self.file.write(|out| {
            write!(out, "{before}{{\"run\":{},\"details\":{},\"cases\":[", embedded(run), embedded(&self.details))?;
            cases.copy_to(out)?;
            write!(out, "]}}{after}")
        })
    }
}

/// JSON with no `<`, so that nothing in it can end the element that holds it.
fn embedded(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("plain data").replace('<', "\\u003c")
}

impl Report for Html {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        match outcome.status {
            Status::Pass if self.header.selected > 1 => Ok(()),
            _ => self.list(outcome),
        }
    }

    fn inspection(&mut self, outcome: &Outcome, inspection: &Inspection) -> Result<()> {
        let mut alignments = Vec::new();
        for (alignment, difference) in inspection.alignments.iter().zip(&outcome.differences) {
            alignments.push(alignment.as_ref().map(|alignment| case::alignment(alignment, difference)));
        }
        let facts = diff::facts::facts(outcome, inspection);
        let next = next_step::after_diff(outcome, &self.header, &self.flags);
        let details = json!({ "facts": facts, "alignments": alignments, "next": next });
        self.details.insert(printable(&outcome.id), details);
        Ok(())
    }

    fn traces(&mut self, outcome: &Outcome, traces: &Traces) -> Result<()> {
        let details = &mut self.details[&printable(&outcome.id)];
        details["traces"] = traces.pairs.iter().map(case::trace).collect();
        let mut notes = diff::trace::notes(traces);
        if traces.cause.is_some() {
            notes.push(format!("{}:", diff::trace::CAUSE_TITLE));
        }
        notes.extend(diff::trace::cause(traces));
        details["notes"] = notes.into();
        Ok(())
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
            "table": summary::table(summary),
            "fields": normalised::field_table(&summary.normalised),
            "notes": notes,
            "problems": problems,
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
