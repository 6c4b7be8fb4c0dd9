//! Reads the shards' JSON back, and replays it as the one stream that an unsharded run would have given.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{Rest, VERSION};
use crate::error::{Context, Error, Exit, Result};
use crate::run::Report;
use crate::run::outcome::{Header, Outcome, Summary};
use crate::run::shard::Shard;
use crate::run::tally::Tally;

/// A report's file, read but not yet parsed.
pub struct Saved {
    name: String,
    json: String,
}

#[derive(Deserialize)]
struct Start<'a> {
    version: u32,
    exit: u8,
    #[serde(borrow)]
    cases: Vec<&'a RawValue>,
}

struct Part<'a> {
    name: &'a str,
    shard: Shard,
    start: Start<'a>,
    rest: Rest,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        Ok(Self { json: std::fs::read_to_string(path).context(|| format!("can't read {name}"))?, name })
    }

    fn parse(&self) -> Result<Part<'_>> {
        let refuse = |why: &str| Error::new(format!("{} {why}", self.name));
        let damaged = |error| refuse(&format!("is not a whole parity report; its run may have been killed ({error})"));
        let start: Start = serde_json::from_str(&self.json).map_err(damaged)?;
        if start.version != VERSION {
            return Err(refuse(&format!("has version {}, and this parity reads {VERSION}", start.version)));
        }
        if start.exit >= Exit::NoVerdict as u8 {
            return Err(refuse("is from a run that gave no verdict"));
        }
        // The cases are cut out first: they are nearly all of the file, and a flattened header would buffer them.
        let span = start.cases.first().zip(start.cases.last()).map(|(first, last)| {
            let offset = |text: &str| text.as_ptr().addr() - self.json.as_ptr().addr();
            offset(first.get())..offset(last.get()) + last.get().len()
        });
        let span = span.unwrap_or(0..0);
        let rest: Rest =
            serde_json::from_str(&[&self.json[..span.start], &self.json[span.end..]].concat()).map_err(damaged)?;
        let shard =
            rest.header.shard.filter(Shard::is_valid).ok_or_else(|| refuse("is not from a run with `--shard`"))?;
        if start.cases.len() as u64 != rest.header.cases() {
            return Err(refuse(&format!("has {} of its shard's {} cases", start.cases.len(), rest.header.cases())));
        }
        Ok(Part { name: &self.name, shard, start, rest })
    }
}

pub fn merge(saved: &[Saved], report: &mut dyn Report) -> Result<Summary> {
    let started = std::time::Instant::now();
    let mut parts = saved.iter().map(Saved::parse).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.shard.index);
    check_complete(&parts)?;
    let header = Header { shard: None, plan: None, ..parts[0].rest.header.clone() };
    let (selected, suites, known) = (header.selected as usize, header.suites.len(), header.known_failures.len());
    let mut tally = Tally::new(header, report);
    for position in 0..selected {
        let Part { name, start, .. } = &parts[position % parts.len()];
        let outcome = serde_json::from_str(start.cases[position / parts.len()].get()).ok();
        let fits = |outcome: &Outcome| {
            outcome.suite < suites
                && outcome.known.iter().all(|mark| mark.entry < known)
                && outcome.differences.iter().all(|one| !one.sources.is_empty())
        };
        tally.push(outcome.filter(fits).ok_or_else(|| Error::new(format!("{name} holds a damaged case")))?)?;
    }
    let mut faults = Vec::new();
    for fault in parts.iter().flat_map(|part| &part.rest.faults) {
        faults.extend((!faults.contains(fault)).then(|| fault.clone()));
    }
    let times = parts.iter().flat_map(|part| part.rest.times.clone()).collect();
    let mut summary = tally.finish(faults, times, started.elapsed())?;
    if parts.iter().any(|part| part.start.exit != Exit::Holds as u8) {
        summary.exit = Exit::Fails;
    }
    report.finish(&summary)?;
    Ok(summary)
}

/// `parts` is in order of shard.
fn check_complete(parts: &[Part]) -> Result<()> {
    let first = &parts[0];
    for (part, next) in parts.iter().zip(&parts[1..]) {
        let (one, other) = (&part.rest.header, &next.rest.header);
        let clash = match () {
            () if part.shard.count != next.shard.count => "split the run into different numbers of shards".into(),
            () if (&one.plan, one.selected, &one.orphans) != (&other.plan, other.selected, &other.orphans) => {
                "come from different suites, goldens or engines".into()
            }
            () if part.shard == next.shard => format!("are both shard {}/{}", part.shard.index, part.shard.count),
            () => continue,
        };
        return Err(Error::new(format!("{} and {} {clash}", part.name, next.name)));
    }
    match (1..=first.shard.count)
        .find(|&index| parts.get(index as usize - 1).is_none_or(|part| part.shard.index != index))
    {
        Some(missing) => Err(Error::new(format!("the report of shard {missing}/{} is missing", first.shard.count))),
        None => Ok(()),
    }
}
