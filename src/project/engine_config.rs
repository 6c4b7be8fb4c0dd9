//! An engine's settings, once they are known to fit together.

use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::by_op::ByOp;
use super::command::{Command, Steps};
use super::config::WrittenEngine;
use super::document::{At, Document, Span};
use super::template::Template;
use super::value::Value;
use super::yaml::Texts;
use crate::error::{Error, Result};
use crate::limits;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub struct EngineConfig {
    pub name: String,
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
            EngineKind::Linked(_) | EngineKind::Serve(_) => None,
        }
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
            EngineKind::Exec(program) | EngineKind::Batch(program) => program.command.settings(),
        }
    }
}

pub(super) fn read_engines(
    written: IndexMap<String, At<WrittenEngine>>,
    document: &Document,
) -> Result<Vec<EngineConfig>> {
    if written.is_empty() || written.len() > limits::ENGINES {
        return Err(document.error_at(0, format!("`engines` must name 1 to {} engines", limits::ENGINES)));
    }
    let mut by_folded_name = HashMap::new();
    let mut engines = Vec::new();
    for (name, engine) in written {
        // Their builds would share one folder, at least on macOS, and both would run the same program.
        if let Some(other) = by_folded_name.insert(name.to_lowercase(), name.clone()) {
            let message = format!("the engines `{other}` and `{name}` differ only by letter case");
            return Err(document.error(engine.span, message).help("rename one of them"));
        }
        engines.push(EngineReader { name: &name, document }.read(engine)?);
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
        let kind = match (written.linked.take(), written.serve.take(), written.exec.take(), written.batch.take()) {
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
            _ => return Err(self.error(span, "needs exactly one of `linked`, `serve`, `exec` and `batch`")),
        };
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
