//! On GitHub Actions: an annotation at each failed case's line, and a step summary.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::command::Flags;
use super::error_place::ErrorPlace;
use super::summary::{self, OrphanNotice, VerdictLine};
use super::table::{ReportTable, TableCell};
use super::{failure, normalised, screen};
use crate::error::{Error, Result};
use crate::judge::outcome::Outcome;
use crate::notice;
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::text::printable;

/// GitHub shows no more errors than this for a step.
const ANNOTATIONS: usize = 10;
/// GitHub cuts off a longer annotation, and with it the command at its end.
const ANNOTATION_BYTES: usize = 4096;
const TITLE_BYTES: usize = 255;
const GAP: &str = " [...] ";

pub struct Github {
    flags: Flags,
    /// The project's, if there is one.
    root: Option<PathBuf>,
    first: Vec<Outcome>,
}

impl Github {
    /// `None` anywhere but on GitHub Actions.
    pub fn detect(root: Option<PathBuf>, flags: Flags) -> Option<Self> {
        if std::env::var_os("GITHUB_ACTIONS")? != "true" {
            return None;
        }
        Some(Self { flags, root, first: Vec::new() })
    }

    fn markdown(&self, summary: &Summary) -> String {
        let VerdictLine { opening, figures } = VerdictLine::of(summary);
        let mut text = format!("### {opening}: {figures}\n\n");
        text += &markdown_table(&summary::table(summary));
        if let Some(fields) = normalised::field_table(&summary.normalised) {
            text += &markdown_table(&fields);
        }
        let late_errors = summary.faults.iter().map(failure::error_line);
        for note in summary::notes(summary).into_iter().chain(late_errors) {
            text += &format!("- {}\n", literal(&note));
        }
        if let Some(orphans) = OrphanNotice::of(summary, &self.flags) {
            text += &fenced(&orphans.text());
        }
        for outcome in &self.first {
            text += &fenced(&screen::unstyled(|out| failure::write_case(out, outcome, &summary.header, &self.flags)));
        }
        text
    }

    fn case_annotation(&self, outcome: &Outcome, header: &Header) -> String {
        let file = property(&printable(header.path_in_repository(&header.suite_of(outcome).file)));
        let title = shortened(&printable(&outcome.id), TITLE_BYTES, property);
        let details = screen::unstyled(|out| failure::write_details(out, outcome, header, &self.flags));
        annotation(&format!("file={file},line={},title={title}", outcome.line), details.trim())
    }
}

/// For what belongs to no case.
fn run_annotation(text: &str) -> String {
    annotation("title=parity", text)
}

fn annotation(properties: &str, text: &str) -> String {
    let start = format!("::error {properties}::");
    let text = shortened(text, ANNOTATION_BYTES.saturating_sub(start.len()), data);
    start + &text
}

/// `text`, escaped, in at most `room` bytes. It loses its middle, since a failure ends with what to do next.
fn shortened(text: &str, room: usize, escape: fn(&str) -> String) -> String {
    let whole = escape(text);
    if whole.len() <= room {
        return whole;
    }
    let half = room.saturating_sub(GAP.len()) / 2;
    let start: String = text.chars().take(count_within(text.chars(), half, escape)).collect();
    let end_length = count_within(text.chars().rev(), half, escape);
    let end: String = text.chars().skip(text.chars().count() - end_length).collect();
    escape(&format!("{start}{GAP}{end}"))
}

/// How many of `characters` fit in `room` bytes once they are escaped.
fn count_within(characters: impl Iterator<Item = char>, room: usize, escape: fn(&str) -> String) -> usize {
    let mut bytes = 0;
    let fits = |character: &char| {
        bytes += escape(&character.to_string()).len();
        bytes <= room
    };
    characters.take_while(fits).count()
}

fn markdown_table(table: &ReportTable) -> String {
    let mut text = table_row(&table.heading);
    text += &format!("| --- |{}\n", " ---: |".repeat(table.heading.len() - 1));
    for row in &table.rows {
        text += &table_row(row);
    }
    text + "\n"
}

fn table_row(cells: &[TableCell]) -> String {
    let texts: Vec<String> = cells.iter().map(|cell| literal(&cell.text)).collect();
    format!("| {} |\n", texts.join(" | "))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// `text` as Markdown that shows just that text.
fn literal(text: &str) -> String {
    text.chars().map(|c| if "\\`*_[]<>|&!#~$@".contains(c) { format!("&#{};", c as u32) } else { c.into() }).collect()
}

fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n{fence}text\n{}\n{fence}\n", text.trim_end())
}

fn publish(annotations: &[String], markdown: &str) -> Result<()> {
    let mut out = screen::raw();
    for annotation in annotations {
        writeln!(out, "{annotation}")?;
    }
    out.flush()?;
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let file = File::options().create(true).append(true).open(path);
    // The summary is a courtesy, and the choice of reports never changes the verdict.
    if let Err(error) = file.and_then(|mut file| file.write_all(markdown.as_bytes())) {
        notice::say(&format!("can't write the step summary: {error}"));
    }
    Ok(())
}

impl Report for Github {
    fn lists_passed_cases(&self) -> bool {
        false
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        if outcome.status.fails() && self.first.len() < ANNOTATIONS {
            self.first.push(outcome.clone());
        }
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        let mut annotations = Vec::new();
        for error in &summary.faults {
            annotations.push(run_annotation(&failure::error_line(error)));
        }
        if let Some(orphans) = OrphanNotice::of(summary, &self.flags) {
            annotations.push(run_annotation(&orphans.text()));
        }
        for outcome in &self.first {
            annotations.push(self.case_annotation(outcome, &summary.header));
        }
        publish(&annotations, &self.markdown(summary))
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let text = error.to_string();
        let annotation = match ErrorPlace::of(error, self.root.as_deref()) {
            Some(ErrorPlace { file, line }) => {
                annotation(&format!("file={},line={line},title=parity", property(&printable(file))), &text)
            }
            None => run_annotation(&text),
        };
        publish(&[annotation], &format!("### No verdict\n{}", fenced(&text)))
    }
}
