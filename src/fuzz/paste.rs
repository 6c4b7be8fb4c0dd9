//! Writes a finding as a YAML case that reads back as the very same input.

use std::path::Path;

use compact_str::CompactString;
use foldhash::HashSet;

use super::shape::{InputShape, comes_from_file};
use crate::error::Result;
use crate::plan::reaches_an_engine;
use crate::project::value::{Fields, Value};
use crate::project::{Project, yaml};
use crate::suite::Suite;
use crate::suite::file::SuiteFile;
use crate::text::is_invisible;

/// Where an input goes from one line to one line per key: it then fits 80 columns, indented as a case.
const ONE_LINE: usize = 69;
/// Plain words that some YAML reader takes for another type.
const KEYWORDS: [&str; 10] = ["true", "false", "yes", "no", "on", "off", "null", "nan", "inf", "infinity"];

pub struct NewCase {
    pub name: String,
    pub input: Fields,
    /// The keys of `input` that no engine is sent. The case leaves them out.
    unsent: Vec<CompactString>,
    /// What stands between `name` and `input`, as `KEY: VALUE`.
    settings: Vec<String>,
    /// The inputs that the engines are sent and `files` doesn't give, as `KEY: VALUE`.
    pairs: Vec<String>,
}

impl NewCase {
    /// A case with `input`, and the settings that the first entry of `shape` has of its own.
    pub fn new(project: &Project, suite: &Suite, shape: &InputShape, input: Fields, seed: u64) -> Result<Self> {
        let file: SuiteFile = yaml::parse(&suite.document)?;
        let written = &file.cases[shape.entry];
        let entry = &suite.entries[shape.entry];
        let engines: Vec<String> = entry.engines.iter().map(|engine| scalar(project.engine_name(engine))).collect();
        let path = input.iter().find(|(_, value)| matches!(value, Value::Path(_)));
        // The new input needn't be one that engines refuse.
        let exit = match entry.refused {
            Some(_) => file.exit.as_ref().map(|_| "0".into()),
            None => written.exit.as_ref().map(|_| entry.exit.yaml(&project.names_in(entry.engines))),
        };
        let settings = [
            ("op", (written.op.is_some() || entry.op.template().is_some()).then(|| scalar(&shape.op))),
            ("engines", written.engines.as_ref().map(|_| format!("[{}]", engines.join(", ")))),
            ("timeout", written.timeout.map(|timeout| humantime::format_duration(timeout.0).to_string())),
            ("allow_empty", written.allow_empty.map(|allow| allow.to_string())),
            ("exit", exit),
            ("refused", file.refused.as_ref().map(|_| "false".into())),
            ("files", path.map(|(_, path)| scalar(&path.text(&suite.folder)))),
        ];
        let keys = input.iter().map(|(key, _)| key.clone());
        let unsent: Vec<CompactString> = keys.filter(|key| !reaches_an_engine(project, entry, key)).collect();
        let own = input.iter().filter(|(key, _)| !comes_from_file(&input, key) && !unsent.contains(key));
        Ok(Self {
            name: unused_name(suite, seed),
            settings: settings.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?))).collect(),
            pairs: own.map(|(key, value)| pair(key, value)).collect(),
            input,
            unsent,
        })
    }

    /// Whether engines would be sent the same for `other` as for this case.
    pub fn is_sent_as(&self, other: &Fields) -> bool {
        let sent = |fields: &Fields| -> HashSet<(CompactString, Value)> {
            fields.iter().filter(|(key, _)| !self.unsent.contains(key)).cloned().collect()
        };
        sent(&self.input) == sent(other)
    }

    /// Every key before `input`, with its value.
    fn head(&self) -> Vec<String> {
        let mut head = vec![format!("name: {}", self.name)];
        head.extend_from_slice(&self.settings);
        head
    }

    /// As an item of a block list whose dashes stand after `indent`.
    pub fn block(&self, indent: &str) -> String {
        let mut lines = self.head();
        let input = braced(&self.pairs);
        if input.len() <= ONE_LINE {
            lines.push(format!("input: {input}"));
        } else {
            lines.push("input:".into());
            lines.extend(self.pairs.iter().map(|pair| format!("  {pair}")));
        }
        format!("{indent}- {}\n", lines.join(&format!("\n{indent}  ")))
    }

    /// As an item of a list in brackets.
    pub fn flow(&self) -> String {
        let mut pairs = self.head();
        pairs.push(format!("input: {}", braced(&self.pairs)));
        braced(&pairs)
    }
}

fn unused_name(suite: &Suite, seed: u64) -> String {
    let first = format!("fuzz-{seed}");
    let names = suite.cases().map(|case| case.name_in(&case.id()).to_owned());
    let taken: HashSet<String> = names.filter(|name| name.starts_with(&first)).collect();
    let mut names = std::iter::once(first.clone()).chain((2_u64..).map(|count| format!("{first}-{count}")));
    names.find(|name| !taken.contains(name)).expect("there are more names than cases")
}

pub(super) fn braced(pairs: &[String]) -> String {
    if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
}

fn pair(key: &str, value: &Value) -> String {
    format!("{}: {}", scalar(key), flow(value))
}

pub(super) fn flow(value: &Value) -> String {
    match value {
        Value::Text(text) => scalar(text),
        Value::Map(fields) => braced(&fields.iter().map(|(key, value)| pair(key, value)).collect::<Vec<_>>()),
        Value::List(items) => format!("[{}]", items.iter().map(list_item).collect::<Vec<_>>().join(", ")),
        other => other.text(Path::new("")),
    }
}

/// Between brackets a null can't be written as nothing.
fn list_item(value: &Value) -> String {
    let text = flow(value);
    if text.is_empty() { "null".into() } else { text }
}

/// `text` as YAML that is also safe to print.
pub(super) fn scalar(text: &str) -> String {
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
            '\0'..='\u{ffff}' => quoted.push_str(&format!("\\u{:04x}", c as u32)),
            _ => quoted.push_str(&format!("\\U{:08x}", c as u32)),
        }
    }
    quoted + "\""
}
