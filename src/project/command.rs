//! Commands as the user writes them. No shell runs: words are split once, and filled in afterwards.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use super::document::At;
use super::template::Template;
use super::value::Value;
use super::yaml::{Node, Pairs, Texts, schema};
use crate::error::{Error, Result};
use crate::limits;

/// A list of arguments, or a string split as a shell splits words.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Command(pub Vec<String>);

impl TryFrom<Value> for Command {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        let words = match value {
            Value::List(_) => Texts::try_from(value)?.0,
            line => split(&line.scalar_text()?)?,
        };
        if words.is_empty() { Err("the command is empty".into()) } else { Ok(Self(words)) }
    }
}

fn split(line: &str) -> std::result::Result<Vec<String>, String> {
    // shlex would take a line's continuation for an empty argument.
    let line = line.replace(" \\\n", " ");
    if let Some(operator) = shell_operator(&line) {
        return Err(format!("no shell runs this command, so `{operator}` won't work; use `sh -c '...'`"));
    }
    shlex::split(&line).ok_or_else(|| "the command has a quote that is never closed".into())
}

/// The first operator outside quotes. `a && b` would run only `a`, and seem to work.
fn shell_operator(line: &str) -> Option<String> {
    let is_operator = |word: &str| {
        matches!(word, "&&" | "||" | "|" | "&" | ";" | ">" | ">>" | "<")
            || ["2>", "&>", ">&", ">/", ">{"].iter().any(|redirection| word.starts_with(redirection))
    };
    // Each gets a mark in front, which starts a word after splitting only if no quote was open.
    let mark = |piece: &str| if is_operator(piece.trim_end()) { format!("\0{piece}") } else { piece.into() };
    let marked: String = line.split_inclusive(char::is_whitespace).map(mark).collect();
    shlex::split(&marked)?.iter().find_map(|word| word.strip_prefix('\0').map(Into::into))
}

/// The commands of a build: one a line of a string, or one list of arguments, or a list of commands.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Steps(pub Vec<Command>);

impl TryFrom<Value> for Steps {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        let commands = match value {
            Value::List(items) if are_commands(&items) => items,
            Value::Text(text) => {
                let text = text.replace("\\\n", " ");
                let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
                lines.map(|line| Value::Text(line.into())).collect()
            }
            one => vec![one],
        };
        commands.into_iter().map(Command::try_from).collect::<std::result::Result<_, _>>().map(Self)
    }
}

/// Tells a list of commands from one command's arguments, whose program may have a space in its path.
fn are_commands(items: &[Value]) -> bool {
    let has_words = |item: &Value| match item {
        Value::Text(text) => text.contains(' '),
        other => matches!(other, Value::List(_)),
    };
    let starts_with = |item: &Value, marks: &[char]| matches!(item, Value::Text(text) if text.starts_with(marks));
    match items {
        [first, rest @ ..] if starts_with(first, &['/', '$']) => !rest.is_empty() && items.iter().all(has_words),
        [first, rest @ ..] => has_words(first) && !rest.iter().any(|item| starts_with(item, &['-'])),
        [] => false,
    }
}

/// One setting for every op, or a map from op to setting.
#[derive(Clone, Debug)]
pub enum ByOp<T> {
    All(T),
    Each(Vec<(String, T)>),
}

impl<'de, T: TryFrom<Value, Error = String>> Deserialize<'de> for ByOp<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let read = |value| T::try_from(value).map_err(serde::de::Error::custom);
        match Node::<Vec<Value>, Pairs<Value>>::deserialize(deserializer)? {
            Node::Scalar(one) => read(one).map(Self::All),
            Node::List(words) => read(Value::List(words)).map(Self::All),
            Node::Map(Pairs(ops)) => {
                let read_op = |(op, value): (compact_str::CompactString, _)| match value {
                    Value::Null(_) => Err(serde::de::Error::custom(format!("the op `{op}` has no value"))),
                    value => Ok((op.into(), read(value)?)),
                };
                ops.into_iter().map(read_op).collect::<std::result::Result<_, _>>().map(Self::Each)
            }
        }
    }
}

impl<T> ByOp<T> {
    pub fn get(&self, op: &str) -> Option<&T> {
        match self {
            Self::All(setting) => Some(setting),
            Self::Each(ops) => ops.iter().find(|(name, _)| name == op).map(|(_, setting)| setting),
        }
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<ByOp<U>> {
        Ok(match self {
            Self::All(setting) => ByOp::All(convert(setting)?),
            Self::Each(ops) => {
                let convert_op = |(op, setting): &(String, T)| Ok((op.clone(), convert(setting)?));
                ByOp::Each(ops.iter().map(convert_op).collect::<Result<_>>()?)
            }
        })
    }
}

impl<T> At<ByOp<T>> {
    /// The setting for `op`. `key` names it in the error.
    pub fn require(&self, key: &str, op: &str) -> Result<&T> {
        self.get(op).ok_or_else(|| {
            Error::new(format!("`{key}` has nothing for the op `{op}`"))
                .help("add it, or leave this engine out of the suite's `engines`")
        })
    }
}

impl TryFrom<Value> for Template {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        value.scalar_text().map(Self::from)
    }
}

/// A command whose `${VAR}`s are filled in, and whose placeholders are not yet.
#[derive(Clone, Debug)]
pub struct Words(Vec<Template>);

impl Words {
    pub fn new(command: &Command) -> Result<Self> {
        command.0.iter().map(|word| with_variables(word)).collect::<Result<_>>().map(Self)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(Template::names)
    }

    /// The arguments. A list that is alone in a word becomes that many.
    pub fn fill<'v>(&self, folder: &Path, get: impl Fn(&str) -> Option<Cow<'v, Value>>) -> Result<Vec<String>> {
        let mut arguments = Vec::with_capacity(self.0.len());
        for word in &self.0 {
            if let Some(Value::List(items)) = word.lone_name().and_then(&get).as_deref() {
                arguments.extend(items.iter().map(|item| item.text(folder)));
            } else {
                arguments.push(fill_text(word, folder, &get)?);
            }
        }
        if arguments.is_empty() { Err(Error::new("the command is empty")) } else { Ok(arguments) }
    }
}

pub fn fill_text<'v>(
    template: &Template,
    folder: &Path,
    get: impl Fn(&str) -> Option<Cow<'v, Value>>,
) -> Result<String> {
    let mut text = String::new();
    template.fill(&mut text, |name, out| get(name).map(|value| value.write_text(folder, out)).is_some())?;
    Ok(text)
}

/// Parses `text`, and fills in `${VAR}` and `${VAR:-default}`. A default is a template, but a value never is.
pub fn with_variables(text: &str) -> Result<Template> {
    let mut template = Template::default();
    let mut rest = text;
    while let Some(at) = rest.match_indices("${").map(|(at, _)| at).find(|at| !rest[at + 2..].starts_with('{')) {
        let (inside, after) = up_to_closing_brace(&rest[at + 2..]).ok_or_else(|| {
            Error::new("a `${` is never closed").help("in a command, quote a default that holds a space")
        })?;
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, text)| (name, Some(text)));
        template.append(Template::parse(&rest[..at]));
        match (std::env::var(name).ok().filter(|value| !value.is_empty() || default.is_none()), default) {
            (Some(value), _) => template.push_text(&value),
            (None, Some(default)) => template.append(with_variables(default)?),
            (None, None) => {
                return Err(Error::new(format!("the environment variable {name} is not set")).help(format!(
                    "set it, or write `${{{name}:-default}}`; to leave it to a shell, write `${{{{{name}}}}}`"
                )));
            }
        }
        rest = after;
    }
    template.append(Template::parse(rest));
    Ok(template)
}

/// Splits `text`, which follows an opening brace, around the one that closes it.
fn up_to_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut open = 1;
    let (at, _) = text.match_indices(['{', '}']).find(|(_, brace)| {
        open = if *brace == "{" { open + 1 } else { open - 1 };
        open == 0 || open > limits::NESTING
    })?;
    (open == 0).then(|| (&text[..at], &text[at + 1..]))
}

schema!(Command, "Command", |_| schemars::json_schema!({
    "type": ["string", "array"],
    "items": { "type": ["string", "number", "boolean"] }
}));
schema!(Steps, "Steps", |_| schemars::json_schema!({ "type": ["string", "array"] }));
schema!(ByOp<Command>, "CommandByOp", by_op::<Command>);
schema!(ByOp<Template>, "TemplateByOp", by_op::<Template>);

fn by_op<T: schemars::JsonSchema>(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let one = generator.subschema_for::<T>();
    schemars::json_schema!({ "anyOf": [one, { "type": "object", "additionalProperties": one }] })
}
