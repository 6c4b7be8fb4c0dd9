//! Reads a shard's JSON back.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::json::{JsonSummary, VERSION};
use crate::error::{Error, ErrorContext, Exit, Result};
use crate::output::{Output, Spool};
use crate::plan::shard::Shard;
use crate::run::summary::Header;

/// One shard's report.
pub struct ShardReport {
    pub(super) name: String,
    pub(super) shard: Shard,
    pub(super) failed: bool,
    /// The JSON of one case on each line.
    pub(super) cases: Output,
    pub(super) rest: JsonSummary,
}

#[derive(Deserialize)]
struct ShardJson {
    version: u32,
    exit: u8,
    cases: SpooledCases,
    /// A run with no verdict has none.
    #[serde(flatten)]
    rest: Option<JsonSummary>,
}

/// Spools the cases as they are read, since they are nearly all of the file.
#[derive(Default)]
struct SpooledCases {
    lines: Spool,
    count: u64,
}

impl<'de> Deserialize<'de> for SpooledCases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for SpooledCases {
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

impl ShardReport {
    pub fn header(&self) -> &Header {
        &self.rest.header
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).context(|| format!("can't read {name}"))?;
        let refuse = |why: &str| Error::new(format!("{name} {why}"));
        let ShardJson { version, exit, cases, rest } =
            serde_json::from_reader(BufReader::new(file)).map_err(|error| {
                refuse(&format!("is not a whole parity report; its run may have been killed ({error})"))
            })?;
        if version != VERSION {
            return Err(refuse(&format!("has version {version}, and this parity reads {VERSION}")));
        }
        if exit >= Exit::NoVerdict as u8 {
            return Err(refuse("is from a run that gave no verdict"));
        }
        let not_sharded = || refuse("is not from a run with `--shard`");
        let rest = rest.ok_or_else(not_sharded)?;
        let shard = rest.header.shard.filter(Shard::is_valid).ok_or_else(not_sharded)?;
        if cases.count != rest.header.cases() {
            return Err(refuse(&format!("has {} of its shard's {} cases", cases.count, rest.header.cases())));
        }
        Ok(Self { name, shard, failed: exit != Exit::Holds as u8, cases: cases.lines.finish()?, rest })
    }
}
