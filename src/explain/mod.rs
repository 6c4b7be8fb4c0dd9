//! Says where sources differ, and why they probably do.

pub mod align;
pub mod difference;
pub mod gap;
pub mod hint;
pub mod mark;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod trace;
mod unordered;
pub mod unrounded;
