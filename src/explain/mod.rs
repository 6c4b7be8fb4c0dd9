//! Says where sources differ, and why they probably do.

pub mod difference;
pub mod hint;
