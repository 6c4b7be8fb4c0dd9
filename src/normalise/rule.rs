//! A rule that the user wrote, ready to apply.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use regex::bytes::Regex;

use super::digit_blind::is_digit_blind;
use crate::error::Result;
use crate::project::document::{At, Document};
use crate::project::rules::{Action, FieldPath, Rule};
use crate::text::near_name;

#[derive(Clone, Debug)]
pub struct CompiledRule {
    rule: Rule,
    /// `FILE:LINE`.
    pub place: Arc<str>,
    /// What it does and where it is written.
    pub label: Arc<str>,
    /// Lets a golden say that its lines have been through this rule. It is part of the golden format.
    pub fingerprint: String,
    /// For `json`, the fingerprint in a record of format 1, whose lines it read one at a time.
    pub line_by_line_fingerprint: Option<String>,
    /// One for each capture group of its `match`, by number. It is empty if none has a name.
    pub(super) names_of_groups: Vec<Option<CompactString>>,
    is_digit_blind: OnceLock<bool>,
}

impl Deref for CompiledRule {
    type Target = Rule;

    fn deref(&self) -> &Rule {
        &self.rule
    }
}

impl CompiledRule {
    pub fn new(rule: &At<Rule>, document: &Document) -> Self {
        let settings = match &rule.action {
            Action::Replace(pattern, with) => format!("{pattern}\n{}", with.written),
            Action::Round(places) => places.to_string(),
            Action::Json => "documents".into(),
            _ => String::new(),
        };
        let place = document.place(rule.span);
        let with_names = rule.lines.iter().filter(|_| rule.group_names().next().is_some());
        Self {
            names_of_groups: with_names.flat_map(Regex::capture_names).map(|name| name.map(Into::into)).collect(),
            is_digit_blind: OnceLock::new(),
            rule: rule.value.clone(),
            label: format!("{} ({place})", describe(rule)).into(),
            place: place.into(),
            fingerprint: fingerprint(rule, &settings),
            line_by_line_fingerprint: matches!(rule.action, Action::Json).then(|| fingerprint(rule, "")),
        }
    }

    /// Whether it changes, drops or moves lines. The others name fields, or act on pairs of lines.
    pub fn rewrites(&self) -> bool {
        !matches!(self.action, Action::NameFields) && !self.allows_gaps()
    }

    pub fn allows_gaps(&self) -> bool {
        matches!(self.action, Action::Tolerance(_) | Action::NumberValues)
    }

    pub fn drops_lines(&self) -> bool {
        matches!(self.action, Action::Ignore) && self.fields.is_empty() && !self.drops_files()
    }

    pub fn drops_files(&self) -> bool {
        matches!(self.action, Action::Ignore) && self.files.is_some() && self.lines.is_none() && self.fields.is_empty()
    }

    /// Whether what it makes of a line depends on other lines.
    pub fn reads_across_lines(&self) -> bool {
        let follows_table =
            self.columns.as_ref().is_some_and(|table| table.names.is_none() || table.delimiter.is_some());
        follows_table || self.joins_lines()
    }

    /// Whether it may hold lines back until later ones have come.
    pub fn joins_lines(&self) -> bool {
        matches!(self.action, Action::Json | Action::Unordered)
    }

    /// Whether the groups of its `match` lie in the same places whatever digits a line has.
    pub fn is_digit_blind(&self) -> bool {
        *self.is_digit_blind.get_or_init(|| self.lines.as_ref().is_none_or(is_digit_blind))
    }

    pub fn applies_to(&self, text: &[u8]) -> bool {
        self.lines.as_ref().is_none_or(|lines| lines.is_match(text))
    }
}

/// ``tolerance on x, y of `^sky` in *.txt for python``.
fn describe(rule: &Rule) -> String {
    let mut text = String::from(if rule.columns.is_some() && matches!(rule.action, Action::NameFields) {
        "columns"
    } else {
        rule.action.name()
    });
    if !rule.fields.is_empty() {
        text += &format!(" on {}", field_names(rule).join(", "));
    }
    if let Some(lines) = &rule.lines {
        text += &format!(" {} `{lines}`", if rule.fields.is_empty() { "on" } else { "of" });
    }
    if let Some(files) = &rule.files {
        text += &format!(" in {}", files.written.join(", "));
    }
    if !rule.engines.is_empty() {
        text += &format!(" for {}", rule.engines.join(", "));
    }
    text
}

fn field_names(rule: &Rule) -> Vec<&str> {
    rule.fields.iter().map(|field| &*field.written).collect()
}

fn fingerprint(rule: &Rule, settings: &str) -> String {
    let lines = rule.lines.as_ref().map_or("", Regex::as_str);
    let mut text = format!("{}\n{lines}\n{settings}", rule.action.name());
    if !rule.fields.is_empty() {
        text += &format!("\nfields\n{}", field_names(rule).join("\n"));
    }
    if let Some(files) = &rule.files {
        text += &format!("\nfiles\n{}", files.written.join("\n"));
    }
    blake3::hash(text.as_bytes()).to_hex()[..8].into()
}

/// Fails if `rule` selects a field to which neither it nor any of the `earlier` rules could give that name.
pub fn require_fields(rule: &At<Rule>, earlier: &[CompiledRule], document: &Document) -> Result<()> {
    let rules = || earlier.iter().map(Deref::deref).chain([&rule.value]);
    let has_json = rules().any(|rule| matches!(rule.action, Action::Json));
    let has_header = rules().any(|rule| rule.columns.as_ref().is_some_and(|columns| columns.names.is_none()));
    let mut names: Vec<&str> = rules().flat_map(Rule::group_names).collect();
    for columns in rules().filter_map(|rule| rule.columns.as_ref()?.names.as_ref()) {
        names.extend(columns.iter().map(|name| name.as_str()));
    }
    let is_list_wanted = matches!(rule.action, Action::Unordered);
    for FieldPath { written, steps } in &rule.fields {
        let may_be_text = !is_list_wanted && (has_header || names.contains(&written.as_str()));
        if may_be_text || (has_json && steps.is_some()) {
            continue;
        }
        let (message, help) = if has_json {
            (format!("`{written}` is no JSON path"), r#"write one such as `a.b[*].c`, or `["a.b"]` for a key"#.into())
        } else if is_list_wanted {
            ("`unordered` with `field` sorts a JSON list".into(), "put `{ json: true }` before this rule".into())
        } else {
            let help = match near_name(written, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "put `json`, `columns` or a named group before this rule, or in it".into(),
            };
            (format!("no rule so far gives a field the name `{written}`"), help)
        };
        return Err(document.error(rule.span, message).help(help));
    }
    Ok(())
}
