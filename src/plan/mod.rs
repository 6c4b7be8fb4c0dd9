//! Works out what a run will do, and finds what would end it with no verdict. Nothing here starts a process.

mod engine_text;
mod inputs;
pub mod known;
mod planner;
mod request;
pub mod shard;
mod stage;
mod unused;
mod work;

pub use engine_text::is_slip_for;
pub use inputs::reaches_an_engine;
pub use planner::Planner;
pub use request::{Goldens, RunRequest};
pub use stage::{Orphans, Plan, PlannedSuite, more_than_one_case};
pub use unused::require_suites_count;
pub use work::{SuiteId, SuiteWork};
