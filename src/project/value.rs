//! A case's input values. They keep the text that the user wrote, all the way to the engines.

use std::path::{Path, PathBuf};

use compact_str::CompactString;

use super::glob::relative;

/// Keys and their values, in the order written.
pub type Fields = Vec<(CompactString, Value)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Written as `null`, `~` or nothing at all.
    Null(CompactString),
    Bool(bool),
    /// A boolean or null as spreadsheets and Python write it, such as `TRUE` or `Null`. It is that value in JSON,
    /// and keeps its spelling in a placeholder.
    Keyword(CompactString),
    /// The text of a JSON number.
    Number(CompactString),
    Text(CompactString),
    /// An absolute path, which each reader gets relative to its own folder.
    Path(PathBuf),
    List(Vec<Value>),
    Map(Fields),
}

impl Value {
    /// An unquoted scalar or a table's cell.
    pub fn bare(text: &str) -> Self {
        match text {
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            "True" | "TRUE" | "False" | "FALSE" | "null" | "Null" | "NULL" => Self::Keyword(text.into()),
            _ if is_json_number(text) => Self::Number(text.into()),
            _ => Self::Text(text.into()),
        }
    }

    pub fn from_yaml(text: &str) -> Self {
        match text {
            "" | "~" | "null" => Self::Null(text.into()),
            _ => Self::bare(text),
        }
    }

    pub fn is_null(&self) -> bool {
        match self {
            Self::Null(_) => true,
            Self::Keyword(word) => word.eq_ignore_ascii_case("null"),
            _ => false,
        }
    }

    /// The first [`Self::Keyword`] in it.
    pub fn keyword(&self) -> Option<&str> {
        match self {
            Self::Keyword(word) => Some(word),
            Self::List(items) => items.iter().find_map(Self::keyword),
            Self::Map(fields) => fields.iter().find_map(|(_, value)| value.keyword()),
            _ => None,
        }
    }

    /// The same value, with each [`Self::Keyword`] in it as text.
    pub fn with_keywords_as_text(&self) -> Self {
        match self {
            Self::Keyword(word) => Self::Text(word.clone()),
            Self::List(items) => Self::List(items.iter().map(Self::with_keywords_as_text).collect()),
            Self::Map(fields) => {
                Self::Map(fields.iter().map(|(key, value)| (key.clone(), value.with_keywords_as_text())).collect())
            }
            other => other.clone(),
        }
    }

    /// The text of a scalar, for a setting that takes text.
    pub fn scalar_text(&self) -> Result<String, String> {
        match self {
            Self::List(_) => Err("expected text, not a list".into()),
            Self::Map(_) => Err("expected text, not a map; text that holds `: ` needs quotes".into()),
            _ => Ok(self.text(Path::new(""))),
        }
    }

    pub fn text(&self, folder: &Path) -> String {
        let mut text = String::new();
        self.write_text(folder, &mut text);
        text
    }

    /// What a template gets: a scalar as written, anything else as JSON.
    pub fn write_text(&self, folder: &Path, out: &mut String) {
        match self {
            Self::Null(text) | Self::Keyword(text) | Self::Number(text) | Self::Text(text) => out.push_str(text),
            Self::Path(path) => out.push_str(&relative(path, folder).to_string_lossy()),
            Self::Bool(_) | Self::List(_) | Self::Map(_) => {
                let mut json = Vec::new();
                self.write_json(folder, &mut json);
                out.push_str(&String::from_utf8_lossy(&json));
            }
        }
    }

    pub fn write_json(&self, folder: &Path, out: &mut Vec<u8>) {
        match self {
            Self::Null(_) => out.extend_from_slice(b"null"),
            Self::Bool(value) => out.extend_from_slice(if *value { b"true" } else { b"false" }),
            Self::Keyword(word) => out.extend(word.bytes().map(|letter| letter.to_ascii_lowercase())),
            Self::Number(text) if !is_wide_integer(text) => out.extend_from_slice(text.as_bytes()),
            Self::Number(text) | Self::Text(text) => write_json_text(text, out),
            Self::Path(_) => write_json_text(&self.text(folder), out),
            Self::List(items) => {
                out.push(b'[');
                for (at, item) in items.iter().enumerate() {
                    if at > 0 {
                        out.push(b',');
                    }
                    item.write_json(folder, out);
                }
                out.push(b']');
            }
            Self::Map(fields) => {
                write_json_map(fields.iter().map(|(key, value)| (key.as_str(), value)), folder, out);
            }
        }
    }
}

/// The value that `name` stands for among `fields`. Dots lead into maps, unless a key itself holds them.
pub fn look_up<'a>(fields: impl Iterator<Item = (&'a str, &'a Value)> + Clone, name: &str) -> Option<&'a Value> {
    if let Some((_, value)) = fields.clone().find(|(key, _)| *key == name) {
        return Some(value);
    }
    fields.into_iter().find_map(|(key, value)| {
        let rest = name.strip_prefix(key)?.strip_prefix('.')?;
        let Value::Map(inner) = value else { return None };
        look_up_in(inner, rest)
    })
}

pub fn look_up_in<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    look_up(fields.iter().map(|(key, value)| (key.as_str(), value)), name)
}

/// Whether the placeholder `name` reads the input `key`, or a part of it.
pub fn reads_input(name: &str, key: &str) -> bool {
    name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn write_json_map<'a>(fields: impl Iterator<Item = (&'a str, &'a Value)>, folder: &Path, out: &mut Vec<u8>) {
    out.push(b'{');
    for (at, (key, value)) in fields.enumerate() {
        if at > 0 {
            out.push(b',');
        }
        write_json_text(key, out);
        out.push(b':');
        value.write_json(folder, out);
    }
    out.push(b'}');
}

pub fn write_json_text(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory");
}

fn is_json_number(text: &str) -> bool {
    text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && text.ends_with(|c: char| c.is_ascii_digit())
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Whether this is an integer beyond 2^53, which JavaScript would round.
pub fn is_wide_integer(number: &str) -> bool {
    let digits = number.strip_prefix('-').unwrap_or(number);
    digits.len() >= 16
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && !digits.parse::<u64>().is_ok_and(|size| size <= 1 << 53)
}
