//! Says what is wrong with a YAML file in the user's terms, where the library would use a parser's.

use regex::Regex;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error as YamlError, MessageFormatter, UserMessageFormatter};

use super::document::{Document, span_of};
use crate::error::Error;
use crate::limits;
use crate::text::{grouped, mebibytes};

pub fn explain(error: &YamlError, document: &Document) -> Error {
    let cause = error.original_error();
    let span = cause.location().or(error.location()).map(|at| span_of(at, &document.text)).unwrap_or_default();
    let explained = reword(cause);
    let text = &*document.text;
    if matches!(cause, YamlError::Budget { .. } | YamlError::DuplicateMappingKey { .. }) {
        return document.locate(span, explained);
    }
    let at = text.floor_char_boundary(span.start as usize);
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    // After a plain value, the parser blames the line before the tab.
    let searched = if explained.message().ends_with("a tab") { usize::MAX } else { 1 };
    let mut lines = text[line_start..].lines().take(searched);
    if let Some(line) = lines.find(|line| line[..line.len() - line.trim_start().len()].contains('\t')) {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        return document.error_at(start, "YAML can't be indented with a tab").help("indent with spaces");
    }
    let line = text[line_start..].lines().next().unwrap_or("");
    document.locate(span, unquoted_placeholder(line, &text[at..]).unwrap_or(explained))
}

/// Finds a placeholder where the parser stopped, or else one that starts a value on that line.
fn unquoted_placeholder(line: &str, from_error: &str) -> Option<Error> {
    let find = |pattern, text| Some(Regex::new(pattern).expect("a valid pattern").captures(text)?.get(1)?.as_str());
    let placeholder =
        find(r"^(\{\w+\})", from_error).or_else(|| find(r#"^[^"']*?(?:: +|- +|\[ *|, *)(\{\w+\})"#, line))?;
    let error = Error::new(format!("YAML reads an unquoted `{placeholder}` as a map"));
    Some(error.help(format!("put the whole value in quotes, as in \"{placeholder}\"")))
}

fn reword(cause: &YamlError) -> Error {
    let expanded_past =
        |limit: String| Error::new(format!("the file, with its aliases expanded, is past the limit of {limit}"));
    match cause {
        YamlError::SerdeUnknownField { field, expected, .. } => {
            Error::new(format!("unknown key `{field}`")).nearest(field, expected.iter().copied())
        }
        YamlError::SerdeMissingField { field, .. } => Error::new(format!("the key `{field}` is missing")),
        YamlError::DuplicateMappingKey { key, .. } => {
            Error::new(format!("the key `{}` is repeated", key.as_deref().unwrap_or("")))
        }
        YamlError::MultipleDocuments { .. } => Error::new("the file holds more than one YAML document"),
        YamlError::Eof { .. } => Error::new("the file is empty"),
        YamlError::Unexpected { expected: "mapping start", .. } => Error::new("expected a map, such as `key: value`"),
        YamlError::Unexpected { expected: "sequence start", .. } => Error::new("expected a list, such as `[a, b]`"),
        YamlError::Unexpected { expected: "string scalar", .. } => Error::new("expected text, not a list or a map"),
        YamlError::InvalidScalar { ty: "u8", .. } => Error::new("expected a whole number from 0 to 255"),
        YamlError::InvalidScalar { ty: "u64" | "usize", .. } => Error::new("expected a whole number, 0 or more"),
        YamlError::UnknownAnchor { .. } => {
            Error::new("`*` starts an alias, but no anchor above has this name").help("put a glob in quotes")
        }
        YamlError::UnsupportedTag { .. } => {
            Error::new("`!` starts a tag, and this one is unknown").help("put the value in quotes")
        }
        YamlError::Budget { breach: BudgetBreach::Depth { .. }, .. } => too_deep(),
        YamlError::Budget {
            breach: BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. },
            ..
        } => expanded_past(mebibytes(limits::YAML_BYTES as u64)),
        YamlError::Budget { breach: BudgetBreach::RecordedAnchorEvents { .. }, .. } => {
            expanded_past(format!("{} values under anchors", grouped(limits::ANCHORED_VALUES as u64)))
        }
        YamlError::Budget { .. } | YamlError::AliasReplayLimitExceeded { .. } => {
            expanded_past(format!("{} values", grouped(limits::YAML_VALUES as u64)))
        }
        _ => match UserMessageFormatter.format_message(cause) {
            message if message.contains("recursion limit") => too_deep(),
            message if message.starts_with("mapping values are not allowed") => {
                Error::new("a key can't start here").help("check the indentation, or quote text that holds `: `")
            }
            message => Error::new(message),
        },
    }
}

fn too_deep() -> Error {
    Error::new(format!("the nesting is deeper than the limit of {}", limits::NESTING))
}
