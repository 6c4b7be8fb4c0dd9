//! What the commands do with a plan: the gate, `diff`, `show` and `bless`. Each asks its engines through a `Runner`.

pub mod bless;
pub mod cause;
mod confirm;
pub mod failed;
pub mod gate;
mod header;
mod hollow;
mod inspect;
mod kept;
mod order;
mod own_program;
mod page_work;
mod report;
mod retrace;
mod review;
mod runner;
mod same_answers;
mod setup;
mod stages;
pub mod summary;
pub mod tally;
pub mod trace;
pub mod unmatched;

pub use page_work::PageWork;
pub use report::Report;
pub use runner::{Precision, Runner, RunnerOptions};
pub use setup::SetupFiles;
pub use stages::{Stages, select_all};
