//! What every kind of table has: comments, and the names of columns.

use crate::error::{Error, Result};
use crate::suite::file::Table;

pub fn is_comment(line: &str, table: &Table) -> bool {
    table.comment.as_ref().is_some_and(|mark| line.starts_with(mark))
}

/// A column with no name is passed over.
pub fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<()> {
    match repeated(names.filter(|name| !name.is_empty())) {
        Some(name) => Err(Error::new(format!("the column `{name}` is repeated"))),
        None => Ok(()),
    }
}

/// The first name that stands in `names` twice.
pub fn repeated<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = foldhash::HashSet::default();
    names.find(|name| !seen.insert(*name))
}
