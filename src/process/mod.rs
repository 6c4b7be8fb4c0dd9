//! Runs other programs, and leaves none of them behind.

pub mod child;
pub mod cleanup;
pub mod piped;
pub mod stopwatch;
