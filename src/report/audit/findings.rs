//! What the report of every audit has: its findings, the engines that failed, and the JSON file.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use serde::Serialize;

use crate::audit::result::{AuditResult, EngineFailure};
use crate::error::{Exit, Result};
use crate::report::command::Flags;
use crate::report::json::JsonFile;
use crate::report::screen::{self, BAD, STRONG};
use crate::report::{failure, next_step};
use crate::text::{counted, printable};

/// How much an audit has seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    Whole,
    /// An engine failed, so nothing may be called clean.
    Partial,
}

/// The findings of one kind of audit.
pub trait AuditReport: Serialize {
    const NAME: &str;

    /// Says them for people.
    fn write(&self, out: &mut dyn Write, coverage: Coverage, flags: &Flags) -> io::Result<()>;
}

#[derive(Serialize)]
struct AuditJson<'a, T> {
    audit: &'a str,
    #[serde(flatten)]
    found: &'a AuditResult<T>,
}

pub fn report<T: AuditReport>(audit: &AuditResult<T>, json: &mut JsonFile, flags: &Flags) -> Result<Exit> {
    let mut out = screen::styled();
    let failures = &audit.failures.0;
    let coverage = if failures.is_empty() { Coverage::Whole } else { Coverage::Partial };
    audit.found.write(&mut out, coverage, flags)?;
    for failure in failures {
        write_failure(&mut out, failure, flags)?;
    }
    if coverage == Coverage::Partial {
        let engines = counted(failures.len() as u64, "engine");
        writeln!(out, "\n{} {engines} failed", "The audit is incomplete:".style(BAD))?;
    }
    out.flush()?;
    json.write(audit.exit(), AuditJson { audit: T::NAME, found: audit })?;
    Ok(audit.exit())
}

fn write_failure(
    out: &mut dyn Write,
    EngineFailure { case, error, count }: &EngineFailure,
    flags: &Flags,
) -> io::Result<()> {
    let case = case.as_deref();
    writeln!(out, "\n{} {}", "ERROR".style(BAD), printable(case.unwrap_or("outside any case")).style(STRONG))?;
    failure::write_error(out, error)?;
    if *count > 1 {
        writeln!(out, "  and it had {}", counted(count - 1, "more failure"))?;
    }
    next_step::write(out, "  ", &[next_step::fix_and_run(&error.engine, flags.command("run", case.as_slice()))])
}
