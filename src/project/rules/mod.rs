//! What a `compare:` block may say.

mod field_path;
mod patterns;
mod tolerance;
mod written;

use std::sync::Arc;

use compact_str::CompactString;
use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::At;
use super::yaml::schema;
pub use field_path::{FieldPath, PathStep};
pub use patterns::{FileGlobs, ReplaceWith, WithPiece};
pub use tolerance::{NumberFormat, Tolerance, decimal};
use written::WrittenRule;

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

/// What a rule selects, and what it does there. A selector that is absent selects everything.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenRule")]
pub struct Rule {
    pub files: Option<FileGlobs>,
    pub engines: Vec<String>,
    pub lines: Option<Regex>,
    pub columns: Option<Columns>,
    pub fields: Vec<FieldPath>,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// It only gives names, by its `columns` or its named groups.
    NameFields,
    Ignore,
    Replace(Regex, ReplaceWith),
    Json,
    Round(usize),
    Tolerance(Tolerance),
    /// `numbers: value`.
    NumberValues,
    Unordered,
}

#[derive(Clone, Debug)]
pub struct Columns {
    /// `None` if the first line gives them.
    pub names: Option<Arc<[CompactString]>>,
    /// `None` for white space.
    pub delimiter: Option<String>,
}

impl Rule {
    /// The names of the capture groups in its `match`.
    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flat_map(Regex::capture_names).flatten()
    }
}

impl Action {
    /// The key that asks for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NameFields => "fields",
            Self::Ignore => "ignore",
            Self::Replace(..) => "replace",
            Self::Json => "json",
            Self::Round(_) => "round",
            Self::Tolerance(_) => "tolerance",
            Self::NumberValues => "numbers",
            Self::Unordered => "unordered",
        }
    }
}

schema!(Rule, "Rule", WrittenRule::json_schema);
