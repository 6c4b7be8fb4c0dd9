//! What the commands do with a plan: the gate, `diff`, `show` and `bless`. Each asks its engines through a `Runner`.

pub mod bless;
pub mod failed;
pub mod gate;
mod header;
pub mod inspect;
mod report;
mod runner;
mod setup;
pub mod summary;
pub mod tally;
pub mod trace;
pub mod unmatched;

pub use report::Report;
pub use runner::{Runner, RunnerOptions};
