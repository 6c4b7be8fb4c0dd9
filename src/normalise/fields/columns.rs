//! Splits the lines of a table into named columns.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;
use memchr::{memchr, memmem};

use crate::normalise::line::{FieldKind, Line, NamedSpan};
use crate::normalise::{scan, token};
use crate::project::rules::Columns;

/// What one `columns` rule has learnt from a source's earlier lines.
#[derive(Clone, Default, PartialEq)]
pub struct TableReader {
    header: Option<Arc<[CompactString]>>,
    /// The column of a quoted cell that goes on past the last line.
    open_column: Option<usize>,
    is_after_blank_line: bool,
}

impl TableReader {
    /// Gives `line` its columns, in place of any that it had. A header gets none, so it is compared as text.
    ///
    /// `cells` is only room to work in.
    pub fn name_columns(&mut self, columns: &Columns, line: &mut Line, cells: &mut Vec<Range<usize>>) {
        line.fields.retain(|field| !matches!(field.kind, FieldKind::SpacedColumn | FieldKind::DelimitedColumn));
        let text = line.text.strip_suffix(b"\r").unwrap_or(&line.text);
        let continued_column = self.open_column;
        let kind = self.split(text, columns.delimiter.as_deref(), cells);
        let is_blank = text.trim_ascii().is_empty() && continued_column.is_none();
        let may_start_table = std::mem::replace(&mut self.is_after_blank_line, is_blank && columns.names.is_none());
        if columns.names.is_none() && !is_blank {
            let has_number = || cells.iter().any(|cell| token::numbers(&text[cell.clone()]).next().is_some());
            if self.header.is_none() || (may_start_table && !has_number()) {
                self.header = Some(header_names(text, cells));
                return;
            }
        }
        let Some(names) = columns.names.as_ref().or(self.header.as_ref()).filter(|_| !is_blank) else { return };
        // A cell that runs over lines gets no name. Its quote may be a stray one, with whole rows behind it.
        let closed = cells.len() - usize::from(self.open_column.is_some());
        let named = names.iter().skip(continued_column.unwrap_or(0)).zip(cells.drain(..)).take(closed);
        for (name, span) in named.skip(usize::from(continued_column.is_some())) {
            line.fields.push(NamedSpan { name: name.clone(), span, kind });
        }
    }

    /// Makes `cells` those of `text`, and gives their kind.
    pub fn split(&mut self, text: &[u8], delimiter: Option<&str>, cells: &mut Vec<Range<usize>>) -> FieldKind {
        cells.clear();
        match delimiter {
            Some(delimiter) => {
                self.add_delimited_cells(text, delimiter.as_bytes(), cells);
                FieldKind::DelimitedColumn
            }
            None => {
                add_spaced_cells(text, cells);
                FieldKind::SpacedColumn
            }
        }
    }

    /// A delimiter between double quotes is text, as in CSV.
    fn add_delimited_cells(&mut self, text: &[u8], delimiter: &[u8], cells: &mut Vec<Range<usize>>) {
        let open_column = self.open_column.take();
        let mut start = 0;
        loop {
            let spaces = text[start..].iter().take_while(|&&byte| byte == b' ' && delimiter != b" ").count();
            let unquoted_from = if cells.is_empty() && open_column.is_some() {
                quote_end(text, 0)
            } else if text[start + spaces..].starts_with(b"\"") {
                quote_end(text, start + spaces + 1)
            } else {
                Some(start)
            };
            let Some(from) = unquoted_from else {
                self.open_column = Some(open_column.unwrap_or(0) + cells.len());
                cells.push(start..text.len());
                return;
            };
            let found = match delimiter {
                [byte] => memchr(*byte, &text[from..]),
                _ => memmem::find(&text[from..], delimiter),
            };
            let Some(len) = found else {
                cells.push(start..text.len());
                return;
            };
            cells.push(start..from + len);
            start = from + len + delimiter.len();
        }
    }
}

/// The byte after the quote that ends a cell. Two quotes in a row stand for one.
fn quote_end(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        from += memchr(b'"', &text[from..])? + 1;
        if text.get(from) != Some(&b'"') {
            return Some(from);
        }
        from += 1;
    }
}

fn add_spaced_cells(text: &[u8], cells: &mut Vec<Range<usize>>) {
    let mut end = 0;
    while let Some(spaces) = text[end..].iter().position(|byte| !byte.is_ascii_whitespace()) {
        let start = end + spaces;
        end = scan::next_space(text, start);
        cells.push(start..end);
    }
}

/// A header may start with a byte-order mark, or with `#` as NumPy's and gnuplot's do.
fn header_names(text: &[u8], cells: &[Range<usize>]) -> Arc<[CompactString]> {
    let mut names = Vec::new();
    for (column, cell) in cells.iter().enumerate() {
        let written = String::from_utf8_lossy(&text[cell.clone()]);
        let name = if column == 0 { written.trim_start_matches(['\u{feff}', '#']) } else { &written };
        let is_lone_hash = column == 0 && written == "#" && text.get(1).is_some_and(|&next| next == b' ');
        if !is_lone_hash {
            names.push(name.trim().trim_matches('"').into());
        }
    }
    names.into()
}
