//! Checks that an engine's keys fit together, and makes an engine of each of its runtimes.

use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::by_op::ByOp;
use super::command::Command;
use super::config::WrittenEngine;
use super::document::{At, Document, Span};
use super::engine_config::{EngineConfig, EngineKind, LibraryConfig, LibraryLanguage, ProgramConfig, StdinKind};
use super::runtime::{NamedRuntime, Runtime};
use super::value::Value;
use crate::error::{Error, Result};
use crate::limits;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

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
            (None, None, Some(command), None) => EngineKind::Exec(self.take_exec(written, command)?),
            (None, None, None, Some(command)) if written.stdin.is_none() => {
                let problem = "has `batch`, so it needs `stdin`: the line that it reads for a case";
                return Err(self.error(command.span, problem));
            }
            (None, None, None, Some(command)) => EngineKind::Batch(ProgramConfig {
                command,
                stdin: written.stdin.take(),
                stdin_kind: StdinKind::Text,
                trace: None,
                outputs: None,
                prints_to: None,
            }),
            _ => return Err(self.not_one_kind(span)),
        };
        self.refuse_left_over(&written.call, "`call`, which is for `javascript` and `python`")?;
        self.refuse_left_over(&written.stdin, "`stdin`, which is for `exec` and `batch`")?;
        self.refuse_left_over(&written.stdin_file, "`stdin_file`, which is for `exec`")?;
        self.refuse_left_over(&written.trace, "`trace`, which is for `exec`")?;
        self.refuse_left_over(&written.outputs, "`outputs`, which is for `exec`")?;
        self.refuse_left_over(&written.prints_to, "`prints_to`, which is for `exec`")?;
        Ok(kind)
    }

    fn refuse_left_over<T>(&self, setting: &Option<At<T>>, description: &str) -> Result<()> {
        match setting {
            Some(setting) => Err(self.error(setting.span, &format!("has {description}"))),
            None => Ok(()),
        }
    }

    fn take_exec(&self, written: &mut WrittenEngine, command: At<ByOp<Command>>) -> Result<ProgramConfig> {
        let (stdin, stdin_kind) = match (written.stdin.take(), written.stdin_file.take()) {
            (Some(_), Some(file)) => return Err(self.error(file.span, "has both `stdin` and `stdin_file`")),
            (None, Some(file)) => (Some(file), StdinKind::File),
            (text, None) => (text, StdinKind::Text),
        };
        Ok(ProgramConfig {
            command,
            stdin,
            stdin_kind,
            trace: written.trace.take(),
            outputs: written.outputs.take(),
            prints_to: written.prints_to.take(),
        })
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
