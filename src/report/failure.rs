//! One failed case in words. The terminal, JUnit and annotations all say it this way.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::screen::{self, BAD, FAINT, GOOD, NOTE, STRONG, WIDTH};
use crate::compare::source::GOLDEN;
use crate::explain::difference::Difference;
use crate::judge::outcome::{EngineError, KeywordInput, Outcome, Staleness, Status};
use crate::run::summary::{Header, SuiteHeader};
use crate::text::{printable, printable_lines, shell_word};

const STDERR_LINES: usize = 8;
const MESSAGE_BYTES: usize = 600;

/// The arguments that a suggested command needs in order to mean the same project, engines and input.
#[derive(Clone, Default)]
pub struct Flags(pub Vec<String>);

impl Flags {
    pub fn command(&self, command: &str, argument: &str) -> String {
        let flags = self.0.iter().map(|flag| format!(" {}", shell_word(flag))).collect::<String>();
        match argument {
            "" => format!("parity {command}{flags}"),
            _ if argument.starts_with('-') => format!("parity {command}{flags} -- {}", shell_word(argument)),
            _ => format!("parity {command} {}{flags}", shell_word(argument)),
        }
    }
}

/// What went wrong, in one printable line.
pub fn headline(outcome: &Outcome, header: &Header) -> String {
    match (outcome.status, outcome.errors.first(), outcome.differences.first()) {
        (Status::Stale, ..) if outcome.stale == Some(Staleness::Rules) => {
            "its golden is stale: the `compare` rules have changed since it was recorded".into()
        }
        (Status::Stale, ..) => "its golden is stale: the op or input has changed since it was recorded".into(),
        (Status::Unrecorded, ..) => "it is unrecorded: its suite's golden has no record of it".into(),
        (Status::Fixed, ..) => {
            let passing =
                outcome.known.iter().filter(|mark| mark.passed).map(|mark| &header.known_failures[mark.entry]);
            let places: Vec<String> =
                passing.map(|entry| format!("{} ({}:{})", entry.engine, entry.file, entry.line)).collect();
            printable(format!("a known failure now passes: {}", places.join(", ")))
        }
        (Status::Error, Some(error), _) | (_, Some(error), None) => error_line(error),
        (_, _, Some(difference)) => difference_line(difference),
        (status, ..) => status.name().into(),
    }
}

pub fn error_line(EngineError { engine, message, .. }: &EngineError) -> String {
    printable(format!("{engine} {}", &message[..message.floor_char_boundary(MESSAGE_BYTES)]))
}

pub fn difference_line(Difference { sources, against, line, column, .. }: &Difference) -> String {
    let verb = if sources.len() == 1 { "differs" } else { "differ" };
    printable(format!("{} {verb} from {against} at line {line}, column {column}", sources.join(", ")))
}

/// What to type, or do, next.
pub fn next_step(outcome: &Outcome, header: &Header, flags: &Flags) -> String {
    let suite = header.suite_of(outcome);
    match outcome.status {
        Status::Stale | Status::Unrecorded => renewal(suite, flags),
        Status::Fixed => "delete it from `known_failures`".into(),
        _ => flags.command("diff", &outcome.id),
    }
}

/// How to bring a suite's golden up to date.
fn renewal(suite: &SuiteHeader, flags: &Flags) -> String {
    match &suite.frozen_golden {
        Some(golden) => printable(format!("delete {golden}, or take `golden: false` out of {}", suite.file)),
        None => flags.command("bless", &suite.name),
    }
}

/// The command that records a change, if every engine has made the same one.
pub fn blessing(outcome: &Outcome, header: &Header, flags: &Flags) -> Option<String> {
    let suite = header.suite_of(outcome);
    let [Difference { sources, against, .. }] = &outcome.differences[..] else { return None };
    (outcome.status == Status::Differ && against == GOLDEN && *sources == suite.engines).then(|| renewal(suite, flags))
}

/// The case's status, id and place, and what is wrong if no error or difference will say so.
pub fn write_heading(out: &mut dyn Write, outcome: &Outcome, header: &Header) -> io::Result<()> {
    let place = format!("({}:{})", printable(&header.suite_of(outcome).file), outcome.line);
    let (status, style) = (outcome.status.name().to_uppercase(), if outcome.status.fails() { BAD } else { GOOD });
    writeln!(out, "{} {} {}", status.style(style), printable(&outcome.id).style(STRONG), place.style(FAINT))?;
    if matches!(outcome.status, Status::Stale | Status::Unrecorded | Status::Fixed) {
        screen::wrapped(out, "  ", "    ", &headline(outcome, header))?;
    }
    Ok(())
}

pub fn write_case(out: &mut dyn Write, outcome: &Outcome, header: &Header, flags: &Flags) -> io::Result<()> {
    write_heading(out, outcome, header)?;
    outcome.errors.iter().try_for_each(|error| write_error(out, error))?;
    outcome.differences.iter().try_for_each(|difference| write_difference(out, difference))?;
    outcome.stderr.iter().try_for_each(|(engine, stderr)| write_stderr(out, engine, stderr))?;
    write_keyword_hint(out, outcome)?;
    write_next(out, &next_step(outcome, header, flags), blessing(outcome, header, flags))
}

pub fn write_keyword_hint(out: &mut dyn Write, outcome: &Outcome) -> io::Result<()> {
    let Some(KeywordInput { key, written }) = &outcome.keyword_input else { return Ok(()) };
    let value = written.to_lowercase();
    let text = format!(
        "the input `{key}` has `{written}`, which engines get as JSON's `{value}`. To send it as text, put it in quotes, \
         or name its column in `strings`."
    );
    screen::wrapped(out, &format!("  {} ", "hint[input]:".style(NOTE)), "    ", &printable(text))
}

pub fn write_next(out: &mut dyn Write, next: &str, blessing: Option<String>) -> io::Result<()> {
    writeln!(out, "  next: {next}")?;
    blessing.iter().try_for_each(|command| writeln!(out, "  or, if the change is meant: {command}"))
}

/// [`write_case`] without styles.
pub fn plain_case(outcome: &Outcome, header: &Header, flags: &Flags) -> String {
    let mut text = Vec::new();
    write_case(&mut text, outcome, header, flags).expect("writing to memory");
    anstream::adapter::strip_str(&String::from_utf8_lossy(&text)).to_string()
}

pub fn write_error(out: &mut dyn Write, error: &EngineError) -> io::Result<()> {
    writeln!(out, "  {}", error_line(error))?;
    if let Some(note) = &error.note {
        screen::wrapped(out, "    ", "    ", &printable(note))?;
    }
    error.stderr.iter().try_for_each(|stderr| write_stderr(out, &error.engine, stderr))
}

pub fn write_stderr(out: &mut dyn Write, engine: &str, stderr: &str) -> io::Result<()> {
    let lines: Vec<String> = printable_lines(stderr).filter(|line| !line.trim().is_empty()).collect();
    // The cause of a stack trace stands above its frames, which would crowd it out.
    let is_frame = |line: &&String| lines.len() > STDERR_LINES && line.starts_with("    at ");
    let lines: Vec<&String> = lines.iter().filter(|line| !is_frame(line)).collect();
    writeln!(out, "    {}", format!("the end of {engine}'s stderr:").style(FAINT))?;
    lines[lines.len().saturating_sub(STDERR_LINES)..]
        .iter()
        .try_for_each(|line| writeln!(out, "    | {}", clip(line, 0, 2 * WIDTH)))
}

pub fn write_difference(out: &mut dyn Write, difference: &Difference) -> io::Result<()> {
    screen::wrapped(out, "  ", "    ", &difference_line(difference))?;
    let names = [&difference.against, &difference.sources[0]].map(printable);
    let names = names.map(|name| clip(&name, name.chars().count().saturating_sub(24), WIDTH));
    let lines = [difference.expected.first(), difference.actual.first()];
    let label = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let room = WIDTH - label - 7;
    let same = lines[0]
        .zip(lines[1])
        .map_or(0, |(one, other)| one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count());
    let fits = lines.iter().flatten().all(|line| line.width() <= room);
    let skip = if fits { 0 } else { same.saturating_sub(room / 2) };
    for (name, line) in names.iter().zip(lines) {
        let text = line.map_or_else(|| "(no more lines)".style(FAINT).to_string(), |line| clip(line, skip, room));
        // A name is a file's in `compare`, and must not start a line of the log with `::`.
        writeln!(out, "    {:label$} | {text}", name.replace("::", ":."))?;
    }
    if let [Some(line), Some(_)] = lines {
        let before: usize = line.chars().take(same).skip(skip).map(|c| c.width().unwrap_or(0)).sum();
        writeln!(out, "    {:label$} | {:indent$}{}", "", "", "^".style(BAD), indent = before + usize::from(skip > 0))?;
    }
    write_hint(out, difference)
}

pub fn write_hint(out: &mut dyn Write, difference: &Difference) -> io::Result<()> {
    difference.hint.iter().try_for_each(|hint| {
        screen::wrapped(
            out,
            &format!("  {} ", format!("hint[{}]:", hint.kind).style(NOTE)),
            "    ",
            &printable(&hint.text),
        )
    })
}

/// `text` without its first `skip` characters, cut to `room` columns.
pub fn clip(text: &str, skip: usize, room: usize) -> String {
    let text: String = (skip > 0).then_some('…').into_iter().chain(text.chars().skip(skip)).collect();
    if text.width() <= room {
        return text;
    }
    let mut used = 0;
    text.chars()
        .take_while(|c| {
            used += c.width().unwrap_or(0);
            used < room
        })
        .chain(['…'])
        .collect()
}
