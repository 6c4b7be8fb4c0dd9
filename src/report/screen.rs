//! The terminal: its streams, and the few styles in use. `anstream` drops them for a pipe or under `NO_COLOR`.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use owo_colors::Style;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::platform::streams::stdout;

pub const BAD: Style = Style::new().red().bold();
pub const GOOD: Style = Style::new().green().bold();
pub const NOTE: Style = Style::new().yellow();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// What is written for people fits this many columns.
pub const WIDTH: usize = 80;

/// Which streams show styles.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Colours {
    stdout: bool,
    stderr: bool,
}

static COLOURS: OnceLock<Colours> = OnceLock::new();

pub fn colours() -> Colours {
    *COLOURS.get_or_init(|| Colours {
        stdout: AutoStream::choice(&stdout()) != ColorChoice::Never,
        stderr: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
    })
}

/// After a hand-over, when this process has an engine's `NO_COLOR` and not the user's.
pub fn keep_colours(colours: Colours) {
    COLOURS.get_or_init(|| colours);
}

/// Standard output, for styled text.
pub fn styled() -> impl Write {
    let stream = if colours().stdout { AutoStream::always(stdout()) } else { AutoStream::never(stdout()) };
    BufWriter::new(Forgiving(stream))
}

pub fn styled_stderr() -> impl Write {
    if colours().stderr { AutoStream::always(io::stderr()) } else { AutoStream::never(io::stderr()) }
}

pub fn write_error(error: &Error) {
    _ = writeln!(styled_stderr(), "{}", error.styled());
}

/// Standard output, for bytes that must pass unchanged.
pub fn raw() -> impl Write {
    BufWriter::with_capacity(64 << 10, Forgiving(stdout()))
}

/// A reader that has gone, as in `parity run | head`, changes neither the run nor its exit code.
struct Forgiving<W>(W);

impl<W: Write> Write for Forgiving<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        forgive(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        forgive(self.0.flush())
    }
}

fn forgive(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes `text`, which is printable, in lines that fit. Those after the first are marked off by `later`.
pub fn wrapped(out: &mut dyn Write, first: &str, later: &str, text: &str) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(later).break_words(false);
    let options = options
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let fits = first.len() + text.len() <= WIDTH;
    for line in if fits { vec![[first, text].concat().into()] } else { textwrap::wrap(text, options) } {
        // GitHub Actions obeys a line that starts with `::`, and wrapping can put any word first.
        writeln!(
            out,
            "{}",
            if line.trim_start().starts_with("::") { line.replacen("::", "\\x3a:", 1).into() } else { line }
        )?;
    }
    Ok(())
}
