//! What a command asks for.

use super::shard::Shard;
use crate::project::EngineSet;
use crate::project::value::Fields;
use crate::suite::select::Filters;

pub struct RunRequest {
    pub filters: Filters,
    /// The engines that `--engine` and `--without` leave.
    pub engines: EngineSet,
    /// Inputs from `--set`. With any, goldens, `expect`, `refused` and known failures no longer apply.
    pub overrides: Fields,
    pub shard: Option<Shard>,
    pub goldens: Goldens,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goldens {
    Read,
    LeaveOut,
}

impl RunRequest {
    pub fn new(filters: Filters, engines: EngineSet, goldens: Goldens) -> Self {
        Self { filters, engines, overrides: Fields::new(), shard: None, goldens }
    }

    pub fn reads_goldens(&self) -> bool {
        self.goldens == Goldens::Read && self.overrides.is_empty()
    }
}
