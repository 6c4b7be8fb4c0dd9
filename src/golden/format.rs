//! The golden format.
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
//! Version 2 adds `file NAME` lines to a record. A golden with none is written as version 1.
//!
//! No line of the file ends in white space that matters, so editors and git can't change its meaning.

mod escape;

use std::io::{self, Write};
use std::sync::Arc;

use compact_str::CompactString;

use super::{Facts, Golden, Record, RecordOrigin, Records};
use crate::error::{Error, ErrorContext, Result};
use crate::output::transcript::{self, Transcript, TranscriptWriter};
use crate::output::{Lines, Output};
use escape::{escape, unescape};

const TITLE: &str = "parity golden ";
const NEWEST: FormatVersion = FormatVersion::WithFiles;
const FILE: &str = "file";
const NO_NEWLINE: &str = "\\ no newline at the end";
/// A longer line goes on in lines that start with `+`, since escapes could take it past the limit for a line.
const WRAP_AT: usize = 1 << 20;
const CONFLICT_MARKERS: [&[u8]; 4] = [b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||"];

#[derive(Clone, Copy)]
pub enum FormatVersion {
    WithoutFiles = 1,
    WithFiles = 2,
}

pub fn is_golden(content: &Output) -> io::Result<bool> {
    let mut start = content.lines_in(0..content.len().min(64));
    Ok(start.next()?.is_some_and(|line| tidy(line).starts_with(TITLE.as_bytes())))
}

/// Takes off what an editor or git may have added: a byte-order mark, and white space at the end.
fn tidy(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

/// Checks the whole file, and notes where each record is.
pub fn parse(name: &str, content: Output) -> Result<Golden> {
    let mut parser = Parser::default();
    let mut lines = content.lines();
    let mut offset = 0;
    while let Some(raw) = lines.next().context(|| name)? {
        offset += raw.len() as u64;
        let line = tidy(lines.last());
        let number = lines.number();
        if let Err(error) = parser.line(line, number, offset) {
            return Err(error.on_line(name, number as usize, &String::from_utf8_lossy(line), 0..line.len()));
        }
    }
    let last_line = lines.number().max(1) as usize;
    parser.check_end().map_err(|error| error.on_line(name, last_line, "", 0..0))?;
    drop(lines);
    Ok(Golden { content, records: parser.records })
}

fn damaged(why: impl Into<String>) -> Error {
    Error::new(why.into()).help("restore the file from version control, or delete it and run").parity_command("bless")
}

#[derive(Default)]
struct Parser {
    records: Records,
    origin: Arc<RecordOrigin>,
    state: ParserState,
}

#[derive(Default)]
enum ParserState {
    #[default]
    Start,
    BetweenRecords,
    /// After a `case` line, and before its `input` line.
    Named {
        name: CompactString,
        line: u64,
    },
    /// After an `input` or a `file` line.
    BeforeBody,
    InBody,
    /// After a line that says that there was no newline.
    AfterBody,
}

impl Parser {
    /// Takes one line, which ends at byte `end` of the file.
    fn line(&mut self, line: &[u8], number: u64, end: u64) -> Result<()> {
        if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
            return Err(Error::new("the golden holds a merge conflict marker")
                .help("resolve the conflict, then run")
                .parity_command("bless"));
        }
        self.state = match (std::mem::take(&mut self.state), line) {
            (ParserState::Start, _) => {
                check_version(line)?;
                ParserState::BetweenRecords
            }
            (state, [] | [b'#', ..]) => state,
            (ParserState::Named { name, line: case_line }, _) => {
                let facts = facts(line).ok_or_else(|| damaged("expected the record's `input` line"))?;
                let record =
                    Record { facts, origin: self.origin.clone(), line: case_line, has_files: false, body: end..end };
                self.records.insert(name, record);
                ParserState::BeforeBody
            }
            (ParserState::BeforeBody, [b'|', ..]) | (ParserState::InBody, [b'|' | b'+' | b'\\', ..]) => {
                self.body_line(line, end)?
            }
            (ParserState::BeforeBody | ParserState::InBody | ParserState::AfterBody, _)
                if file_name(line).is_some() =>
            {
                let (_, record) = self.records.last_mut().expect("a body has a record");
                record.has_files = true;
                record.body.end = end;
                ParserState::BeforeBody
            }
            _ => self.heading(line, number)?,
        };
        Ok(())
    }

    fn body_line(&mut self, line: &[u8], end: u64) -> Result<ParserState> {
        let state = match line {
            [b'|' | b'+'] => ParserState::InBody,
            [b'|' | b'+', b' ', text @ ..] if unescape(text, &mut io::sink()).is_ok() => ParserState::InBody,
            _ if line == NO_NEWLINE.as_bytes() => ParserState::AfterBody,
            _ => return Err(damaged("this line of the record is damaged")),
        };
        let (_, record) = self.records.last_mut().expect("a body has a record");
        record.body.end = end;
        Ok(state)
    }

    fn heading(&mut self, line: &[u8], number: u64) -> Result<ParserState> {
        if let Some(origin) = text_after(b"recorded by ", line) {
            let (engine, platform) = origin.split_at(origin.find(' ').unwrap_or(origin.len()));
            self.origin = Arc::new(RecordOrigin { engine: engine.into(), platform: platform.into() });
            return Ok(ParserState::BetweenRecords);
        }
        let name = text_after(b"case ", line).ok_or_else(|| damaged("a golden can't have this line"))?;
        if let Some(first) = self.records.get(name.as_str()) {
            return Err(Error::new(format!("the record `{name}` is repeated"))
                .help(format!("it is first on line {}; delete one", first.line)));
        }
        Ok(ParserState::Named { name: name.into(), line: number })
    }

    fn check_end(&self) -> Result<()> {
        match self.state {
            ParserState::Start => Err(damaged("the golden is empty")),
            ParserState::Named { .. } => Err(damaged("the golden ends in the middle of a record")),
            _ => Ok(()),
        }
    }
}

/// The rest of `line` without its escapes, if it starts with `prefix` and that is text.
fn text_after(prefix: &[u8], line: &[u8]) -> Option<String> {
    let mut bytes = Vec::new();
    unescape(line.strip_prefix(prefix)?, &mut bytes).ok()?;
    String::from_utf8(bytes).ok()
}

fn file_name(line: &[u8]) -> Option<String> {
    text_after(b" ", line.strip_prefix(FILE.as_bytes())?)
}

fn check_version(line: &[u8]) -> Result<()> {
    let version = str::from_utf8(line).ok().and_then(|line| line.strip_prefix(TITLE)?.parse::<u32>().ok());
    let newest = NEWEST as u32;
    match version {
        Some(known) if (1..=newest).contains(&known) => Ok(()),
        Some(newer) if newer > newest => Err(Error::new(format!(
            "the golden has format version {newer}, which is newer than this parity's {newest}"
        ))
        .help("upgrade parity")),
        _ => Err(damaged(format!("a golden is UTF-8 text that starts with `{TITLE}1`"))),
    }
}

fn facts(line: &[u8]) -> Option<Facts> {
    let (hash, rest) = str::from_utf8(line).ok()?.strip_prefix("input ")?.split_once(" numbers ")?;
    let (numbers, rules) = rest.split_once(" rules ").unwrap_or((rest, ""));
    let input_hash = u64::from_str_radix(hash, 16).ok().filter(|_| hash.len() == 16)?;
    let exact = match numbers {
        "exact" => true,
        "plain" => false,
        _ => return None,
    };
    Some(Facts { input_hash, exact, rules: rules.into() })
}

impl Golden {
    /// A record's lines, as they were recorded.
    pub fn lines_of(&self, record: &Record) -> io::Result<Transcript> {
        let mut lines = self.content.lines_in(record.body.clone());
        let mut spool = TranscriptWriter::default();
        let mut owes_newline = false;
        while let Some(line) = lines.next()? {
            match tidy(line) {
                [mark @ (b'|' | b'+'), rest @ ..] => {
                    if owes_newline && *mark == b'|' {
                        spool.write_all(b"\n")?;
                    }
                    unescape(rest.get(1..).unwrap_or_default(), &mut spool)?;
                    owes_newline = true;
                }
                [b'\\', ..] => owes_newline = false,
                other => {
                    let Some(name) = file_name(other) else { continue };
                    if std::mem::take(&mut owes_newline) {
                        spool.write_all(b"\n")?;
                    }
                    spool.start_file(&name)?;
                }
            }
        }
        if owes_newline {
            spool.write_all(b"\n")?;
        }
        spool.finish()
    }
}

pub struct Writer<W> {
    out: W,
    origin: RecordOrigin,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, version: FormatVersion) -> io::Result<Self> {
        let version = version as u32;
        writeln!(out, "{TITLE}{version}\n# Written by `parity bless`. Review it; don't edit it.")?;
        Ok(Self { out, origin: RecordOrigin::default() })
    }

    pub fn record(&mut self, name: &str, facts: &Facts, origin: &RecordOrigin, lines: &Transcript) -> io::Result<()> {
        if self.origin != *origin && *origin != RecordOrigin::default() {
            self.line("\nrecorded by", format!("{}{}", origin.engine, origin.platform).as_bytes())?;
            self.origin = origin.clone();
        }
        self.line("\ncase", name.as_bytes())?;
        let Facts { input_hash, exact, rules } = facts;
        let numbers = if *exact { "exact" } else { "plain" };
        write!(self.out, "input {input_hash:016x} numbers {numbers}")?;
        if !rules.is_empty() {
            write!(self.out, " rules {rules}")?;
        }
        writeln!(self.out)?;
        self.body(lines.text.lines_in(transcript::stdout_of(&lines.text, &lines.files)))?;
        for file in &lines.files {
            self.line(FILE, file.name.as_bytes())?;
            self.body(lines.text.lines_in(file.bytes.clone()))?;
        }
        Ok(())
    }

    fn body(&mut self, mut lines: Lines) -> io::Result<()> {
        while let Some(line) = lines.next()? {
            let text = line.strip_suffix(b"\n").unwrap_or(line);
            let mut pieces = text.chunks(WRAP_AT);
            self.line("|", pieces.next().unwrap_or_default())?;
            for piece in pieces {
                self.line("+", piece)?;
            }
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

    #[cfg(any(test, fuzzing))]
    pub fn into_inner(self) -> W {
        self.out
    }
}
