//! Reads the shards' JSON back, and replays it as the one stream that an unsharded run would have given.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;
use std::time::Instant;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::json::{Rest, VERSION};
use crate::engine::PatternUse;
use crate::error::{Error, ErrorContext, Exit, Result};
use crate::judge::outcome::Outcome;
use crate::output::{Output, Spool};
use crate::plan::shard::Shard;
use crate::run::summary::{Header, Summary};
use crate::run::tally::Tally;
use crate::run::{Report, unmatched};

/// One shard's report.
pub struct Saved {
    name: String,
    shard: Shard,
    failed: bool,
    /// The JSON of one case on each line.
    cases: Output,
    rest: Rest,
}

#[derive(Deserialize)]
struct Written {
    version: u32,
    exit: u8,
    cases: Cases,
    /// A run with no verdict has none.
    #[serde(flatten)]
    rest: Option<Rest>,
}

/// Spools the cases as they are read, since they are nearly all of the file.
#[derive(Default)]
struct Cases {
    lines: Spool,
    count: u64,
}

impl<'de> Deserialize<'de> for Cases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Cases {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of cases")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut cases: A) -> std::result::Result<Self, A::Error> {
        while let Some(case) = cases.next_element::<Box<RawValue>>()? {
            writeln!(self.lines, "{}", case.get().replace('\n', " ")).map_err(de::Error::custom)?;
            self.count += 1;
        }
        Ok(self)
    }
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).context(|| format!("can't read {name}"))?;
        let refuse = |why: &str| Error::new(format!("{name} {why}"));
        let Written { version, exit, cases, rest } =
            serde_json::from_reader(BufReader::new(file)).map_err(|error| {
                refuse(&format!("is not a whole parity report; its run may have been killed ({error})"))
            })?;
        if version != VERSION {
            return Err(refuse(&format!("has version {version}, and this parity reads {VERSION}")));
        }
        if exit >= Exit::NoVerdict as u8 {
            return Err(refuse("is from a run that gave no verdict"));
        }
        let sharded = rest.and_then(|rest| Some((rest.header.shard.filter(Shard::is_valid)?, rest)));
        let (shard, rest) = sharded.ok_or_else(|| refuse("is not from a run with `--shard`"))?;
        if cases.count != rest.header.cases() {
            return Err(refuse(&format!("has {} of its shard's {} cases", cases.count, rest.header.cases())));
        }
        Ok(Self { name, shard, failed: exit != Exit::Holds as u8, cases: cases.lines.finish()?, rest })
    }
}

pub fn merge(mut parts: Vec<Saved>, report: &mut dyn Report) -> Result<Summary> {
    let started = Instant::now();
    parts.sort_by_key(|part| part.shard.index);
    check_complete(&parts)?;
    let header = &parts[0].rest.header;
    let mut tally = Tally::new(
        Header {
            shard: None,
            plan: None,
            program_files: Default::default(),
            output_patterns: PatternUse::default(),
            ..header.clone()
        },
        report,
    );
    let mut cases: Vec<_> = parts.iter().map(|part| part.cases.lines()).collect();
    for turn in (0..parts.len()).cycle().take(header.selected as usize) {
        let outcome = cases[turn]
            .next()?
            .and_then(|json| serde_json::from_slice(json).ok())
            .filter(|outcome| fits(outcome, header));
        tally.push(outcome.ok_or_else(|| Error::new(format!("{} holds a damaged case", parts[turn].name)))?)?;
    }
    let mut faults = Vec::new();
    for fault in parts.iter().flat_map(|part| &part.rest.faults) {
        faults.extend((!faults.contains(fault)).then(|| fault.clone()));
    }
    let times = parts.iter().flat_map(|part| part.rest.times.clone()).collect();
    let mut summary = tally.finish(faults, times, started.elapsed())?;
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

/// Whether the reports can rely on `outcome` as they do on one that was made here.
fn fits(outcome: &Outcome, header: &Header) -> bool {
    outcome.suite.place() < header.suites.len()
        && outcome.known.iter().all(|mark| mark.entry < header.known_failures.len())
        && outcome.differences.iter().all(|difference| !difference.sources.is_empty())
}

/// `parts` is in order of shard.
fn check_complete(parts: &[Saved]) -> Result<()> {
    let first = &parts[0];
    for (at, part) in parts.iter().enumerate() {
        for later in &parts[at + 1..] {
            if let Some(clash) = clash(part, later) {
                return Err(Error::new(format!("{} and {} {clash}", part.name, later.name)));
            }
        }
    }
    match (1..=first.shard.count)
        .find(|&index| parts.get(index as usize - 1).is_none_or(|part| part.shard.index != index))
    {
        Some(missing) => Err(Error::new(format!("the report of shard {missing}/{} is missing", first.shard.count))),
        None => Ok(()),
    }
}

/// Why two reports can't be of one run.
fn clash(one: &Saved, other: &Saved) -> Option<String> {
    if one.shard.count != other.shard.count {
        return Some("split the run into different numbers of shards".into());
    }
    let [own, others] = [one, other].map(|part| &part.rest.header);
    let differs =
        |(name, hash): &(&String, &String)| others.program_files.get(*name).is_some_and(|other| other != *hash);
    let origin = "come from different suites, goldens or engines";
    if let Some((name, _)) = own.program_files.iter().find(differs) {
        return Some(format!("{origin}: {name} differs"));
    }
    if own.plan != others.plan || own.selected != others.selected || own.orphans != others.orphans {
        return Some(origin.into());
    }
    (one.shard == other.shard).then(|| format!("are both shard {}/{}", one.shard.index, one.shard.count))
}
