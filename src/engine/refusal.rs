//! Cases with `refused`, on which an error is the right answer and an answer is wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::fault::{Cause, Fault};
use super::interface::{Answer, Printed};
use crate::output::Output;
use crate::process::child::Ending;
use crate::suite::Case;
use crate::text::near_name;

/// What stands for a refusal in a comparison and in a golden. Engines' messages needn't agree.
const REFUSED_LINE: &[u8] = b"refused\n";
/// How much of an unwanted answer is shown.
const SHOWN_BYTES: u64 = 80;
/// How a kit's error starts when it doesn't have an op.
pub(super) const UNKNOWN_OP: &str = "unknown op \"";
/// What runtimes say when they can't load a program, or reach a misspelt name or code that is still to be written;
/// and kits when they don't have an op, and the loaders of libraries.
const SIGNS_OF_A_BROKEN_ENGINE: [&str; 18] = [
    "ModuleNotFoundError",
    "ImportError",
    "IndentationError",
    ": No module named ",
    "MODULE_NOT_FOUND",
    "does not provide an export named",
    "Could not find or load main class",
    "NoClassDefFoundError",
    "Unable to access jarfile",
    "(LoadError)",
    "error: could not compile",
    "NameError: ",
    "ReferenceError: ",
    "NotImplementedError",
    "NotImplementedException",
    "not yet implemented",
    UNKNOWN_OP,
    "the engine is broken",
];

/// What `answer` counts as. It stays as it is unless `case` has `refused`.
pub fn settle(case: Case, answer: Answer) -> Answer {
    if case.entry.refused.is_none() {
        return answer;
    }
    let mut fault = match answer {
        Ok(printed) => {
            return Err(Fault::new(Cause::Answered { start: start_of(&printed.transcript.text)? }, printed.stderr));
        }
        Err(fault) => fault,
    };
    let message = match &fault.cause {
        Cause::Reported { text } | Cause::Panicked { text } => text.as_str(),
        Cause::Exited { ending: Ending::Code(code), wanted } if code == wanted => stderr_of(&fault),
        // A shell passes on a missing program as 126 or 127, and a crash as 128 and the signal.
        Cause::Exited { ending: Ending::Code(126..=159), wanted: 0 } => {
            fault.note = Some("that code stands for a crash or a missing program, which is no refusal".into());
            return Err(fault);
        }
        Cause::Exited { ending: Ending::Code(_), wanted: 0 } => stderr_of(&fault),
        _ => return Err(fault),
    };
    let pattern = case.refusal_pattern()?;
    let is_asked_for = |sign: &str| pattern.as_ref().is_some_and(|pattern| pattern.as_str().contains(sign));
    if let Some(sign) = SIGNS_OF_A_BROKEN_ENGINE.iter().find(|sign| message.contains(*sign) && !is_asked_for(sign)) {
        fault.note =
            Some(format!("`{sign}` means a broken engine; if it is a refusal, put it in the pattern of `refused`"));
        return Err(fault);
    }
    if pattern.is_none()
        && let Some(note) = misspelt_input(case, message)
    {
        fault.note = Some(note);
        return Err(fault);
    }
    let last_line = last_line_of_substance(message).into();
    match pattern {
        Some(pattern) if !pattern.is_match(&without_quoted_source(message)) => {
            Err(Fault::new(Cause::RefusedOtherwise { pattern: pattern.to_string(), last_line }, fault.stderr))
        }
        _ => {
            let printed = Printed::new(Output::Memory(REFUSED_LINE.into()).into(), fault.stderr);
            Ok(Printed { refusal: Some(last_line.into()), ..printed })
        }
    }
}

/// A kit that misses an input never gets to the user's code. Gives a note if the case has the input under a like name.
fn misspelt_input(case: Case, message: &str) -> Option<String> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"input\.(\w+) is missing|KeyError: '(\w+)'|there is no input `(\w+)`|missing field `(\w+)`")
            .expect("a valid pattern")
    });
    let (_, [missing]) = MISSING.captures(message)?.extract();
    if case.has_input(missing) {
        return None;
    }
    let input = case.input();
    let written = near_name(missing, input.iter().map(|(key, _)| *key))?;
    Some(format!("the case has `{written}` and no `{missing}`; if that is meant, give `refused` a pattern"))
}

/// It passes over what runtimes print after an uncaught error: stack frames, advice and their version.
fn last_line_of_substance(message: &str) -> &str {
    const TRAILERS: [&str; 6] = [" ", "\t", "}", "Node.js v", "note: ", "stack backtrace:"];
    let has_substance = |line: &&str| !line.is_empty() && !TRAILERS.iter().any(|start| line.starts_with(start));
    message.lines().rfind(has_substance).unwrap_or(message.trim())
}

/// Node and Python quote the line of source that failed. It may hold the wanted message, though that was never thrown.
fn without_quoted_source(message: &str) -> String {
    let lines: Vec<&str> = message.lines().collect();
    let is_underline = |line: &&str| line.contains('^') && line.chars().all(|character| " \t^~".contains(character));
    let is_node_place = |line: &&str| line.rsplit_once(':').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    let is_source = |at: usize| {
        let before = at.checked_sub(1).map(|before| &lines[before]);
        before.is_some_and(|line| line.starts_with("  File \"") && lines[at].starts_with("    "))
            || (before.is_some_and(is_node_place) && lines.get(at + 1).is_some_and(is_underline))
    };
    (0..lines.len()).filter(|&at| !is_source(at)).map(|at| lines[at]).collect::<Vec<_>>().join("\n")
}

fn stderr_of(fault: &Fault) -> &str {
    fault.stderr.as_deref().unwrap_or("")
}

/// Its first line, or the start of that.
fn start_of(output: &Output) -> std::io::Result<String> {
    let bytes = output.read(0..output.len().min(SHOWN_BYTES))?;
    Ok(String::from_utf8_lossy(&bytes).lines().next().unwrap_or("").into())
}
