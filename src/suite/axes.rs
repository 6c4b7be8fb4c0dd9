//! Reads a case's `files`, `rows` and `matrix`.

use super::axis::Axis;
use super::file::{CaseFile, Dimension, Rows, Table};
use super::model::{Entry, Suite};
use super::table::{self, wanted::WantedColumns};
use crate::error::{Error, Result};
use crate::limits;
use crate::project::Project;
use crate::project::document::{At, Document};
use crate::project::glob::{self, HiddenFiles};
use crate::project::value::Value;
use crate::project::yaml::{Node, Texts};

/// `entry` is all the rest of `case`.
pub fn read(project: &Project, suite: &Suite, case: &CaseFile, entry: &Entry) -> Result<Vec<Axis>> {
    let document = &suite.document;
    let mut axes = Vec::new();
    if let Some(patterns) = &case.files {
        axes.push(files_axis(project, suite, patterns).map_err(|error| document.locate(patterns.span, error))?);
    }
    if let Some(rows) = &case.rows {
        let mut others: Vec<&str> = axes.iter().flat_map(Axis::keys).collect();
        others.extend(case.matrix.iter().flat_map(|matrix| &matrix.0).map(|(key, _)| key.as_str()));
        let wanted = WantedColumns::new(project, suite, entry, &others);
        axes.push(rows_axis(project, suite, rows, wanted)?);
    }
    if let Some(matrix) = &case.matrix {
        if matrix.0.is_empty() {
            return Err(document.error(entry.span, "the matrix is empty"));
        }
        for (key, dimension) in &matrix.0 {
            axes.push(matrix_axis(key, dimension).map_err(|why| document.error(dimension.span, why))?);
        }
    }
    if let Some(key) = table::names::repeated(axes.iter().flat_map(Axis::keys)) {
        let message = format!("the input `{key}` comes from more than one of `files`, `rows` and `matrix`");
        return Err(document.error(entry.span, message));
    }
    // Suites that `parity new` wrote in 0.1.0 repeat the `stem` of their file.
    let is_stem = |key: &str| key == "stem" && case.files.is_some();
    let is_replaced = |key: &str| !is_stem(key) && axes.iter().any(|axis| axis.always_gives(key));
    if let Some((key, _)) = entry.input.iter().find(|(key, _)| is_replaced(key)) {
        let message =
            format!("`{key}` under `input` has no effect: `files`, `rows` or `matrix` gives every case its own");
        return Err(document.error(entry.span, message).help("delete one of the two"));
    }
    Ok(axes)
}

fn files_axis(project: &Project, suite: &Suite, Texts(patterns): &Texts) -> Result<Axis> {
    let mut rows = Vec::new();
    for pattern in patterns {
        let paths = glob::files(&suite.folder, pattern, HiddenFiles::Skip)?;
        if paths.is_empty() {
            let error = Error::new(format!("`{pattern}` matches no file"));
            return Err(error.help(where_paths_start("files", pattern, project, suite)));
        }
        rows.extend(paths.into_iter().map(|path| {
            let stem = Value::Text(path.file_stem().unwrap_or_default().to_string_lossy().into());
            vec![("path".into(), Value::Path(path)), ("stem".into(), stem)]
        }));
    }
    if rows.is_empty() { Err(Error::new("`files` is empty")) } else { Ok(Axis::Files(rows)) }
}

fn rows_axis(project: &Project, suite: &Suite, rows: &At<Rows>, wanted: WantedColumns) -> Result<Axis> {
    let here = |error| suite.document.locate(rows.span, error);
    let table = match &rows.value {
        Node::Map(table) => table,
        Node::Scalar(file) => &Table { file: file.text(&suite.folder), ..Table::default() },
        Node::List(_) => return Err(here(Error::new("`rows` takes a file's name, or a map with `file`"))),
    };
    let path = path_clean::clean(suite.folder.join(&table.file));
    if !path.is_file() {
        let error = Error::new(format!("there is no file {}", project.name_of(&path)));
        return Err(here(error.help(where_paths_start("rows", &table.file, project, suite))));
    }
    let format = table::TableFormat::of(table).map_err(here)?;
    let document = Document::read(&path, &project.name_of(&path), limits::TABLE_BYTES)?;
    let rows = table::read(&document, table, format, &wanted.and_those_of(table))?;
    if rows.is_empty() {
        return Err(here(Error::new(format!("{} has no row", document.name))));
    }
    let (numbers, rows) = table::filter::keep_matching(rows, table, &document.name).map_err(here)?;
    Ok(Axis::Rows { rows, numbers, file: Some(path) })
}

/// The help for a `pattern` under `key` that matches no file.
fn where_paths_start(key: &str, pattern: &str, project: &Project, suite: &Suite) -> String {
    let help = format!("`{key}` is relative to the suite's file");
    let matches_from_root = glob::files(&project.root, pattern, HiddenFiles::Skip).is_ok_and(|files| !files.is_empty());
    if !matches_from_root {
        return help;
    }
    let to_root = "../".repeat(suite.document.name.matches('/').count());
    format!("{help}; did you mean `{to_root}{pattern}`?")
}

fn matrix_axis(key: &str, dimension: &Dimension) -> std::result::Result<Axis, String> {
    match dimension {
        Node::Map(range) => Axis::range(key, range),
        Node::List(values) if values.is_empty() => Err(format!("the list for `{key}` is empty")),
        Node::List(values) => Ok(Axis::List(key.into(), values.clone())),
        Node::Scalar(_) => Err(format!("`{key}` needs a list, or a range with `from` and `to`")),
    }
}
