//! An engine's settings, once they are known to fit together.

use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::by_op::ByOp;
use super::call::CallExpression;
use super::command::{Command, Steps};
use super::config::WrittenEngine;
use super::document::{At, Document, Span};
use super::runtime::{NamedRuntime, Runtime};
use super::template::Template;
use super::value::Value;
use super::yaml::Texts;
use crate::error::{Error, Result};
use crate::limits;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub struct EngineConfig {
    pub name: String,
    /// Its key in `parity.yaml`: `web` for `web@node`.
    pub written_name: String,
    pub span: Span,
    pub kind: EngineKind,
    pub build: Option<At<Steps>>,
    pub sources: Option<At<Texts>>,
    pub depends: Option<At<Texts>>,
    pub version: Option<At<Command>>,
    pub cwd: Option<At<String>>,
    /// `None` unsets a variable.
    pub env: IndexMap<String, At<Option<String>>>,
    pub timeout: Duration,
}

#[derive(Debug)]
pub enum EngineKind {
    Linked(At<Command>),
    Serve(At<Command>),
    Exec(ProgramConfig),
    Batch(ProgramConfig),
    Library(LibraryConfig),
}

/// An unchanged library, and how to call it.
#[derive(Clone, Debug)]
pub struct LibraryConfig {
    pub language: At<LibraryLanguage>,
    /// Its path or its name. It is filled in, and watched, as a command of one word is.
    pub source: At<Command>,
    pub call: At<ByOp<CallExpression>>,
}

#[derive(Clone, Debug)]
pub enum LibraryLanguage {
    JavaScript(Runtime),
    Python,
}

/// An unchanged program. Only `exec` can have `trace`, `outputs` and `prints_to`.
#[derive(Debug)]
pub struct ProgramConfig {
    pub command: At<ByOp<Command>>,
    pub stdin: Option<At<ByOp<Template>>>,
    pub trace: Option<At<ByOp<Command>>>,
    pub outputs: Option<At<ByOp<Texts>>>,
    pub prints_to: Option<At<String>>,
}

impl EngineConfig {
    pub fn is_linked(&self) -> bool {
        matches!(self.kind, EngineKind::Linked(_))
    }

    pub fn is_exec(&self) -> bool {
        matches!(self.kind, EngineKind::Exec(_))
    }

    pub fn is_batch(&self) -> bool {
        matches!(self.kind, EngineKind::Batch(_))
    }

    /// `None` for an engine that is sent whole requests, with any op and every input.
    pub fn program(&self) -> Option<&ProgramConfig> {
        match &self.kind {
            EngineKind::Exec(program) | EngineKind::Batch(program) => Some(program),
            EngineKind::Linked(_) | EngineKind::Serve(_) | EngineKind::Library(_) => None,
        }
    }

    pub fn library(&self) -> Option<&LibraryConfig> {
        match &self.kind {
            EngineKind::Library(library) => Some(library),
            _ => None,
        }
    }

    pub fn is_in_browser(&self) -> bool {
        let language = self.library().map(|library| &library.language.value);
        matches!(
            language,
            Some(LibraryLanguage::JavaScript(Runtime::Chromium | Runtime::Firefox | Runtime::OtherBrowser(_)))
        )
    }

    /// Whether asking for a trace of `op` could give anything but its ordinary lines.
    pub fn can_trace(&self, op: &str) -> bool {
        self.program().is_none_or(|program| program.trace.as_ref().is_some_and(|trace| trace.get(op).is_some()))
    }

    /// Whether two linked engines are built and started in the same way, and so are in one program.
    pub fn is_linked_like(&self, other: &Self) -> bool {
        let (EngineKind::Linked(command), EngineKind::Linked(other_command)) = (&self.kind, &other.kind) else {
            return false;
        };
        command.value == other_command.value
            && self.cwd.as_deref() == other.cwd.as_deref()
            && self.variables().eq(other.variables())
    }

    fn variables(&self) -> impl Iterator<Item = (&String, &Option<String>)> {
        self.env.iter().map(|(name, value)| (name, &value.value))
    }

    /// The commands that answer cases. A linked engine has none.
    pub fn commands(&self) -> Vec<&Command> {
        match &self.kind {
            EngineKind::Linked(_) => Vec::new(),
            EngineKind::Serve(command) => vec![command],
            EngineKind::Library(library) => vec![&library.source],
            EngineKind::Exec(program) | EngineKind::Batch(program) => program.command.settings(),
        }
    }
}

pub(super) fn read_engines(
    written: IndexMap<String, At<WrittenEngine>>,
    document: &Document,
) -> Result<Vec<EngineConfig>> {
    let mut by_folded_name = HashMap::new();
    let mut engines = Vec::new();
    for (name, engine) in written {
        let span = engine.span;
        let read = EngineReader { name: &name, document }.read_each_runtime(engine)?;
        let with_runtime = read.iter().map(|engine| &engine.name).filter(|own| **own != name);
        for name in std::iter::once(&name).chain(with_runtime) {
            // Their builds would share one folder, at least on macOS, and both would run the same program.
            let message = match by_folded_name.insert(name.to_lowercase(), name.clone()) {
                None => continue,
                Some(other) if other == *name => format!("two engines are called `{name}`"),
                Some(other) => format!("the engines `{other}` and `{name}` differ only by letter case"),
            };
            return Err(document.error(span, message).help("rename one of them"));
        }
        engines.extend(read);
    }
    if engines.is_empty() || engines.len() > limits::ENGINES {
        return Err(document.error_at(0, format!("`engines` must name 1 to {} engines", limits::ENGINES)));
    }
    Ok(engines)
}

struct EngineReader<'a> {
    name: &'a str,
    document: &'a Document,
}

impl EngineReader<'_> {
    fn error(&self, span: Span, problem: &str) -> Error {
        self.document.error(span, format!("engine `{}` {problem}", self.name))
    }

    fn read_each_runtime(&self, mut written: At<WrittenEngine>) -> Result<Vec<EngineConfig>> {
        let Some(runtimes) = written.value.runtimes.take() else { return Ok(vec![self.read(written)?]) };
        if written.javascript.is_none() {
            return Err(self.error(runtimes.span, "has `runtimes`, which is for `javascript`"));
        }
        if runtimes.is_empty() {
            return Err(self.error(runtimes.span, "has `runtimes` that names no runtime"));
        }
        // Its own name, and what all of its runtimes share, are checked under that name.
        self.read(written.clone())?;
        let mut engines = Vec::new();
        for At { value: NamedRuntime { name, runtime }, span } in runtimes.value {
            let name = format!("{}@{name}", self.name);
            let mut engine = EngineReader { name: &name, document: self.document }.read(written.clone())?;
            engine.written_name = self.name.into();
            if let EngineKind::Library(library) = &mut engine.kind {
                library.language = At { value: LibraryLanguage::JavaScript(runtime), span };
            }
            engines.push(engine);
        }
        Ok(engines)
    }

    fn read(&self, At { value: mut written, span }: At<WrittenEngine>) -> Result<EngineConfig> {
        let is_plain = |c: char| c.is_alphanumeric() || "_-+.@#".contains(c);
        if !self.name.starts_with(char::is_alphanumeric) || !self.name.chars().all(is_plain) {
            return Err(self.error(span, "needs a name of letters, digits and `_-+.@#`"));
        }
        if matches!(self.name, "golden" | "expect") {
            return Err(self.error(span, "has the name of another kind of source; choose another"));
        }
        if let Some(depends) =
            written.depends.as_ref().filter(|depends| depends.0.is_empty() && written.build.is_none())
        {
            return Err(self.error(depends.span, "has `depends: []`, which is for `build`").help("delete it"));
        }
        Ok(EngineConfig {
            name: self.name.into(),
            written_name: self.name.into(),
            span,
            kind: self.take_kind(&mut written, span)?,
            build: written.build,
            sources: written.sources,
            depends: written.depends,
            version: written.version,
            cwd: written.cwd,
            env: self.variables(written.env)?,
            timeout: written.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0),
        })
    }

    /// Takes the keys that the engine's kind uses. Any that is left over would have no effect.
    fn take_kind(&self, written: &mut WrittenEngine, span: Span) -> Result<EngineKind> {
        let mut library = self.take_library(written, span)?;
        let kind = match (written.linked.take(), written.serve.take(), written.exec.take(), written.batch.take()) {
            (None, None, None, None) => EngineKind::Library(library.take().ok_or_else(|| self.not_one_kind(span))?),
            _ if library.is_some() => return Err(self.not_one_kind(span)),
            (Some(command), None, None, None) => EngineKind::Linked(command),
            (None, Some(command), None, None) => EngineKind::Serve(command),
            (None, None, Some(command), None) => EngineKind::Exec(ProgramConfig {
                command,
                stdin: written.stdin.take(),
                trace: written.trace.take(),
                outputs: written.outputs.take(),
                prints_to: written.prints_to.take(),
            }),
            (None, None, None, Some(command)) if written.stdin.is_none() => {
                let problem = "has `batch`, so it needs `stdin`: the line that it reads for a case";
                return Err(self.error(command.span, problem));
            }
            (None, None, None, Some(command)) => EngineKind::Batch(ProgramConfig {
                command,
                stdin: written.stdin.take(),
                trace: None,
                outputs: None,
                prints_to: None,
            }),
            _ => return Err(self.not_one_kind(span)),
        };
        if let Some(call) = &written.call {
            return Err(self.error(call.span, "has `call`, which is for `javascript` and `python`"));
        }
        if let Some(stdin) = &written.stdin {
            return Err(self.error(stdin.span, "has `stdin`, which is for `exec` and `batch`"));
        }
        if let Some(trace) = &written.trace {
            return Err(self.error(trace.span, "has `trace`, which is for `exec`"));
        }
        if let Some(outputs) = &written.outputs {
            return Err(self.error(outputs.span, "has `outputs`, which is for `exec`"));
        }
        if let Some(prints_to) = &written.prints_to {
            return Err(self.error(prints_to.span, "has `prints_to`, which is for `exec`"));
        }
        Ok(kind)
    }

    fn take_library(&self, written: &mut WrittenEngine, span: Span) -> Result<Option<LibraryConfig>> {
        let (language, source) = match (written.javascript.take(), written.python.take()) {
            (None, None) => return Ok(None),
            (Some(source), None) => (LibraryLanguage::JavaScript(Runtime::Node), source),
            (None, Some(source)) => (LibraryLanguage::Python, source),
            (Some(_), Some(_)) => return Err(self.not_one_kind(span)),
        };
        let Some(call) = written.call.take() else {
            return Err(self.error(source.span, "is a library, so it needs `call`: the expression that answers a case"));
        };
        Ok(Some(LibraryConfig {
            language: At { value: language, span: source.span },
            source: At { value: Command(vec![source.value]), span: source.span },
            call,
        }))
    }

    fn not_one_kind(&self, span: Span) -> Error {
        self.error(span, "needs exactly one of `linked`, `serve`, `exec`, `batch`, `javascript` and `python`")
    }

    fn variables(&self, written: IndexMap<String, At<Value>>) -> Result<IndexMap<String, At<Option<String>>>> {
        let mut variables = IndexMap::new();
        for (name, At { value, span }) in written {
            if name.is_empty() || name.contains(['=', '\0']) {
                return Err(self.error(span, &format!("has `{name}` in `env`, which is no variable's name")));
            }
            let text = value.scalar_text().map_err(|problem| self.document.error(span, problem))?;
            variables.insert(name, At { value: if value.is_null() { None } else { Some(text) }, span });
        }
        Ok(variables)
    }
}
