//! One rule, once its keys are known to fit together.

use std::sync::Arc;

use compact_str::CompactString;
use regex::bytes::Regex;

use super::field_path::FieldPath;
use super::patterns::{FileGlobs, ReplaceWith};
use super::tolerance::Tolerance;

/// What a rule selects, and what it does there. A selector that is absent selects everything.
#[derive(Clone, Debug)]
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
    /// Its `match`, if that has capture groups.
    pub fn pattern_with_groups(&self) -> Option<&Regex> {
        self.lines.as_ref().filter(|pattern| pattern.captures_len() > 1)
    }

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
