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

const EACH_ITEM: &str = "[*]";

pub fn read_lines(document: &Document, table: &Table) -> Result<Vec<Fields>> {
    let lines = document.text.split(['\r', '\n']).filter(|line| !line.trim().is_empty() && !is_comment(line, table));
    let reader = JsonTableReader(document);
    let rows = lines.map(|line| reader.row(reader.parse(line)?, table)).collect::<Result<_>>();
    rows.map_err(|error| {
        let is_one_list = document.text.starts_with('[') && reader.parse::<&RawValue>(&document.text).is_ok();
        if is_one_list { error.help("the file is one JSON list, so give it the ending .json") } else { error }
    })
}

pub fn read_whole(document: &Document, table: &Table) -> Result<Vec<Fields>> {
    let reader = JsonTableReader(document);
    let whole: &RawValue = reader.parse(&document.text)?;
    let found = match &table.at {
        Some(path) => reader.descend(whole, path)?,
        None => vec![whole],
    };
    let is_each_item = table.at.as_ref().is_some_and(|path| path.ends_with(EACH_ITEM));
    let mut rows = Vec::new();
    for value in found {
        if is_each_item && (table.columns.is_some() || !value.get().starts_with('[')) {
            rows.push(reader.row(value, table)?);
        } else if value.get().starts_with('[') {
            for row in reader.parse::<Vec<&RawValue>>(value.get())? {
                rows.push(reader.row(row, table)?);
            }
        } else {
            let error = reader.error(value.get(), "expected a list of rows");
            return Err(error.help("`at` names the key that holds the list"));
        }
    }
    Ok(rows)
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

    /// The values at `path` in `value`. A key that holds dots or brackets wins over what they would mean.
    fn descend(self, value: &'a RawValue, path: &str) -> Result<Vec<&'a RawValue>> {
        let text = value.get();
        if text.starts_with('[')
            && let Some((index, rest)) = path.strip_prefix('[').and_then(|path| path.split_once(']'))
        {
            let mut found = Vec::new();
            for item in self.items(text, index)? {
                found.extend(self.follow(item, rest)?);
            }
            return Ok(found);
        }
        let Pairs(pairs) = if text.starts_with('{') { self.object(text)? } else { Pairs::default() };
        let first_key = path.split(['.', '[']).next().unwrap_or(path);
        let ends = [path.len()].into_iter().chain(path.match_indices(['.', '[']).map(|(at, _)| at));
        for (name, rest) in ends.map(|end| path.split_at(end)) {
            if let Some((_, inner)) = pairs.iter().find(|(key, _)| key == name) {
                return self.follow(inner, rest);
            }
        }
        if path.starts_with('[') {
            return Err(self.error(text, format!("`at` goes on with `{path}`, but this is no list")));
        }
        let error = self.error(text, format!("there is no key `{first_key}` here"));
        if text.starts_with('[') {
            return Err(error.help("this is a list; `[*]` leads into each of its items"));
        }
        Err(error.nearest(first_key, pairs.iter().map(|(key, _)| key.as_str())))
    }

    /// `rest` is what is left of a path after a key or an index.
    fn follow(self, value: &'a RawValue, rest: &str) -> Result<Vec<&'a RawValue>> {
        if rest.is_empty() { Ok(vec![value]) } else { self.descend(value, rest.strip_prefix('.').unwrap_or(rest)) }
    }

    /// The items of the list `text` that `index` picks: `*`, or a number from 0.
    fn items(self, text: &'a str, index: &str) -> Result<Vec<&'a RawValue>> {
        let items: Vec<&RawValue> = self.parse(text)?;
        if index == "*" {
            return Ok(items);
        }
        let item = index.parse().ok().and_then(|place: usize| items.get(place));
        item.map(|item| vec![*item]).ok_or_else(|| self.error(text, format!("this list has no item `[{index}]`")))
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
