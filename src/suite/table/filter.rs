//! `where`: keeps the rows that have certain values.

use std::path::Path;

use crate::error::{Error, Result};
use crate::project::value::{Fields, Value, look_up_in};
use crate::project::yaml::Pairs;
use crate::suite::file::Table;

/// The rows that `where` keeps, after their numbers. `file` names the table in an error.
pub fn keep_matching(rows: Vec<Fields>, table: &Table, file: &str) -> Result<(Vec<u32>, Vec<Fields>)> {
    let Some(Pairs(conditions)) = &table.only else { return Ok(((1..=rows.len() as u32).collect(), rows)) };
    if conditions.is_empty() {
        return Err(Error::new("`where` names no column"));
    }
    for (column, _) in conditions {
        if rows.iter().all(|row| look_up_in(row, column).is_none()) {
            let error = Error::new(format!("`where` names `{column}`, which is no column of {file}"));
            return Err(error.nearest(column, rows[0].iter().map(|(key, _)| key.as_str())));
        }
    }
    let is_kept = |row: &Fields| {
        conditions.iter().all(|(column, wanted)| choices(wanted).iter().any(|value| has(row, column, value)))
    };
    for (column, wanted) in conditions {
        refuse_near_misses(&rows, column, wanted, file)?;
        require_each_matches(&rows, column, wanted, &format!("of {file}"))?;
    }
    let (numbers, kept): (Vec<u32>, Vec<Fields>) = (1..).zip(rows).filter(|(_, row)| is_kept(row)).unzip();
    for (column, wanted) in conditions {
        require_each_matches(&kept, column, wanted, &format!("of {file} that meets the rest of `where`"))?;
    }
    Ok((numbers, kept))
}

/// A row whose cell is `Easy` or `easy ` was probably meant to be among those for `easy`.
fn refuse_near_misses(rows: &[Fields], column: &str, wanted: &Value, file: &str) -> Result<()> {
    let values: Vec<String> = choices(wanted).iter().map(text_of).collect();
    for (number, row) in (1..).zip(rows) {
        let Some(cell) = look_up_in(row, column).map(text_of).filter(|cell| !values.contains(cell)) else { continue };
        // Single letters, such as a chess piece's, often differ only by case.
        let is_near =
            |value: &&String| cell.trim() == *value || (value.len() > 2 && cell.trim().eq_ignore_ascii_case(value));
        if let Some(value) = values.iter().find(is_near) {
            let error =
                Error::new(format!("row {number} of {file} has `{cell}` under `{column}`, which `where` would drop"));
            return Err(error.help(format!("write it as `{value}`, or list both in `where`")));
        }
    }
    Ok(())
}

fn require_each_matches(rows: &[Fields], column: &str, wanted: &Value, which_rows: &str) -> Result<()> {
    if choices(wanted).is_empty() {
        return Err(Error::new(format!("`where` has an empty list for `{column}`")));
    }
    match choices(wanted).iter().find(|value| !rows.iter().any(|row| has(row, column, value))) {
        Some(value) => {
            Err(Error::new(format!("`where` matches no row {which_rows} with `{column}: {}`", text_of(value))))
        }
        None => Ok(()),
    }
}

fn choices(wanted: &Value) -> &[Value] {
    match wanted {
        Value::List(values) => values,
        one => std::slice::from_ref(one),
    }
}

fn has(row: &Fields, column: &str, wanted: &Value) -> bool {
    look_up_in(row, column).is_some_and(|value| text_of(value) == text_of(wanted))
}

/// As written, except that `TRUE` is `true`.
fn text_of(value: &Value) -> String {
    match value {
        Value::Keyword(word) => word.to_lowercase().into(),
        _ => value.text(Path::new("")),
    }
}
