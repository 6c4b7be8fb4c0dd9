//! What can be said of a failure only once all the others are known: whether its hint holds, and whether it depends
//! on earlier cases. Neither changes a status.

mod held;
mod hints;
mod last_run;
mod reruns;

pub use held::Review;
pub use last_run::LastFailedRun;
pub use reruns::{Rerun, RerunResult, add_finding, fail_alike};
