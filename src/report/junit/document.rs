//! Collects test cases, and writes as many of them as GitLab will read. The rest are summed up, and always counted.
//!
//! A suite's counts come before its cases in the file, so the cases wait in a spool and not in memory.

use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use super::case::{TestCase, TestPlace, TestResultKind, escape, seconds};
use crate::output::{Output, Spool};
use crate::text::{counted, printable};

/// GitLab reads no larger file. Each case takes over 60 bytes, so this also keeps to its limit of 500,000 cases.
const FILE_BYTES: u64 = 30_000_000;
/// The first failures keep their details, however many follow.
const LEAST_DETAILS_BYTES: u64 = 1_000_000;
/// More than a suite's tags take, or a case that sums up others, apart from the names in it.
const MARKUP_BYTES: u64 = 400;

#[derive(Default)]
pub struct TestDocument {
    xml: Spool,
    suites: Vec<TestSuite>,
    /// What the failed cases take without their details, and what those take. Each stops growing past the limit.
    failure_bytes: u64,
    details_bytes: u64,
}

struct TestSuite {
    /// Its name and file, as they were given.
    key: (String, String),
    place: TestPlace,
    totals: KindTotals,
    /// Its part of the spool.
    xml: Range<u64>,
    /// What its passed and skipped cases take. It stops growing past the limit.
    pass_bytes: u64,
    failures: Vec<SpooledFailure>,
    is_listed_whole: bool,
}

/// How many cases there are of each [`TestResultKind`], and their time.
type KindTotals = [(u64, Duration); TestResultKind::ALL.len()];

struct SpooledFailure {
    kind: TestResultKind,
    time: Duration,
    xml: Range<u64>,
    details: Range<u64>,
}

/// The bytes that are left for failures, and for their details.
struct FailureRoom {
    cases: u64,
    details: u64,
}

impl TestDocument {
    /// The cases that follow are of this suite.
    pub fn enter_suite(&mut self, name: &str, file: &str) {
        if self.suites.last().is_some_and(|last| last.key.0 == name && last.key.1 == file) {
            return;
        }
        self.suites.push(TestSuite {
            key: (name.into(), file.into()),
            place: TestPlace { class: escape(&printable(name)), file: escape(&printable(file)) },
            totals: KindTotals::default(),
            xml: self.xml.len()..self.xml.len(),
            pass_bytes: 0,
            failures: Vec::new(),
            is_listed_whole: false,
        });
    }

    pub fn has_room_for_details(&self) -> bool {
        self.details_bytes <= FILE_BYTES
    }

    pub fn count(&self, kind: TestResultKind) -> u64 {
        self.suites.iter().map(|suite| suite.totals[kind as usize].0).sum()
    }

    pub fn add(&mut self, case: &TestCase) -> io::Result<()> {
        let suite = self.suites.last_mut().expect("a suite has been entered");
        let (count, time) = &mut suite.totals[case.kind as usize];
        *count += 1;
        *time += case.time;
        let bytes = if case.kind.fails() { &mut self.failure_bytes } else { &mut suite.pass_bytes };
        if *bytes > FILE_BYTES {
            return Ok(());
        }
        let xml = case.xml(&suite.place);
        let start = self.xml.len();
        self.xml.write_all(xml.text.as_bytes())?;
        suite.xml.end = self.xml.len();
        *bytes += (xml.text.len() - xml.details.len()) as u64;
        if case.kind.fails() {
            self.details_bytes += xml.details.len() as u64;
            let details = start + xml.details.start as u64..start + xml.details.end as u64;
            suite.failures.push(SpooledFailure {
                kind: case.kind,
                time: case.time,
                xml: start..suite.xml.end,
                details,
            });
        }
        Ok(())
    }

    pub fn write(mut self, elapsed: Duration, out: &mut impl Write) -> io::Result<()> {
        let mut room = self.share_out_room();
        let tests: u64 = TestResultKind::ALL.into_iter().map(|kind| self.count(kind)).sum();
        let failures = self.count(TestResultKind::Failure);
        let errors = self.count(TestResultKind::Error);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        write!(out, r#"<testsuites name="parity" tests="{tests}" "#)?;
        writeln!(out, r#"failures="{failures}" errors="{errors}" time="{}">"#, seconds(elapsed))?;
        let xml = self.xml.finish()?;
        for suite in &self.suites {
            suite.write(&xml, &mut room, out)?;
        }
        writeln!(out, "</testsuites>")
    }

    /// Failures come first, then their details, then the passes of the smallest suites.
    fn share_out_room(&mut self) -> FailureRoom {
        let markup: u64 = self.suites.iter().map(TestSuite::most_markup_bytes).sum();
        let room = FILE_BYTES.saturating_sub(markup + MARKUP_BYTES);
        let Some(mut left) = room.checked_sub(self.failure_bytes + self.details_bytes) else {
            let cases = self.failure_bytes.min(room.saturating_sub(LEAST_DETAILS_BYTES));
            return FailureRoom { cases, details: room - cases };
        };
        let mut by_size: Vec<&mut TestSuite> = self.suites.iter_mut().collect();
        by_size.sort_by_key(|suite| suite.pass_bytes);
        for suite in by_size {
            suite.is_listed_whole = take(&mut left, suite.pass_bytes);
        }
        FailureRoom { cases: self.failure_bytes, details: self.details_bytes }
    }
}

/// Takes `bytes` from `room`, if it has them.
fn take(room: &mut u64, bytes: u64) -> bool {
    let fits = bytes <= *room;
    if fits {
        *room -= bytes;
    }
    fits
}

impl TestSuite {
    /// For its tags, and for a case that sums up each kind.
    fn most_markup_bytes(&self) -> u64 {
        let names = (self.place.class.len() + self.place.file.len()) as u64;
        (MARKUP_BYTES + names) * (1 + TestResultKind::ALL.len() as u64)
    }

    fn write(&self, xml: &Output, room: &mut FailureRoom, out: &mut impl Write) -> io::Result<()> {
        let [passed, skipped, failures, errors] = self.totals.map(|(count, _)| count);
        let time = seconds(self.totals.iter().map(|(_, time)| time).sum());
        write!(out, r#"  <testsuite name="{}" tests="{}" "#, self.place.class, passed + skipped + failures + errors)?;
        writeln!(out, r#"failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time}">"#)?;
        if self.is_listed_whole {
            xml.copy_part(self.xml.clone(), out)?;
        } else {
            let unlisted = self.write_failures(xml, room, out)?;
            self.write_sums(unlisted, out)?;
        }
        writeln!(out, "  </testsuite>")
    }

    /// Gives the totals of the cases that it didn't write.
    fn write_failures(&self, xml: &Output, room: &mut FailureRoom, out: &mut impl Write) -> io::Result<KindTotals> {
        let mut unlisted = self.totals;
        for SpooledFailure { kind, time, xml: whole, details } in &self.failures {
            let details_bytes = details.end - details.start;
            if !take(&mut room.cases, whole.end - whole.start - details_bytes) {
                continue;
            }
            let kept_until = if take(&mut room.details, details_bytes) { details.end } else { details.start };
            xml.copy_part(whole.start..kept_until, out)?;
            xml.copy_part(details.end..whole.end, out)?;
            let (count, total_time) = &mut unlisted[*kind as usize];
            *count -= 1;
            *total_time -= *time;
        }
        Ok(unlisted)
    }

    fn write_sums(&self, unlisted: KindTotals, out: &mut impl Write) -> io::Result<()> {
        for (kind, (count, time)) in TestResultKind::ALL.into_iter().zip(unlisted).filter(|(_, (count, _))| *count > 0)
        {
            let cases = counted(count, "case");
            let name = match kind {
                TestResultKind::Passed => format!("({cases} passed)"),
                TestResultKind::Skipped => format!("({cases} with a known failure)"),
                TestResultKind::Failure => format!("({cases} failed, and not listed)"),
                TestResultKind::Error => format!("({cases} with an error, and not listed)"),
            };
            let message = "a list of these would make the file too large; `--json` has every case".into();
            out.write_all(TestCase { time, message, ..TestCase::new(&name, kind) }.xml(&self.place).text.as_bytes())?;
        }
        Ok(())
    }
}
