//! `--json`: every outcome, for programs and for `merge`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Exit, Result};
use crate::judge::normalised::NormalisedLines;
use crate::judge::outcome::{EngineError, Outcome, Status};
use crate::output::Spool;
use crate::run::Report;
use crate::run::summary::{EngineTime, Header, Summary};

pub const VERSION: u32 = 1;

pub struct JsonReport {
    file: BufWriter<File>,
    /// The exit code comes first in the file and is known last, so the cases wait here.
    cases: Spool,
    line: Vec<u8>,
    is_shard: bool,
}

/// Only a shard's cases have times, so that two whole reports of one project are the same bytes.
#[derive(Serialize)]
struct JsonCase<'a> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    microseconds: Option<u64>,
}

/// What follows the cases.
#[derive(Serialize, Deserialize)]
pub struct JsonSummary {
    #[serde(flatten)]
    pub header: Header,
    pub faults: Vec<EngineError>,
    /// `merge` adds them up again from the cases.
    #[serde(rename = "excused", skip_deserializing)]
    pub normalised: Vec<NormalisedLines>,
    /// The rules that matched nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub idle_rules: Vec<Arc<str>>,
    pub counts: indexmap::IndexMap<Status, u64>,
    /// Only a shard has them, so that two whole reports of one project are the same bytes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<EngineTime>,
    /// How long a shard took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub microseconds: Option<u64>,
}

impl JsonReport {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { file: super::file::create(path)?, cases: Spool::default(), line: Vec::new(), is_shard: false })
    }

    fn write(&mut self, exit: Exit, rest: &impl Serialize) -> Result<()> {
        write!(self.file, "{{\"version\":{VERSION},\"exit\":{},\"cases\":[", exit as u8)?;
        std::mem::take(&mut self.cases).finish()?.copy_to(&mut self.file)?;
        let rest = serde_json::to_string(rest).expect("plain data");
        writeln!(self.file, "\n],{}", &rest[1..])?;
        Ok(self.file.flush()?)
    }
}

impl Report for JsonReport {
    fn start(&mut self, header: &Header) {
        self.is_shard = header.shard.is_some();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        self.line.clear();
        self.line.extend_from_slice(if self.cases.len() == 0 { b"\n" } else { b",\n" });
        let without_inspection;
        let outcome = if outcome.inspection.is_some() && !self.is_shard {
            without_inspection = Outcome { inspection: None, ..outcome.clone() };
            &without_inspection
        } else {
            outcome
        };
        let case = JsonCase { outcome, microseconds: self.is_shard.then_some(outcome.microseconds) };
        serde_json::to_writer(&mut self.line, &case).expect("plain data");
        Ok(self.cases.write_all(&self.line)?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        let rest = JsonSummary {
            header: summary.header.clone(),
            faults: summary.faults.clone(),
            normalised: summary.normalised.clone(),
            idle_rules: summary.idle_rules.clone(),
            counts: Status::ALL.into_iter().zip(summary.counts).collect(),
            times: summary.header.shard.map(|_| summary.times.clone()).unwrap_or_default(),
            microseconds: summary.header.shard.map(|_| summary.elapsed.as_micros() as u64),
        };
        self.write(summary.exit, &rest)
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        self.write(Exit::NoVerdict, &serde_json::json!({ "orphans": [], "error": error.to_string() }))
    }
}

/// The `--json` of a command whose result is one small value, if it was asked for.
pub struct JsonFile(Option<BufWriter<File>>);

impl JsonFile {
    pub fn create(path: Option<&Path>) -> Result<Self> {
        path.map(super::file::create).transpose().map(Self)
    }

    pub fn abort(&mut self, error: &Error) -> Result<()> {
        self.write(Exit::NoVerdict, serde_json::json!({ "error": error.to_string() }))
    }

    /// Writes the version and `exit`, then the keys of `rest`.
    pub fn write(&mut self, exit: Exit, rest: impl Serialize) -> Result<()> {
        #[derive(Serialize)]
        struct Envelope<T> {
            version: u32,
            exit: u8,
            #[serde(flatten)]
            rest: T,
        }

        let Some(mut file) = self.0.take() else { return Ok(()) };
        let envelope = Envelope { version: VERSION, exit: exit as u8, rest };
        writeln!(file, "{}", serde_json::to_string_pretty(&envelope).expect("plain data"))?;
        Ok(file.flush()?)
    }
}
