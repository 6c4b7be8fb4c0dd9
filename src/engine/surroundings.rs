//! The folder and environment in which an engine's commands run.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use duct::Expression;
use foldhash::HashMap;
use walkdir::WalkDir;

use super::Call;
use super::finite::{self, Patience};
use super::process;
use crate::error::{Context, Error, Result};
use crate::output::Output;
use crate::project::Project;
use crate::project::command::{Words, with_variables};
use crate::project::config::EngineConfig;
use crate::project::value::Value;

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
/// A build may be slow, but one that prints nothing for this long is waiting for something that won't come.
const STEP_SILENCE: Duration = Duration::from_secs(3600);
const PYTHON_CACHE: &str = "pycache";

#[derive(Clone)]
pub struct Surroundings {
    pub folder: PathBuf,
    env: BTreeMap<OsString, OsString>,
    /// The variables that the user set for it.
    pub own_env: Vec<(String, String)>,
    /// `{out}` and `{sources}`, where it has them.
    pub built_in: Vec<(&'static str, Value)>,
    programs: Arc<Mutex<HashMap<String, PathBuf>>>,
}

impl Surroundings {
    /// The project's folder, with an environment that is alike on every machine.
    pub fn of_project(project: &Project) -> Self {
        const DROPPED: [&str; 5] =
            ["LANGUAGE", "FORCE_COLOR", "CLICOLOR_FORCE", "PYTHONDONTWRITEBYTECODE", "PARITY_HANDOVER"];
        let kept =
            |name: &OsString| name.to_str().is_none_or(|name| !name.starts_with("LC_") && !DROPPED.contains(&name));
        let env = std::env::vars_os().filter(|(name, _)| kept(name)).collect();
        let mut this = Self {
            folder: project.root.clone(),
            env,
            own_env: Vec::new(),
            built_in: Vec::new(),
            programs: Arc::default(),
        };
        for (name, value) in [("TZ", "UTC"), ("LANG", LOCALE), ("LC_ALL", LOCALE), ("NO_COLOR", "1")] {
            this.set(name, value);
        }
        this.set("PYTHONPYCACHEPREFIX", project.state(PYTHON_CACHE));
        this.set("PWD", &project.root);
        this
    }

    pub fn of_engine(project: &Project, config: &EngineConfig, built_in: Vec<(&'static str, Value)>) -> Result<Self> {
        let mut this = Self { built_in, ..Self::of_project(project) };
        if let Some(cwd) = &config.cwd {
            let folder = this.setting(cwd).and_then(|cwd| {
                project.root.join(&cwd).canonicalize().context(|| format!("can't use `{cwd}` as `cwd`"))
            });
            this.folder = folder.map_err(|error| project.document.locate(cwd.span, error))?;
            this.set("PWD", this.folder.clone());
        }
        // These two would override the user's own choice.
        if config.env.keys().any(|name| name == "LANG" || name.starts_with("LC_")) {
            this.env.remove(&OsString::from("LC_ALL"));
        }
        if config.env.keys().any(|name| name.contains("COLOR")) {
            this.env.remove(&OsString::from("NO_COLOR"));
        }
        for (name, value) in &config.env {
            let value = this.setting(value).map_err(|error| project.document.locate(value.span, error))?;
            this.set(name, &value);
            this.own_env.push((name.clone(), value));
        }
        Ok(this)
    }

    /// Fills in `${VAR}` and `{out}`. Other braces stay.
    fn setting(&self, text: &str) -> Result<String> {
        let mut filled = String::new();
        with_variables(text)?.fill(&mut filled, |name, out| {
            match self.get(name) {
                Some(value) => value.write_text(&self.folder, out),
                None => out.extend(["{", name, "}"]),
            }
            true
        })?;
        Ok(filled)
    }

    pub fn get(&self, name: &str) -> Option<Cow<'_, Value>> {
        self.built_in.iter().find(|(key, _)| *key == name).map(|(_, value)| Cow::Borrowed(value))
    }

    pub fn variable(&self, name: &str) -> Option<&OsString> {
        self.env.get(&OsString::from(name))
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    /// The arguments of a command that belongs to no case.
    pub fn fill(&self, words: &Words) -> Result<Vec<String>> {
        words.fill(&self.folder, |name| self.get(name)).map_err(|error| {
            error.help(
                "inputs and `{tmp}` are for `exec` and `batch`; `{out}` needs `build`, and `{sources}` needs \
                 `sources`; `{{` and `}}` are plain braces",
            )
        })
    }

    pub fn find(&self, program: &str) -> Result<PathBuf> {
        if let Some(path) = self.programs.lock().unwrap().get(program) {
            return Ok(path.clone());
        }
        let path = which::which_in(program, self.variable("PATH"), &self.folder).map_err(|_| {
            let missing = format!("the program `{program}` was not found");
            match self.folder.join(program).is_file() {
                true if program.contains('/') => Error::new(format!("`{program}` is not executable")),
                true => Error::new(format!("{missing} on PATH; for the file of that name write `./{program}`")),
                false => Error::new(missing).help("put it on PATH, or leave out its engine with `--without NAME`"),
            }
        })?;
        self.programs.lock().unwrap().insert(program.into(), path.clone());
        Ok(path)
    }

    pub fn command(&self, arguments: &[String]) -> Result<Expression> {
        Ok(duct::cmd(self.find(&arguments[0])?, &arguments[1..]).dir(&self.folder).full_env(&self.env))
    }

    /// Runs a build step or the like, and gives what it printed on stdout and stderr. `what` names it if it fails.
    pub fn run_step(&self, what: &str, arguments: &[String]) -> Result<String> {
        let command = self.command(arguments)?.stderr_to_stdout();
        let failed =
            |how: &str, printed: &str| Error::new(format!("{what} failed: `{}` {how}\n{printed}", arguments[0]));
        let finished =
            finite::run(&command, None, Patience { total: Duration::MAX, silence: STEP_SILENCE }, &Call::default())
                .map_err(|fault| failed(&fault.message, ""))?;
        let printed = head(&finished.stdout)?;
        if finished.status.success() { Ok(printed) } else { Err(failed(&process::describe(finished.status), &printed)) }
    }
}

/// A compiler's first errors are the ones that matter.
fn head(output: &Output) -> std::io::Result<String> {
    const SHOWN: u64 = 16 << 10;
    let mut bytes = Vec::new();
    output.copy_part(0..output.len().min(SHOWN), &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Python trusts bytecode whose source has the same size and the same second, so it can miss an edit.
/// Engines therefore keep their bytecode here, and any that isn't clearly newer than its source goes.
pub fn drop_stale_bytecode(project: &Project) {
    let cache = project.state(PYTHON_CACHE);
    let changed = |path: &Path| path.metadata().ok().map(|about| about.ctime());
    for entry in WalkDir::new(&cache).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let Ok(inside) = entry.path().strip_prefix(&cache) else { continue };
        let module = inside.file_prefix().unwrap_or_default();
        let source = Path::new("/").join(inside.with_file_name(module)).with_extension("py");
        if changed(&source).zip(changed(entry.path())).is_none_or(|(source, compiled)| compiled <= source + 1) {
            _ = std::fs::remove_file(entry.path());
        }
    }
}
