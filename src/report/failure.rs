//! One failed case in words. The terminal, JUnit and annotations all say it this way.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::command::Flags;
use super::next_step;
use super::screen::{self, BAD, FAINT, GOOD, NOTE, STRONG, WIDTH, clip};
use crate::explain::difference::Difference;
use crate::judge::outcome::{EngineError, KeywordInput, Outcome, Staleness, Status};
use crate::run::summary::Header;
use crate::text::{printable, printable_lines};

const STDERR_LINES: usize = 8;
const MESSAGE_BYTES: usize = 600;
/// Beside a line, a source's name is cut to this many characters.
const NAME_LENGTH: usize = 24;

/// What went wrong, in one printable line.
pub fn headline(outcome: &Outcome, header: &Header) -> String {
    let error = || outcome.errors.first().map(error_line);
    let difference = || outcome.differences.first().map(difference_line);
    let line = match outcome.status {
        Status::Stale if outcome.stale == Some(Staleness::Rules) => {
            Some("the `compare` rules have changed since its golden was recorded".into())
        }
        Status::Stale => Some("its op or input has changed since its golden was recorded".into()),
        Status::Unrecorded => Some("its suite's golden has no record of it yet".into()),
        Status::Fixed => Some(fixed_line(outcome, header)),
        Status::Error => error().or_else(difference),
        Status::Differ | Status::Known | Status::Pass => difference().or_else(error),
    };
    line.unwrap_or_else(|| outcome.status.name().into())
}

fn fixed_line(outcome: &Outcome, header: &Header) -> String {
    let mut places = Vec::new();
    for mark in outcome.known.iter().filter(|mark| mark.passed) {
        let entry = &header.known_failures[mark.entry];
        places.push(format!("{} ({}:{})", entry.engine, entry.file, entry.line));
    }
    printable(format!("a known failure now passes: {}", places.join(", ")))
}

pub fn error_line(EngineError { engine, message, .. }: &EngineError) -> String {
    printable(format!("{engine} {}", &message[..message.floor_char_boundary(MESSAGE_BYTES)]))
}

pub fn difference_line(Difference { sources, against, line, column, .. }: &Difference) -> String {
    let verb = if sources.len() == 1 { "differs" } else { "differ" };
    printable(format!("{} {verb} from {against} at line {line}, column {column}", sources.join(", ")))
}

/// The case's status, id and place.
pub fn write_title(out: &mut dyn Write, outcome: &Outcome, header: &Header) -> io::Result<()> {
    let place = format!("({}:{})", printable(&header.suite_of(outcome).file), outcome.line);
    let status = outcome.status.name().to_uppercase();
    let style = if outcome.status.fails() { BAD } else { GOOD };
    writeln!(out, "{} {} {}", status.style(style), printable(&outcome.id).style(STRONG), place.style(FAINT))
}

/// What the status means, where no error or difference will say so.
pub fn write_reason(out: &mut dyn Write, outcome: &Outcome, header: &Header) -> io::Result<()> {
    if matches!(outcome.status, Status::Stale | Status::Unrecorded | Status::Fixed) {
        screen::wrapped(out, "  ", "    ", &headline(outcome, header))?;
    }
    Ok(())
}

/// All that follows the title.
pub fn write_details(out: &mut dyn Write, outcome: &Outcome, header: &Header, flags: &Flags) -> io::Result<()> {
    write_reason(out, outcome, header)?;
    for error in &outcome.errors {
        write_error(out, error)?;
    }
    for difference in &outcome.differences {
        write_difference(out, difference)?;
    }
    for (engine, stderr) in &outcome.stderr {
        write_stderr(out, engine, stderr)?;
    }
    write_keyword_hint(out, outcome)?;
    next_step::write(out, "  ", &next_step::after_run(outcome, header, flags))
}

pub fn write_case(out: &mut dyn Write, outcome: &Outcome, header: &Header, flags: &Flags) -> io::Result<()> {
    write_title(out, outcome, header)?;
    write_details(out, outcome, header, flags)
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

pub fn write_error(out: &mut dyn Write, error: &EngineError) -> io::Result<()> {
    writeln!(out, "  {}", error_line(error))?;
    if let Some(note) = &error.note {
        screen::wrapped(out, "    ", "    ", &printable(note))?;
    }
    if let Some(stderr) = &error.stderr {
        write_stderr(out, &error.engine, stderr)?;
    }
    Ok(())
}

pub fn write_stderr(out: &mut dyn Write, engine: &str, stderr: &str) -> io::Result<()> {
    let mut lines: Vec<String> = printable_lines(stderr).filter(|line| !line.trim().is_empty()).collect();
    if lines.len() > STDERR_LINES {
        // The cause of a stack trace stands above its frames, which would crowd it out.
        lines.retain(|line| !line.starts_with("    at "));
    }
    writeln!(out, "    {}", format!("the end of {engine}'s stderr:").style(FAINT))?;
    for line in &lines[lines.len().saturating_sub(STDERR_LINES)..] {
        writeln!(out, "    | {}", clip(line, 0, 2 * WIDTH))?;
    }
    Ok(())
}

/// The first lines that differ, one above the other, with a caret under the first character that does.
pub fn write_difference(out: &mut dyn Write, difference: &Difference) -> io::Result<()> {
    screen::wrapped(out, "  ", "    ", &difference_line(difference))?;
    let expected_name = short_name(&difference.against);
    let actual_name = short_name(&difference.sources[0]);
    let expected = difference.expected.first();
    let actual = difference.actual.first();
    let name_width = expected_name.width().max(actual_name.width());
    let room = WIDTH - name_width - 7;
    let shared = match (expected, actual) {
        (Some(one), Some(other)) => one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    let fits = expected.into_iter().chain(actual).all(|line| line.width() <= room);
    let skip = if fits { 0 } else { shared.saturating_sub(room / 2) };
    let shown = |line: Option<&String>| match line {
        Some(line) => clip(line, skip, room),
        None => "(no more lines)".style(FAINT).to_string(),
    };
    writeln!(out, "    {expected_name:name_width$} | {}", shown(expected))?;
    writeln!(out, "    {actual_name:name_width$} | {}", shown(actual))?;
    if let (Some(line), Some(_)) = (expected, actual) {
        let ellipsis = usize::from(skip > 0);
        let before: usize = line.chars().take(shared).skip(skip).map(|c| c.width().unwrap_or(0)).sum();
        writeln!(out, "    {:name_width$} | {}{}", "", " ".repeat(ellipsis + before), "^".style(BAD))?;
    }
    write_hint(out, difference)
}

/// A name is a file's in `compare`, so its end says most. It must not start a line of the log with `::`.
fn short_name(name: &str) -> String {
    let name = printable(name);
    clip(&name, name.chars().count().saturating_sub(NAME_LENGTH), WIDTH).replace("::", ":.")
}

pub fn write_hint(out: &mut dyn Write, difference: &Difference) -> io::Result<()> {
    let Some(hint) = &difference.hint else { return Ok(()) };
    let label = format!("hint[{}]:", hint.kind);
    screen::wrapped(out, &format!("  {} ", label.style(NOTE)), "    ", &printable(&hint.text))
}
