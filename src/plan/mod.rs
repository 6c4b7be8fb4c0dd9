//! Works out what a run will do, and finds what would end it with no verdict. Nothing here starts a process.

mod inputs;
pub mod known;
mod planner;
mod request;
pub mod shard;
mod unused;
mod work;

pub use planner::{Orphans, Plan, PlannedSuite};
pub use request::{Goldens, RunRequest};
pub use unused::require_everything_counts;
pub use work::{SuiteId, SuiteWork};
