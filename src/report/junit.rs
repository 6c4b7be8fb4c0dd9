//! `--junit`: the XML that CI systems show as a list of tests.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::failure::{self, Flags};
use super::summary;
use crate::error::{Context, Error, Result};
use crate::run::Report;
use crate::run::outcome::{Header, Outcome, Status, Summary};
use crate::text::printable;

/// The suite that holds whatever failed outside a case, so that the file is red whenever the run is.
const OWN_SUITE: &str = "parity";

pub struct Junit {
    file: BufWriter<File>,
    flags: Flags,
    header: Header,
    suites: Vec<TestSuite>,
}

impl Junit {
    pub fn create(path: &Path, flags: Flags) -> Result<Self> {
        Ok(Self { file: super::create(path)?, flags, header: Header::default(), suites: Vec::new() })
    }

    fn write(&mut self, own: Vec<TestCase>, time: Duration) -> Result<()> {
        let mut suite = TestSuite::new(OWN_SUITE);
        suite.add_test_cases(own);
        let mut report = quick_junit::Report::new("parity");
        let suites = self.suites.drain(..).chain([suite]).filter(|suite| !suite.test_cases.is_empty());
        report
            .set_time(time)
            .add_test_suites(suites)
            .serialize(&mut self.file)
            .context(|| "can't write the JUnit report")?;
        Ok(self.file.flush()?)
    }
}

fn failed(kind: NonSuccessKind, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(message).set_description(details);
    status
}

fn own_case(name: &str, kind: NonSuccessKind, message: &str, details: &str) -> TestCase {
    let mut case = TestCase::new(name, failed(kind, message, details));
    case.set_classname(OWN_SUITE);
    case
}

impl Report for Junit {
    fn start(&mut self, header: &Header) {
        self.suites = header.suites.iter().map(|suite| TestSuite::new(printable(&suite.name))).collect();
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        let headline = || failure::headline(outcome, &self.header);
        let status = match outcome.status {
            Status::Pass => TestCaseStatus::success(),
            Status::Known => {
                let mut status = TestCaseStatus::skipped();
                status.set_message(format!("known failure: {}", headline()));
                status
            }
            other => {
                let kind = if other == Status::Error { NonSuccessKind::Error } else { NonSuccessKind::Failure };
                let mut status = failed(kind, &headline(), &failure::plain_case(outcome, &self.header, &self.flags));
                status.set_type(other.name());
                status
            }
        };
        let suite = &self.header.suites[outcome.suite];
        let mut case = TestCase::new(printable(outcome.id.get(suite.name.len() + 1..).unwrap_or(&outcome.id)), status);
        case.set_classname(printable(&suite.name));
        self.suites[outcome.suite].add_test_case(case);
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        for (xml, suite) in self.suites.iter_mut().zip(&summary.header.suites) {
            let seconds = suite.engines.iter().map(|engine| summary.seconds(&suite.name, engine)).sum();
            xml.set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        }
        let faults = summary.faults.iter().map(|fault| {
            let stderr =
                crate::text::printable_lines(fault.stderr.as_deref().unwrap_or("")).collect::<Vec<_>>().join("\n");
            own_case(&format!("engine {}", fault.engine), NonSuccessKind::Error, &failure::error_line(fault), &stderr)
        });
        let orphans =
            summary::orphans_line(summary).map(|line| own_case("orphans", NonSuccessKind::Failure, &line, &line));
        self.write(faults.chain(orphans).collect(), summary.elapsed)
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let case = own_case("no verdict", NonSuccessKind::Error, &printable(error.message()), &error.to_string());
        self.write(vec![case], Duration::ZERO)
    }
}
