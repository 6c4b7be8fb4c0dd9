//! The one comparison that serves every kind of source. It streams.
//!
//! `files` pairs up the sources' files, and `part` compares each of those, by `lines` or by `bytes`.

mod advance;
pub mod bound;
mod bytes;
mod comparison;
pub mod files;
mod lines;
mod near;
mod needed;
pub mod outlier;
pub mod part;
mod prefix;
mod shortcuts;
mod skip;
pub mod source;
mod split;
#[cfg(test)]
mod tests;
pub mod tolerance;
pub mod witness;
mod worst;

pub use comparison::{Comparison, Divergence, MOST_FIELDS, SourceExcerpt};
#[cfg(any(test, fuzzing))]
pub use lines::compare;
pub use prefix::common_prefix;
