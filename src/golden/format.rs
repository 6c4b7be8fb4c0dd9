//! The golden format, version 1.
//!
//! ```text
//! parity golden 1
//!
//! recorded by swift on linux-x86_64 with Swift version 6.0.3
//!
//! case wide-left
//! input 5f0c2e9a41d7b386 numbers exact
//! | result: wide at {-5.585:.2}
//! ```
//!
//! No line of the file ends in white space that matters, so editors and git can't change its meaning.

use std::io::{self, Write};
use std::sync::Arc;

use super::{Facts, Golden, Record, Records};
use crate::error::{Context, Error, Result};
use crate::output::{Lines, Output, Spool};
use crate::text::is_invisible;

const TITLE: &str = "parity golden ";
const VERSION: u32 = 1;
const NO_NEWLINE: &str = "\\ no newline at the end";
/// A longer line goes on in lines that start with `+`, since escapes could take it past the limit for a line.
const WRAP_AT: usize = 1 << 20;

pub fn is_golden(content: &Output) -> io::Result<bool> {
    Ok(content.lines_in(0..content.len().min(64)).next()?.is_some_and(|line| tidy(line).starts_with(TITLE.as_bytes())))
}

fn tidy(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

/// Checks the whole file, and notes where each record is.
pub fn parse(name: &str, content: Output) -> Result<Golden> {
    let mut parser = Parser::default();
    let (mut lines, mut offset) = (content.lines(), 0);
    while let Some(raw) = lines.next().context(|| name)? {
        offset += raw.len() as u64;
        let (line, number) = (tidy(lines.last()), lines.number());
        parser
            .line(line, number, offset)
            .map_err(|error| error.on_line(name, number as usize, &String::from_utf8_lossy(line), 0..line.len()))?;
    }
    let unfinished = match parser.state {
        State::Start => "the golden is empty",
        State::Named(..) => "the golden ends in the middle of a record",
        _ => "",
    };
    if !unfinished.is_empty() {
        return Err(Error::new(unfinished).on_line(name, lines.number().max(1) as usize, "", 0..0).help(RESTORE));
    }
    drop(lines);
    Ok(Golden { content, records: parser.records })
}

const RESTORE: &str = "restore the file from version control, or delete it and run `parity bless`";

#[derive(Default)]
struct Parser {
    records: Records,
    origin: Arc<str>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Start,
    Between,
    /// After `case`, with its name and line.
    Named(compact_str::CompactString, u64),
    Body {
        has_line: bool,
    },
}

impl Parser {
    /// Takes one line, which ends at byte `end` of the file.
    fn line(&mut self, line: &[u8], number: u64, end: u64) -> Result<()> {
        let bad = |why: &str| Error::new(why).help(RESTORE);
        if [b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||"].iter().any(|marker| line.starts_with(*marker)) {
            return Err(Error::new("the golden holds a merge conflict marker")
                .help("resolve the conflict, then run `parity bless`"));
        }
        self.state = match (std::mem::take(&mut self.state), line) {
            (State::Start, _) => check_version(line).map(|()| State::Between)?,
            (state, [] | [b'#', ..]) => state,
            (State::Named(name, line_number), _) => {
                let facts = facts(line).ok_or_else(|| bad("expected the record's `input` line"))?;
                self.records
                    .insert(name, Record { facts, origin: self.origin.clone(), line: line_number, body: end..end });
                State::Body { has_line: false }
            }
            (State::Body { has_line }, [mark @ (b'|' | b'+' | b'\\'), rest @ ..]) if has_line || *mark == b'|' => {
                let valid = match mark {
                    b'\\' => line == NO_NEWLINE.as_bytes(),
                    _ => matches!(rest, [] | [b' ', ..]) && unescape(rest, &mut io::sink()).is_ok(),
                };
                valid.then_some(()).ok_or_else(|| bad("this line of the record is damaged"))?;
                self.records.last_mut().expect("a body has a record").1.body.end = end;
                if *mark == b'\\' { State::Between } else { State::Body { has_line: true } }
            }
            _ => self.heading(line, number).ok_or_else(|| bad("this is no line of a golden"))??,
        };
        Ok(())
    }

    fn heading(&mut self, line: &[u8], number: u64) -> Option<Result<State>> {
        let text = |escaped| {
            let mut bytes = Vec::new();
            unescape(escaped, &mut bytes).ok().and_then(|()| String::from_utf8(bytes).ok())
        };
        if let Some(origin) = line.strip_prefix(b"recorded by ") {
            self.origin = text(origin)?.into();
            return Some(Ok(State::Between));
        }
        let name = text(line.strip_prefix(b"case ")?)?;
        Some(match self.records.get(name.as_str()) {
            Some(first) => Err(Error::new(format!("the record `{name}` is repeated"))
                .help(format!("it is first on line {}; delete one", first.line))),
            None => Ok(State::Named(name.into(), number)),
        })
    }
}

fn check_version(line: &[u8]) -> Result<()> {
    let version = str::from_utf8(line).ok().and_then(|line| line.strip_prefix(TITLE)?.parse::<u32>().ok());
    match version {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(Error::new(format!(
            "the golden has format version {newer}, which is newer than this parity's {VERSION}"
        ))
        .help("upgrade parity")),
        _ => Err(Error::new(format!("a golden is UTF-8 text that starts with `{TITLE}{VERSION}`")).help(RESTORE)),
    }
}

fn facts(line: &[u8]) -> Option<Facts> {
    let (hash, rest) = str::from_utf8(line).ok()?.strip_prefix("input ")?.split_once(" numbers ")?;
    let (numbers, rules) = rest.split_once(" rules ").unwrap_or((rest, ""));
    let input_hash = u64::from_str_radix(hash, 16).ok().filter(|_| hash.len() == 16)?;
    matches!(numbers, "exact" | "plain").then(|| Facts { input_hash, exact: numbers == "exact", rules: rules.into() })
}

impl Golden {
    /// A record's lines, as they were recorded.
    pub fn lines_of(&self, record: &Record) -> io::Result<Output> {
        let (mut lines, mut spool, mut open) = (self.content.lines_in(record.body.clone()), Spool::default(), false);
        while let Some(line) = lines.next()? {
            match tidy(line) {
                [mark @ (b'|' | b'+'), rest @ ..] => {
                    if open && *mark == b'|' {
                        spool.write_all(b"\n")?;
                    }
                    unescape(rest.get(1..).unwrap_or_default(), &mut spool)?;
                    open = true;
                }
                [b'\\', ..] => open = false,
                _ => {}
            }
        }
        if open {
            spool.write_all(b"\n")?;
        }
        spool.finish()
    }
}

pub struct Writer<W> {
    out: W,
    origin: Option<Arc<str>>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "{TITLE}{VERSION}\n# Written by `parity bless`. Review it; don't edit it.")?;
        Ok(Self { out, origin: None })
    }

    pub fn record(&mut self, name: &str, facts: &Facts, origin: &Arc<str>, mut lines: Lines) -> io::Result<()> {
        if self.origin.as_ref() != Some(origin) && !origin.is_empty() {
            self.line("\nrecorded by", origin.as_bytes())?;
            self.origin = Some(origin.clone());
        }
        self.line("\ncase", name.as_bytes())?;
        let Facts { input_hash, exact, rules } = facts;
        let (numbers, gap) = (if *exact { "exact" } else { "plain" }, if rules.is_empty() { "" } else { " rules " });
        writeln!(self.out, "input {input_hash:016x} numbers {numbers}{gap}{rules}")?;
        while let Some(line) = lines.next()? {
            let text = line.strip_suffix(b"\n").unwrap_or(line);
            let mut pieces = text.chunks(WRAP_AT);
            self.line("|", pieces.next().unwrap_or_default())?;
            pieces.try_for_each(|piece| self.line("+", piece))?;
            if text.len() == line.len() {
                writeln!(self.out, "{NO_NEWLINE}")?;
            }
        }
        Ok(())
    }

    fn line(&mut self, prefix: &str, text: &[u8]) -> io::Result<()> {
        self.out.write_all(prefix.as_bytes())?;
        if !text.is_empty() {
            self.out.write_all(b" ")?;
            escape(text, &mut self.out)?;
        }
        self.out.write_all(b"\n")
    }

    pub fn into_inner(self) -> W {
        self.out
    }
}

fn escape(text: &[u8], out: &mut impl Write) -> io::Result<()> {
    let hex = |bytes: &[u8], out: &mut dyn Write| bytes.iter().try_for_each(|byte| write!(out, "\\x{byte:02x}"));
    let (text, last_space) = text.split_at(text.len() - usize::from(text.ends_with(b" ")));
    for chunk in text.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some((at, c)) =
            rest.char_indices().find(|&(_, c)| c == '\\' || !matches!(c, ' '..='~') && is_invisible(c))
        {
            out.write_all(&rest.as_bytes()[..at])?;
            match c {
                '\\' | '\t' | '\r' => write!(out, "{}", c.escape_default())?,
                _ => hex(&rest.as_bytes()[at..at + c.len_utf8()], out)?,
            }
            rest = &rest[at + c.len_utf8()..];
        }
        out.write_all(rest.as_bytes())?;
        hex(chunk.invalid(), out)?;
    }
    hex(last_space, out)
}

fn unescape(mut text: &[u8], out: &mut impl Write) -> io::Result<()> {
    while let Some(at) = memchr::memchr(b'\\', text) {
        let digit = |byte: u8| char::from(byte).to_digit(16).ok_or(io::ErrorKind::InvalidData);
        let (byte, len) = match text[at + 1..] {
            [b'\\', ..] => (b'\\', 2),
            [b't', ..] => (b'\t', 2),
            [b'r', ..] => (b'\r', 2),
            [b'x', high, low, ..] => ((digit(high)? * 16 + digit(low)?) as u8, 4),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        out.write_all(&text[..at])?;
        out.write_all(&[byte])?;
        text = &text[at + len..];
    }
    out.write_all(text)
}
