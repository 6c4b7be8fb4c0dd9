//! Finds the suites' files and turns each into a [`Suite`].

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::axis::Axis;
use super::case::Spelling;
use super::file::{CaseFile, Dimension, Rows, SuiteFile, Table};
use super::model::{Entry, Expect, Suite};
use super::{fuzz, table};
use crate::error::{Error, Result};
use crate::limits;
use crate::project::document::{At, Document};
use crate::project::glob::{self, HiddenFiles};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::yaml::{self, Node, Texts};
use crate::project::{EngineSet, Project, SUITES_FOLDER, submodules};
use crate::text::grouped;

/// A suite that has been found but not read.
pub struct SuitePath {
    pub name: String,
    pub path: PathBuf,
}

/// Every suite of the project, by name.
pub fn find(project: &Project) -> Result<Vec<SuitePath>> {
    let folder = project.root.join(SUITES_FOLDER);
    submodules::refuse_missing(&folder)?;
    let mut suites = Vec::new();
    let mut by_folded_name = HashMap::new();
    for path in glob::files(&folder, "**/*.[yY]*", HiddenFiles::Skip)? {
        if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml")) {
            continue;
        }
        let name = Spelling::Composed.of(&glob::relative(&path.with_extension(""), &folder).to_string_lossy());
        // Their goldens would be one file, at least on macOS.
        if let Some(other) = by_folded_name.insert(name.to_lowercase(), path.clone()) {
            let one = project.name_of(&path);
            let other = project.name_of(&other);
            return Err(Error::new(format!("the suites {other} and {one} differ only by letter case or ending"))
                .help("rename one of them"));
        }
        suites.push(SuitePath { name, path });
    }
    suites.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(suites)
}

pub fn load(project: &Project, found: &SuitePath) -> Result<Suite> {
    parse(project, found, Document::read(&found.path, &project.name_of(&found.path), limits::YAML_BYTES)?)
}

/// The suite that `found` would be if its file held `document`.
pub fn parse(project: &Project, found: &SuitePath, document: Document) -> Result<Suite> {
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
    let op = op_of(&suite, file.op)?.unwrap_or_else(|| suite.name.clone());
    let engines = engines_of(project, &suite, file.engines.as_ref())?.unwrap_or(project.all_engines());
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
            op: op_of(&suite, case.op)?.unwrap_or_else(|| op.clone()),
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

fn op_of(suite: &Suite, written: Option<At<String>>) -> Result<Option<Arc<str>>> {
    let Some(op) = written else { return Ok(None) };
    if op.is_empty() {
        return Err(suite.document.error(op.span, "`op` is empty"));
    }
    if let Some(name) = Template::parse(&op).names().next() {
        let error =
            suite.document.error(op.span, format!("`op` takes no placeholder, so `{{{name}}}` would stay text"));
        return Err(error.help("give each op a case of its own"));
    }
    Ok(Some(op.value.into()))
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
    if let Some(name) = table::names::repeated(names.iter().map(|name| name.as_str())) {
        return Err(suite.document.error(names.span, format!("`engines` names `{name}` twice")));
    }
    names.iter().map(|name| project.engine_written_as(name, &suite.document)).collect::<Result<_>>().map(Some)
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
    if let Some(key) = table::names::repeated(axes.iter().flat_map(Axis::keys)) {
        let message = format!("the input `{key}` comes from more than one of `files`, `rows` and `matrix`");
        return Err(document.error(case.name.span, message));
    }
    Ok(axes)
}

fn files_axis(suite: &Suite, Texts(patterns): &Texts) -> Result<Axis> {
    let mut rows = Vec::new();
    for pattern in patterns {
        let paths = glob::files(&suite.folder, pattern, HiddenFiles::Skip)?;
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
    let format = table::TableFormat::of(table).map_err(here)?;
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
