//! Turns one case's answers into its outcome.

pub mod bits;
pub mod expectations;
pub mod inspection;
pub mod lineup;
pub mod normalised;
pub mod order;
pub mod outcome;
pub mod referee;
