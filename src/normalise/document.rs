//! A JSON document of several lines, while its lines are joined but not yet rewritten.

use std::io;

use memchr::memchr_iter;
use regex::bytes::Regex;

use super::apply::{JsonReach, LineStatus, OnDrop, RuleContext, RuleProgress};
use super::json::{Documents, JsonTree};
use super::line::Line;
use super::normaliser::Normaliser;
use super::set::{Normalisation, NormalisationSet};
use crate::project::rules::Action;

pub(super) struct JoinedLines {
    pub line: Line,
    /// One for each printed line.
    pub numbers: Vec<u64>,
}

impl JoinedLines {
    pub fn starting_with(line: Line) -> Self {
        Self { numbers: vec![line.number], line }
    }

    /// It leaves `next` empty.
    pub fn add(&mut self, next: &mut Line) {
        self.numbers.push(next.number);
        self.line.append(next);
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let text = &self.line.text;
        let mut start = 0;
        memchr_iter(b'\n', text).chain([text.len()]).zip(&self.numbers).map(move |(end, &number)| {
            let mut line = self.line.part(start..end);
            line.number = number;
            line.newline = self.line.newline || end < text.len();
            start = end + 1;
            line
        })
    }

    fn printed_texts(&self) -> impl Iterator<Item = &[u8]> {
        self.line.text.split(|&byte| byte == b'\n')
    }

    /// The rules after `json_rule` that were written for its printed lines.
    ///
    /// On one line, the document would give a `match` or a greedy `replace` far more to act on than they found there.
    pub fn rules_for_printed_lines(
        &self,
        normaliser: &Normaliser,
        json_rule: usize,
        documents: &Documents,
        context: &RuleContext,
    ) -> io::Result<NormalisationSet> {
        let finds_a_line = |pattern: &Regex| self.printed_texts().any(|text| pattern.is_match(text));
        let mut found = NormalisationSet::EMPTY;
        for (number, rule) in normaliser.rules.iter().enumerate().skip(json_rule + 1) {
            if context.left_out.contains(Normalisation::Rule(number)) || !rule.fields.is_empty() {
                continue;
            }
            let is_for_lines = match (&rule.action, &rule.lines) {
                (Action::Json | Action::Unordered, _) => false,
                (_, Some(pattern)) => finds_a_line(pattern),
                (Action::Replace(pattern, _), None) if finds_a_line(pattern) => {
                    let mut rewritten = self.line.clone();
                    normaliser.rewrite_json(json_rule, documents, context, &mut rewritten)?;
                    let in_lines: usize = self.printed_texts().map(|text| matched_bytes(pattern, text)).sum();
                    matched_bytes(pattern, &rewritten.text) != in_lines
                }
                _ => false,
            };
            if is_for_lines {
                found.insert(Normalisation::Rule(number));
            }
        }
        Ok(found)
    }

    /// Takes each printed line through `rules`. `None` if they drop all.
    pub fn after_rules(
        &self,
        normaliser: &Normaliser,
        rules: NormalisationSet,
        context: &RuleContext,
        on_drop: OnDrop,
    ) -> io::Result<Option<Self>> {
        let mut context = context.clone();
        context.left_out = NormalisationSet::RULES.without(rules);
        let mut joined: Option<Self> = None;
        for mut line in self.lines() {
            let progress =
                normaliser.apply_rules(0..normaliser.rules.len(), JsonReach::WithinLine, &mut context, &mut line)?;
            match (progress, &mut joined) {
                (RuleProgress::Done(LineStatus::DroppedBy(rule)), _) => on_drop(rule),
                (_, Some(joined)) => joined.add(&mut line),
                (_, None) => joined = Some(Self::starting_with(line)),
            }
        }
        Ok(joined)
    }

    /// Its documents, unless rules have broken the ones that it had `before`.
    pub fn documents_like(&self, before: &Documents) -> io::Result<Option<Documents>> {
        let documents = Documents::find(&self.line.text)?;
        let first_line_len = self.printed_texts().next().map_or(0, <[u8]>::len);
        let starts_in_first_line = |tree: &JsonTree| tree.span(JsonTree::ROOT).start < first_line_len;
        let is_whole = !documents.is_unfinished()
            && documents.complete.len() == before.complete.len()
            && documents.complete.first().is_some_and(starts_in_first_line);
        Ok(is_whole.then_some(documents))
    }
}

/// Spacing doesn't count, since the document loses it.
fn matched_bytes(pattern: &Regex, text: &[u8]) -> usize {
    pattern.find_iter(text).flat_map(|found| found.as_bytes()).filter(|byte| !byte.is_ascii_whitespace()).count()
}
