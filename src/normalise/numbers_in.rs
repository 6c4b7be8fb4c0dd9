//! The numbers that a rule acts on: those in its fields, else those in its capture groups, else all.

use std::io;
use std::ops::Range;

use compact_str::CompactString;
use regex::bytes::Regex;

use super::json::{Documents, JsonTree};
use super::line::{FieldKind, Line, NamedSpan};
use super::{fields, token};
use crate::project::rules::{Action, NumberFormat, Rule};

pub struct SelectedNumber {
    pub span: Range<usize>,
    /// It is empty if the number is in no field.
    pub field: CompactString,
    /// Whether it is the whole of a column between white space.
    pub is_padded: bool,
}

/// They are in order, and lie apart.
pub fn numbers_in(line: &Line, rule: &Rule) -> io::Result<Vec<SelectedNumber>> {
    let format = if let Action::Tolerance(tolerance) = &rule.action { tolerance.format } else { NumberFormat::F64 };
    let mut search = NumberSearch { line, format, found: Vec::new() };
    if !rule.fields.is_empty() {
        for field in fields::select(line, &rule.fields)? {
            search.add_field(&field)?;
        }
    } else if let Some(pattern) = rule.lines.as_ref().filter(|pattern| pattern.captures_len() > 1) {
        search.add_groups(pattern);
    } else if line.is_json() {
        search.add_json_line(&rule.action)?;
    } else {
        search.add_anywhere(0..line.text.len(), "");
    }
    Ok(search.found)
}

/// Whether the rule says where its numbers are. Only then may two integers differ.
pub fn names_its_numbers(rule: &Rule) -> bool {
    !rule.fields.is_empty() || rule.lines.as_ref().is_some_and(|pattern| pattern.captures_len() > 1)
}

struct NumberSearch<'a> {
    line: &'a Line,
    format: NumberFormat,
    found: Vec<SelectedNumber>,
}

impl NumberSearch<'_> {
    /// In a JSON list or object, only the values that are numbers count.
    fn add_field(&mut self, field: &NamedSpan) -> io::Result<()> {
        let text = &self.line.text[field.span.clone()];
        let is_json = matches!(field.kind, FieldKind::JsonMember(_) | FieldKind::JsonItem);
        if !(is_json && matches!(text[0], b'{' | b'[')) {
            self.add_named(field.span.clone(), &field.name);
            return Ok(());
        }
        for scalar in fields::json_scalars(text, &Documents::whole(text)?) {
            if text[scalar.span.start] != b'"' || self.format.hex_digits().is_some() {
                self.add_anywhere(
                    field.span.start + scalar.span.start..field.span.start + scalar.span.end,
                    &field.name,
                );
            }
        }
        Ok(())
    }

    fn add_groups(&mut self, pattern: &Regex) {
        for groups in pattern.captures_iter(&self.line.text) {
            for group in groups.iter().skip(1).flatten() {
                self.add_named(group.range(), "");
            }
        }
        // Groups can nest.
        self.found.sort_by_key(|number| number.span.start);
        self.found.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    }

    /// A key is never a number. Nor is a string for `numbers: value`, since version "1.10" is not "1.1".
    fn add_json_line(&mut self, action: &Action) -> io::Result<()> {
        let text = &self.line.text;
        let documents = Documents::find(text)?;
        for scalar in fields::json_scalars(text, &documents) {
            if text[scalar.span.start] != b'"' || !matches!(action, Action::NumberValues) {
                self.add_anywhere(scalar.span, &scalar.name);
            }
        }
        let mut done = 0;
        for tree in &documents.complete {
            self.add_anywhere(done..tree.span(JsonTree::ROOT).start, "");
            done = tree.span(JsonTree::ROOT).end;
        }
        self.add_anywhere(done..text.len(), "");
        self.found.sort_by_key(|number| number.span.start);
        Ok(())
    }

    /// Where the user has said that a number is, hexadecimal needn't have its leading zeros.
    fn add_named(&mut self, part: Range<usize>, field: &str) {
        let text = &self.line.text[part.clone()];
        let is_one_word = || text.trim_ascii().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'"');
        match self.format.hex_digits() {
            Some(digits) if is_one_word() => self.add(token::hex_words(text, 1..=digits), part.start, field),
            _ => self.add_anywhere(part, field),
        }
    }

    fn add_anywhere(&mut self, part: Range<usize>, field: &str) {
        let line = self.line;
        let text = &line.text[part.clone()];
        match self.format.hex_digits() {
            Some(digits) => self.add(token::hex_words(text, digits..=digits), part.start, field),
            None => {
                // Cut off from its exponent, a number would be judged at the wrong scale.
                let is_whole = |span: &Range<usize>| {
                    token::exponent_end(&line.text, part.start + span.end) == part.start + span.end
                };
                self.add(token::numbers(text).filter(is_whole), part.start, field);
            }
        }
    }

    /// `spans` count from `start`. With no `field`, each is named after the column or group that holds it.
    fn add(&mut self, spans: impl Iterator<Item = Range<usize>>, start: usize, field: &str) {
        for span in spans {
            let span = start + span.start..start + span.end;
            let holds_it = |field: &&NamedSpan| field.span.start <= span.start && span.end <= field.span.end;
            let mut holders = self.line.fields.iter().filter(holds_it);
            let name = if field.is_empty() { holders.clone().next_back().map_or("", |last| &last.name) } else { field };
            let is_padded = holders.any(|field| field.kind == FieldKind::SpacedColumn && field.span == span);
            self.found.push(SelectedNumber { span, field: name.into(), is_padded });
        }
    }
}
