//! Turns one case's answers into its outcome.

pub mod lineup;
pub mod outcome;
pub mod referee;
