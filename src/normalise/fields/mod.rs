//! Fields: the named parts of a line. A field is a column, a named capture group or a JSON value.
//!
//! Rules select fields through [`select`], and reports name them through [`place::FieldFinder`].

pub mod columns;
pub mod place;

use std::io;
use std::ops::Range;

use compact_str::CompactString;

use super::json::path::{Indices, JsonPath};
use super::json::{Documents, JsonTree, Member};
use super::line::{FieldKind, Line, NamedSpan};
use crate::project::rules::FieldPath;

/// The fields of `line` that `paths` name, in order. One that lies inside another is left out.
pub fn select(line: &Line, paths: &[FieldPath]) -> io::Result<Vec<NamedSpan>> {
    let mut selected = Vec::new();
    select_into(line, paths, &mut selected)?;
    Ok(selected)
}

/// The same, in place of what `selected` held.
pub fn select_into(line: &Line, paths: &[FieldPath], selected: &mut Vec<NamedSpan>) -> io::Result<()> {
    selected.clear();
    for field in &line.fields {
        if paths.iter().any(|path| is_same_name(&path.written, &field.name)) {
            selected.push(field.clone());
        }
    }
    if line.is_json() {
        let name_of = |path: &JsonPath, _: &[u8]| {
            let leads_here = |wanted: &&FieldPath| wanted.steps.as_ref().is_some_and(|steps| path.matches(steps));
            paths.iter().find(leads_here).map(|wanted| wanted.written.clone())
        };
        selected.extend(json_values(&line.text, &Documents::find(&line.text)?, name_of));
    }
    selected.sort_by_key(|field| (field.span.start, std::cmp::Reverse(field.span.end)));
    selected.dedup_by(|later, earlier| later.span.start < earlier.span.end || later.span == earlier.span);
    Ok(())
}

/// Names are so short that a call of `memcmp`, which `==` makes, would take most of the time.
#[inline]
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
}

/// The JSON lists that `paths` name, also those that lie inside another.
pub fn json_lists(line: &Line, paths: &[FieldPath]) -> io::Result<Vec<NamedSpan>> {
    let mut lists = Vec::new();
    for path in paths {
        lists.extend(select(line, std::slice::from_ref(path))?);
    }
    lists.retain(|field| line.is_json() && line.text[field.span.clone()].starts_with(b"["));
    Ok(lists)
}

/// The numbers and strings in the documents of `text`, in order, each named by its path.
pub fn json_scalars(text: &[u8], documents: &Documents) -> Vec<NamedSpan> {
    let name_of = |path: &JsonPath, value: &[u8]| {
        let may_hold_number = match value[0] {
            b'"' => value.iter().any(u8::is_ascii_digit),
            first => first == b'-' || first.is_ascii_digit(),
        };
        may_hold_number.then(|| path.name(Indices::Starred))
    };
    json_values(text, documents, name_of)
}

/// The values to which `name_of` gives a name. It isn't asked about what is inside those.
fn json_values(
    text: &[u8],
    documents: &Documents,
    name_of: impl Fn(&JsonPath, &[u8]) -> Option<CompactString>,
) -> Vec<NamedSpan> {
    let mut search = ValueSearch { text, name_of, path: JsonPath::default(), found: Vec::new() };
    for tree in &documents.complete {
        search.visit(tree, &Member { key: None, node: JsonTree::ROOT });
    }
    search.found
}

struct ValueSearch<'a, F> {
    text: &'a [u8],
    name_of: F,
    path: JsonPath<'a>,
    found: Vec<NamedSpan>,
}

impl<F: Fn(&JsonPath, &[u8]) -> Option<CompactString>> ValueSearch<'_, F> {
    fn visit(&mut self, tree: &JsonTree, member: &Member) {
        let span: Range<usize> = tree.span(member.node);
        if let Some(name) = (self.name_of)(&self.path, &self.text[span.clone()]) {
            let kind = member.key.as_ref().map_or(FieldKind::JsonItem, |key| FieldKind::JsonMember(key.start));
            self.found.push(NamedSpan { name, span, kind });
            return;
        }
        for (index, inner) in tree.members(member.node, self.text).enumerate() {
            self.path.enter(&inner, index, self.text);
            self.visit(tree, &inner);
            self.path.leave();
        }
    }
}
