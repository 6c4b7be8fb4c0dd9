//! JSON and JSON Lines, with every number's text kept.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::names::{is_comment, repeated};
use crate::error::{Error, Result};
use crate::limits;
use crate::project::document::Document;
use crate::project::value::{Fields, Value};
use crate::project::yaml::Pairs;
use crate::suite::file::Table;

pub fn read_lines(document: &Document, table: &Table) -> Result<Vec<Fields>> {
    let lines = document.text.lines().filter(|line| !line.trim().is_empty() && !is_comment(line, table));
    let reader = JsonTableReader(document);
    lines.map(|line| reader.row(reader.parse(line)?, table)).collect()
}

pub fn read_whole(document: &Document, table: &Table) -> Result<Vec<Fields>> {
    let reader = JsonTableReader(document);
    let mut rows: &RawValue = reader.parse(&document.text)?;
    if let Some(path) = &table.at {
        rows = reader.descend(rows, path)?;
    }
    if !rows.get().starts_with('[') {
        return Err(reader.error(rows.get(), "expected a list of rows").help("`at` names the key that holds the list"));
    }
    reader.parse::<Vec<&RawValue>>(rows.get())?.into_iter().map(|row| reader.row(row, table)).collect()
}

/// Every `part` that it is given is a slice of the document, which is how errors find their line.
#[derive(Clone, Copy)]
struct JsonTableReader<'a>(&'a Document);

impl<'a> JsonTableReader<'a> {
    fn error(self, part: &str, message: impl std::fmt::Display) -> Error {
        self.0.error_at(part.as_ptr().addr() - self.0.text.as_ptr().addr(), message)
    }

    fn parse<T: Deserialize<'a>>(self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let line = part.split_inclusive('\n').nth(error.line().saturating_sub(1)).unwrap_or(&part[part.len()..]);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            self.error(
                &line[line.floor_char_boundary(error.column().saturating_sub(1))..],
                format!("bad JSON: {cause}"),
            )
        })
    }

    /// The value at `path` in `value`. A key that holds dots wins over nested keys.
    fn descend(self, mut value: &'a RawValue, mut path: &str) -> Result<&'a RawValue> {
        loop {
            let text = value.get();
            let Pairs(pairs) = if text.starts_with('{') { self.object(text)? } else { Pairs::default() };
            let find = |name: &str| pairs.iter().find(|(key, _)| key == name).map(|(_, value)| *value);
            if let Some(found) = find(path) {
                return Ok(found);
            }
            if let Some((first, rest)) = path.split_once('.')
                && let Some(inner) = find(first)
            {
                value = inner;
                path = rest;
            } else {
                let error = self.error(text, format!("there is no key `{path}` here"));
                return Err(error.nearest(path, pairs.iter().map(|(key, _)| key.as_str())));
            }
        }
    }

    fn object(self, text: &'a str) -> Result<Pairs<&'a RawValue>> {
        let pairs: Pairs<&RawValue> = self.parse(text)?;
        if let Some(key) = repeated(pairs.0.iter().map(|(key, _)| key.as_str())) {
            return Err(self.error(text, format!("the key `{key}` is repeated")));
        }
        Ok(pairs)
    }

    fn row(self, raw: &'a RawValue, table: &Table) -> Result<Fields> {
        match (self.value(raw, 0)?, &table.columns) {
            (Value::Map(fields), None) => Ok(fields),
            (Value::List(cells), Some(columns)) if cells.len() == columns.len() => {
                Ok(columns.iter().map(Into::into).zip(cells).collect())
            }
            (Value::List(_) | Value::Map(_), Some(columns)) => {
                Err(self.error(raw.get(), format!("with these `columns` a row must be a list of {}", columns.len())))
            }
            (only, Some(columns)) if columns.len() == 1 => Ok(vec![(columns[0].as_str().into(), only)]),
            _ => Err(self.error(raw.get(), "a row must be an object").help("for rows that are lists, give `columns`")),
        }
    }

    fn value(self, raw: &'a RawValue, depth: usize) -> Result<Value> {
        let text = raw.get();
        if depth > limits::NESTING {
            return Err(self.error(text, format!("the nesting is deeper than the limit of {}", limits::NESTING)));
        }
        Ok(match text.as_bytes()[0] {
            b'"' => Value::Text(self.parse(text)?),
            b'[' => {
                let items = self.parse::<Vec<&RawValue>>(text)?;
                Value::List(items.into_iter().map(|item| self.value(item, depth + 1)).collect::<Result<_>>()?)
            }
            b'{' => {
                let Pairs(pairs) = self.object(text)?;
                let fields = pairs.into_iter().map(|(key, value)| Ok((key, self.value(value, depth + 1)?)));
                Value::Map(fields.collect::<Result<_>>()?)
            }
            _ => Value::from_yaml(text),
        })
    }
}
