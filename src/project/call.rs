//! The expression that calls a library, and the inputs that it may read.
//!
//! This reads words, not syntax. Where it can't tell, an input counts as read.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::value::Value;
use super::yaml::schema;

/// The names that parity itself puts in scope. They hide an input of the same name.
pub const OWN_NAMES: [&str; 3] = ["input", "lib", "out"];
/// Names through which an expression can read any variable.
const DYNAMIC_NAMES: [&str; 4] = ["eval", "globals", "locals", "vars"];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        input \s* \[ \s* (?: "(?<double>[^"\\]*)" | '(?<single>[^'\\]*)' ) \s* \]
      | input \. (?<field>[\w$]+) (?<method>\s*\()?
      | (?<template> ` (?:\\.|[^`\\])* ` | (?i:fr?|rf) (?: "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' ) )
      | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
      | \.\.\. | \. [\w$]+
      | (?<word>[\w$]+)"#;
    Regex::new(pattern).expect("a valid pattern")
});
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w$]+").expect("a valid pattern"));

#[derive(Clone, Debug, PartialEq)]
pub struct CallExpression {
    pub text: String,
    /// The words that may be variables.
    variables: BTreeSet<String>,
    /// The words that stand as in `{ name: 1 }`. They are variables in Python, and not in JavaScript.
    keys: BTreeSet<String>,
    /// The names in `input.name` and `input["name"]`.
    fields: BTreeSet<String>,
}

impl TryFrom<Value> for CallExpression {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value.scalar_text().map_err(|_| "an expression is text; put it in quotes")?;
        if text.trim().is_empty() {
            return Err("the expression is empty".into());
        }
        let mut variables = BTreeSet::new();
        let mut keys = BTreeSet::new();
        let mut fields = BTreeSet::new();
        for token in TOKEN.captures_iter(&text) {
            let field = token.name("double").or(token.name("single")).or(token.name("field"));
            fields.extend(field.map(|field| field.as_str().to_owned()));
            if token.name("method").is_some() {
                variables.insert("input".to_owned());
            }
            if let Some(template) = token.name("template") {
                variables.extend(WORD.find_iter(template.as_str()).map(|word| word.as_str().to_owned()));
            }
            let Some(word) = token.name("word") else { continue };
            let (before, after) = (&text[..word.start()], &text[word.end()..]);
            if is_key(before, after) {
                keys.insert(word.as_str().to_owned());
            } else if !is_label(before, after) {
                variables.insert(word.as_str().to_owned());
            }
        }
        Ok(Self { text, variables, keys, fields })
    }
}

fn is_key(before: &str, after: &str) -> bool {
    before.trim_end().ends_with(['{', ',']) && after.trim_start().starts_with(':')
}

/// Whether the word between these names an argument, as in `shot(seed=1)`.
fn is_label(before: &str, after: &str) -> bool {
    let after = after.trim_start();
    before.trim_end().ends_with(['(', ',']) && after.starts_with('=') && !after.starts_with("==")
}

impl CallExpression {
    pub fn reads_every_input(&self) -> bool {
        self.variables.contains("input") || DYNAMIC_NAMES.iter().any(|name| self.variables.contains(*name))
    }

    pub fn reads(&self, input: &str) -> bool {
        let is_variable = self.variables.contains(input) && !OWN_NAMES.contains(&input);
        is_variable || self.fields.contains(input) || self.reads_every_input()
    }

    pub fn has_key(&self, name: &str) -> bool {
        self.keys.contains(name)
    }

    /// Whether it has `input` as a variable, which would be parity's own, and never as a field.
    pub fn misses(&self, input: &str) -> bool {
        OWN_NAMES.contains(&input) && self.variables.contains(input) && !self.fields.contains(input)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().chain(&self.keys).chain(&self.fields).map(String::as_str)
    }
}

schema!(CallExpression, "Call", |_| schemars::json_schema!({ "type": "string" }));
