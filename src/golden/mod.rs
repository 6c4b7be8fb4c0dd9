//! Goldens: one engine's canonical lines, kept in the repository as one more source.

pub mod format;
pub mod record;
pub mod store;
#[cfg(test)]
mod tests;

use compact_str::CompactString;
use indexmap::IndexMap;
use std::ops::Range;
use std::sync::Arc;

use crate::output::Output;

/// A suite's golden file. Its records' lines stay on disk until they are wanted.
pub struct Golden {
    pub content: Output,
    pub records: Records,
}

/// By case name, in the file's order.
pub type Records = IndexMap<CompactString, Record, foldhash::fast::RandomState>;

pub struct Record {
    pub facts: Facts,
    pub origin: Arc<RecordOrigin>,
    /// The line of the file that it starts on.
    pub line: u64,
    pub has_files: bool,
    body: Range<u64>,
}

/// Which engine, platform and version recorded something: what follows `recorded by` in a golden.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordOrigin {
    pub engine: CompactString,
    /// ` on linux-x86_64 with Swift version 6.0.3`. It is never compared.
    pub platform: String,
}

/// What must be known to compare a record's lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    pub input_hash: u64,
    /// Whether the engine printed exact numbers.
    pub exact: bool,
    /// The fingerprints of the rules that its lines have been through, with commas between.
    pub rules: CompactString,
}
