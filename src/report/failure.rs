//! One failed case in words. The terminal, JUnit and annotations all say it this way.

use std::io::{self, Write};

use owo_colors::OwoColorize;

use super::command::Flags;
use super::difference::{self, difference_line};
use super::screen::{self, BAD, FAINT, GOOD, NOTE, STRONG, WIDTH, clip};
use super::{next_step, order};
use crate::judge::outcome::{Consensus, EngineError, HeldAgainst, KeywordInput, Outcome, Staleness, Status};
use crate::run::summary::Header;
use crate::text::{printable, printable_lines};

const STDERR_LINES: usize = 8;
const MESSAGE_BYTES: usize = 600;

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

/// The case's status, id and place.
pub fn write_title(out: &mut dyn Write, outcome: &Outcome, header: &Header) -> io::Result<()> {
    let place = format!("({}:{})", printable(&header.suite_of(outcome).file), outcome.line);
    let status = outcome.status.name().to_uppercase();
    let style = if outcome.status.fails() { BAD } else { GOOD };
    writeln!(out, "{} {} {}", status.style(style), printable(&outcome.id).style(STRONG), place.style(FAINT))
}

/// What the status means, where no error or difference will say so.
pub fn write_reason(out: &mut dyn Write, outcome: &Outcome, header: &Header) -> io::Result<()> {
    reason(outcome, header).map_or(Ok(()), |reason| screen::wrapped(out, "  ", "    ", &reason))
}

/// It is printable.
pub fn reason(outcome: &Outcome, header: &Header) -> Option<String> {
    if matches!(outcome.status, Status::Stale | Status::Unrecorded | Status::Fixed) {
        return Some(headline(outcome, header));
    }
    if outcome.order.is_some() {
        return order::reason(outcome);
    }
    let Consensus { engines, against } = outcome.consensus.filter(|consensus| consensus.engines > 1)?;
    let all = if engines == 2 { "both engines".into() } else { format!("all {engines} engines") };
    let other = match against {
        HeldAgainst::Expect => "`expect`",
        HeldAgainst::Golden => "the golden",
    };
    Some(format!("{all} agree with each other; only {other} differs"))
}

/// All that follows the title.
pub fn write_details(out: &mut dyn Write, outcome: &Outcome, header: &Header, flags: &Flags) -> io::Result<()> {
    write_reason(out, outcome, header)?;
    for error in &outcome.errors {
        write_error(out, error)?;
    }
    let differences = &outcome.differences;
    difference::write_all(out, differences, outcome.unlisted_files, |out, at| {
        difference::write(out, &differences[at])
    })?;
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
    let Some(text) = keyword_hint(outcome) else { return Ok(()) };
    screen::wrapped(out, &format!("  {} ", "hint[input]:".style(NOTE)), "    ", &text)
}

/// It is printable.
pub fn keyword_hint(outcome: &Outcome) -> Option<String> {
    let KeywordInput { key, written } = outcome.keyword_input.as_ref()?;
    let value = written.to_lowercase();
    let text = format!(
        "the input `{key}` has `{written}`, which engines get as JSON's `{value}`. To send it as text, put it in quotes, \
         or name its column in `strings`."
    );
    Some(printable(text))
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
