//! Loads the suites. Cases are never stored: each is worked out from its number when needed.

pub mod axis;
pub mod case;
pub mod file;
pub mod fuzz;
pub mod load;
mod model;
mod range;
pub mod select;
mod table;

pub use case::Case;
pub use model::{Entry, Expect, Suite};
