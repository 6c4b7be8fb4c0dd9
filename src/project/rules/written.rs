//! A rule's keys, and the ways in which they may go together.

use compact_str::CompactString;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::field_path::FieldPath;
use super::patterns::{FileGlobs, Pattern, ReplaceWith};
use super::rule::{Action, Columns, Rule};
use super::tolerance::Tolerance;
use crate::limits;
use crate::project::value::Value;
use crate::project::yaml::{Texts, present, schema};

const ACTIONS: &str = "`ignore`, `replace`, `json`, `round`, `tolerance`, `numbers` and `unordered`";

/// A rule has one of `ignore`, `replace`, `json`, `round`, `tolerance`, `numbers` and `unordered`, or only names fields.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenRule {
    /// Globs of the output files that it applies to.
    #[serde(default, deserialize_with = "present")]
    file: Option<Texts>,
    /// It applies only between two sources of which one is named here.
    #[serde(default, deserialize_with = "present")]
    engines: Option<Texts>,
    /// The lines that it applies to. Its named groups are fields.
    #[serde(rename = "match", default, deserialize_with = "present")]
    lines: Option<Pattern>,
    /// Names for the columns of a line, or `header` if the first line has them.
    #[serde(default, deserialize_with = "present")]
    columns: Option<WrittenColumns>,
    /// What stands between columns. The default is white space.
    #[serde(default, deserialize_with = "present")]
    delimiter: Option<String>,
    /// The columns, named groups or JSON paths that it applies to.
    #[serde(default, deserialize_with = "present")]
    field: Option<Texts>,
    /// Drops the field, else the line, else the file.
    #[serde(default)]
    ignore: bool,
    /// The text to replace.
    replace: Option<Pattern>,
    /// What replaces it. `$1` is the first capture group.
    with: Option<String>,
    /// In JSON, key order, spacing, line breaks and string escapes don't count.
    #[serde(default)]
    json: bool,
    /// Reads plain numbers as exact numbers with this many places.
    round: Option<usize>,
    /// Lets numbers differ by this much.
    tolerance: Option<Tolerance>,
    /// With `value`, a number's spelling doesn't count.
    numbers: Option<NumbersBy>,
    /// Lets neighbouring lines, or the items of a JSON list, come in any order.
    #[serde(default)]
    unordered: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum NumbersBy {
    Value,
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        WrittenRule::deserialize(yaml)?.try_into().map_err(de::Error::custom)
    }
}

schema!(Rule, "Rule", WrittenRule::json_schema);

impl TryFrom<WrittenRule> for Rule {
    type Error = String;

    fn try_from(mut written: WrittenRule) -> Result<Self, String> {
        let action = written.take_action()?;
        let columns = match (written.columns, written.delimiter) {
            (None, None) => None,
            (None, Some(_)) => return Err("`delimiter` goes with `columns`".into()),
            (Some(WrittenColumns(names)), delimiter) => {
                delimiter.as_deref().map(check_delimiter).transpose()?;
                Some(Columns { names: names.map(Into::into), delimiter })
            }
        };
        let files = listed("file", written.file)?;
        let rule = Self {
            files: if files.is_empty() { None } else { Some(FileGlobs::new(files)?) },
            engines: listed("engines", written.engines)?,
            lines: written.lines.map(|Pattern(lines)| lines),
            columns,
            fields: listed("field", written.field)?.into_iter().map(FieldPath::new).collect(),
            action,
        };
        check_keys_fit(&rule)?;
        Ok(rule)
    }
}

impl WrittenRule {
    fn take_action(&mut self) -> Result<Action, String> {
        let replace = match (self.replace.take(), self.with.take()) {
            (Some(Pattern(pattern)), Some(with)) => {
                let with = ReplaceWith::new(with, &pattern)?;
                Some(Action::Replace(pattern, with))
            }
            (None, None) => None,
            _ => return Err("`replace` and `with` go together".into()),
        };
        if self.round.is_some_and(|places| places > limits::PLACES) {
            return Err(format!("`round` is past the limit of {} decimal places", limits::PLACES));
        }
        if let Some(tolerance) = &self.tolerance {
            tolerance.check()?;
        }
        let actions = [
            self.ignore.then_some(Action::Ignore),
            replace,
            self.json.then_some(Action::Json),
            self.round.map(Action::Round),
            self.tolerance.take().map(Action::Tolerance),
            self.numbers.take().map(|NumbersBy::Value| Action::NumberValues),
            self.unordered.then_some(Action::Unordered),
        ];
        let mut actions = actions.into_iter().flatten();
        let action = actions.next().unwrap_or(Action::NameFields);
        if actions.next().is_some() {
            return Err(format!("a rule needs exactly one of {ACTIONS}; write a rule for each"));
        }
        Ok(action)
    }
}

fn check_keys_fit(rule: &Rule) -> Result<(), String> {
    let names_fields = rule.columns.is_some() || rule.group_names().next().is_some();
    match rule.action {
        Action::NameFields if !names_fields || !rule.fields.is_empty() => {
            Err(format!("a rule needs exactly one of {ACTIONS}"))
        }
        Action::Json if rule.columns.is_some() || !rule.fields.is_empty() => {
            Err("`json` takes no `field` or `columns`; select its fields in a later rule".into())
        }
        Action::Ignore if rule.columns.is_some() && rule.fields.is_empty() => {
            Err("this would drop the whole line; say which of the `columns` to ignore, with `field`".into())
        }
        _ => Ok(()),
    }
}

fn check_delimiter(delimiter: &str) -> Result<(), String> {
    match delimiter {
        "" => Err("`delimiter` is empty".into()),
        r"\t" => Err(r#"for a tab, write `delimiter: "\t"`, in double quotes"#.into()),
        _ if delimiter.contains(['"', '\n']) => Err("`delimiter` can't hold a double quote or a newline".into()),
        _ => Ok(()),
    }
}

/// A selector's items. An empty list would look like no selector, which selects everything.
fn listed(key: &str, written: Option<Texts>) -> Result<Vec<String>, String> {
    match written {
        Some(Texts(items)) if items.is_empty() || items.iter().any(String::is_empty) => {
            Err(format!("`{key}` is empty"))
        }
        Some(Texts(items)) => Ok(items),
        None => Ok(Vec::new()),
    }
}

/// It has no names if it is `header`.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct WrittenColumns(Option<Vec<CompactString>>);

impl TryFrom<Value> for WrittenColumns {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::List(items) if !items.is_empty() => {
                let names = items.iter().map(|item| item.scalar_text().map(CompactString::from));
                Ok(Self(Some(names.collect::<Result<_, _>>()?)))
            }
            Value::Text(text) if text == "header" => Ok(Self(None)),
            _ => Err("`columns` is a list of names, or `header`".into()),
        }
    }
}

schema!(WrittenColumns, "Columns", |_| schemars::json_schema!({
    "anyOf": [{ "const": "header" }, { "type": "array", "items": { "type": ["string", "number", "boolean"] } }]
}));
