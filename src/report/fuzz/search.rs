//! A search that has ended, as its reports need it.

use std::path::PathBuf;

use crate::error::Result;
use crate::fuzz::FuzzSummary;

pub struct FinishedSearch {
    pub fuzzed: FuzzSummary,
    /// The project's folder.
    pub root: PathBuf,
    /// The suite's file.
    pub file: String,
    /// What came of `--save`: the new case's line.
    pub saved: Option<Result<u32>>,
}
