//! An alignment on the terminal: `-` and `+` lines, with carets under what differs.

use std::io::{self, Write};

use owo_colors::{OwoColorize, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::explain::align::mark::Marked;
use crate::explain::align::{Alignment, Cell, Row, UnroundedPair};
use crate::explain::difference::Difference;
use crate::explain::gap::Gap;
use crate::report::failure;
use crate::report::screen::{self, BAD, FAINT, WIDTH};
use crate::text::{counted, grouped, printable};

const CHANGES: u64 = 6;
/// Later numbers follow from the first that differ, so only those get their exact values.
const VALUES: usize = 2;
const EXPECTED: (char, Style) = ('-', Style::new().green());
const ACTUAL: (char, Style) = ('+', Style::new().red());

/// `2 lines changed, 1 missing`.
pub fn tally(Alignment { changed, missing, extra, cut_short, .. }: &Alignment) -> String {
    let kinds = [(*changed, "changed"), (*missing, "missing"), (*extra, "extra")];
    let kinds = kinds.into_iter().filter(|(count, _)| *count > 0).enumerate();
    let part =
        |(at, (count, kind))| format!("{} {kind}", if at == 0 { counted(count, "line") } else { grouped(count) });
    kinds.map(part).chain(cut_short.then(|| "and more".into())).collect::<Vec<_>>().join(", ")
}

pub fn values_line(UnroundedPair { sources, values, gap }: &UnroundedPair) -> String {
    let gap = if *gap == Gap::Unmeasured { String::new() } else { format!(", gap {gap}") };
    format!("{} {}, {} {}{gap}", sources[0], values[0], sources[1], values[1])
}

pub fn write(out: &mut dyn Write, difference: &Difference, alignment: &Alignment) -> io::Result<()> {
    screen::wrapped(out, "", "  ", &format!("{}: {}", failure::difference_line(difference), tally(alignment)))?;
    for ((sign, style), name) in [(EXPECTED, &difference.against), (ACTUAL, &difference.sources[0])] {
        write!(out, "  {}", format!("{sign} {}", printable(name)).style(style))?;
    }
    writeln!(out)?;
    let last_number = alignment.rows.iter().flat_map(cells).flatten().map(|cell| cell.number).max();
    let mut page = Page { out, digits: last_number.unwrap_or(0).to_string().len() };
    let (mut changes, mut room_for_values) = (0, VALUES);
    for row in &alignment.rows {
        match row {
            Row::Skipped { lines } => page.note(&format!("{} alike", counted(*lines, "line")))?,
            Row::Same { actual, .. } => page.write((' ', Style::new()), actual, false)?,
            Row::Change { .. } if changes == CHANGES => {
                page.note("more changes follow; `--html FILE` shows them")?;
                break;
            }
            Row::Change { expected, actual, values } => {
                changes += 1;
                page.write_change(expected.as_ref(), actual.as_ref())?;
                values.iter().take(room_for_values).try_for_each(|values| page.write_values(values))?;
                room_for_values = room_for_values.saturating_sub(values.len());
            }
        }
    }
    failure::write_hint(out, difference)
}

fn cells(row: &Row) -> [Option<&Cell>; 2] {
    match row {
        Row::Skipped { .. } => [None, None],
        Row::Same { expected, actual } => [Some(expected), Some(actual)],
        Row::Change { expected, actual, .. } => [expected.as_ref(), actual.as_ref()],
    }
}

struct Page<'a> {
    out: &'a mut dyn Write,
    /// The width of line numbers.
    digits: usize,
}

/// As much of a line as fits the screen.
struct Fold {
    /// Runs of text, each with whether it differs.
    runs: Vec<(String, bool)>,
    carets: String,
}

impl Page<'_> {
    fn note(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}", format!("    {:>1$} : {text}", "", self.digits).style(FAINT))
    }

    fn write_change(&mut self, expected: Option<&Cell>, actual: Option<&Cell>) -> io::Result<()> {
        // One row of carets serves both lines if it would be the same under each.
        let carets = |cell: Option<&Cell>| match &self.fold(&cell?.text)[..] {
            [only] => Some(only.carets.clone()),
            _ => None,
        };
        let shared = carets(expected).is_some() && carets(expected) == carets(actual);
        expected.map_or(Ok(()), |cell| self.write(EXPECTED, cell, !shared))?;
        actual.map_or(Ok(()), |cell| self.write(ACTUAL, cell, true))
    }

    fn write(&mut self, (sign, style): (char, Style), cell: &Cell, with_carets: bool) -> io::Result<()> {
        let digits = self.digits;
        for (at, Fold { runs, carets }) in self.fold(&cell.text).into_iter().enumerate() {
            let number = if at == 0 { cell.number.to_string() } else { String::new() };
            write!(self.out, "  {} {number:>digits$} | ", sign.style(style))?;
            for (text, differs) in runs {
                write!(self.out, "{}", text.style(if differs { style.bold().underline() } else { style }))?;
            }
            writeln!(self.out)?;
            if with_carets && !carets.is_empty() {
                writeln!(self.out, "    {:digits$} | {}", "", carets.style(BAD))?;
            }
        }
        Ok(())
    }

    fn write_values(&mut self, values: &UnroundedPair) -> io::Result<()> {
        let (label, indent) = (format!("    {:1$} : exact: ", "", self.digits), " ".repeat(self.digits + 14));
        let line = values_line(values);
        // The gap moves to the next line as a whole.
        match line.rsplit_once(", gap ").filter(|_| label.len() + line.width() > WIDTH) {
            Some((numbers, gap)) => {
                screen::wrapped(self.out, &label, &indent, numbers)?;
                writeln!(self.out, "{indent}gap {gap}")
            }
            None => screen::wrapped(self.out, &label, &indent, &line),
        }
    }

    /// Breaks a line to fit the screen, between words if it can.
    fn fold(&self, Marked(pieces): &Marked) -> Vec<Fold> {
        let marked = pieces.iter().enumerate().flat_map(|(at, piece)| piece.chars().map(move |one| (one, at % 2 == 1)));
        let (characters, mut folds) = (marked.collect::<Vec<_>>(), Vec::new());
        let (mut rest, room) = (&characters[..], WIDTH - self.digits - 7);
        while !rest.is_empty() || folds.is_empty() {
            let widths = rest.iter().scan(0, |used, (character, _)| {
                *used += character.width().unwrap_or(0);
                Some(*used)
            });
            let fitting = widths.take_while(|&used| used <= room).count();
            let space = rest[..fitting].iter().rposition(|&(character, _)| character == ' ');
            let end = space.filter(|&space| fitting < rest.len() && space > fitting / 2).unwrap_or(fitting);
            folds.push(Fold::new(&rest[..end]));
            rest = &rest[end..];
        }
        folds
    }
}

impl Fold {
    fn new(characters: &[(char, bool)]) -> Self {
        let run = |run: &[(char, bool)]| (run.iter().map(|(character, _)| character).collect::<String>(), run[0].1);
        let runs: Vec<_> = characters.chunk_by(|one, next| one.1 == next.1).map(run).collect();
        let carets = runs.iter().map(|(text, differs)| if *differs { "^" } else { " " }.repeat(text.width()));
        Self { carets: carets.collect::<String>().trim_end().into(), runs }
    }
}
