//! An alignment on the terminal: `-` and `+` lines, with carets under what differs.

use std::io::{self, Write};

use owo_colors::{OwoColorize, Style};
use unicode_width::UnicodeWidthStr;

use super::fold::{ScreenRow, fold};
use crate::explain::align::{Alignment, Cell, Row, UnroundedPair};
use crate::explain::difference::Difference;
use crate::explain::survey::DifferingPlace;
use crate::report::difference::{detail_line, difference_line, write_hint};
use crate::report::screen::{self, BAD, FAINT, WIDTH};
use crate::text::{counted, grouped, printable};

const CHANGES: u64 = 6;
/// Later numbers follow from the first that differ, so only those get their exact values.
const VALUES: usize = 2;

/// How the lines of one source are set off.
#[derive(Clone, Copy)]
struct LineStyle {
    sign: char,
    style: Style,
}

const SAME: LineStyle = LineStyle { sign: ' ', style: Style::new() };
const EXPECTED: LineStyle = LineStyle { sign: '-', style: Style::new().green() };
const ACTUAL: LineStyle = LineStyle { sign: '+', style: Style::new().red() };

#[derive(Clone, Copy, PartialEq)]
enum Carets {
    Shown,
    Hidden,
}

/// `2 lines changed, 1 missing`.
pub fn change_counts(alignment: &Alignment) -> String {
    let mut parts: Vec<String> = Vec::new();
    let mut add = |count: u64, kind: &str| {
        if count > 0 {
            let count = if parts.is_empty() { counted(count, "line") } else { grouped(count) };
            parts.push(format!("{count} {kind}"));
        }
    };
    add(alignment.changed, "changed");
    add(alignment.missing, "missing");
    add(alignment.extra, "extra");
    if alignment.cut_short {
        parts.push("and more".into());
    }
    parts.join(", ")
}

/// `a 0.1, b 0.10000000000000003, gap 2 ulps`.
pub fn values_line(pair: &UnroundedPair) -> String {
    match &*pair.gap {
        "" => both_values(pair),
        gap => format!("{}, gap {gap}", both_values(pair)),
    }
}

/// What the two sources have in each of `places`.
pub fn place_lines(difference: &Difference, places: &[DifferingPlace]) -> Vec<String> {
    let line = |place: &DifferingPlace| detail_line(difference, place.field.as_deref(), place.detail.as_ref());
    places.iter().filter_map(line).collect()
}

fn both_values(UnroundedPair { sources, values, .. }: &UnroundedPair) -> String {
    let named: Vec<String> = sources.iter().zip(values).map(|(source, value)| format!("{source} {value}")).collect();
    named.join(", ")
}

pub fn write(out: &mut dyn Write, difference: &Difference, alignment: &Alignment) -> io::Result<()> {
    let heading = format!("{}: {}", difference_line(difference), change_counts(alignment));
    screen::wrapped(out, "", "  ", &heading)?;
    let key = |side: LineStyle, name: &str| format!("{} {}", side.sign, printable(name)).style(side.style).to_string();
    writeln!(out, "  {}  {}", key(EXPECTED, &difference.against), key(ACTUAL, &difference.sources[0]))?;
    let last_number = alignment.rows.iter().filter_map(highest_number).max();
    let mut writer = LineWriter { out, digits: last_number.unwrap_or(0).to_string().len() };
    let mut changes = 0;
    let mut room_for_values = VALUES;
    for row in &alignment.rows {
        match row {
            Row::Skipped { lines } => writer.write_note(&format!("{} alike", counted(*lines, "line")))?,
            Row::Same { actual, .. } => writer.write_line(SAME, actual, Carets::Hidden)?,
            Row::Change { .. } if changes == CHANGES => {
                writer.write_note("more changes follow; `--html FILE` shows them")?;
                break;
            }
            Row::Change { expected, actual, values, places } => {
                changes += 1;
                writer.write_change(expected.as_ref(), actual.as_ref())?;
                for line in place_lines(difference, places) {
                    writer.write_remark(&line)?;
                }
                for pair in values.iter().take(room_for_values) {
                    writer.write_values(pair)?;
                }
                room_for_values = room_for_values.saturating_sub(values.len());
            }
        }
    }
    write_hint(out, difference)
}

fn highest_number(row: &Row) -> Option<u64> {
    match row {
        Row::Skipped { .. } => None,
        Row::Same { expected, actual } => Some(expected.number.max(actual.number)),
        Row::Change { expected, actual, .. } => expected.iter().chain(actual).map(|cell| cell.number).max(),
    }
}

struct LineWriter<'a> {
    out: &'a mut dyn Write,
    /// The width of line numbers.
    digits: usize,
}

impl LineWriter<'_> {
    fn write_note(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}", format!("    {:>1$} : {text}", "", self.digits).style(FAINT))
    }

    fn write_remark(&mut self, text: &str) -> io::Result<()> {
        let label = format!("    {:1$} : ", "", self.digits);
        screen::wrapped(self.out, &label, &" ".repeat(label.len() + 2), text)
    }

    fn write_change(&mut self, expected: Option<&Cell>, actual: Option<&Cell>) -> io::Result<()> {
        if let Some(expected) = expected {
            // One row of carets serves both lines if it would be the same under each.
            let own = self.only_carets(expected);
            let is_shared = own.is_some() && own == actual.and_then(|actual| self.only_carets(actual));
            self.write_line(EXPECTED, expected, if is_shared { Carets::Hidden } else { Carets::Shown })?;
        }
        if let Some(actual) = actual {
            self.write_line(ACTUAL, actual, Carets::Shown)?;
        }
        Ok(())
    }

    /// The carets of a line that takes one row of the screen.
    fn only_carets(&self, cell: &Cell) -> Option<String> {
        match &self.fold(cell)[..] {
            [only] => Some(only.carets()),
            _ => None,
        }
    }

    fn fold(&self, cell: &Cell) -> Vec<ScreenRow> {
        fold(&cell.text, WIDTH - self.digits - 7)
    }

    fn write_line(&mut self, LineStyle { sign, style }: LineStyle, cell: &Cell, carets: Carets) -> io::Result<()> {
        let digits = self.digits;
        for (at, row) in self.fold(cell).into_iter().enumerate() {
            let number = if at == 0 { cell.number.to_string() } else { String::new() };
            write!(self.out, "  {} {number:>digits$} | ", sign.style(style))?;
            for span in &row.spans {
                let style = if span.differs { style.bold().underline() } else { style };
                write!(self.out, "{}", span.text.style(style))?;
            }
            writeln!(self.out)?;
            let marks = row.carets();
            if carets == Carets::Shown && !marks.is_empty() {
                writeln!(self.out, "    {:digits$} | {}", "", marks.style(BAD))?;
            }
        }
        Ok(())
    }

    fn write_values(&mut self, pair: &UnroundedPair) -> io::Result<()> {
        let label = format!("    {:1$} : exact: ", "", self.digits);
        let indent = " ".repeat(label.len());
        let line = values_line(pair);
        if pair.gap.is_empty() || label.len() + line.width() <= WIDTH {
            return screen::wrapped(self.out, &label, &indent, &line);
        }
        // The gap moves to the next line as a whole.
        screen::wrapped(self.out, &label, &indent, &both_values(pair))?;
        writeln!(self.out, "{indent}gap {}", pair.gap)
    }
}
