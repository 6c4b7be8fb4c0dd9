//! CSV and TSV. What can be read in two ways is refused, since a misread table would still pass.

use compact_str::CompactString;
use csv::{ReaderBuilder, StringRecord};

use super::dialect::Dialect;
use super::names::{check_names, is_comment};
use crate::error::{Error, ErrorContext, Result};
use crate::project::document::Document;
use crate::project::value::{Fields, Value};
use crate::suite::file::Table;
use crate::text::counted;

pub fn read(document: &Document, table: &Table, dialect: Dialect) -> Result<Vec<Fields>> {
    let delimiter = dialect.delimiter;
    let text = &*document.text;
    let quotes = table.quotes.unwrap_or(true);
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).quoting(quotes);
    let mut reader = builder.from_reader(std::io::Cursor::new(text.as_bytes()));
    let mut columns: Option<Vec<CompactString>> =
        table.columns.as_ref().map(|names| names.iter().map(Into::into).collect());
    let mut rows = Vec::new();
    let mut record = StringRecord::new();
    let mut header_at = 0;
    let mut padded_header = Vec::new();
    loop {
        // The csv crate's own comments have a mark of one byte only, so they are passed over here.
        let after = reader.position().byte() as usize;
        let start = text.len() - text[after..].trim_start_matches(['\r', '\n']).len();
        if start < dialect.start || is_comment(&text[start..], table) {
            let mut next = csv::Position::new();
            next.set_byte(text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at + 1) as u64);
            reader.seek(next).context(|| &document.name)?;
            continue;
        }
        if !reader.read_record(&mut record).context(|| &document.name)? {
            return Ok(rows);
        }
        let line = &text[start..reader.position().byte() as usize];
        let here = |error| document.locate_at(start, error);
        if quotes {
            check_quotes(line, delimiter).map_err(|error| here(error.help(QUOTES_HELP)))?;
        }
        if table.quotes.is_none() && swallows_rows(line, &record, delimiter) {
            let error = Error::new("a quote here runs on over lines that would be whole rows without it");
            return Err(here(error.help("set `quotes: false` if `\"` is a plain character, or `quotes: true` if not")));
        }
        // A spreadsheet may save an empty row as `"",""`. Spaces in quotes are text, and so is `""` on its own.
        let is_quoted = quotes && columns.is_some() && line.contains('"');
        let is_quoted_text = is_quoted && (record.len() == 1 || record.iter().any(|cell| !cell.is_empty()));
        if record.iter().all(|cell| cell.trim().is_empty()) && !is_quoted_text {
            continue;
        }
        match &columns {
            None => {
                columns = Some(header(&record, table).map_err(here)?);
                header_at = start;
                padded_header = record.iter().map(is_padded).collect();
            }
            Some(columns) if columns.len() < record.len() && rows.is_empty() && table.columns.is_none() => {
                let own = counted(columns.len() as u64, "cell");
                let next = record.len();
                let message = format!("this line has {own} but the next has {next}, so it looks like a title");
                return Err(document.error_at(header_at, message).help(TITLE_HELP));
            }
            Some(columns) => {
                // A list of words may well hold the word that heads it.
                let may_be_header = columns.len() > 1 || rows.is_empty();
                if may_be_header && record.iter().map(str::trim).eq(columns.iter().map(CompactString::as_str)) {
                    return Err(here(Error::new("this row repeats the columns' names").help("delete it")));
                }
                rows.push(row(&record, columns, table).map_err(here)?);
                check_padding(&record, line, columns, &padded_header, table).map_err(here)?;
                if dialect.is_inferred {
                    check_decimal_commas(&record, columns, table, delimiter).map_err(here)?;
                }
            }
        }
    }
}

const QUOTES_HELP: &str =
    "quote the whole cell and double the quotes in it; or set `quotes: false`, or the right `delimiter`";
const TITLE_HELP: &str = "the header must come first: delete the title, or start it with a `comment` mark";

/// Spaces around a number, or under a name that has them too, are likelier to be layout than part of the value.
fn check_padding(
    record: &StringRecord,
    line: &str,
    columns: &[CompactString],
    padded_header: &[bool],
    table: &Table,
) -> Result<()> {
    for (at, (name, cell)) in columns.iter().zip(record).enumerate() {
        if !is_padded(cell) {
            continue;
        }
        let is_layout = padded_header.get(at) == Some(&true) || !matches!(Value::bare(cell.trim()), Value::Text(_));
        let is_kept = || table.strings.iter().any(|text| text == name) || line.contains(&format!("\"{cell}\""));
        if is_layout && !name.is_empty() && !is_kept() {
            return Err(Error::new(format!("the value of `{name}` has spaces around it, which engines would get"))
                .help("delete them; or, to keep them, quote the cell or name its column in `strings`"));
        }
    }
    Ok(())
}

/// Where cells are separated by semicolons, `1,5` is often a number. Engines would get it as text.
fn check_decimal_commas(record: &StringRecord, columns: &[CompactString], table: &Table, delimiter: u8) -> Result<()> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    for (name, cell) in columns.iter().zip(record) {
        let Some((whole, fraction)) = cell.trim_start_matches('-').split_once(',') else { continue };
        let is_text = || table.strings.iter().any(|text| text.eq_ignore_ascii_case(name));
        if delimiter != b',' && is_digits(whole) && is_digits(fraction) && !name.is_empty() && !is_text() {
            let delimiter = delimiter.escape_ascii();
            return Err(Error::new(format!("`{cell}` under `{name}` may be a number with a decimal comma")).help(format!(
                "write it with a point; or, to keep it as text, name the column in `strings` or set `delimiter: \"{delimiter}\"`"
            )));
        }
    }
    Ok(())
}

/// Whether the lines of one record would each be a row too, if `"` were a plain character.
///
/// Many TSV files have no quoting. In CSV, only a quote that is a cell by itself, as a ditto mark is, looks plain.
fn swallows_rows(lines: &str, record: &StringRecord, delimiter: u8) -> bool {
    let Some(long_cell) = record.iter().find(|cell| cell.contains(['\r', '\n'])) else { return false };
    let separator = char::from(delimiter);
    let is_lone_quote = record.len() > 1 && long_cell.starts_with([separator, '\r', '\n']);
    let mut rows = lines.split(['\r', '\n']).filter(|line| !line.is_empty());
    (delimiter == b'\t' || is_lone_quote) && rows.all(|row| row.split(separator).count() == record.len())
}

fn is_padded(cell: &str) -> bool {
    cell.trim().len() < cell.len()
}

/// The csv crate reads past an unclosed quote to the end of the file, and drops stray quotes.
fn check_quotes(line: &str, delimiter: u8) -> Result<()> {
    let mut rest = line.trim_end_matches(['\r', '\n']);
    while rest.contains('"') {
        if let Some(inside) = rest.strip_prefix('"') {
            let mut after = inside;
            rest = loop {
                let (_, tail) = after.split_once('"').ok_or_else(|| Error::new("a quote is never closed"))?;
                match tail.strip_prefix('"') {
                    Some(more) => after = more,
                    None => break tail,
                }
            };
            if rest.bytes().next().is_some_and(|next| next != delimiter) {
                return Err(Error::new("text follows a cell's closing quote"));
            }
        }
        rest = rest.split_once(char::from(delimiter)).map_or("", |(_, tail)| tail);
    }
    Ok(())
}

fn header(record: &StringRecord, table: &Table) -> Result<Vec<CompactString>> {
    let names: Vec<CompactString> = record.iter().map(|name| name.trim().into()).collect();
    let named = || names.iter().map(CompactString::as_str).filter(|name| !name.is_empty());
    if table.delimiter.is_none()
        && let [only] = names.as_slice()
        && let Some(other) = only.chars().find(|c| ";\t,|".contains(*c))
    {
        let other = other.escape_default();
        return Err(Error::new(format!(
            "the header is one cell that holds `{other}`, so that seems to be the separator"
        ))
        .help(format!(
            "write `rows: {{ file: {}, delimiter: \"{other}\" }}`; or, if this is a title, delete it",
            table.file
        )));
    }
    check_names(named())?;
    if named().all(|name| matches!(Value::bare(name), Value::Number(_))) {
        return Err(
            Error::new("the first row holds numbers, so it is no header").help("name the columns with `columns`")
        );
    }
    Ok(names)
}

fn row(record: &StringRecord, columns: &[CompactString], table: &Table) -> Result<Fields> {
    if record.len() < columns.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
        || record.len() > columns.len()
    {
        let cells = counted(record.len() as u64, "cell");
        let columns = counted(columns.len() as u64, "column");
        return Err(Error::new(format!("this row has {cells}, but the table has {columns}")));
    }
    // pandas and R number the rows in a first column with no name. A title leaves the last ones without.
    let skips_nameless = table.columns.is_some() || columns[1..].iter().all(|name| !name.is_empty());
    let mut fields = Vec::with_capacity(columns.len());
    for (at, (name, cell)) in columns.iter().zip(record).enumerate() {
        if !name.is_empty() {
            fields.push((name.clone(), Value::bare(cell)));
        } else if !skips_nameless && !cell.trim().is_empty() {
            return Err(Error::new(format!("column {} has no name in the header", at + 1)).help(TITLE_HELP));
        }
    }
    Ok(fields)
}
