//! Turns printed lines into canonical lines. It opens no file.
//!
//! Exact numbers are rounded, then negative zeros are folded, then the user's rules apply in order.

pub mod alike;
mod apply;
pub mod braces;
mod decimal;
mod digit_blind;
mod document;
pub mod exact;
pub mod fields;
mod groups;
mod json;
pub mod line;
mod matching;
mod normaliser;
pub mod number;
mod numbers_in;
pub mod order;
mod quantity;
pub mod reader;
mod rebuild;
mod rewrite;
pub mod rule;
mod scan;
pub mod set;
#[cfg(test)]
mod tests;
pub mod token;
pub mod zero;

pub use apply::{LineStatus, RuleContext};
pub use json::canonical::canonical_json;
pub use normaliser::{Normaliser, Reading};
pub use numbers_in::names_its_numbers;
