//! `--junit`: the XML that CI systems show as a list of tests.
//!
//! A suite's counts come before its cases in the file, so the cases wait in a spool and not in memory.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::failure::{self, Flags};
use super::summary;
use crate::error::{Error, Result};
use crate::judge::outcome::{Outcome, Status};
use crate::output::Spool;
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::text::{printable, printable_lines};

/// The suite that holds whatever failed outside a case, so that the file is red whenever the run is.
const OWN_SUITE: &str = "parity";

pub struct Junit {
    file: BufWriter<File>,
    flags: Flags,
    header: Header,
    cases: Spool,
    suites: Vec<Suite>,
}

#[derive(Default)]
struct Suite {
    name: String,
    /// Where its cases end in the spool.
    end: u64,
    tests: u64,
    /// By [`Kind`].
    problems: [u64; 3],
    seconds: f64,
}

#[derive(Clone, Copy)]
enum Kind {
    Failure,
    Error,
    Skipped,
}

/// Why a test didn't pass. Both texts are printable.
struct Problem {
    kind: Kind,
    message: String,
    details: String,
}

impl Junit {
    pub fn create(path: &Path, flags: Flags) -> Result<Self> {
        Ok(Self {
            file: super::file::create(path)?,
            flags,
            header: Header::default(),
            cases: Spool::default(),
            suites: Vec::new(),
        })
    }

    fn add(&mut self, suite: &str, name: &str, problem: Option<Problem>) -> io::Result<()> {
        if self.suites.last().is_none_or(|last| last.name != suite) {
            self.suites.push(Suite { name: suite.into(), ..Suite::default() });
        }
        let totals = self.suites.last_mut().expect("one was just added");
        write!(
            self.cases,
            r#"    <testcase classname="{}" name="{}""#,
            escape(printable(suite)),
            escape(printable(name))
        )?;
        match problem {
            None => writeln!(self.cases, "/>")?,
            Some(Problem { kind, message, details }) => {
                let tag = ["failure", "error", "skipped"][kind as usize];
                writeln!(
                    self.cases,
                    r#"><{tag} message="{}">{}</{tag}></testcase>"#,
                    escape(message),
                    escape(details)
                )?;
                totals.problems[kind as usize] += 1;
            }
        }
        (totals.tests, totals.end) = (totals.tests + 1, self.cases.len());
        Ok(())
    }

    fn write(&mut self, seconds: f64) -> Result<()> {
        let sum = |count: fn(&Suite) -> u64| self.suites.iter().map(count).sum::<u64>();
        let (tests, failures, errors) =
            (sum(|suite| suite.tests), sum(|suite| suite.problems[0]), sum(|suite| suite.problems[1]));
        let (out, cases, mut start) = (&mut self.file, std::mem::take(&mut self.cases).finish()?, 0);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            out,
            r#"<testsuites name="parity" tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}">"#
        )?;
        for Suite { name, end, tests, problems: [failures, errors, skipped], seconds } in &self.suites {
            write!(out, r#"  <testsuite name="{}" tests="{tests}" "#, escape(printable(name)))?;
            writeln!(out, r#"failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}">"#)?;
            cases.copy_part(std::mem::replace(&mut start, *end)..*end, out)?;
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")?;
        Ok(out.flush()?)
    }
}

/// `text`, which is printable, as the text or an attribute of an element.
fn escape(text: String) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&apos;")
}

impl Report for Junit {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        let headline = || failure::headline(outcome, &self.header);
        let failed = |kind| Problem {
            kind,
            message: headline(),
            details: failure::plain_case(outcome, &self.header, &self.flags),
        };
        let problem = match outcome.status {
            Status::Pass => None,
            Status::Known => Some(Problem {
                kind: Kind::Skipped,
                message: format!("known failure: {}", headline()),
                details: String::new(),
            }),
            Status::Error => Some(failed(Kind::Error)),
            _ => Some(failed(Kind::Failure)),
        };
        let (suite, name) =
            outcome.id.split_at_checked(self.header.suite_of(outcome).name.len()).unwrap_or(("", &outcome.id));
        Ok(self.add(suite, name.strip_prefix('/').unwrap_or(name), problem)?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        for suite in &mut self.suites {
            suite.seconds = summary.header.engines.iter().map(|engine| summary.seconds(&suite.name, engine)).sum();
        }
        for fault in &summary.faults {
            let details = printable_lines(fault.stderr.as_deref().unwrap_or("")).collect::<Vec<_>>().join("\n");
            let problem = Problem { kind: Kind::Error, message: failure::error_line(fault), details };
            self.add(OWN_SUITE, &format!("engine {}", fault.engine), Some(problem))?;
        }
        if let Some(message) = summary::orphans_line(summary) {
            self.add(OWN_SUITE, "orphans", Some(Problem { kind: Kind::Failure, message, details: String::new() }))?;
        }
        self.write(summary.elapsed.as_secs_f64())
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let problem = Problem { kind: Kind::Error, message: printable(error.message()), details: error.to_string() };
        self.add(OWN_SUITE, "no verdict", Some(problem))?;
        self.write(0.0)
    }
}
