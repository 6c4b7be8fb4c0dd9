//! `--junit`: the XML that CI systems show as a list of tests.
//!
//! A suite's counts come before its cases in the file, so the cases wait in a spool and not in memory.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::command::Flags;
use super::summary::OrphanNotice;
use super::{failure, screen};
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
    suites: Vec<TestSuite>,
}

#[derive(Default)]
struct TestSuite {
    name: String,
    /// Where its cases end in the spool.
    end: u64,
    tests: u64,
    failures: u64,
    errors: u64,
    skipped: u64,
    seconds: f64,
}

#[derive(Clone, Copy)]
enum TestProblemKind {
    Failure,
    Error,
    Skipped,
}

/// Why a test didn't pass.
struct TestProblem {
    kind: TestProblemKind,
    message: String,
    details: String,
}

impl TestProblemKind {
    fn tag(self) -> &'static str {
        match self {
            Self::Failure => "failure",
            Self::Error => "error",
            Self::Skipped => "skipped",
        }
    }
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

    fn add(&mut self, suite_name: &str, name: &str, problem: Option<TestProblem>) -> io::Result<()> {
        if self.suites.last().is_none_or(|last| last.name != suite_name) {
            self.suites.push(TestSuite { name: suite_name.into(), ..TestSuite::default() });
        }
        let suite = self.suites.last_mut().expect("one was just added");
        let class = escape(&printable(suite_name));
        write!(self.cases, r#"    <testcase classname="{class}" name="{}""#, escape(&printable(name)))?;
        if let Some(TestProblem { kind, message, details }) = problem {
            let tag = kind.tag();
            writeln!(self.cases, r#"><{tag} message="{}">{}</{tag}></testcase>"#, escape(&message), escape(&details))?;
            match kind {
                TestProblemKind::Failure => suite.failures += 1,
                TestProblemKind::Error => suite.errors += 1,
                TestProblemKind::Skipped => suite.skipped += 1,
            }
        } else {
            writeln!(self.cases, "/>")?;
        }
        suite.tests += 1;
        suite.end = self.cases.len();
        Ok(())
    }

    fn problem(&self, outcome: &Outcome) -> Option<TestProblem> {
        let kind = match outcome.status {
            Status::Pass => return None,
            Status::Known => {
                let message = format!("known failure: {}", failure::headline(outcome, &self.header));
                return Some(TestProblem { kind: TestProblemKind::Skipped, message, details: String::new() });
            }
            Status::Error => TestProblemKind::Error,
            Status::Differ | Status::Stale | Status::Unrecorded | Status::Fixed => TestProblemKind::Failure,
        };
        let details = screen::unstyled(|out| failure::write_case(out, outcome, &self.header, &self.flags));
        Some(TestProblem { kind, message: failure::headline(outcome, &self.header), details })
    }

    fn write(&mut self, seconds: f64) -> Result<()> {
        let tests: u64 = self.suites.iter().map(|suite| suite.tests).sum();
        let failures: u64 = self.suites.iter().map(|suite| suite.failures).sum();
        let errors: u64 = self.suites.iter().map(|suite| suite.errors).sum();
        let cases = std::mem::take(&mut self.cases).finish()?;
        let out = &mut self.file;
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            out,
            r#"<testsuites name="parity" tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}">"#
        )?;
        let mut start = 0;
        for TestSuite { name, end, tests, failures, errors, skipped, seconds } in &self.suites {
            write!(out, r#"  <testsuite name="{}" tests="{tests}" "#, escape(&printable(name)))?;
            writeln!(out, r#"failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}">"#)?;
            cases.copy_part(start..*end, out)?;
            writeln!(out, "  </testsuite>")?;
            start = *end;
        }
        writeln!(out, "</testsuites>")?;
        Ok(out.flush()?)
    }
}

/// Any `text` as the text or an attribute of an element.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&apos;"),
            '\n' => escaped.push('\n'),
            // XML has no way to write most of these, not even by number.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push_str(&printable(character.to_string())),
            _ => escaped.push(character),
        }
    }
    escaped
}

impl Report for Junit {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        let suite_length = self.header.suite_of(outcome).name.len();
        let (suite, name) = outcome.id.split_at_checked(suite_length).unwrap_or(("", &outcome.id));
        Ok(self.add(suite, name.strip_prefix('/').unwrap_or(name), self.problem(outcome))?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        for suite in &mut self.suites {
            suite.seconds = summary.header.engines.iter().map(|engine| summary.seconds(&suite.name, engine)).sum();
        }
        for error in &summary.faults {
            let details = printable_lines(error.stderr.as_deref().unwrap_or("")).collect::<Vec<_>>().join("\n");
            let problem = TestProblem { kind: TestProblemKind::Error, message: failure::error_line(error), details };
            self.add(OWN_SUITE, &format!("engine {}", error.engine), Some(problem))?;
        }
        if let Some(orphans) = OrphanNotice::of(summary, &self.flags) {
            let details = orphans.text();
            let problem = TestProblem { kind: TestProblemKind::Failure, message: orphans.line, details };
            self.add(OWN_SUITE, "orphans", Some(problem))?;
        }
        self.write(summary.elapsed.as_secs_f64())
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let message = printable(error.message());
        let problem = TestProblem { kind: TestProblemKind::Error, message, details: error.to_string() };
        self.add(OWN_SUITE, "no verdict", Some(problem))?;
        self.write(0.0)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_is_escaped_to_what_xml_allows() {
        let escaped = super::escape("]]> <a b='\"'>&\n\0\x1b\r\u{ffff}é");
        assert_eq!(escaped, "]]&gt; &lt;a b=&apos;&quot;&apos;&gt;&amp;\n\\x00\\x1b\\r\\u{ffff}é");
    }
}
