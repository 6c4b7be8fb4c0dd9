//! An engine's settings, once they are known to fit together.

use std::time::Duration;

use indexmap::IndexMap;

use super::by_op::ByOp;
use super::call::CallExpression;
use super::command::{Command, Steps};
use super::document::{At, Span};
use super::runtime::Runtime;
use super::template::Template;
use super::yaml::Texts;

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

#[derive(Debug, PartialEq)]
pub enum EngineKind {
    Linked(At<Command>),
    Serve(At<Command>),
    Exec(ProgramConfig),
    Batch(ProgramConfig),
    Library(LibraryConfig),
}

/// An unchanged library, and how to call it.
#[derive(Clone, Debug, PartialEq)]
pub struct LibraryConfig {
    pub language: At<LibraryLanguage>,
    /// Its path or its name. It is filled in, and watched, as a command of one word is.
    pub source: At<Command>,
    pub call: At<ByOp<CallExpression>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LibraryLanguage {
    JavaScript(Runtime),
    Python,
}

/// An unchanged program. Only `exec` can have `stdin_file`, `trace`, `outputs` and `prints_to`.
#[derive(Debug, PartialEq)]
pub struct ProgramConfig {
    pub command: At<ByOp<Command>>,
    /// `stdin` or `stdin_file`.
    pub stdin: Option<At<ByOp<Template>>>,
    pub stdin_kind: StdinKind,
    pub trace: Option<At<ByOp<Command>>>,
    pub outputs: Option<At<ByOp<Texts>>>,
    pub prints_to: Option<At<String>>,
}

/// What a program's `stdin` stands for, once it is filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StdinKind {
    Text,
    File,
}

impl StdinKind {
    pub fn key(self) -> &'static str {
        match self {
            Self::Text => "stdin",
            Self::File => "stdin_file",
        }
    }
}

impl LibraryConfig {
    /// Whether `call`, which is one of its own, may read `input`.
    pub fn reads(&self, call: &CallExpression, input: &str) -> bool {
        let keys_are_variables = self.language.value == LibraryLanguage::Python;
        call.reads(input) || (keys_are_variables && call.has_key(input))
    }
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

    /// Whether the two have the same commands, folder and variables. Two linked engines are then in one program.
    pub fn is_started_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.cwd == other.cwd && self.env == other.env
    }

    pub fn is_same_program_as(&self, other: &Self) -> bool {
        self.is_started_like(other) && self.build == other.build && self.sources == other.sources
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
