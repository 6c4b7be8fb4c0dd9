//! A run's failures in groups of like ones, so that thousands of them fit on a screen.

use std::io::{self, Write};

use super::command::Flags;
use super::failure;
use super::screen::{self, WIDTH, clip};
use super::signature::FailureSignature;
use crate::engine::Cause;
use crate::judge::order::OrderFinding;
use crate::judge::outcome::{EngineError, Outcome, Status};
use crate::run::summary::Header;
use crate::text::{counted, grouped, printable};

/// How many failures are shown in full. Later groups get one line each.
const IN_FULL: usize = 3;
const MOST_GROUPS: usize = 10;
const KEPT_PER_GROUP: usize = 6;

#[derive(Default)]
pub struct FailureGroups {
    groups: Vec<FailureGroup>,
    /// Failures that are like none of `groups`, once there are enough of those.
    others: u64,
}

struct FailureGroup {
    signature: FailureSignature,
    /// Never empty.
    first: Vec<Outcome>,
    count: u64,
    skipped: Vec<SkippedCases>,
}

/// The cases of a group that an engine wasn't asked for, since it kept failing.
struct SkippedCases {
    engine: String,
    /// "crashed 5 times in a row".
    reason: String,
    count: u64,
}

impl FailureGroups {
    pub fn add(&mut self, outcome: &Outcome) {
        let signature = FailureSignature::of(outcome);
        if let Some(group) = self.groups.iter_mut().find(|group| group.signature == signature) {
            group.add(outcome);
        } else if self.groups.len() < MOST_GROUPS {
            let mut group = FailureGroup { signature, first: Vec::new(), count: 0, skipped: Vec::new() };
            group.add(outcome);
            self.groups.push(group);
        } else {
            self.others += 1;
        }
    }

    pub fn write(&self, out: &mut dyn Write, header: &Header, flags: &Flags) -> io::Result<()> {
        let spare = IN_FULL.saturating_sub(self.groups.len());
        for (at, group) in self.groups.iter().take(IN_FULL).enumerate() {
            // Another difference is worth seeing; the same error or stale golden again is not.
            let gets_spare = at == 0 && group.first[0].status == Status::Differ;
            let shown = if gets_spare { group.first.len().min(1 + spare) } else { 1 };
            group.write_in_full(out, shown, header, flags)?;
            writeln!(out)?;
        }
        if self.groups.len() <= IN_FULL {
            return Ok(());
        }
        for group in &self.groups[IN_FULL..] {
            group.write_in_brief(out, header)?;
        }
        if self.others > 0 {
            writeln!(out, "and {} of other kinds", counted(self.others, "failure"))?;
        }
        writeln!(out)
    }
}

impl FailureGroup {
    fn add(&mut self, outcome: &Outcome) {
        self.count += 1;
        if self.first.len() < KEPT_PER_GROUP {
            self.first.push(outcome.clone());
        }
        for error in &outcome.errors {
            self.count_if_skipped(error);
        }
    }

    fn count_if_skipped(&mut self, EngineError { engine, cause, .. }: &EngineError) {
        let Cause::Skipped { failures, last } = cause else { return };
        match self.skipped.iter_mut().find(|skipped| skipped.engine == *engine) {
            Some(skipped) => skipped.count += 1,
            None => {
                self.skipped.push(SkippedCases { engine: engine.clone(), reason: last.repeated(*failures), count: 1 });
            }
        }
    }

    /// Shows the first `shown` cases, and counts the rest.
    fn write_in_full(&self, out: &mut dyn Write, shown: usize, header: &Header, flags: &Flags) -> io::Result<()> {
        for (at, outcome) in self.first[..shown].iter().enumerate() {
            if at > 0 {
                writeln!(out)?;
            }
            failure::write_case(out, outcome, header, flags)?;
        }
        let more = self.count - shown as u64;
        if more > 0 {
            let mut ids: Vec<String> = self.first[shown..].iter().map(|outcome| printable(&outcome.id)).collect();
            if self.count > self.first.len() as u64 {
                ids.push("…".into());
            }
            let line = format!("  and {} more like it: {}", grouped(more), ids.join(", "));
            writeln!(out, "{}", clip(&line, 0, WIDTH))?;
        }
        for SkippedCases { engine, reason, count } in &self.skipped {
            let cases = if *count == 1 { "case was".into() } else { format!("{} cases were", grouped(*count)) };
            screen::wrapped(out, "  ", "    ", &printable(format!("{engine} {reason}, so its other {cases} skipped")))?;
        }
        Ok(())
    }

    fn write_in_brief(&self, out: &mut dyn Write, header: &Header) -> io::Result<()> {
        let first = &self.first[0];
        let mut line = format!("{} {}", first.status.name().to_uppercase(), printable(&first.id));
        if self.count > 1 {
            line += &format!(" and {} like it", grouped(self.count - 1));
        }
        if first.order.as_deref().and_then(OrderFinding::dependence).is_some() {
            line += ", after earlier cases";
        }
        line += &format!(": {}", failure::headline(first, header));
        writeln!(out, "{}", clip(&line, 0, 2 * WIDTH))
    }
}
