//! Measures what a green gate can't show. There is one file or folder per audit, and each gives plain data.

pub mod libm;
pub mod nudge;
pub mod repeat;
pub mod rerun;
pub mod result;
pub mod ties;
