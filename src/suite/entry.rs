//! Turns an item of `cases` into an [`Entry`], with what it takes from its suite.

use std::time::Duration;

use super::axes;
use super::exit::ExitCodes;
use super::file::{CaseFile, SuiteFile, WrittenRefusal};
use super::model::{Entry, Expect, Refusal, Suite};
use super::op::Op;
use super::table::names::repeated;
use crate::error::Result;
use crate::limits;
use crate::project::document::{At, Document};
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::yaml::Texts;
use crate::project::{EngineSet, Project};
use crate::text::grouped;

/// What a suite's cases have unless they say otherwise.
pub struct SuiteSettings {
    op: Op,
    engines: EngineSet,
    timeout: Option<Duration>,
    allow_empty: bool,
    exit: ExitCodes,
    refused: Option<Refusal>,
    /// The engines that run any of the cases.
    pub all_engines: EngineSet,
}

impl SuiteSettings {
    pub fn read(project: &Project, name: &str, document: &Document, file: &SuiteFile) -> Result<Self> {
        let engines = engines_of(project, document, file.engines.as_ref())?.unwrap_or(project.all_engines());
        let mut all_engines = EngineSet::default();
        let mut under_exit = EngineSet::default();
        for case in file.cases.iter() {
            let own = engines_of(project, document, case.engines.as_ref())?.unwrap_or(engines);
            all_engines = all_engines.or(own);
            if case.exit.is_none() {
                under_exit = under_exit.or(own);
            }
        }
        let exit = file.exit.as_ref().map(|exit| ExitCodes::read(project, document, exit, under_exit)).transpose()?;
        Ok(Self {
            op: op_of(document, file.op.as_ref())?.unwrap_or_else(|| Op::Fixed(name.into())),
            engines,
            timeout: file.timeout.map(|timeout| timeout.0),
            allow_empty: file.allow_empty,
            exit: exit.unwrap_or(ExitCodes::SUCCESS),
            refused: file.refused.as_ref().map(|refused| refusal_of(document, refused)).transpose()?.flatten(),
            all_engines,
        })
    }
}

/// The entry that follows those which `suite` has so far.
pub fn read(project: &Project, suite: &Suite, settings: &SuiteSettings, mut case: CaseFile) -> Result<Entry> {
    let document = &suite.document;
    let span = case.name.span;
    let engines = engines_of(project, document, case.engines.as_ref())?.unwrap_or(settings.engines);
    let expect = match (case.expect.take(), case.expect_file.take()) {
        (Some(_), Some(_)) => return Err(document.error(span, "a case has `expect` or `expect_file`, not both")),
        (Some(lines), None) => Some(Expect::Lines(expected_lines(&lines))),
        (None, file) => file.map(Expect::File),
    };
    let exit = match &case.exit {
        Some(exit) => ExitCodes::read(project, document, exit, engines)?,
        None => settings.exit.clone(),
    };
    let refused = match &case.refused {
        Some(refused) => refusal_of(document, refused)?,
        None => settings.refused.clone(),
    };
    let mut entry = Entry {
        name: std::mem::take(&mut case.name.value),
        span,
        op: op_of(document, case.op.as_ref())?.unwrap_or_else(|| settings.op.clone()),
        engines,
        timeout: case.timeout.map(|timeout| timeout.0).or(settings.timeout),
        allow_empty: case.allow_empty.unwrap_or(settings.allow_empty),
        exit,
        refused,
        expect,
        input: std::mem::take(&mut case.input).into(),
        axes: Vec::new(),
        first: suite.len(),
        len: 1,
    };
    if let Some(message) = conflict_with_refused(&entry, &case) {
        return Err(document.error(span, message));
    }
    entry.axes = axes::read(project, suite, &case, &entry)?;
    let len = entry.axes.iter().fold(1_u64, |len, axis| len.saturating_mul(axis.len()));
    if len.saturating_add(suite.len().into()) > limits::CASES {
        let message = format!("the suite has more cases than the limit of {}", grouped(limits::CASES));
        return Err(document.error(span, message));
    }
    entry.len = len as u32;
    Ok(entry)
}

fn conflict_with_refused(entry: &Entry, case: &CaseFile) -> Option<&'static str> {
    entry.refused.as_ref()?;
    if entry.expect.is_some() {
        Some("a `refused` case has no output to expect; give `refused` a pattern for the message")
    } else if case.allow_empty == Some(true) {
        Some("a `refused` case has no output, so `allow_empty` has no effect")
    } else if case.exit.is_some() && entry.exit == ExitCodes::SUCCESS {
        Some("a program that ends with 0 hasn't refused, so `exit: 0` can't go with `refused`")
    } else {
        None
    }
}

fn refusal_of(document: &Document, written: &At<WrittenRefusal>) -> Result<Option<Refusal>> {
    match &written.0 {
        Value::Bool(true) => Ok(Some(Refusal::Any)),
        Value::Bool(false) => Ok(None),
        Value::Text(pattern) | Value::Number(pattern) if !pattern.is_empty() => {
            Ok(Some(Refusal::Matching(Template::parse(pattern))))
        }
        _ => Err(document.error(written.span, "`refused` takes `true`, `false` or a pattern in quotes")),
    }
}

fn op_of(document: &Document, written: Option<&At<String>>) -> Result<Option<Op>> {
    let Some(op) = written else { return Ok(None) };
    if op.is_empty() {
        return Err(document.error(op.span, "`op` is empty"));
    }
    Ok(Some(Op::parse(op)))
}

/// A block of text brings its own last newline.
fn expected_lines(Texts(lines): &Texts) -> Vec<Template> {
    lines.iter().map(|line| Template::parse(line.strip_suffix('\n').unwrap_or(line))).collect()
}

fn engines_of(
    project: &Project,
    document: &Document,
    names: Option<&At<Vec<At<String>>>>,
) -> Result<Option<EngineSet>> {
    let Some(names) = names else { return Ok(None) };
    if names.is_empty() {
        return Err(document.error(names.span, "`engines` names no engine"));
    }
    if let Some(name) = repeated(names.iter().map(|name| name.as_str())) {
        return Err(document.error(names.span, format!("`engines` names `{name}` twice")));
    }
    names.iter().map(|name| project.engines_written_as(name, document)).collect::<Result<_>>().map(Some)
}
