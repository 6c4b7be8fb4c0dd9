//! The terminal: its streams, and the few styles in use. `anstream` drops them for a pipe or under `NO_COLOR`.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use owo_colors::Style;
use serde::{Deserialize, Serialize};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::error::Error;
use crate::platform::streams::{stdout, stdout_for_text};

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
    let out = stdout_for_text();
    let stream = if colours().stdout { AutoStream::always(out) } else { AutoStream::never(out) };
    BufWriter::new(PipeTolerant(stream))
}

pub fn styled_stderr() -> impl Write {
    if colours().stderr { AutoStream::always(io::stderr()) } else { AutoStream::never(io::stderr()) }
}

pub fn write_error(error: &Error) {
    _ = writeln!(styled_stderr(), "{}", error.styled());
}

/// Standard output, for bytes that must pass unchanged.
pub fn raw() -> impl Write {
    BufWriter::with_capacity(64 << 10, PipeTolerant(stdout_for_text()))
}

/// A reader that has gone, as in `parity run | head`, changes neither the run nor its exit code.
struct PipeTolerant<W>(W);

impl<W: Write> Write for PipeTolerant<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ignore_broken_pipe(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        ignore_broken_pipe(self.0.flush())
    }
}

fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes `text`, which is printable, in lines that fit. Those after the first are marked off by `later`.
pub fn wrapped(out: &mut dyn Write, first: &str, later: &str, text: &str) -> io::Result<()> {
    if first.len() + text.len() <= WIDTH {
        return write_line(out, &[first, text].concat());
    }
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(later)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    for line in textwrap::wrap(text, options) {
        write_line(out, &line)?;
    }
    Ok(())
}

/// GitHub Actions obeys a line that starts with `::`, and wrapping can put any word first.
fn write_line(out: &mut dyn Write, line: &str) -> io::Result<()> {
    if line.trim_start().starts_with("::") {
        writeln!(out, "{}", line.replacen("::", "\\x3a:", 1))
    } else {
        writeln!(out, "{line}")
    }
}

/// `text` without its first `skip` characters, cut to `room` columns.
pub fn clip(text: &str, skip: usize, room: usize) -> String {
    let mut shown = String::new();
    if skip > 0 {
        shown.push('…');
    }
    shown.extend(text.chars().skip(skip));
    if shown.width() <= room {
        return shown;
    }
    let mut clipped = String::new();
    let mut used = 0;
    for character in shown.chars() {
        used += character.width().unwrap_or(0);
        if used >= room {
            break;
        }
        clipped.push(character);
    }
    clipped + "…"
}

/// What `write` would show on the terminal, without its styles.
pub fn unstyled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut text = Vec::new();
    write(&mut text).expect("writing to memory");
    anstream::adapter::strip_str(&String::from_utf8_lossy(&text)).to_string()
}
