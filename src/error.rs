//! Why there is no verdict, and the exit codes.

use std::fmt::Display;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use parity_kit::link::LinkError;

use crate::text::{near_name, printable, printable_lines};

pub type Result<T> = std::result::Result<T, Error>;

/// How a command ends. A later variant wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Exit {
    Holds = 0,
    Fails = 1,
    NoVerdict = 2,
}

/// Anything that ends a command with [`Exit::NoVerdict`].
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorDetails>);

#[derive(Clone, Debug)]
struct ErrorDetails {
    message: String,
    excerpt: Option<SourceLine>,
    help: Vec<String>,
    /// What the last piece of advice leads up to.
    command: Option<String>,
    /// Whether that is a command of parity's own, which takes its global options.
    is_own_command: bool,
}

#[derive(Clone, Debug)]
struct SourceLine {
    file: String,
    line: usize,
    text: String,
    marked: Range<usize>,
}

impl Error {
    pub fn new(message: impl Display) -> Self {
        Self(Box::new(ErrorDetails {
            message: message.to_string(),
            excerpt: None,
            help: Vec::new(),
            command: None,
            is_own_command: false,
        }))
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file, as messages give it, and the line that it points at.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.0.excerpt.as_ref().map(|excerpt| (&*excerpt.file, excerpt.line))
    }

    /// Starts the message with what it is about.
    pub fn about(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Says what to do about it, in place of any earlier advice.
    pub fn help(mut self, help: impl Display) -> Self {
        self.0.help = vec![help.to_string()];
        self.0.command = None;
        self
    }

    /// Ends the advice with a command to paste, on a line of its own.
    pub fn command(mut self, command: &str) -> Self {
        self.0.command = Some(command.into());
        self
    }

    /// The same, for `parity` with `arguments`.
    pub fn parity_command(mut self, arguments: &str) -> Self {
        self.0.is_own_command = true;
        self.command(&format!("parity {arguments}"))
    }

    /// Adds `options`, which are quoted, to a suggested command of parity's own.
    pub fn with_options(mut self, options: &str) -> Self {
        if let Some(command) = &mut self.0.command
            && self.0.is_own_command
            && !options.is_empty()
        {
            *command += &format!(" {options}");
        }
        self
    }

    /// Adds one more piece of advice.
    pub fn more_help(mut self, help: impl Display) -> Self {
        self.0.help.push(help.to_string());
        self
    }

    /// Suggests the one of `known` that `word` could be a misspelling of. If there is none, it lists them.
    pub fn nearest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 24;
        let known: Vec<&str> = known.into_iter().collect();
        if let Some(name) = near_name(word, known.iter().copied()) {
            return self.help(format!("did you mean `{name}`?"));
        }
        let mut names: Vec<String> = known.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
        if known.len() > LISTED {
            names.push("…".into());
        }
        if names.is_empty() { self } else { self.help(format!("the choices are {}", names.join(", "))) }
    }

    /// Points at the `marked` bytes of `text`, which is line number `line` of `file`.
    pub fn on_line(mut self, file: &str, line: usize, text: &str, marked: Range<usize>) -> Self {
        const CONTEXT: usize = 200;
        let text = text.trim_end_matches(['\r', '\n']);
        let start = text.floor_char_boundary(marked.start);
        let end = text.floor_char_boundary(marked.end.clamp(start, start + CONTEXT));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = text.floor_char_boundary(end + CONTEXT);
        let [before, inside, after] = [from..start, start..end, end..to].map(|part| printable(&text[part]));
        let marked = before.len()..before.len() + inside.len();
        let text = before + &inside + &after;
        self.0.excerpt = Some(SourceLine { file: printable(file), line, text, marked });
        self
    }

    /// The whole message, with terminal styles.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let ErrorDetails { message, excerpt, help, command, .. } = &*self.0;
        let (title, rest) = message.split_once('\n').unwrap_or((message, ""));
        let mut group = Group::with_title(Level::ERROR.primary_title(printable(title)));
        if let Some(SourceLine { file, line, text, marked }) = excerpt {
            let mark = AnnotationKind::Primary.span(marked.clone());
            group = group.element(Snippet::source(text).path(file).line_start(*line).annotation(mark));
        }
        for help in help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        let mut rendered = renderer.render(&[group]);
        for line in printable_lines(rest) {
            rendered.push_str("\n  | ");
            rendered.push_str(&line);
        }
        if let Some(command) = command {
            rendered += &format!("\n      {command}");
        }
        rendered
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl From<LinkError> for Error {
    fn from(LinkError { problem, help }: LinkError) -> Self {
        help.into_iter().fold(Self::new(problem), Self::help)
    }
}

/// Says what was being done when a library call failed.
pub trait ErrorContext<T> {
    fn context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: std::error::Error> ErrorContext<T> for std::result::Result<T, E> {
    fn context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|error| Error::new(format!("{}: {error}", doing())))
    }
}
