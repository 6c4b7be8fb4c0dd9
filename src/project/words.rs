//! Fills in a command's variables and placeholders, after it has been split into words.

use std::borrow::Cow;
use std::path::Path;

use super::command::Command;
use super::shell_script::refuse_shell_variables;
use super::template::Template;
use super::value::Value;
use crate::error::{Error, Result};
use crate::{environment, limits};

/// A command whose `${VAR}`s are filled in, and whose placeholders are not yet.
#[derive(Clone, Debug)]
pub struct Words(Vec<Template>);

impl Words {
    pub fn new(command: &Command) -> Result<Self> {
        refuse_shell_variables(command)?;
        command.0.iter().map(|word| with_variables(word)).collect::<Result<_>>().map(Self)
    }

    pub fn templates(&self) -> &[Template] {
        &self.0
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
        let (name, default) = match inside.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (inside, None),
        };
        template.append(Template::parse(&rest[..at]));
        match (environment::variable(name).filter(|value| !value.is_empty() || default.is_none()), default) {
            (Some(value), _) => template.push_text(value),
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
    for (at, brace) in text.match_indices(['{', '}']) {
        open = if brace == "{" { open + 1 } else { open - 1 };
        if open == 0 {
            return Some((&text[..at], &text[at + 1..]));
        }
        if open > limits::NESTING {
            break;
        }
    }
    None
}
