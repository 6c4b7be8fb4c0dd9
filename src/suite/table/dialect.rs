//! How a CSV or TSV file is laid out, where its ending doesn't say: its separator, and spaces after that.

use super::names::is_comment;
use super::wanted::WantedColumns;
use crate::error::{Error, Result};
use crate::project::document::Document;
use crate::suite::file::Table;

const SEPARATORS: [u8; 4] = *b",;\t|";

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// Whether neither the file's ending nor `delimiter` gave it.
    pub is_inferred: bool,
    /// The byte at which the table starts, after any `sep=` line.
    pub start: usize,
}

impl Dialect {
    /// `usual` is what `delimiter`, or else the file's ending, says.
    pub fn of(document: &Document, table: &Table, usual: u8, wanted: &WantedColumns) -> Result<Self> {
        let text = &*document.text;
        if let Some((delimiter, start)) = declared_separator(text) {
            if table.delimiter.is_some() && delimiter != usual {
                return Err(document.error_at(0, "this line names another separator than `delimiter` does"));
            }
            return Ok(Self { delimiter, is_inferred: table.delimiter.is_none() && delimiter != usual, start });
        }
        let delimiter = match table.delimiter {
            Some(_) => usual,
            None => separator_of(first_row(text, table), table, usual, wanted)
                .map_err(|error| document.locate_at(0, error))?,
        };
        Ok(Self { delimiter, is_inferred: delimiter != usual, start: 0 })
    }

    /// The table without the spaces after each separator, if its first row has one after every separator.
    pub fn without_spaces(self, document: &Document, table: &Table) -> Option<Document> {
        let (head, body) = document.text.split_at(self.start);
        let cells = cells_of(first_row(body, table), self.delimiter, table);
        if cells.len() < 2 || !cells[1..].iter().all(|cell| cell.starts_with(' ') || cell.is_empty()) {
            return None;
        }
        let mut text = String::from(head);
        let mut rest = body;
        while !rest.is_empty() {
            let line_len = rest.find(['\r', '\n']).unwrap_or(rest.len());
            let starts_line = text.is_empty() || text.ends_with(['\r', '\n']);
            let len =
                if starts_line && is_comment(rest, table) { line_len } else { cell_len(rest, self.delimiter, table) };
            let (cell, after) = rest.split_at(rest.len().min(len + 1));
            text += cell;
            rest = if cell.ends_with(char::from(self.delimiter)) { after.trim_start_matches(' ') } else { after };
        }
        Some(Document::new(&document.name, &text))
    }
}

/// Excel's first line, such as `sep=;`. Gives the separator, and the line's length.
fn declared_separator(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let &[separator] = line.trim_matches('"').strip_prefix("sep=")?.as_bytes() else { return None };
    SEPARATORS.contains(&separator).then_some((separator, line.len()))
}

fn first_row<'a>(text: &'a str, table: &Table) -> &'a str {
    let has_text = |line: &str| line.bytes().any(|byte| !SEPARATORS.contains(&byte) && !b" \"".contains(&byte));
    text.split(['\r', '\n']).find(|line| has_text(line) && !is_comment(line, table)).unwrap_or("")
}

/// The usual separator, unless only another gives the columns that the suite needs.
fn separator_of(row: &str, table: &Table, usual: u8, wanted: &WantedColumns) -> Result<u8> {
    let fits = |separator: u8| {
        let cells = cells_of(row, separator, table);
        match &table.columns {
            Some(columns) => cells.len() == columns.len(),
            None => cells.iter().any(|cell| wanted.has(cell.trim().trim_matches('"'))),
        }
    };
    if fits(usual) {
        return Ok(usual);
    }
    match Vec::from_iter(SEPARATORS.into_iter().filter(|&separator| fits(separator)))[..] {
        [] => Ok(usual),
        [only] => Ok(only),
        [one, other, ..] => {
            let [one, other] = [one, other].map(|separator| separator.escape_ascii());
            Err(Error::new(format!("the separator could be `{one}` or `{other}`")).help("give it as `delimiter`"))
        }
    }
}

fn cells_of<'a>(mut row: &'a str, delimiter: u8, table: &Table) -> Vec<&'a str> {
    let mut cells = Vec::new();
    loop {
        let len = cell_len(row, delimiter, table);
        cells.push(&row[..len]);
        match row.get(len + 1..) {
            Some(rest) => row = rest,
            None => return cells,
        }
    }
}

/// The length of the cell that starts `text`. Its opening quote may follow spaces.
fn cell_len(text: &str, delimiter: u8, table: &Table) -> usize {
    let is_quoted = table.quotes != Some(false) && text.trim_start_matches(' ').starts_with('"');
    let mut is_inside = false;
    for (at, byte) in text.bytes().enumerate() {
        if is_quoted && byte == b'"' {
            is_inside = !is_inside;
        } else if !is_inside && [delimiter, b'\r', b'\n'].contains(&byte) {
            return at;
        }
    }
    text.len()
}
