//! What `exec` and `batch` engines share: a command and a `stdin` that are filled in from a case.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use super::cleanup::TempFolder;
use super::recipe::Recipe;
use super::surroundings::Surroundings;
use crate::error::{Error, Result};
use crate::project::command::{ByOp, Command, Words, fill_text, with_variables};
use crate::project::document::{At, Document, Span};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::suite::Case;

/// Stands for `{tmp}` until a folder is made.
pub const NO_FOLDER_YET: &str = "{tmp}";

pub struct Program {
    name: String,
    document: Document,
    pub surroundings: Surroundings,
    pub command: At<ByOp<Words>>,
    pub stdin: Option<At<ByOp<Template>>>,
    timeout: Duration,
    /// What looks like a placeholder in `env`, but is left as text there.
    unfilled: Vec<At<String>>,
}

impl Program {
    pub fn new(
        recipe: &Recipe,
        command: &At<ByOp<Command>>,
        surroundings: Surroundings,
        timeout: Duration,
    ) -> Result<Self> {
        let (name, document) = (recipe.name.into(), recipe.project.document.clone());
        let mut unfilled = Vec::new();
        for setting in recipe.config.env.values() {
            let template = with_variables(setting)?;
            let names = template.names().filter(|name| surroundings.get(name).is_none());
            unfilled.extend(names.map(|name| At { value: name.into(), span: setting.span }));
        }
        Ok(Self {
            name,
            document,
            surroundings,
            command: words(recipe, command)?,
            stdin: recipe.config.stdin.clone(),
            timeout,
            unfilled,
        })
    }

    pub fn timeout(&self, case: Case) -> Duration {
        case.entry.timeout.unwrap_or(self.timeout)
    }

    /// Looks up the placeholders of `case`. The built-in ones come first, so no input can redirect a command.
    pub fn placeholders<'a>(&'a self, case: Case<'a>, tmp: &'a Path) -> impl Fn(&str) -> Option<Cow<'a, Value>> {
        let of_case = case.placeholders();
        move |name| match name {
            "tmp" => Some(Cow::Owned(Value::Text(tmp.to_string_lossy().into()))),
            _ => self.surroundings.get(name).or_else(|| of_case(name)),
        }
    }

    pub fn arguments(&self, key: &str, command: &At<ByOp<Words>>, case: Case, tmp: &Path) -> Result<Vec<String>> {
        // Every case would get the same text in place of its input, and the engines would agree on that.
        if let Some(At { value: name, span }) =
            self.unfilled.iter().find(|name| self.placeholders(case, tmp)(name).is_some())
        {
            let error = Error::new(format!("`{{{name}}}` would stay as it is: `env` is the same for every case")).help(
                format!("start the command with `env NAME={{{name}}}`, or write `{{{{{name}}}}}` for plain braces"),
            );
            return Err(self.locate(*span, case, error));
        }
        let arguments = command.require(key, case.op()).and_then(|words| {
            let arguments = words.fill(&self.surroundings.folder, self.placeholders(case, tmp))?;
            if arguments.iter().any(|argument| argument.contains('\0')) {
                return Err(Error::new("an argument can't hold a NUL character"));
            }
            self.surroundings.find(&arguments[0]).map(|_| arguments)
        });
        arguments.map_err(|error| self.locate(command.span, case, error))
    }

    /// The text for the program's stdin, which ends with a newline. An op that `stdin` leaves out has none.
    pub fn stdin(&self, case: Case, tmp: &Path) -> Result<Option<String>> {
        let Some((stdin, template)) = self.stdin.as_ref().and_then(|stdin| Some((stdin, stdin.get(case.op())?))) else {
            return Ok(None);
        };
        let text = fill_text(template, &self.surroundings.folder, self.placeholders(case, tmp));
        let text = text.map_err(|error| self.locate(stdin.span, case, error))?;
        Ok(Some(if template.ends_line() { text } else { text + "\n" }))
    }

    /// A fresh folder, if any of `others` or the program's own use `{tmp}` for `op`.
    pub fn tmp_for<'a>(
        &'a self,
        op: &str,
        mut others: impl Iterator<Item = &'a str>,
    ) -> std::io::Result<Option<TempFolder>> {
        (self.uses_tmp(op) || others.any(|name| name == "tmp")).then(TempFolder::new).transpose()
    }

    /// Whether the program is told of `{tmp}` for `op`.
    pub fn uses_tmp(&self, op: &str) -> bool {
        let in_command = self.command.get(op).into_iter().flat_map(Words::names);
        let in_stdin = self.stdin.iter().filter_map(|stdin| stdin.get(op)).flat_map(Template::names);
        in_command.chain(in_stdin).any(|name| name == "tmp")
    }

    pub fn locate(&self, span: Span, case: Case, error: Error) -> Error {
        let (file, line) = (&case.suite.document.name, case.entry.span.line);
        self.document.locate(span, error.about(format!("engine `{}`, case {} ({file}:{line})", self.name, case.id())))
    }
}

pub fn words(recipe: &Recipe, command: &At<ByOp<Command>>) -> Result<At<ByOp<Words>>> {
    let value = command.try_map(Words::new).map_err(|error| recipe.locate(command.span, error))?;
    Ok(At { value, span: command.span })
}

pub fn path_of(tmp: Option<&TempFolder>) -> &Path {
    tmp.map_or(Path::new(NO_FOLDER_YET), TempFolder::path)
}
