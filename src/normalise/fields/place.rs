//! Says which field holds a byte of a canonical line.

use std::cell::OnceCell;
use std::ops::Range;

use compact_str::CompactString;
use memchr::memchr_iter;

use crate::normalise::json::path::{Indices, JsonPath};
use crate::normalise::json::{Documents, JsonTree, Member};
use crate::normalise::line::{FieldKind, Line, LineForm, NamedSpan};

pub struct FieldFinder<'a> {
    pub line: &'a Line,
    documents: Documents,
    /// The documents as they were printed, if that was on several lines.
    printed: OnceCell<Documents>,
}

pub struct FieldPlace {
    /// It is empty for a whole document.
    pub name: CompactString,
    pub value: Range<usize>,
    pub kind: PlaceKind,
    /// The printed line that has it.
    pub line: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PlaceKind {
    /// A column or a group.
    Text,
    /// A JSON value, whose key or else whose own text starts at this byte.
    Json(usize),
    /// The bracket that ends a JSON list or object, which is the field.
    JsonEnd,
}

impl<'a> FieldFinder<'a> {
    pub fn new(line: &'a Line) -> Self {
        let documents = if line.is_json() { documents_in(&line.text) } else { Documents::default() };
        Self { line, documents, printed: OnceCell::new() }
    }

    pub fn at(&self, byte: usize) -> Option<FieldPlace> {
        self.text_field_at(byte).or_else(|| self.json_field_at(byte))
    }

    /// The column or group with this name that is nearest to `byte`.
    pub fn named(&self, name: &str, byte: usize) -> Option<FieldPlace> {
        let namesakes = self.line.fields.iter().filter(|field| field.name == name);
        namesakes.min_by_key(|field| field.span.start.abs_diff(byte)).map(|field| self.place_of(field))
    }

    /// The end of a field counts as in it, and so does the padding before a column.
    fn text_field_at(&self, byte: usize) -> Option<FieldPlace> {
        let holds = |field: &&NamedSpan| field.span.start <= byte && byte <= field.span.end;
        let padding = self.line.text[byte..].iter().take_while(|&&next| next == b' ').count();
        let is_next = |field: &&NamedSpan| field.kind == FieldKind::SpacedColumn && field.span.start == byte + padding;
        let fields = &self.line.fields;
        let smallest = fields.iter().filter(holds).min_by_key(|field| (byte == field.span.end, field.span.len()));
        smallest.or_else(|| fields.iter().find(is_next)).map(|field| self.place_of(field))
    }

    fn place_of(&self, field: &NamedSpan) -> FieldPlace {
        FieldPlace {
            name: field.name.clone(),
            value: field.span.clone(),
            kind: PlaceKind::Text,
            line: self.line.number,
        }
    }

    /// A comma counts as part of what follows it.
    fn json_field_at(&self, byte: usize) -> Option<FieldPlace> {
        let text = &self.line.text;
        let document = self.documents.complete.iter().position(|tree| tree.span(JsonTree::ROOT).contains(&byte))?;
        let tree = &self.documents.complete[document];
        let mut path = JsonPath::default();
        let mut member = Member { key: None, node: JsonTree::ROOT };
        let kind = loop {
            let value = tree.span(member.node);
            if byte <= value.start || !matches!(text[value.start], b'{' | b'[') {
                break PlaceKind::Json(tree.start_of(&member));
            }
            let mut members = tree.members(member.node, text).enumerate();
            let Some((index, inner)) = members.find(|(_, inner)| byte < tree.span(inner.node).end) else {
                break PlaceKind::JsonEnd;
            };
            path.enter(&inner, index, text);
            member = inner;
        };
        let line = self.printed_line(document, &path).unwrap_or(self.line.number);
        let indices = if matches!(self.line.form, LineForm::SortedJson) { Indices::Starred } else { Indices::Numbered };
        Some(FieldPlace { name: path.name(indices), value: tree.span(member.node), kind, line })
    }

    fn printed_line(&self, document: usize, path: &JsonPath) -> Option<u64> {
        let LineForm::Document(printed) = &self.line.form else { return None };
        let tree = self.printed.get_or_init(|| documents_in(&printed.text)).complete.get(document)?;
        let start = tree.span(path.follow(tree, &printed.text)?).start;
        printed.numbers.get(memchr_iter(b'\n', &printed.text[..start]).count()).copied()
    }
}

/// A text past the limit for nesting has been refused before now.
fn documents_in(text: &[u8]) -> Documents {
    Documents::find(text).unwrap_or_default()
}
