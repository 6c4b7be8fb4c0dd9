//! Puts new records into the goldens, and keeps the others as they are.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};

use super::recorder::NewRecord;
use crate::error::Result;
use crate::golden::RecordOrigin;
use crate::golden::format::{FormatVersion, Writer};
use crate::golden::store::{GoldenFile, GoldenLock};
use crate::output::transcript::{SpooledTranscript, Transcript};
use crate::output::{Output, Spool};
use crate::plan::{Plan, PlannedSuite, SuiteId};
use crate::project::ByEngine;

/// What becomes of the records whose case is gone.
#[derive(Clone, Copy, PartialEq)]
pub enum Pruning {
    Keep,
    Delete,
}

/// What happened to one golden. The lists hold case names.
#[derive(Debug, Default)]
pub struct GoldenChanges {
    pub file: String,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    /// A case whose lines have changed too is also among the changed.
    pub renamed: Vec<Renaming>,
    /// Deleted, since their cases are now in another suite.
    pub moved: Vec<String>,
    pub pruned: Vec<String>,
    pub unchanged: u64,
    /// Orphans that were left, for want of `--prune`.
    pub orphans: u64,
}

#[derive(Debug)]
pub struct Renaming {
    pub from: String,
    pub to: String,
}

pub struct Editor<'a> {
    plan: &'a Plan<'a>,
    pruning: Pruning,
    /// For each suite, in the order of its cases. Their lines are in `lines`.
    new_records: Vec<Vec<NewRecord<SpooledTranscript>>>,
    lines: Output,
}

/// What is to become of one golden.
struct GoldenEdit<'a> {
    golden: &'a GoldenFile,
    /// `None` if its suite is gone.
    planned: Option<&'a PlannedSuite>,
    new_records: &'a [NewRecord<SpooledTranscript>],
    pruned: HashSet<&'a str>,
}

/// The records of one stage, as they come.
pub struct NewRecords {
    /// By suite.
    records: Vec<Vec<NewRecord<SpooledTranscript>>>,
    lines: Spool,
}

impl NewRecords {
    pub fn new(plan: &Plan) -> Self {
        Self { records: plan.suites.iter().map(|_| Vec::new()).collect(), lines: Spool::default() }
    }

    pub fn add(&mut self, suite: SuiteId, record: NewRecord<Transcript>) -> io::Result<()> {
        let NewRecord { number, facts, engine, lines, former } = record;
        let lines = lines.spool_into(&mut self.lines)?;
        self.records[suite.place()].push(NewRecord { number, facts, engine, lines, former });
        Ok(())
    }
}

impl<'a> Editor<'a> {
    pub fn new(plan: &'a Plan<'a>, NewRecords { records, lines }: NewRecords, pruning: Pruning) -> Result<Self> {
        Ok(Self { plan, pruning, new_records: records, lines: lines.finish()? })
    }

    /// Fails if a golden that it would write has changed since it was read.
    pub fn require_unchanged(&self) -> Result<()> {
        self.edits().iter().filter(|edit| edit.has_changes()).try_for_each(|edit| edit.golden.require_unchanged())
    }

    pub fn write_all(&self, lock: &GoldenLock, origins: &ByEngine<RecordOrigin>) -> Result<Vec<GoldenChanges>> {
        let edits = self.edits();
        for edit in edits.iter().filter(|edit| edit.has_changes()) {
            if edit.new_records.is_empty() && edit.pruned.len() == edit.golden.len() {
                lock.empty(edit.golden)?;
            } else {
                lock.replace(edit.golden, edit.version(), |writer| edit.write(&self.lines, origins, writer))?;
            }
        }
        let mut new_suites = HashMap::default();
        for edit in &edits {
            for former in edit.new_records.iter().filter_map(|record| record.former.as_ref()) {
                new_suites.insert((&*former.suite, &*former.name), &*edit.golden.suite);
            }
        }
        Ok(edits.iter().map(|edit| self.describe(edit, &new_suites)).collect())
    }

    fn orphans_of(&self, golden: &GoldenFile) -> &'a [String] {
        self.plan.orphans.iter().find(|orphans| orphans.suite == golden.suite).map_or(&[], |orphans| &orphans.names)
    }

    fn edits(&self) -> Vec<GoldenEdit<'_>> {
        let of_suites = self.plan.suites.iter().filter_map(|planned| Some((planned.golden.as_ref()?, Some(planned))));
        let mut edits = Vec::new();
        for (golden, planned) in of_suites.chain(self.plan.strays.iter().map(|golden| (golden, None))) {
            let orphans = self.orphans_of(golden);
            if orphans.is_empty() && !planned.is_some_and(PlannedSuite::writes_golden) {
                continue;
            }
            let new_records = planned.map_or(&[][..], |planned| &self.new_records[planned.id.place()]);
            let pruned = orphans.iter().filter(|_| self.pruning == Pruning::Delete).map(String::as_str).collect();
            edits.push(GoldenEdit { golden, planned, new_records, pruned });
        }
        edits
    }

    /// `new_suites` has the suite that each renamed case is in now, by its old suite and name.
    fn describe(&self, edit: &GoldenEdit, new_suites: &HashMap<(&str, &str), &str>) -> GoldenChanges {
        let golden = edit.golden;
        let mut changes = GoldenChanges { file: golden.name.clone(), ..GoldenChanges::default() };
        let orphans = self.orphans_of(golden);
        match self.pruning {
            Pruning::Keep => changes.orphans = orphans.len() as u64,
            Pruning::Delete => {
                for name in orphans {
                    match new_suites.get(&(&*golden.suite, name.as_str())) {
                        None => changes.pruned.push(name.clone()),
                        Some(suite) if **suite != *golden.suite => changes.moved.push(name.clone()),
                        Some(_) => {}
                    }
                }
            }
        }
        let Some(planned) = edit.planned.filter(|planned| planned.writes_golden()) else { return changes };
        changes.unchanged = (planned.selected.len() - edit.new_records.len()) as u64;
        for record in edit.new_records {
            let case = planned.suite.case(record.number);
            let id = case.id();
            let name = case.name_in(&id).to_owned();
            if let Some(former) = &record.former {
                let from = if former.suite == golden.suite {
                    former.name.clone()
                } else {
                    format!("{}/{}", former.suite, former.name)
                };
                changes.renamed.push(Renaming { from, to: name.clone() });
                if !former.passes {
                    changes.changed.push(name);
                }
            } else if golden.find(case, &id).is_some() {
                changes.changed.push(name);
            } else {
                changes.added.push(name);
            }
        }
        changes
    }
}

impl GoldenEdit<'_> {
    /// The oldest that will do, so that an older parity can read as many goldens as may be.
    fn version(&self) -> FormatVersion {
        let had_files = (0..self.golden.len()).any(|place| self.golden.record(place).1.has_files);
        let gets_files = self.new_records.iter().any(|record| record.lines.has_files());
        if had_files || gets_files { FormatVersion::WithFiles } else { FormatVersion::WithoutFiles }
    }

    fn has_changes(&self) -> bool {
        !self.new_records.is_empty() || !self.pruned.is_empty()
    }

    /// Records follow the suite's order, and orphans come last.
    fn write(
        &self,
        lines: &Output,
        origins: &ByEngine<RecordOrigin>,
        writer: &mut Writer<impl Write>,
    ) -> io::Result<()> {
        let golden = self.golden;
        let mut has_case = vec![false; golden.len()];
        let mut new_records = self.new_records.iter().peekable();
        for case in self.planned.into_iter().flat_map(|planned| planned.suite.cases()) {
            let id = case.id();
            let old_place = golden.find(case, &id);
            if let Some(place) = old_place {
                has_case[place] = true;
            }
            if let Some(new) = new_records.next_if(|new| new.number == case.number) {
                writer.record(case.name_in(&id), &new.facts, &origins[new.engine], &new.lines.read(lines))?;
            } else if let Some(place) = old_place {
                keep(golden, place, writer)?;
            }
        }
        for place in (0..golden.len()).filter(|&place| !has_case[place]) {
            if !self.pruned.contains(golden.record(place).0) {
                keep(golden, place, writer)?;
            }
        }
        Ok(())
    }
}

fn keep(golden: &GoldenFile, place: usize, writer: &mut Writer<impl Write>) -> io::Result<()> {
    let (name, record) = golden.record(place);
    writer.record(name, &record.facts, &record.origin, &golden.lines_of(place)?)
}
