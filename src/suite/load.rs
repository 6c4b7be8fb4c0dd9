//! Finds the suites' files and turns each into a [`Suite`].

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::axis::Axis;
use super::file::{CaseFile, Dimension, Rows, SuiteFile, Table};
use super::{Entry, Expect, Suite, fuzz, table};
use crate::error::{Error, Result};
use crate::limits;
use crate::project::document::{At, Document};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::yaml::{self, Node, Texts};
use crate::project::{EngineSet, Project, glob};
use crate::text::grouped;

pub const FOLDER: &str = "suites";

/// A suite that has been found but not read.
pub struct Found {
    pub name: String,
    pub path: PathBuf,
}

/// Every suite of the project, by name.
pub fn find(project: &Project) -> Result<Vec<Found>> {
    let folder = project.root.join(FOLDER);
    let mut suites = Vec::new();
    let mut by_folded_name = HashMap::new();
    for path in glob::files(&folder, "**/*.[yY]*")? {
        if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml")) {
            continue;
        }
        let name = glob::relative(&path.with_extension(""), &folder).to_string_lossy().into_owned();
        // Their goldens would be one file, at least on macOS.
        if let Some(other) = by_folded_name.insert(name.to_lowercase(), path.clone()) {
            let (one, other) = (project.name_of(&path), project.name_of(&other));
            return Err(Error::new(format!("the suites {other} and {one} differ only by letter case or ending"))
                .help("rename one of them"));
        }
        suites.push(Found { name, path });
    }
    suites.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(suites)
}

pub fn load(project: &Project, found: &Found) -> Result<Suite> {
    parse(project, found, Document::read(&found.path, &project.name_of(&found.path), limits::YAML_BYTES)?)
}

/// The suite that `found` would be if its file held `document`.
pub fn parse(project: &Project, found: &Found, document: Document) -> Result<Suite> {
    let file: SuiteFile = yaml::parse(&document)?;
    if file.cases.is_empty() {
        return Err(document.error(file.cases.span, "the suite has no case"));
    }
    let mut suite = Suite {
        name: found.name.as_str().into(),
        folder: found.path.parent().expect("a file has a folder").to_owned(),
        fuzz: fuzz::read(file.fuzz, &document)?,
        document,
        golden: file.golden,
        manual: file.manual,
        setup: file.setup,
        known_failures: file.known_failures,
        compare: file.compare,
        defaults: file.defaults.into(),
        overrides: Vec::new(),
        entries: Vec::with_capacity(file.cases.len()),
    };
    let op: Arc<str> = file.op.map_or_else(|| suite.name.clone(), Into::into);
    let engines = engines_of(project, &suite, file.engines.as_ref())?.unwrap_or(EngineSet::all(project));
    for case in file.cases.value {
        let span = case.name.span;
        let axes = axes_of(project, &suite, &case)?;
        let len = axes.iter().fold(1_u64, |len, axis| len.saturating_mul(axis.len()));
        if len.saturating_add(suite.len().into()) > limits::CASES {
            let message = format!("the suite has more cases than the limit of {}", grouped(limits::CASES));
            return Err(suite.document.error(span, message));
        }
        let expect = match (case.expect, case.expect_file) {
            (Some(_), Some(_)) => {
                return Err(suite.document.error(span, "a case has `expect` or `expect_file`, not both"));
            }
            (Some(lines), None) => Some(Expect::Lines(expected_lines(&lines))),
            (None, file) => file.map(Expect::File),
        };
        suite.entries.push(Entry {
            name: case.name.value,
            span,
            op: case.op.map_or_else(|| op.clone(), Into::into),
            engines: engines_of(project, &suite, case.engines.as_ref())?.unwrap_or(engines),
            timeout: case.timeout.or(file.timeout).map(|timeout| timeout.0),
            allow_empty: case.allow_empty.unwrap_or(file.allow_empty),
            exit: case.exit.unwrap_or(file.exit).into(),
            expect,
            input: case.input.into(),
            axes,
            first: suite.len(),
            len: len as u32,
        });
    }
    Ok(suite)
}

/// A block of text brings its own last newline.
fn expected_lines(Texts(lines): &Texts) -> Vec<Template> {
    lines.iter().map(|line| Template::parse(line.strip_suffix('\n').unwrap_or(line))).collect()
}

fn engines_of(project: &Project, suite: &Suite, names: Option<&At<Vec<At<String>>>>) -> Result<Option<EngineSet>> {
    let Some(names) = names else { return Ok(None) };
    if names.is_empty() {
        return Err(suite.document.error(names.span, "`engines` names no engine"));
    }
    names.iter().map(|name| project.engine_named(name, &suite.document)).collect::<Result<_>>().map(Some)
}

fn axes_of(project: &Project, suite: &Suite, case: &CaseFile) -> Result<Vec<Axis>> {
    let document = &suite.document;
    let mut axes = Vec::new();
    if let Some(patterns) = &case.files {
        axes.push(files_axis(suite, patterns).map_err(|error| document.locate(patterns.span, error))?);
    }
    if let Some(rows) = &case.rows {
        axes.push(rows_axis(project, suite, rows)?);
    }
    if let Some(matrix) = &case.matrix {
        if matrix.0.is_empty() {
            return Err(document.error(case.name.span, "the matrix is empty"));
        }
        for (key, dimension) in &matrix.0 {
            axes.push(matrix_axis(key, dimension).map_err(|why| document.error(dimension.span, why))?);
        }
    }
    if let Some(key) = table::repeated(axes.iter().flat_map(Axis::keys)) {
        let message = format!("the input `{key}` comes from more than one of `files`, `rows` and `matrix`");
        return Err(document.error(case.name.span, message));
    }
    Ok(axes)
}

fn files_axis(suite: &Suite, Texts(patterns): &Texts) -> Result<Axis> {
    let mut rows = Vec::new();
    for pattern in patterns {
        let paths = glob::files(&suite.folder, pattern)?;
        if paths.is_empty() {
            return Err(
                Error::new(format!("`{pattern}` matches no file")).help("`files` is relative to the suite's file")
            );
        }
        rows.extend(paths.into_iter().map(|path| {
            let stem = Value::Text(path.file_stem().unwrap_or_default().to_string_lossy().into());
            vec![("path".into(), Value::Path(path)), ("stem".into(), stem)]
        }));
    }
    if rows.is_empty() { Err(Error::new("`files` is empty")) } else { Ok(Axis::Files(rows)) }
}

fn rows_axis(project: &Project, suite: &Suite, rows: &At<Rows>) -> Result<Axis> {
    let here = |error| suite.document.locate(rows.span, error);
    let table = match &rows.value {
        Node::Map(table) => table,
        Node::Scalar(file) => &Table { file: file.text(&suite.folder), ..Table::default() },
        Node::List(_) => return Err(here(Error::new("`rows` takes a file's name, or a map with `file`"))),
    };
    let path = path_clean::clean(suite.folder.join(&table.file));
    if !path.is_file() {
        let error = Error::new(format!("there is no file {}", project.name_of(&path)));
        return Err(here(error.help("`rows` is relative to the suite's file")));
    }
    let format = table::Format::of(table).map_err(here)?;
    let document = Document::read(&path, &project.name_of(&path), limits::TABLE_BYTES)?;
    let rows = table::read(&document, table, format)?;
    if rows.is_empty() {
        return Err(here(Error::new(format!("{} has no row", document.name))));
    }
    Ok(Axis::Rows(rows))
}

fn matrix_axis(key: &str, dimension: &Dimension) -> std::result::Result<Axis, String> {
    match dimension {
        Node::Map(range) => Axis::range(key, range),
        Node::List(values) if values.is_empty() => Err(format!("the list for `{key}` is empty")),
        Node::List(values) => Ok(Axis::List(key.into(), values.clone())),
        Node::Scalar(_) => Err(format!("`{key}` needs a list, or a range with `from` and `to`")),
    }
}
