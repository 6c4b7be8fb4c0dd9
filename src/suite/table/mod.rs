//! Reads the table that `rows` names.

mod delimited;
mod dialect;
pub mod filter;
mod json;
pub mod names;
pub mod wanted;

use std::path::Path;

use super::file::Table;
use crate::error::{Error, Result};
use crate::limits;
use crate::project::document::Document;
use crate::project::value::{Fields, Value};
use crate::text::grouped;
use dialect::Dialect;
use names::check_names;
use wanted::WantedColumns;

#[derive(Clone, Copy, PartialEq)]
pub enum TableFormat {
    Delimited(u8),
    JsonLines,
    Json,
}

impl TableFormat {
    pub fn of(table: &Table) -> Result<Self> {
        let ending = Path::new(&table.file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match (ending.as_str(), table.delimiter) {
            ("json" | "jsonl" | "ndjson", Some(_)) => return Err(Error::new("a JSON table has no `delimiter`")),
            (_, Some('"' | '\r' | '\n')) => return Err(Error::new("`delimiter` can't be a quote or a line end")),
            (_, Some(delimiter)) if delimiter.is_ascii() => Self::Delimited(delimiter as u8),
            (_, Some(_)) => return Err(Error::new("`delimiter` must be one ASCII character")),
            ("csv", _) => Self::Delimited(b','),
            ("tsv", _) => Self::Delimited(b'\t'),
            ("jsonl" | "ndjson", _) => Self::JsonLines,
            ("json", _) => Self::Json,
            _ => {
                return Err(Error::new("`rows` reads .csv, .tsv, .jsonl and .json files")
                    .help("for another ending, give `file` and `delimiter`"));
            }
        };
        if table.at.is_some() && format != Self::Json {
            return Err(Error::new("`at` is for a .json file"));
        }
        if table.quotes.is_some() && !matches!(format, Self::Delimited(_)) {
            return Err(Error::new("a JSON table has no `quotes`"));
        }
        if table.comment.is_some() && format == Self::Json {
            return Err(Error::new("a .json file has no `comment`"));
        }
        if table.comment.as_deref() == Some("") {
            return Err(Error::new("`comment` is empty"));
        }
        if let Some(columns) = &table.columns {
            if columns.iter().all(String::is_empty) {
                return Err(Error::new("`columns` names no column"));
            }
            check_names(columns.iter().map(String::as_str))?;
        }
        Ok(format)
    }
}

pub fn read(document: &Document, table: &Table, format: TableFormat, wanted: &WantedColumns) -> Result<Vec<Fields>> {
    check_size(document, format)?;
    let mut rows = match format {
        TableFormat::Delimited(usual) => read_delimited(document, table, Dialect::of(document, table, usual, wanted)?)?,
        TableFormat::JsonLines => json::read_lines(document, table)?,
        TableFormat::Json => json::read_whole(document, table)?,
    };
    wanted.respell(&mut rows);
    for column in &table.strings {
        let mut found = rows.is_empty();
        for (_, value) in rows.iter_mut().flatten().filter(|(key, _)| key == column) {
            found = true;
            if matches!(value, Value::Number(_) | Value::Bool(_) | Value::Keyword(_)) {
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

/// Spaces after separators are layout only where they can't be read as part of the values.
fn read_delimited(document: &Document, table: &Table, dialect: Dialect) -> Result<Vec<Fields>> {
    if dialect.is_inferred {
        check_size(document, TableFormat::Delimited(dialect.delimiter))?;
    }
    delimited::read(document, table, dialect).or_else(|error| match dialect.without_spaces(document, table) {
        Some(closed_up) => delimited::read(&closed_up, table, dialect),
        None => Err(error),
    })
}

/// A value takes many times its bytes in memory, so they are counted first, by their separators.
fn check_size(document: &Document, format: TableFormat) -> Result<()> {
    let count = |byte| memchr::memchr_iter(byte, document.text.as_bytes()).count();
    let values = match format {
        TableFormat::Delimited(delimiter) => count(delimiter) + count(b'\n').max(count(b'\r')),
        TableFormat::JsonLines | TableFormat::Json => count(b',') + count(b'[') + count(b'{').max(count(b'\n')),
    };
    if values > limits::TABLE_VALUES {
        let limit = grouped(limits::TABLE_VALUES as u64);
        return Err(Error::new(format!("{} is past the limit of {limit} values", document.name)).help("split it"));
    }
    Ok(())
}
