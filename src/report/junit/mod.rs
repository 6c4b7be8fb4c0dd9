//! `--junit`: the XML that CI systems show as a list of tests.

mod case;
mod document;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::Flags;
use super::error_place::ErrorPlace;
use super::summary::OrphanNotice;
use super::{failure, screen};
use crate::error::{Error, Result};
use crate::judge::outcome::{Outcome, Status};
use crate::project::{CONFIG_FILE, tree};
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::text::{printable, printable_lines};
use case::{TestCase, TestResultKind};
use document::TestDocument;

/// The suite that holds whatever failed outside a case, so that the file is red whenever the run is.
const OWN_SUITE: &str = "parity";

pub struct Junit {
    file: BufWriter<File>,
    flags: Flags,
    /// The project's, if there is one.
    root: Option<PathBuf>,
    header: Header,
    /// The path of each of the header's suites, from the root of the repository.
    suite_files: Vec<String>,
    document: TestDocument,
}

impl Junit {
    pub fn create(path: &Path, root: Option<PathBuf>, flags: Flags) -> Result<Self> {
        Ok(Self {
            file: super::file::create(path)?,
            flags,
            header: Header { folder: root.as_deref().and_then(tree::folder_in_checkout), ..Header::default() },
            root,
            suite_files: Vec::new(),
            document: TestDocument::default(),
        })
    }

    fn add_own(&mut self, name: &str, kind: TestResultKind, message: String, details: String) -> Result<()> {
        self.document.enter_suite(OWN_SUITE, &self.header.path_in_repository(CONFIG_FILE));
        Ok(self.document.add(&TestCase { message, details, ..TestCase::new(name, kind) })?)
    }

    fn write(&mut self, elapsed: Duration) -> Result<()> {
        std::mem::take(&mut self.document).write(elapsed, &mut self.file)?;
        Ok(self.file.flush()?)
    }
}

impl Report for Junit {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
        self.suite_files = header.suites.iter().map(|suite| header.path_in_repository(&suite.file)).collect();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        let header = &self.header;
        let (suite, name) =
            outcome.id.split_at_checked(header.suite_of(outcome).name.len()).unwrap_or(("", &outcome.id));
        let (kind, message) = match outcome.status {
            Status::Pass => (TestResultKind::Passed, String::new()),
            Status::Known => {
                (TestResultKind::Skipped, format!("known failure: {}", failure::headline(outcome, header)))
            }
            Status::Error => (TestResultKind::Error, failure::headline(outcome, header)),
            Status::Differ | Status::Stale | Status::Unrecorded | Status::Fixed => {
                (TestResultKind::Failure, failure::headline(outcome, header))
            }
        };
        let details = if kind.fails() && self.document.has_room_for_details() {
            screen::unstyled(|out| failure::write_case(out, outcome, header, &self.flags))
        } else {
            String::new()
        };
        let name = name.strip_prefix('/').unwrap_or(name);
        let time = Duration::from_micros(outcome.microseconds);
        self.document.enter_suite(suite, &self.suite_files[outcome.suite.place()]);
        Ok(self.document.add(&TestCase { name, line: outcome.line, time, kind, message, details })?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        for error in &summary.faults {
            let details = printable_lines(error.stderr.as_deref().unwrap_or("")).collect::<Vec<_>>().join("\n");
            let name = format!("engine {}", error.engine);
            self.add_own(&name, TestResultKind::Error, failure::error_line(error), details)?;
        }
        if let Some(orphans) = OrphanNotice::of(summary, &self.flags) {
            let details = orphans.text();
            self.add_own("orphans", TestResultKind::Failure, orphans.line, details)?;
        }
        // Jenkins rejects a file in which no test passed or failed.
        let has_result = |kind| kind != TestResultKind::Skipped && self.document.count(kind) > 0;
        if let Some(shard) = summary.header.shard.filter(|_| !TestResultKind::ALL.into_iter().any(has_result)) {
            let name = format!("shard {}/{} ran", shard.index, shard.count);
            self.add_own(&name, TestResultKind::Passed, String::new(), String::new())?;
        }
        self.write(summary.elapsed)
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let place = ErrorPlace::of(error, self.root.as_deref());
        let ErrorPlace { file, line } =
            place.unwrap_or_else(|| ErrorPlace { file: self.header.path_in_repository(CONFIG_FILE), line: 1 });
        let message = printable(error.message());
        let case = TestCase::new("no verdict", TestResultKind::Error);
        self.document.enter_suite(OWN_SUITE, &file);
        self.document.add(&TestCase { line, message, details: error.to_string(), ..case })?;
        self.write(Duration::ZERO)
    }
}
