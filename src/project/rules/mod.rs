//! What a `compare:` block may say.

mod field_path;
mod patterns;
mod rule;
mod tolerance;
mod written;

use schemars::JsonSchema;
use serde::Deserialize;

use super::document::At;
pub use field_path::{FieldPath, PathStep};
pub use patterns::{ReplaceWith, WithPiece};
pub use rule::{Action, Columns, Rule};
pub use tolerance::{NumberFormat, Tolerance, decimal};

/// How lines are normalised before they are compared.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// Whether `-0` equals `0`. The default is `fold`.
    pub negative_zero: Option<NegativeZero>,
    /// Set it to false for output in which `{0:.2}` is just text.
    pub exact_numbers: Option<bool>,
    /// Whether it counts that the last line has a newline. The default is `keep`.
    pub last_newline: Option<LastNewline>,
    /// Applied in order, after those of parity.yaml.
    #[serde(default)]
    pub rules: Vec<At<Rule>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NegativeZero {
    Fold,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LastNewline {
    Keep,
    Ignore,
}
