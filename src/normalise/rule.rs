//! A rule that the user wrote, ready to apply.

use std::ops::Range;
use std::sync::Arc;

use regex::bytes::Regex;

use super::line::Line;
use super::number::Unrounded;
use super::{json, token, zero};
use crate::project::document::{At, Document};
use crate::project::rules::{Action, NegativeZero, Rule};

#[derive(Clone, Debug)]
pub struct CompiledRule {
    lines: Option<Regex>,
    pub action: Action,
    /// What it does and where it is written.
    pub label: Arc<str>,
    /// Lets a golden say that its lines have been through this rule. It is part of the golden format.
    pub fingerprint: String,
}

impl CompiledRule {
    pub fn new(rule: &At<Rule>, document: &Document) -> Self {
        let kind = match rule.action {
            Action::Ignore => "ignore",
            Action::Replace(..) => "replace",
            Action::Json => "json",
            Action::Round(_) => "round",
            Action::Tolerance(_) => "tolerance",
        };
        let settings = match &rule.action {
            Action::Replace(pattern, with) => format!("{pattern}\n{with}"),
            Action::Round(places) => places.to_string(),
            Action::Ignore | Action::Json | Action::Tolerance(_) => String::new(),
        };
        let lines = rule.lines.as_ref().map_or("", Regex::as_str);
        let matching = if lines.is_empty() { String::new() } else { format!(" on `{lines}`") };
        Self {
            lines: rule.lines.clone(),
            action: rule.action.clone(),
            label: format!("{kind}{matching} ({}:{})", document.name, rule.span.line).into(),
            fingerprint: blake3::hash(format!("{kind}\n{lines}\n{settings}").as_bytes()).to_hex()[..8].into(),
        }
    }

    /// A tolerance acts on pairs of lines; every other rule on one line.
    pub fn rewrites(&self) -> bool {
        !matches!(self.action, Action::Tolerance(_))
    }

    pub fn applies_to(&self, text: &[u8]) -> bool {
        self.lines.as_ref().is_none_or(|lines| lines.is_match(text))
    }

    pub fn has_groups(&self) -> bool {
        self.lines.as_ref().is_some_and(|lines| lines.captures_len() > 1)
    }

    /// The numbers that it acts on, in order: those in its capture groups, or all if it has none.
    pub fn numbers(&self, text: &[u8]) -> Vec<Range<usize>> {
        let Some(lines) = self.lines.as_ref().filter(|_| self.has_groups()) else {
            return token::numbers(text).collect();
        };
        let mut found = Vec::new();
        for groups in lines.captures_iter(text) {
            for group in groups.iter().skip(1).flatten() {
                for span in token::numbers(group.as_bytes()) {
                    found.push(group.start() + span.start..group.start() + span.end);
                }
            }
        }
        // Cut off from its exponent, a number would be judged at the wrong scale.
        found.retain(|span| token::exponent_end(text, span.end) == span.end);
        // Groups can nest.
        found.sort_by_key(|span| span.start);
        found.dedup_by(|later, earlier| later.start < earlier.end);
        found
    }

    /// Says whether the line changed.
    pub(super) fn rewrite(&self, line: &mut Line, negative_zero: NegativeZero) -> bool {
        match &self.action {
            Action::Replace(pattern, with) => pattern.is_match(&line.text) && replace(line, pattern, with),
            Action::Json => json::canonicalise(line, negative_zero),
            Action::Round(places) => self.round(line, *places, negative_zero),
            Action::Ignore | Action::Tolerance(_) => false,
        }
    }

    fn round(&self, line: &mut Line, places: usize, negative_zero: NegativeZero) -> bool {
        // A zero that signs a longer quantity is left as it is, or rounding would fold it.
        let signs_quantity = match negative_zero {
            NegativeZero::Fold => zero::signs_quantity,
            NegativeZero::Keep => zero::signs_joined_quantity,
        };
        let mut has_kept_sign = false;
        let changed = line.rebuild(|out| {
            let old = out.old;
            let mut copied = 0;
            for span in self.numbers(&old.text) {
                let text = &old.text[span.clone()];
                if !old.marks_in(&span).is_empty() {
                    continue;
                }
                if signs_quantity(text, &old.text[span.end..]) {
                    has_kept_sign = true;
                    continue;
                }
                let Some(number) = Unrounded::decimal(text) else { continue };
                out.copy(copied..span.start);
                number.write(places, negative_zero, &mut out.new);
                copied = span.end;
            }
            out.copy(copied..old.text.len());
        });
        // Another source's rounded zero would otherwise be a witness that excuses the sign.
        line.rigid |= has_kept_sign;
        if changed && negative_zero == NegativeZero::Fold {
            zero::keep_signs_after_rounding(line);
        }
        changed
    }
}

fn replace(line: &mut Line, pattern: &Regex, with: &str) -> bool {
    line.rebuild(|out| {
        let old = out.old;
        let mut copied = 0;
        for groups in pattern.captures_iter(&old.text) {
            let found = groups.get_match();
            out.copy(copied..found.start());
            groups.expand(with.as_bytes(), &mut out.new.text);
            copied = found.end();
        }
        out.copy(copied..old.text.len());
    })
}
