//! What the audits' reports share: the JSON file, the engines' failures, and a few ways of saying things.

mod libm;
mod nudge;
mod repeat;
mod ties;

use std::hash::Hash;
use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use owo_colors::OwoColorize;
use serde::Serialize;

use super::failure::{self, Flags};
use super::json::JsonFile;
use super::screen::{self, BAD, STRONG};
use crate::audit::rerun::AnswerChange;
use crate::audit::result::{AuditResult, EngineFailure};
use crate::error::{Exit, Result};
use crate::text::{counted, printable};

/// The findings of one kind of audit.
pub trait AuditReport: Serialize {
    const NAME: &str;

    /// Says them for people. `whole` is false if an engine failed, and then nothing may be called clean.
    fn write(&self, out: &mut dyn Write, whole: bool, flags: &Flags) -> io::Result<()>;
}

#[derive(Serialize)]
struct Named<'a, T> {
    audit: &'a str,
    #[serde(flatten)]
    found: &'a AuditResult<T>,
}

pub fn report<T: AuditReport>(audit: &AuditResult<T>, json: &mut JsonFile, flags: &Flags) -> Result<Exit> {
    let (mut out, failures) = (screen::styled(), &audit.failures.0);
    audit.found.write(&mut out, failures.is_empty(), flags)?;
    for EngineFailure { case, error, count } in failures {
        let place = case.as_deref().unwrap_or("outside any case");
        writeln!(out, "\n{} {}", "ERROR".style(BAD), printable(place).style(STRONG))?;
        failure::write_error(&mut out, error)?;
        if *count > 1 {
            writeln!(out, "  and it had {}", counted(count - 1, "more failure"))?;
        }
        writeln!(out, "  next: {}", flags.command("run", case.as_deref().unwrap_or("")))?;
    }
    if !failures.is_empty() {
        writeln!(
            out,
            "\n{} {} failed",
            "The audit is incomplete:".style(BAD),
            counted(failures.len() as u64, "engine")
        )?;
    }
    out.flush()?;
    json.write(audit.exit(), Named { audit: T::NAME, found: audit })?;
    Ok(audit.exit())
}

/// A sentence that may hold users' text.
pub fn say(out: &mut dyn Write, text: impl AsRef<str>) -> io::Result<()> {
    screen::wrapped(out, "", "  ", &printable(text.as_ref()))
}

/// A row for a table, from cells that may hold users' text.
pub fn row(cells: &[&str]) -> Vec<String> {
    cells.iter().map(printable).collect()
}

/// A size with two digits, such as `3.8e-5`.
pub fn size(value: f64) -> String {
    if value == 0.0 { "0".into() } else { format!("{value:.1e}") }
}

pub fn write_change(out: &mut dyn Write, change: &AnswerChange) -> io::Result<()> {
    match change {
        AnswerChange::Difference(difference) => failure::write_difference(out, difference),
        AnswerChange::Error(error) => failure::write_error(out, error),
    }
}

/// For each key, its names as a list.
pub fn gather<'a, K: Eq + Hash>(pairs: impl Iterator<Item = (K, &'a str)>) -> Vec<(K, String)> {
    let mut groups: IndexMap<K, IndexSet<&str>> = IndexMap::new();
    pairs.for_each(|(key, name)| _ = groups.entry(key).or_default().insert(name));
    groups.into_iter().map(|(key, names)| (key, Vec::from_iter(names).join(", "))).collect()
}
