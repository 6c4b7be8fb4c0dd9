//! A table as data, and on the terminal.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::screen::{FAINT, NOTE};
use crate::text::printable;

#[derive(Serialize)]
pub struct ReportTable {
    pub heading: Vec<TableCell>,
    pub rows: Vec<Vec<TableCell>>,
    /// The columns between the first and this one hold figures, and are set right.
    words_from: usize,
}

#[derive(Serialize)]
pub struct TableCell {
    /// It is printable.
    pub text: String,
    pub style: CellStyle,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CellStyle {
    Plain,
    /// It counts failures.
    Failing,
}

impl TableCell {
    pub fn plain(text: impl AsRef<str>) -> Self {
        Self { text: printable(text.as_ref()), style: CellStyle::Plain }
    }

    pub fn failing(text: impl AsRef<str>) -> Self {
        Self { style: CellStyle::Failing, ..Self::plain(text) }
    }
}

impl ReportTable {
    pub fn new(heading: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let heading: Vec<TableCell> = heading.into_iter().map(TableCell::plain).collect();
        Self { words_from: heading.len(), heading, rows: Vec::new() }
    }

    pub fn with_words_from(self, column: usize) -> Self {
        Self { words_from: column, ..self }
    }

    pub fn add_plain_row(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(texts.into_iter().map(TableCell::plain).collect());
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut widths: Vec<usize> = self.heading.iter().map(|cell| cell.text.width()).collect();
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.text.width().max(*width);
            }
        }
        writeln!(out, "{}", line(&self.heading, &widths, self.words_from).style(FAINT))?;
        for row in &self.rows {
            writeln!(out, "{}", line(row, &widths, self.words_from))?;
        }
        Ok(())
    }
}

fn line(row: &[TableCell], widths: &[usize], words_from: usize) -> String {
    let mut line = String::new();
    for (column, cell) in row.iter().enumerate() {
        let padding = " ".repeat(widths[column] - cell.text.width());
        let text = match cell.style {
            CellStyle::Plain => cell.text.clone(),
            CellStyle::Failing => cell.text.style(NOTE).to_string(),
        };
        if column == 0 {
            // GitHub Actions obeys a line that starts with `::`.
            line += &text.replacen("::", ":.", 1);
            line += &padding;
        } else if column < words_from {
            line += &format!("  {padding}{text}");
        } else {
            line += &format!("  {text}{padding}");
        }
    }
    line.trim_end().into()
}
