//! A new suite. Its one case is borrowed from another suite, so that the engines can answer it.

use std::path::Path;

use super::new_file::{NewFile, write_all};
use super::schema::SchemaKind;
use crate::error::{Error, Result};
use crate::project::value::Value;
use crate::project::{Project, SUITES_FOLDER, glob};
use crate::suite::select::{Filters, SelectedSuite, select};
use crate::suite::{Case, ExitCodes, Suite, load};

const TAKEN: &str = "choose another name, or add your cases to that suite";

pub struct NewSuite {
    pub suite: String,
    pub file: String,
    /// The id of the case that was borrowed, if the project has any.
    pub model: Option<String>,
}

/// Writes the suite `name`, modelled on the first case that the filter `like` selects, or else on the plainest.
pub fn write(project: &Project, name: &str, like: Option<&str>) -> Result<NewSuite> {
    let name = checked_name(name)?;
    let found = load::find(project)?;
    if let Some(other) = found.iter().find(|found| found.name.to_lowercase() == name.to_lowercase()) {
        return Err(Error::new(format!("{} already exists", project.name_of(&other.path))).help(TAKEN));
    }
    let mut selection;
    let suites;
    let model = if let Some(like) = like {
        selection = select(project, &Filters::one(like))?;
        // No `setup` is run for a model, so its files count as they are.
        while !selection.waiting.is_empty() {
            selection.read_next_waiting(project)?;
        }
        selection.suites.iter().flat_map(SelectedSuite::cases).next()
    } else {
        // A suite that doesn't load is for `run` to report.
        suites = Vec::from_iter(found.iter().filter_map(|found| load::load(project, found).ok()));
        plainest(&suites, name)
    };
    let mut id = String::new();
    if let Some(case) = model {
        case.write_id(&mut id)?;
    }

    let file = format!("{}/{name}.yaml", SUITES_FOLDER);
    let new_file = NewFile::new(&file, text(project, name, &file, model));
    write_all(&project.root, &[new_file], TAKEN)?;
    Ok(NewSuite { suite: name.into(), file, model: model.map(|_| id) })
}

fn checked_name(name: &str) -> Result<&str> {
    let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or(name);
    let stem = stem.strip_prefix(&format!("{}/", SUITES_FOLDER)).unwrap_or(stem);
    // A name that starts with a dot is either outside the folder or never found in it.
    let is_bad = |part: &str| part.is_empty() || part.starts_with('.') || part.contains(char::is_control);
    if stem.split('/').any(is_bad) || glob::has_wildcard(stem) {
        return Err(Error::new(format!("`{name}` can't be a suite's name"))
            .help("give a path under suites/, such as `kicks` or `kicks/curved`"));
    }
    Ok(stem)
}

/// The case most likely to pass outside its suite, of those with the op `name` if there are any.
fn plainest<'a>(suites: &'a [Suite], name: &str) -> Option<Case<'a>> {
    let firsts = suites.iter().flat_map(|suite| suite.entries.iter().map(|entry| suite.case(entry.first)));
    firsts.min_by_key(|case| {
        let Case { suite, entry, .. } = case;
        let leans_on_suite = suite.setup.is_some() || !suite.compare.rules.is_empty();
        let fails_on_purpose =
            entry.exit != ExitCodes::SUCCESS || entry.refused.is_some() || !suite.known_failures.is_empty();
        (case.op() != name, suite.manual, leans_on_suite, fails_on_purpose, entry.allow_empty)
    })
}

fn text(project: &Project, name: &str, file: &str, model: Option<Case>) -> String {
    let has_schema = project.root.join(SchemaKind::Suite.file()).exists();
    let mut lines = vec![
        "# What the engines are asked to do.".into(),
        format!("op: {}", word(model.map_or(name, |case| case.op()))),
    ];
    if let Some(engines) = model.map(|case| case.entry.engines).filter(|&some| some != project.all_engines()) {
        let names: Vec<String> = engines.iter().map(|engine| word(project.engine_name(engine))).collect();
        lines.push(format!("engines: [{}]", names.join(", ")));
    }
    lines.push("\n# Every case must match its record in golden/, which `parity bless` writes.".into());
    lines.extend(["golden: true\n", "cases:", "  - name: first"].map(Into::into));
    let path = project.root.join(file);
    let settings =
        model.map(|case| settings(project, case, path.parent().expect("a file has a folder"))).unwrap_or_default();
    lines.extend(settings.iter().map(|line| format!("    {line}")));
    if model.is_none() {
        lines.push("    input: {} # what the engines get, such as { seed: 7 }".into());
    }
    let comment = if has_schema { SchemaKind::Suite.comment(file) + "\n" } else { String::new() };
    format!("{comment}{}\n\n{}", lines.join("\n"), include_str!("templates/more-cases.yaml"))
}

/// The lines that make a case in `folder` the same as `case`.
fn settings(project: &Project, case: Case, folder: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    let mut inputs = Vec::new();
    for (key, value) in case.input() {
        match &*value {
            // `files` gives each engine the path from its own `cwd`.
            Value::Path(_) => lines.push(format!("files: {}", word(&value.text(folder)))),
            Value::Text(text) => inputs.push(format!("  {}: {}", word(key), word(text))),
            _ => inputs.push(format!("  {}: {}", word(key), value.text(folder))),
        }
    }
    lines.push(if inputs.is_empty() { "input: {}" } else { "input:" }.into());
    lines.append(&mut inputs);
    if case.entry.exit != ExitCodes::SUCCESS {
        lines.push(format!("exit: {}", case.entry.exit.yaml(&project.names_in(case.entry.engines))));
    }
    if case.entry.refused.is_some() {
        lines.push("refused: true".into());
    } else if case.entry.allow_empty {
        lines.push("allow_empty: true".into());
    }
    lines
}

/// `text` as YAML that reads back as that text.
fn word(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && matches!(Value::from_yaml(&text.to_lowercase()), Value::Text(_));
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}
