//! Commands as the user writes them. No shell runs, so what only a shell would understand is refused.

use serde::Deserialize;

use super::value::Value;
use super::yaml::{Texts, schema};
use crate::error::Error;
use crate::platform::system::System;
use crate::platform::words::with_posix_backslashes;

/// Commands of a shell's own. Some systems have programs of these names, which change nothing.
const SHELL_BUILT_INS: [&str; 4] = ["cd", "export", "source", "umask"];

/// A list of arguments, or a string split as a shell splits words.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Command(pub Vec<String>);

impl TryFrom<Value> for Command {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let words = match value {
            Value::List(_) => Texts::try_from(value)?.0,
            line => split(&line.scalar_text()?)?,
        };
        match words.first() {
            None => Err("the command is empty".into()),
            Some(program) if SHELL_BUILT_INS.contains(&program.as_str()) => {
                Err(format!("no shell runs this command, so `{program}` won't work; use `cwd`, `env` or `sh -c '...'`"))
            }
            Some(_) => Ok(Self(words)),
        }
    }
}

fn split(line: &str) -> Result<Vec<String>, String> {
    // shlex would take a line's continuation for an empty argument.
    let line = line.replace(" \\\n", " ");
    let line = with_posix_backslashes(&line, System::THIS);
    refuse_shell_syntax(line.trim())?;
    shlex::split(&line).ok_or_else(|| "the command has a quote that is never closed".into())
}

/// Looks outside quotes. There `a && b` and `a; b` would run only `a`, `$SEED` would stay text, and all seem to work.
fn refuse_shell_syntax(line: &str) -> Result<(), String> {
    let mut characters = line.char_indices();
    let mut quote = None;
    while let Some((at, character)) = characters.next() {
        let before = &line[..at];
        let after = &line[at + character.len_utf8()..];
        match (quote, character) {
            (None | Some('"'), '\\') => {
                characters.next();
            }
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(character),
            (None, '#') if before.is_empty() || before.ends_with(char::is_whitespace) => {
                let comment = after.lines().next().unwrap_or("");
                characters.by_ref().take(comment.chars().count()).count();
            }
            (None, ';' | '&' | '|' | '<' | '>' | '`') => {
                let repeats = after.bytes().take_while(|&next| char::from(next) == character).count();
                return Err(no_shell(&line[at..=at + repeats]));
            }
            (None, '$') if after.starts_with('(') => return Err(no_shell("$(")),
            (None, '$') if after.starts_with(is_name_start) && !before.ends_with(char::is_alphanumeric) => {
                let name: String = after.chars().take_while(|&c| is_name_start(c) || c.is_ascii_digit()).collect();
                return Err(format!(
                    "no shell runs this command, so `${name}` would stay as it is; write `${{{name}}}`, or quote it"
                ));
            }
            (None, '\n') if !after.starts_with([' ', '\t', '\n', '-', '#']) => {
                return Err("this is one command, so its second line would only be more arguments; indent that line \
                            to mean so, or use `sh -c '...'`"
                    .into());
            }
            (None, _) => {}
        }
    }
    Ok(())
}

fn is_name_start(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_'
}

fn no_shell(operator: &str) -> String {
    format!("no shell runs this command, so `{operator}` won't work; use `sh -c '...'`, or quote it to make it text")
}

/// The commands of a build or a setup: one per line of a string, or one per item of a list.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Steps {
    pub commands: Vec<Command>,
    /// What to advise if a step fails and the list could be the arguments of one command.
    advice: Option<String>,
}

impl Steps {
    /// Adds any advice to the error of a step that failed.
    pub fn advise(&self, error: Error) -> Error {
        match &self.advice {
            Some(advice) => error.more_help(advice),
            None => error,
        }
    }
}

impl TryFrom<Value> for Steps {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let steps = match value {
            Value::List(items) => items,
            Value::Null(_) => Vec::new(),
            text => lines_of(&text.scalar_text()?),
        };
        if steps.is_empty() {
            return Err("there is no step; give one, or delete the key".into());
        }
        let advice = advice_on_arguments(&steps);
        let with_advice = |problem: String| match &advice {
            Some(advice) => format!("{problem}; {advice}"),
            None => problem,
        };
        let mut commands = Vec::new();
        for step in steps {
            let command = Command::try_from(step).map_err(with_advice)?;
            if command.0[0].starts_with('-') {
                return Err(with_advice(format!("`{}` is an option, not a step", command.0[0])));
            }
            commands.push(command);
        }
        Ok(Self { commands, advice })
    }
}

fn lines_of(text: &str) -> Vec<Value> {
    let text = text.replace("\\\n", " ");
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| Value::Text(line.into())).collect()
}

/// For several steps that are all text, and of which one is a single word.
fn advice_on_arguments(steps: &[Value]) -> Option<String> {
    let words: Vec<String> = steps.iter().map(Value::scalar_text).collect::<Result<_, _>>().ok()?;
    if words.len() < 2 || words.iter().all(|word| word.contains(' ')) {
        return None;
    }
    let is_plain = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_./=+".contains(c));
    let words: Vec<String> =
        words.into_iter().map(|word| if is_plain(&word) { word } else { format!("{word:?}") }).collect();
    Some(format!("a list is a list of steps, so for one command's arguments write `[[{}]]`", words.join(", ")))
}

schema!(Command, "Command", |_| schemars::json_schema!({
    "type": ["string", "array"],
    "items": { "type": ["string", "number", "boolean"] }
}));
schema!(Steps, "Steps", |generator| schemars::json_schema!({
    "type": ["string", "array"],
    "items": generator.subschema_for::<Command>()
}));
