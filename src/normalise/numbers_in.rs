//! The numbers that a rule acts on: those in its fields, else those in its capture groups, else all.

use std::io;
use std::ops::Range;
use std::vec::Drain;

use compact_str::CompactString;

use super::groups::GroupFinder;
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

/// Keeps its lists from line to line, so that a search allocates nothing.
#[derive(Default)]
pub(super) struct NumberFinder {
    pub groups: GroupFinder,
    fields: Vec<NamedSpan>,
    found: Vec<SelectedNumber>,
}

impl NumberFinder {
    /// The numbers that `rule`, which has that `number`, acts on. They are in order, and lie apart.
    pub fn find(&mut self, line: &Line, rule: &Rule, number: usize) -> io::Result<Drain<'_, SelectedNumber>> {
        let format = if let Action::Tolerance(tolerance) = &rule.action { tolerance.format } else { NumberFormat::F64 };
        self.found.clear();
        let mut search = NumberSearch { line, format, found: &mut self.found };
        if !rule.fields.is_empty() {
            fields::select_into(line, &rule.fields, &mut self.fields)?;
            for field in &self.fields {
                search.add_field(field)?;
            }
        } else if let Some(pattern) = rule.pattern_with_groups() {
            self.groups.visit(number, pattern, &line.text, |_, span| search.add_named(span, None));
            // Groups can nest.
            self.found.sort_by_key(|number| number.span.start);
            self.found.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        } else if line.is_json() {
            search.add_json_line(&rule.action)?;
        } else {
            search.add_anywhere(0..line.text.len(), None);
        }
        Ok(self.found.drain(..))
    }
}

/// Whether the rule says where its numbers are. Only then may two integers differ.
pub fn names_its_numbers(rule: &Rule) -> bool {
    !rule.fields.is_empty() || rule.pattern_with_groups().is_some()
}

struct NumberSearch<'a> {
    line: &'a Line,
    format: NumberFormat,
    found: &'a mut Vec<SelectedNumber>,
}

impl NumberSearch<'_> {
    /// In a JSON list or object, only the values that are numbers count.
    fn add_field(&mut self, field: &NamedSpan) -> io::Result<()> {
        let text = &self.line.text[field.span.clone()];
        let is_json = matches!(field.kind, FieldKind::JsonMember(_) | FieldKind::JsonItem);
        if !(is_json && matches!(text[0], b'{' | b'[')) {
            self.add_named(field.span.clone(), Some(field));
            return Ok(());
        }
        for scalar in fields::json_scalars(text, &Documents::whole(text)?) {
            if text[scalar.span.start] != b'"' || self.format.hex_digits().is_some() {
                self.add_anywhere(
                    field.span.start + scalar.span.start..field.span.start + scalar.span.end,
                    Some(field),
                );
            }
        }
        Ok(())
    }

    /// A key is never a number. Nor is a string for `numbers: value`, since version "1.10" is not "1.1".
    fn add_json_line(&mut self, action: &Action) -> io::Result<()> {
        let text = &self.line.text;
        let documents = Documents::find(text)?;
        for scalar in fields::json_scalars(text, &documents) {
            if text[scalar.span.start] != b'"' || !matches!(action, Action::NumberValues) {
                self.add_anywhere(scalar.span.clone(), Some(&scalar));
            }
        }
        let mut done = 0;
        for tree in &documents.complete {
            self.add_anywhere(done..tree.span(JsonTree::ROOT).start, None);
            done = tree.span(JsonTree::ROOT).end;
        }
        self.add_anywhere(done..text.len(), None);
        self.found.sort_by_key(|number| number.span.start);
        Ok(())
    }

    /// Where the user has said that a number is, hexadecimal needn't have its leading zeros.
    fn add_named(&mut self, part: Range<usize>, field: Option<&NamedSpan>) {
        let text = &self.line.text[part.clone()];
        let is_one_word = || text.trim_ascii().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'"');
        match self.format.hex_digits() {
            Some(digits) if is_one_word() => self.add(token::hex_words(text, 1..=digits), part.start, field),
            _ => self.add_anywhere(part, field),
        }
    }

    fn add_anywhere(&mut self, part: Range<usize>, field: Option<&NamedSpan>) {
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
    fn add(&mut self, spans: impl Iterator<Item = Range<usize>>, start: usize, field: Option<&NamedSpan>) {
        let field = field.filter(|field| !field.name.is_empty());
        for span in spans {
            let span = start + span.start..start + span.end;
            let holds_it = |field: &&NamedSpan| field.span.start <= span.start && span.end <= field.span.end;
            let holder = field.or_else(|| self.line.fields.iter().rfind(holds_it));
            let is_its_column = |field: &NamedSpan| field.kind == FieldKind::SpacedColumn && field.span == span;
            let is_padded = holder.is_some_and(is_its_column) || self.line.fields.iter().any(is_its_column);
            let field = holder.map(|holder| holder.name.clone()).unwrap_or_default();
            self.found.push(SelectedNumber { span, field, is_padded });
        }
    }
}
