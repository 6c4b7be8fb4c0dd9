//! Loads the suites. Cases are never stored: each is worked out from its number when needed.

mod axes;
pub mod axis;
pub mod case;
mod entry;
mod exit;
pub mod file;
pub mod fuzz;
pub mod line_ends;
pub mod load;
mod model;
mod op;
mod range;
pub mod select;
mod table;

pub use case::Case;
pub use exit::ExitCodes;
pub use model::{Entry, Suite};
pub use op::Op;
