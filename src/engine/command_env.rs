//! The folder and the environment in which an engine's commands run.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use duct::Expression;
use foldhash::HashMap;

use crate::environment::{self, Variables};
use crate::error::{Error, ErrorContext, Result};
use crate::notice;
use crate::platform::locale;
use crate::platform::paths::RealPath;
use crate::platform::programs::{self, variable_key};
use crate::platform::system::System;
use crate::platform::words::path_with_backslashes;
use crate::process::piped::Stdin;
use crate::project::Project;
use crate::project::engine_config::EngineConfig;
use crate::project::value::Value;
use crate::project::words::{Words, with_variables};
use crate::text::{posix_command, printable};

/// Where, in the state folder, Python keeps its bytecode.
pub const PYTHON_CACHE: &str = "pycache";
const DROPPED: [&str; 4] = ["LANGUAGE", "FORCE_COLOR", "CLICOLOR_FORCE", "PYTHONDONTWRITEBYTECODE"];

#[derive(Clone)]
pub struct CommandEnv {
    pub folder: PathBuf,
    variables: Variables,
    /// `{out}` and `{sources}`, where it has them.
    built_in: Vec<(&'static str, Value)>,
    found_programs: Arc<Mutex<HashMap<String, PathBuf>>>,
    /// The text of `parity.yaml`.
    settings: Arc<str>,
}

impl CommandEnv {
    /// The project's folder, with an environment that is alike on every machine.
    pub fn of_project(project: &Project) -> Self {
        let mut variables = environment::of_caller().clone();
        variables
            .retain(|name, _| name.to_str().is_none_or(|name| !name.starts_with("LC_") && !DROPPED.contains(&name)));
        let mut env = Self {
            folder: project.root.clone(),
            variables,
            built_in: Vec::new(),
            found_programs: Arc::default(),
            settings: project.document.text.clone(),
        };
        env.set("TZ", "UTC");
        for (name, value) in locale::plain_variables(System::THIS) {
            env.set(name, value);
        }
        env.set("NO_COLOR", "1");
        env.set("PYTHONPYCACHEPREFIX", project.state.join(PYTHON_CACHE));
        env.set("PWD", &project.root);
        env
    }

    pub fn of_engine(project: &Project, config: &EngineConfig, built_in: Vec<(&'static str, Value)>) -> Result<Self> {
        let mut env = Self { built_in, ..Self::of_project(project) };
        if let Some(cwd) = &config.cwd {
            let locate = |error| project.document.locate(cwd.span, error);
            let name = env.fill_setting(cwd).map_err(locate)?;
            let folder = project.root.join(&name).real_path().context(|| format!("can't use `{name}` as `cwd`"));
            env.folder = folder.map_err(locate)?;
            env.set("PWD", env.folder.clone());
        }
        // These would override the user's own choice.
        let is_set = |test: &dyn Fn(&str) -> bool| config.env.iter().any(|(name, value)| value.is_some() && test(name));
        for (ours, _) in locale::plain_variables(System::THIS) {
            if is_set(&|theirs| locale::overrides(ours, theirs)) {
                env.unset(ours);
            }
        }
        if is_set(&|name| name.contains("COLOR")) {
            env.unset("NO_COLOR");
        }
        for (name, setting) in &config.env {
            match &setting.value {
                Some(text) => {
                    let value = env.fill_setting(text).map_err(|error| project.document.locate(setting.span, error))?;
                    env.set(name, value);
                }
                None => env.unset(name),
            }
        }
        Ok(env)
    }

    /// Fills in `${VAR}` and `{out}`. Other braces stay.
    fn fill_setting(&self, text: &str) -> Result<String> {
        let mut filled = String::new();
        with_variables(text)?.fill(&mut filled, |name, out| {
            match self.placeholder(name) {
                Some(value) => value.write_text(&self.folder, out),
                None => out.extend(["{", name, "}"]),
            }
            true
        })?;
        Ok(filled)
    }

    pub fn placeholder(&self, name: &str) -> Option<Cow<'_, Value>> {
        self.built_in.iter().find(|(key, _)| *key == name).map(|(_, value)| Cow::Borrowed(value))
    }

    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    pub fn variable(&self, name: &str) -> Option<&OsString> {
        self.variables.get(&variable_key(name))
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(variable_key(name), value.into());
    }

    pub fn unset(&mut self, name: &str) {
        self.variables.remove(&variable_key(name));
    }

    /// Puts `first` at the start of a variable that holds a list.
    pub fn prepend(&mut self, name: &str, first: impl Into<OsString>, separator: &str) {
        let mut list = first.into();
        if let Some(rest) = self.variable(name).filter(|rest| !rest.is_empty()) {
            list.push(separator);
            list.push(rest);
        }
        self.set(name, list);
    }

    /// How its variables differ from the caller's. `None` is for one that is unset.
    fn changes(&self) -> Vec<(&OsString, Option<&OsString>)> {
        let caller = environment::of_caller();
        let unset = caller.keys().filter(|name| !self.variables.contains_key(*name)).map(|name| (name, None));
        let set = self.variables.iter().filter(|(name, value)| caller.get(*name) != Some(value));
        unset.chain(set.map(|(name, value)| (name, Some(value)))).collect()
    }

    /// The same changes, made to this process's own variables. A program that cargo has started may need cargo's.
    pub fn for_own_program(&self) -> Self {
        let mut variables = environment::of_this_process();
        for (name, value) in self.changes() {
            match value {
                Some(value) => variables.insert(name.clone(), value.clone()),
                None => variables.remove(name),
            };
        }
        Self { variables, ..self.clone() }
    }

    /// The arguments of a command that belongs to no case.
    pub fn fill(&self, words: &Words) -> Result<Vec<String>> {
        words.fill(&self.folder, |name| self.placeholder(name)).map_err(|error| {
            error.help(
                "inputs and `{tmp}` are for `exec` and `batch`; `{out}` needs `build`, and `{sources}` needs \
                 `sources`; `{{` and `}}` are plain braces",
            )
        })
    }

    pub fn find(&self, program: &str) -> Result<PathBuf> {
        if let Some(path) = self.found_programs.lock().unwrap().get(program) {
            return Ok(path.clone());
        }
        let path = self.find_all(program).into_iter().next().ok_or_else(|| self.not_found(program))?;
        self.found_programs.lock().unwrap().insert(program.into(), path.clone());
        Ok(path)
    }

    /// Each file that `program` could mean. The first is the one that runs.
    pub fn find_all(&self, program: &str) -> Vec<PathBuf> {
        programs::find_all(program, self.variable("PATH"), &self.folder)
    }

    /// The program of a command, if it can be given these arguments.
    pub fn program_of(&self, arguments: &[String]) -> Result<PathBuf> {
        let program = self.find(&arguments[0])?;
        let unsafe_characters = programs::unsafe_characters(&program);
        if let Some(found) = arguments[1..].iter().find_map(|word| word.matches(unsafe_characters).next()) {
            let message =
                format!("`{}` is a batch file, so its arguments can't hold `{}`", arguments[0], printable(found));
            return Err(Error::new(message).help("pass that text on `stdin`, or name the program that the file starts"));
        }
        Ok(program)
    }

    fn not_found(&self, program: &str) -> Error {
        let missing = format!("the program `{program}` was not found");
        if !self.folder.join(program).is_file() {
            let error = Error::new(missing).help("put it on PATH, or leave out its engine with `--without NAME`");
            self.explain_backslashes(program, error)
        } else if program.contains(std::path::is_separator) {
            Error::new(format!("`{program}` is not executable"))
        } else {
            Error::new(format!("{missing} on PATH; for the file of that name write `./{program}`"))
        }
    }

    /// `error` says that `path` was not found. It may have been written for Windows.
    pub fn explain_backslashes(&self, path: &str, error: Error) -> Error {
        let Some(written) = path_with_backslashes(path, &self.settings, System::THIS) else { return error };
        let portable = written.replace(r"\\", "/").replace('\\', "/");
        error.help(format!("a backslash separates folders only on Windows; `{portable}` works on every system"))
    }

    /// A command that is about to be run, and that reads nothing or whatever it is sent later.
    pub fn command(&self, arguments: &[String]) -> Result<Expression> {
        self.command_reading(arguments, &Stdin::Nothing)
    }

    /// A command that is about to be run. `stdin` is only for `--verbose` to show.
    pub fn command_reading(&self, arguments: &[String], stdin: &Stdin) -> Result<Expression> {
        let program = self.program_of(arguments)?;
        notice::show_command(|| self.shell_line(arguments, stdin));
        Ok(duct::cmd(program, &arguments[1..]).dir(&self.folder).full_env(&self.variables))
    }

    /// What to type in a POSIX shell to run the command in the same way.
    fn shell_line(&self, arguments: &[String], stdin: &Stdin) -> String {
        let mut line = format!("cd {} && ", posix_command([&*self.folder.to_string_lossy()]));
        match stdin {
            Stdin::Bytes(bytes) => {
                let text = String::from_utf8_lossy(bytes);
                line += &format!("printf '%s\\n' {} | ", posix_command(text.split_terminator('\n')));
            }
            Stdin::File(path) => line += &format!("< {} ", posix_command([&*path.to_string_lossy()])),
            Stdin::Nothing | Stdin::Open => {}
        }
        line += "env";
        for (name, value) in self.changes().into_iter().filter(|(name, _)| *name != "PWD") {
            let name = posix_command([&*name.to_string_lossy()]);
            line += &match value {
                Some(value) => format!(" {name}={}", posix_command([&*value.to_string_lossy()])),
                None => format!(" -u {name}"),
            };
        }
        format!("{line} {}", posix_command(arguments.iter().map(String::as_str)))
    }
}
