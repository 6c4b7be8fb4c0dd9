//! Replays the shards' reports as the one stream that an unsharded run would have given.

use std::collections::BTreeMap;
use std::time::Duration;

use super::shard_report::ShardReport;
use crate::engine::PatternUse;
use crate::error::{Error, Exit, Result};
use crate::judge::outcome::Outcome;
use crate::run::summary::{Header, Summary};
use crate::run::tally::Tally;
use crate::run::{Report, unmatched};

pub fn merge(mut parts: Vec<ShardReport>, report: &mut dyn Report) -> Result<Summary> {
    parts.sort_by_key(|part| part.shard.index);
    check_complete(&parts)?;
    let header = &parts[0].rest.header;
    let mut tally = Tally::new(
        Header {
            shard: None,
            share: None,
            plan: None,
            program_files: Default::default(),
            output_patterns: PatternUse::default(),
            ..header.clone()
        },
        report,
    );
    push_in_order(&parts, &mut tally)?;
    let mut faults = Vec::new();
    for fault in parts.iter().flat_map(|part| &part.rest.faults) {
        if !faults.contains(fault) {
            faults.push(fault.clone());
        }
    }
    let times = parts.iter().flat_map(|part| part.rest.times.clone()).collect();
    let slowest = parts.iter().filter_map(|part| part.rest.microseconds).max().unwrap_or(0);
    let mut summary = tally.finish(faults, times, Duration::from_micros(slowest))?;
    summary.idle_rules = parts[0].rest.idle_rules.clone();
    summary.idle_rules.retain(|rule| parts.iter().all(|part| part.rest.idle_rules.contains(rule)));
    if parts.iter().any(|part| part.failed) {
        summary.exit = Exit::Fails;
    }
    let mut patterns = PatternUse::default();
    for part in &parts {
        patterns.add(&part.rest.header.output_patterns);
    }
    if let Some(pattern) = patterns.first_unmatched().filter(|_| summary.exit == Exit::Holds) {
        return Err(unmatched::error(pattern));
    }
    report.finish(&summary)?;
    Ok(summary)
}

/// Gives `tally` the cases of all `parts`, in the order of a whole run.
fn push_in_order(parts: &[ShardReport], tally: &mut Tally) -> Result<()> {
    let mut readers: Vec<_> = parts.iter().map(|part| part.cases.lines()).collect();
    // The next case of each shard, and that shard's place.
    let mut next = BTreeMap::new();
    let mut read = |place: usize, next: &mut BTreeMap<_, _>| -> Result<()> {
        let Some(json) = readers[place].next()? else { return Ok(()) };
        let damaged = || Error::new(format!("{} holds a damaged case", parts[place].name));
        let outcome = serde_json::from_slice(json).ok().filter(|outcome| fits(outcome, &parts[0].rest.header));
        let mut outcome: Outcome = outcome.ok_or_else(damaged)?;
        let key = (outcome.suite, outcome.number.take().ok_or_else(damaged)?);
        next.insert(key, (place, outcome)).map_or(Ok(()), |_| Err(damaged()))
    };
    for place in 0..parts.len() {
        read(place, &mut next)?;
    }
    while let Some((_, (place, outcome))) = next.pop_first() {
        tally.push(outcome)?;
        read(place, &mut next)?;
    }
    Ok(())
}

/// Whether the reports can rely on `outcome` as they do on one that was made here.
fn fits(outcome: &Outcome, header: &Header) -> bool {
    outcome.suite.place() < header.suites.len()
        && outcome.known.iter().all(|mark| mark.entry < header.known_failures.len())
        && outcome.differences.iter().all(|difference| !difference.sources.is_empty())
}

/// `parts` is in order of shard.
fn check_complete(parts: &[ShardReport]) -> Result<()> {
    let first = &parts[0];
    for (at, part) in parts.iter().enumerate() {
        for later in &parts[at + 1..] {
            if let Some(clash) = clash(part, later) {
                return Err(Error::new(format!("{} and {} {clash}", part.name, later.name)));
            }
        }
    }
    let count = first.shard.count;
    for index in 1..=count {
        if parts.get(index as usize - 1).is_none_or(|part| part.shard.index != index) {
            return Err(Error::new(format!("the report of shard {index}/{count} is missing")));
        }
    }
    Ok(())
}

/// Why two reports can't be of one run.
fn clash(one: &ShardReport, other: &ShardReport) -> Option<String> {
    if one.shard.count != other.shard.count {
        return Some("split the run into different numbers of shards".into());
    }
    let own = &one.rest.header;
    let others = &other.rest.header;
    if own.bits != others.bits {
        return Some("differ in whether they were run with `--bits`".into());
    }
    let origin = "come from different suites, goldens or engines";
    for (name, hash) in &own.program_files {
        if others.program_files.get(name).is_some_and(|other_hash| other_hash != hash) {
            return Some(format!("{origin}: {name} differs"));
        }
    }
    if own.plan != others.plan || own.selected != others.selected || own.orphans != others.orphans {
        return Some(origin.into());
    }
    (one.shard == other.shard).then(|| format!("are both shard {}/{}", one.shard.index, one.shard.count))
}
