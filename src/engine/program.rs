//! What `exec` and `batch` engines share: a command and a `stdin` that are filled in from a case.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command_env::CommandEnv;
use super::runtimes;
use super::spec::EngineSpec;
use crate::error::{Error, Result};
use crate::process::cleanup::TempFolder;
use crate::process::piped::Stdin;
use crate::project::by_op::ByOp;
use crate::project::command::Command;
use crate::project::document::{At, Document, Span};
use crate::project::engine_config::{ProgramConfig, StdinKind};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::words::{Words, fill_text};
use crate::suite::Case;

/// Stands for `{tmp}` until a folder is made.
pub const NO_FOLDER_YET: &str = "{tmp}";

const SCRIPT_ENDINGS: [&str; 18] = [
    "bash", "cjs", "dll", "go", "jar", "java", "jl", "js", "lua", "mjs", "mts", "php", "pl", "py", "R", "rb", "sh",
    "ts",
];

pub struct Program {
    pub name: String,
    document: Document,
    pub env: CommandEnv,
    pub command: At<ByOp<Words>>,
    pub stdin: Option<At<ByOp<Template>>>,
    stdin_kind: StdinKind,
    timeout: Duration,
}

impl Program {
    pub fn new(spec: &EngineSpec, config: &ProgramConfig, mut env: CommandEnv) -> Result<Self> {
        runtimes::make_javascript_wait_for_stdout(spec.project, spec.config, &mut env)?;
        Ok(Self {
            name: spec.config.name.clone(),
            document: spec.project.document.clone(),
            env,
            command: words(spec, &config.command)?,
            stdin: config.stdin.clone(),
            stdin_kind: config.stdin_kind,
            timeout: spec.config.timeout,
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
            _ => self.env.placeholder(name).or_else(|| of_case(name)),
        }
    }

    /// The arguments of `command`, which `key` names in an error.
    pub fn arguments(&self, key: &str, command: &At<ByOp<Words>>, case: Case, tmp: &Path) -> Result<Vec<String>> {
        let fill = || {
            let arguments = command.require(key, case.op())?.fill(&self.env.folder, self.placeholders(case, tmp))?;
            if arguments.iter().any(|argument| argument.contains('\0')) {
                return Err(Error::new("an argument can't hold a NUL character"));
            }
            self.env.program_of(&arguments)?;
            if case.entry.refused.is_some() {
                self.require_script(command.require(key, case.op())?)?;
            }
            Ok(arguments)
        };
        fill().map_err(|error| self.locate(command.span, case, error))
    }

    /// An interpreter whose script is missing ends with an error, which would pass for a refusal.
    fn require_script(&self, command: &Words) -> Result<()> {
        let is_script = |word: &String| {
            let ending = Path::new(word).extension().and_then(|ending| ending.to_str());
            !word.starts_with('-')
                && !word.contains(char::is_whitespace)
                && ending.is_some_and(|ending| SCRIPT_ENDINGS.contains(&ending))
        };
        // Only the words that are the same for every case: an input may well name a missing file.
        let words = command.templates().iter().skip(1);
        let mut fixed =
            words.map_while(|word| fill_text(word, &self.env.folder, |name| self.env.placeholder(name)).ok());
        match fixed.find(is_script) {
            Some(script) if !self.env.folder.join(&script).exists() => {
                Err(self.env.explain_backslashes(&script, Error::new(format!("the script `{script}` was not found"))))
            }
            _ => Ok(()),
        }
    }

    /// What the program reads for `case`.
    pub fn stdin(&self, case: Case, tmp: &Path) -> Result<Stdin> {
        let stdin = match self.stdin_kind {
            StdinKind::Text => self.stdin_text(case, tmp)?.map(|text| Stdin::Bytes(text.into())),
            StdinKind::File => self.stdin_file(case, tmp)?.map(Stdin::File),
        };
        Ok(stdin.unwrap_or(Stdin::Nothing))
    }

    /// It ends with a newline.
    pub fn stdin_text(&self, case: Case, tmp: &Path) -> Result<Option<String>> {
        self.fill_stdin(case, tmp, |template, text| Ok(if template.ends_line() { text } else { text + "\n" }))
    }

    fn stdin_file(&self, case: Case, tmp: &Path) -> Result<Option<PathBuf>> {
        self.fill_stdin(case, tmp, |_, name| {
            let path = self.env.folder.join(&name);
            if path.is_file() { Ok(path) } else { Err(Error::new(format!("there is no file `{name}` to read"))) }
        })
    }

    /// Fills in `stdin` or `stdin_file`, and gives what `finish` makes of it. An op that it leaves out has none.
    fn fill_stdin<T>(
        &self,
        case: Case,
        tmp: &Path,
        finish: impl FnOnce(&Template, String) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(stdin) = &self.stdin else { return Ok(None) };
        let Some(template) = stdin.get(case.op()) else { return Ok(None) };
        let text = fill_text(template, &self.env.folder, self.placeholders(case, tmp));
        let finished = text.and_then(|text| finish(template, text));
        finished.map(Some).map_err(|error| self.locate(stdin.span, case, error))
    }

    /// Whether `command`, or its `stdin`, tells the program of `{tmp}` for `op`.
    pub fn uses_tmp(&self, command: &ByOp<Words>, op: &str) -> bool {
        let in_command = command.get(op).into_iter().flat_map(Words::names);
        let in_stdin = self.stdin.iter().filter_map(|stdin| stdin.get(op)).flat_map(Template::names);
        in_command.chain(in_stdin).any(|name| name == "tmp")
    }

    /// A fresh folder, if [`Self::uses_tmp`].
    pub fn make_tmp(&self, command: &ByOp<Words>, op: &str) -> std::io::Result<Option<TempFolder>> {
        self.uses_tmp(command, op).then(TempFolder::new).transpose()
    }

    pub fn locate(&self, span: Span, case: Case, error: Error) -> Error {
        let place = case.place();
        self.document.locate(span, error.about(format!("engine `{}`, case {} ({place})", self.name, case.id())))
    }
}

pub fn words(spec: &EngineSpec, command: &At<ByOp<Command>>) -> Result<At<ByOp<Words>>> {
    let value = command.try_map(Words::new).map_err(|error| spec.locate(command.span, error))?;
    Ok(At { value, span: command.span })
}

pub fn path_of(tmp: Option<&TempFolder>) -> &Path {
    tmp.map_or(Path::new(NO_FOLDER_YET), TempFolder::path)
}
