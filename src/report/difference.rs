//! One difference in words: where it is, the lines that have it, and its likely cause.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::screen::{self, BAD, FAINT, NOTE, WIDTH, clip};
use crate::explain::difference::Difference;
use crate::explain::survey::DifferenceDetail;
use crate::text::{counted, grouped, printable};

/// Beside a line, a source's name is cut to this many characters.
const NAME_LENGTH: usize = 24;
/// How many files have their lines shown, and how many more get one line each.
const FILES_IN_FULL: usize = 3;
const FILES_IN_BRIEF: usize = 12;

/// Who differs from whom, and where, in one printable line.
pub fn difference_line(difference: &Difference) -> String {
    let Difference { against, file, detail, .. } = difference;
    let sources = difference.sources.join(", ");
    let is_one = difference.sources.len() == 1;
    let file = file.as_deref().unwrap_or("");
    printable(match detail {
        Some(DifferenceDetail::MissingFile) => format!("{file} is missing from {sources}; {against} has it"),
        Some(DifferenceDetail::ExtraFile) => {
            format!(
                "{sources} {} an extra file, {file}, which is missing from {against}",
                if is_one { "has" } else { "have" }
            )
        }
        _ => format!("{sources} {} from {against} {}", if is_one { "differs" } else { "differ" }, place(difference)),
    })
}

/// `in a.csv at line 3, field az`.
fn place(Difference { file, line, column, field, detail, .. }: &Difference) -> String {
    let in_file = file.as_ref().map(|file| format!("in {file} ")).unwrap_or_default();
    match (detail, field) {
        (Some(DifferenceDetail::Bytes { offset }), _) => format!("{in_file}at byte offset {offset}"),
        (Some(DifferenceDetail::State { step, .. }), Some(field)) => format!("at step {step}, field {field}"),
        (Some(DifferenceDetail::TraceLength { step, .. }), _) => format!("after step {step}, where one trace ends"),
        (_, Some(field)) => format!("{in_file}at line {line}, field {field}"),
        (_, None) => format!("{in_file}at line {line}, column {column}"),
    }
}

/// What the two sources have in `field`, if there is more to say than that they differ. It is printable.
pub fn detail_line(difference: &Difference, field: Option<&str>, detail: Option<&DifferenceDetail>) -> Option<String> {
    let against = printable(&difference.against);
    let source = printable(&difference.sources[0]);
    let field = field.map(printable);
    let label = field.as_ref().map(|field| format!("{field}: ")).unwrap_or_default();
    Some(match detail? {
        DifferenceDetail::Values { expected, actual } if field.is_some() => {
            format!("{label}{against} {expected}, {source} {actual}")
        }
        DifferenceDetail::OutOfBounds { expected, actual, gap, bound, rule } => {
            format!("{label}{against} {expected}, {source} {actual}, gap {gap}, bound {bound} ({rule})")
        }
        DifferenceDetail::MissingField | DifferenceDetail::State { actual: None, .. } => {
            format!("{label}missing from {source}; {against} has it")
        }
        DifferenceDetail::ExtraField | DifferenceDetail::State { expected: None, .. } => {
            format!("{label}missing from {against}; {source} has it")
        }
        DifferenceDetail::State { expected: Some(expected), actual: Some(actual), gap, .. } => {
            format!("{label}{against} {expected}, {source} {actual}{}", gap_clause(gap))
        }
        DifferenceDetail::Unrounded { expected, actual, gap } => {
            format!("{label}before rounding, {against} {expected}, {source} {actual}{}", gap_clause(gap))
        }
        DifferenceDetail::TraceLength { expected, actual, .. } => {
            format!("{against} has {}, {source} {}", counted(*expected, "step"), grouped(*actual))
        }
        _ => return None,
    })
}

fn gap_clause(gap: &str) -> String {
    if gap.is_empty() { String::new() } else { format!(", gap {gap}") }
}

/// The [`detail_line`] of the place where the sources first differ.
pub fn first_detail_line(difference: &Difference) -> Option<String> {
    detail_line(difference, difference.field.as_deref(), difference.detail.as_ref())
}

/// Where many files differ, the first few are shown in full. `unlisted_files` differ too.
pub fn write_all(
    out: &mut dyn Write,
    differences: &[Difference],
    unlisted_files: u64,
    mut write_in_full: impl FnMut(&mut dyn Write, usize) -> io::Result<()>,
) -> io::Result<()> {
    let mut in_full = 0;
    let mut in_brief = Vec::new();
    for (at, difference) in differences.iter().enumerate() {
        let is_absence = matches!(difference.detail, Some(DifferenceDetail::MissingFile | DifferenceDetail::ExtraFile));
        if difference.file.is_some() && (is_absence || in_full == FILES_IN_FULL) {
            in_brief.push(difference);
        } else {
            in_full += usize::from(difference.file.is_some());
            write_in_full(out, at)?;
        }
    }
    for difference in in_brief.iter().take(FILES_IN_BRIEF) {
        screen::wrapped(out, "  ", "    ", &difference_line(difference))?;
    }
    let more = in_brief.len().saturating_sub(FILES_IN_BRIEF) as u64 + unlisted_files;
    if more > 0 {
        writeln!(out, "  and {}", counted(more, "more file"))?;
    }
    Ok(())
}

/// The first lines that differ, one above the other, with a caret under the place.
pub fn write(out: &mut dyn Write, difference: &Difference) -> io::Result<()> {
    screen::wrapped(out, "  ", "    ", &difference_line(difference))?;
    let lines = [difference.expected.first(), difference.actual.first()];
    if lines != [None, None] {
        write_lines(out, difference, lines)?;
    }
    if let Some(line) = first_detail_line(difference) {
        screen::wrapped(out, "  ", "    ", &line)?;
    }
    write_hint(out, difference)
}

fn write_lines(out: &mut dyn Write, difference: &Difference, lines: [Option<&String>; 2]) -> io::Result<()> {
    let names = [&difference.against, &difference.sources[0]].map(|name| short_name(name));
    let name_width = names[0].width().max(names[1].width());
    let room = WIDTH - name_width - 7;
    let fits = lines.iter().flatten().all(|line| line.width() <= room);
    let skips = difference.carets.map(|caret| if fits { 0 } else { caret.saturating_sub(room / 2) });
    let ended = absent_line(difference);
    for side in 0..2 {
        let shown = lines[side].map_or_else(|| ended.style(FAINT).to_string(), |line| clip(line, skips[side], room));
        writeln!(out, "    {:name_width$} | {shown}", names[side])?;
    }
    if let [Some(_), Some(actual)] = lines {
        let ellipsis = usize::from(skips[1] > 0);
        let before = actual.chars().take(difference.carets[1]).skip(skips[1]);
        let indent = ellipsis + before.map(|character| character.width().unwrap_or(0)).sum::<usize>();
        writeln!(out, "    {:name_width$} | {}{}", "", " ".repeat(indent), "^".style(BAD))?;
    }
    Ok(())
}

/// What stands in for the line of a source that has none at the first difference.
pub fn absent_line(difference: &Difference) -> &'static str {
    match difference.detail {
        Some(DifferenceDetail::Bytes { .. }) => "(no more bytes)",
        Some(DifferenceDetail::MissingLine | DifferenceDetail::ExtraLine) => "(no such line among the unordered ones)",
        _ => "(no more lines)",
    }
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
