//! Reads the table that `rows` names.

mod delimited;
mod json;

use std::path::Path;

use super::file::Table;
use crate::error::{Error, Result};
use crate::project::document::Document;
use crate::project::value::{Fields, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Delimited(u8),
    JsonLines,
    Json,
}

impl Format {
    pub fn of(table: &Table) -> Result<Self> {
        let ending = Path::new(&table.file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match (ending.as_str(), table.delimiter) {
            ("json" | "jsonl", Some(_)) => return Err(Error::new("a JSON table has no `delimiter`")),
            (_, Some(delimiter)) if delimiter.is_ascii() => Self::Delimited(delimiter as u8),
            (_, Some(_)) => return Err(Error::new("`delimiter` must be one ASCII character")),
            ("csv", _) => Self::Delimited(b','),
            ("tsv", _) => Self::Delimited(b'\t'),
            ("jsonl", _) => Self::JsonLines,
            ("json", _) => Self::Json,
            _ => {
                return Err(Error::new("`rows` reads .csv, .tsv, .jsonl and .json files")
                    .help("for another ending, give `file` and `delimiter`"));
            }
        };
        if table.at.is_some() && format != Self::Json {
            return Err(Error::new("`at` is for a .json file"));
        }
        if table.comment.as_deref() == Some("") {
            return Err(Error::new("`comment` is empty"));
        }
        Ok(format)
    }
}

pub fn read(document: &Document, table: &Table, format: Format) -> Result<Vec<Fields>> {
    let mut rows = match format {
        Format::Delimited(delimiter) => delimited::read(document, table, delimiter)?,
        Format::JsonLines => json::read_lines(document, table)?,
        Format::Json => json::read_whole(document, table)?,
    };
    for column in &table.strings {
        let mut found = rows.is_empty();
        for (_, value) in rows.iter_mut().flatten().filter(|(key, _)| key == column) {
            found = true;
            if matches!(value, Value::Number(_) | Value::Bool(_)) {
                *value = Value::Text(value.text(Path::new("")).into());
            }
        }
        if !found {
            let error = document.error_at(0, format!("`strings` names `{column}`, which is no column"));
            return Err(error.nearest(column, rows[0].iter().map(|(key, _)| key.as_str())));
        }
    }
    Ok(rows)
}

fn is_comment(line: &str, table: &Table) -> bool {
    table.comment.as_ref().is_some_and(|mark| line.starts_with(mark))
}

/// The first name that stands in `names` twice.
fn repeated<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = foldhash::HashSet::default();
    names.find(|name| !seen.insert(*name))
}
