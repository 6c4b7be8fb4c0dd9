//! What a case's engines are held against, besides each other.

use std::io::{self, Write};

use super::outcome::{Staleness, Status};
use crate::compare::files::SourceFiles;
use crate::error::Result;
use crate::golden::Record;
use crate::normalise::Normaliser;
use crate::output::transcript::Transcript;
use crate::output::{Output, Spool};
use crate::plan::PlannedSuite;
use crate::project::{EngineSet, Project};
use crate::suite::Case;

#[derive(Default)]
pub struct Expectations<'a> {
    pub expect: Option<Output>,
    pub golden: Option<RecordedLines<'a>>,
    /// `Stale` or `Unrecorded`, if it needs a record and has no usable one.
    pub missing: Option<Status>,
    pub stale: Option<Staleness>,
    /// Whether these are all that there is. They aren't while a golden is being recorded.
    pub are_complete: bool,
}

pub struct RecordedLines<'a> {
    pub record: &'a Record,
    pub lines: Transcript,
}

impl<'a> Expectations<'a> {
    /// `asked` has the engines that run the case this time.
    pub fn of(project: &Project, planned: &'a PlannedSuite, case: Case, id: &str, asked: EngineSet) -> Result<Self> {
        let only_expect = Self { expect: case.expected(&project.root)?, are_complete: true, ..Self::default() };
        let Some(golden) = &planned.golden else { return Ok(only_expect) };
        let Some(place) = golden.find(case, id) else {
            return Ok(Self { missing: planned.needs_records().then_some(Status::Unrecorded), ..only_expect });
        };
        if !golden.is_current(place, case)? {
            return Ok(only_expect.with_stale_record(Staleness::Input));
        }
        let (_, record) = golden.record(place);
        // Only the engine that it was recorded from can show that a rule, now gone, took nothing out of it.
        let lacks_its_engine =
            || case.entry.engines.without(asked).iter().any(|one| project.engine_name(one) == record.origin.engine);
        if record.facts.has_lost_rule(&planned.normaliser) && lacks_its_engine() {
            return Ok(only_expect.with_stale_record(Staleness::Rules));
        }
        let mut lines = golden.lines_of(place)?;
        // A `batch` line always gets its newline, which a record of format 1 may lack.
        if !record.has_files && case.entry.engines.iter().any(|engine| project.engine(engine).is_batch()) {
            lines.text = with_last_newline(lines.text)?;
        }
        Ok(Self { golden: Some(RecordedLines { record, lines }), ..only_expect })
    }

    fn with_stale_record(self, cause: Staleness) -> Self {
        Self { missing: Some(Status::Stale), stale: Some(cause), ..self }
    }
}

impl RecordedLines<'_> {
    pub fn source(&self, normaliser: &Normaliser) -> SourceFiles<'_> {
        self.record.facts.source(&self.lines, &self.record.origin.engine, normaliser)
    }
}

fn with_last_newline(lines: Output) -> io::Result<Output> {
    if lines.len() == 0 || lines.read(lines.len() - 1..lines.len())? == b"\n" {
        return Ok(lines);
    }
    let mut ended = Spool::default();
    lines.copy_to(&mut ended)?;
    ended.write_all(b"\n")?;
    ended.finish()
}
