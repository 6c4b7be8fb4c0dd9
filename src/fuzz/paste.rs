//! Writes a finding as a YAML case that reads back as the very same input.

use std::fmt::Write;
use std::path::Path;

use foldhash::HashSet;

use super::shape::comes_from_file;
use crate::error::Result;
use crate::project::value::{Fields, Value};
use crate::project::{Project, yaml};
use crate::suite::Suite;
use crate::suite::file::SuiteFile;
use crate::text::is_invisible;

/// Where an input goes from one line to a line a key: it then fits 80 columns, indented as a case.
const ONE_LINE: usize = 69;
/// Plain words that some YAML reader takes for another type.
const KEYWORDS: [&str; 10] = ["true", "false", "yes", "no", "on", "off", "null", "nan", "inf", "infinity"];

pub struct NewCase {
    pub name: String,
    pub input: Fields,
    /// The keys between `name` and `input`, with their values as YAML.
    settings: Vec<(&'static str, String)>,
    /// The inputs that `files` doesn't give, as `KEY: VALUE`.
    pairs: Vec<String>,
}

impl NewCase {
    /// A case with `input`, and the settings that the suite's entry number `model` has of its own.
    pub fn new(project: &Project, suite: &Suite, model: usize, input: Fields, seed: u64) -> Result<Self> {
        let file: SuiteFile = yaml::parse(&suite.document)?;
        let (written, entry) = (&file.cases[model], &suite.entries[model]);
        let engines: Vec<String> = entry.engines.iter().map(|engine| scalar(project.engine_name(engine))).collect();
        let path = input.iter().find(|(_, value)| matches!(value, Value::Path(_)));
        let settings = [
            ("op", written.op.as_deref().map(scalar)),
            ("engines", written.engines.as_ref().map(|_| format!("[{}]", engines.join(", ")))),
            ("timeout", written.timeout.map(|timeout| humantime::format_duration(timeout.0).to_string())),
            ("allow_empty", written.allow_empty.map(|allow| allow.to_string())),
            ("exit", written.exit.map(|exit| exit.to_string())),
            ("files", path.map(|(_, path)| scalar(&path.text(&suite.folder)))),
        ];
        let own = input.iter().filter(|(key, _)| !comes_from_file(&input, key));
        Ok(Self {
            name: unused_name(suite, seed),
            settings: settings.into_iter().filter_map(|(key, value)| Some((key, value?))).collect(),
            pairs: own.map(|(key, value)| pair(key, value)).collect(),
            input,
        })
    }

    fn head(&self) -> impl Iterator<Item = String> {
        let settings = self.settings.iter().map(|(key, value)| format!("{key}: {value}"));
        std::iter::once(format!("name: {}", self.name)).chain(settings)
    }

    /// As an item of a block list whose dashes stand after `indent`.
    pub fn block(&self, indent: &str) -> String {
        let mut lines: Vec<String> = self.head().collect();
        match braced(&self.pairs) {
            input if input.len() <= ONE_LINE => lines.push(format!("input: {input}")),
            _ => lines.extend(["input:".into()].into_iter().chain(self.pairs.iter().map(|pair| format!("  {pair}")))),
        }
        format!("{indent}- {}\n", lines.join(&format!("\n{indent}  ")))
    }

    /// As an item of a list in brackets.
    pub fn flow(&self) -> String {
        braced(&self.head().chain([format!("input: {}", braced(&self.pairs))]).collect::<Vec<_>>())
    }
}

fn unused_name(suite: &Suite, seed: u64) -> String {
    let first = format!("fuzz-{seed}");
    let names = suite.cases().map(|case| case.name_in(&case.id()).to_owned());
    let taken: HashSet<String> = names.filter(|name| name.starts_with(&first)).collect();
    let mut names = std::iter::once(first.clone()).chain((2_u64..).map(|count| format!("{first}-{count}")));
    names.find(|name| !taken.contains(name)).expect("there are more names than cases")
}

fn braced(pairs: &[String]) -> String {
    if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
}

fn pair(key: &str, value: &Value) -> String {
    format!("{}: {}", scalar(key), flow(value))
}

fn flow(value: &Value) -> String {
    match value {
        Value::Text(text) => scalar(text),
        Value::Map(fields) => braced(&fields.iter().map(|(key, value)| pair(key, value)).collect::<Vec<_>>()),
        Value::List(items) => {
            // Between brackets a null can't be written as nothing.
            let item = |item| Some(flow(item)).filter(|text| !text.is_empty()).unwrap_or("null".into());
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
        other => other.text(Path::new("")),
    }
}

/// `text` as YAML that is also safe to print.
fn scalar(text: &str) -> String {
    if text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '/'))
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text))
    {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            // GitHub Actions obeys `##[command]` anywhere in a line of the log.
            '[' if quoted.ends_with("##") => quoted.push_str("\\x5b"),
            ' '..='~' => quoted.push(c),
            _ if !is_invisible(c) && !c.is_control() => quoted.push(c),
            '\0'..='\u{ffff}' => _ = write!(quoted, "\\u{:04x}", c as u32),
            _ => _ = write!(quoted, "\\U{:08x}", c as u32),
        }
    }
    quoted + "\""
}
