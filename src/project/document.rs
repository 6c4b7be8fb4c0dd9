//! A text file that the user wrote, and places in it.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, ErrorContext, Result};
use crate::text::mebibytes;

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The path, as messages give it.
    pub name: Arc<str>,
    pub text: Arc<str>,
}

/// Bytes of a document, and the line that they start on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub line: u32,
    pub start: u32,
    pub len: u32,
}

/// A value, with the place where it was written.
#[derive(Clone, Debug)]
pub struct At<T> {
    pub value: T,
    pub span: Span,
}

/// The place doesn't count.
impl<T: PartialEq> PartialEq for At<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl Document {
    pub fn read(path: &Path, name: &str, limit: usize) -> Result<Self> {
        let reading = || format!("can't read {name}");
        let file = File::open(path).context(reading)?;
        let mut bytes = Vec::new();
        let size = file.metadata().context(reading)?.len();
        if size > limit as u64 || file.take(limit as u64 + 1).read_to_end(&mut bytes).context(reading)? > limit {
            return Err(Error::new(format!("{name} is larger than the limit of {}", mebibytes(limit as u64))));
        }
        // A NUL is valid UTF-8, but in these files it means UTF-16.
        let bad = str::from_utf8(&bytes).err().map(|error| error.valid_up_to()).or(memchr::memchr(0, &bytes));
        if let Some(at) = bad {
            let readable = Self::new(name, &String::from_utf8_lossy(&bytes[..bytes.len().min(at + 80)]));
            return Err(readable.error_at(at, "the file is not UTF-8 text").help("save it as UTF-8"));
        }
        Ok(Self::new(name, &String::from_utf8_lossy(&bytes)))
    }

    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.strip_prefix('\u{feff}').unwrap_or(text).into() }
    }

    /// `FILE:LINE`.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.name, span.line)
    }

    pub fn error(&self, span: Span, message: impl Display) -> Error {
        self.locate(span, Error::new(message))
    }

    /// An error that marks the line from byte `start` on.
    pub fn error_at(&self, start: usize, message: impl Display) -> Error {
        self.locate_at(start, Error::new(message))
    }

    /// Gives `error` an excerpt that marks the line from byte `start` on.
    pub fn locate_at(&self, start: usize, error: Error) -> Error {
        self.locate(Span { line: 0, start: start as u32, len: u32::MAX }, error)
    }

    /// Gives `error` an excerpt of this document.
    pub fn locate(&self, span: Span, error: Error) -> Error {
        let start = self.text.floor_char_boundary(span.start as usize).min(self.text.trim_end().len());
        let before = &self.text[..start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[line_start..].lines().next().unwrap_or("");
        let column = start - line_start;
        error.on_line(&self.name, before.matches('\n').count() + 1, text, column..column + span.len as usize)
    }
}

/// The place in `text` that the YAML parser means.
pub(super) fn span_of(location: serde_saphyr::Location, text: &str) -> Span {
    let span = location.span();
    // The scanner's own errors come with a position in characters only.
    let start = span
        .byte_offset()
        .unwrap_or_else(|| text.char_indices().nth(span.offset() as usize).map_or(text.len(), |(at, _)| at) as u64);
    Span { line: location.line() as u32, start: start as u32, len: span.byte_len().unwrap_or(1) as u32 }
}
