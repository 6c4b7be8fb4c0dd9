//! Finds out whether a case fails only after other cases in one process, and after which.
//!
//! Nothing here turns a failure into a pass. An `exec` engine has a new process for each case, so the search never
//! runs it again: the answer that it gave stands in.

mod after_run;
mod confirm;
mod in_diff;
mod names;
mod probe;
mod search;
mod shorten;
mod time_limit;

pub use after_run::{FailedAnswers, Suspects};
pub use in_diff::DiffOrder;
