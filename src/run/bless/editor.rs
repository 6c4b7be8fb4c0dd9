//! Puts new records into a golden, and keeps the others as they are.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::{Changes, Draft};
use crate::error::Result;
use crate::golden::Golden;
use crate::golden::format::Writer;
use crate::golden::store::{self, Pen};
use crate::output::Output;
use crate::run::plan::{Plan, PlannedSuite};

pub struct Editor<'a> {
    pub plan: &'a Plan<'a>,
    pub pen: &'a Pen<'a>,
    pub prune: bool,
    /// By engine number.
    pub origins: Vec<Arc<str>>,
    /// The lines of all drafts.
    pub lines: Output,
}

impl Editor<'_> {
    /// Puts `drafts` into a golden. Records follow the suite's order, and orphans come last.
    pub(super) fn rewrite(
        &self,
        suite: &str,
        planned: Option<&PlannedSuite>,
        old: Option<&Golden>,
        drafts: &[Draft<Range<u64>>],
    ) -> Result<Changes> {
        let orphans =
            self.plan.orphans.iter().find(|orphans| orphans.suite == suite).map_or(&[][..], |orphans| &orphans.names);
        let mut changes = Changes {
            file: store::name(self.plan.project, suite),
            unchanged: planned.map_or(0, |planned| planned.selected.len() - drafts.len()) as u64,
            ..Changes::default()
        };
        if self.prune {
            changes.pruned = orphans.to_vec()
        } else {
            changes.orphans = orphans.len() as u64
        }
        if drafts.is_empty() && changes.pruned.is_empty() {
            return Ok(changes);
        }
        if drafts.is_empty() && old.is_some_and(|old| old.records.len() == changes.pruned.len()) {
            return self.pen.delete(suite).map(|()| changes);
        }
        let pruned: HashSet<&str> = changes.pruned.iter().map(String::as_str).collect();
        let mut left: Vec<bool> =
            old.iter().flat_map(|old| old.records.keys()).map(|name| !pruned.contains(name.as_str())).collect();
        self.pen.write(suite, |writer| {
            let mut drafts = drafts.iter().peekable();
            for case in planned.into_iter().flat_map(|planned| planned.suite.cases()) {
                let id = case.id();
                let name = case.name_in(&id);
                let index = old.and_then(|old| old.records.get_index_of(name)).inspect(|&index| left[index] = false);
                if let Some(Draft { facts, engine, lines, .. }) = drafts.next_if(|draft| draft.number == case.number) {
                    if index.is_some() { &mut changes.changed } else { &mut changes.added }.push(name.into());
                    writer.record(name, facts, &self.origins[*engine], self.lines.lines_in(lines.clone()))?;
                } else if let Some((old, index)) = old.zip(index) {
                    keep(old, index, writer)?;
                }
            }
            old.map_or(Ok(()), |old| {
                (0..left.len()).filter(|&index| left[index]).try_for_each(|index| keep(old, index, writer))
            })
        })?;
        Ok(changes)
    }
}

fn keep(old: &Golden, index: usize, writer: &mut Writer<impl Write>) -> io::Result<()> {
    let (name, record) = old.records.get_index(index).expect("a record of this golden");
    writer.record(name, &record.facts, &record.origin, old.lines_of(record)?.lines())
}
