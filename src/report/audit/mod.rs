//! The audits in words, one file per audit.

mod findings;
mod libm;
mod nudge;
mod phrases;
mod repeat;
mod ties;

pub use findings::{AuditReport, report};
