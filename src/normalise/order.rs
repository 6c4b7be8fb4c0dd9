//! The order in which `unordered` puts lines, and the items of a list.

use std::io;
use std::ops::Range;

use super::json::{Documents, JsonTree};
use super::line::{FieldKind, Line, LineForm, NamedSpan};
use super::set::Normalisation;

/// Numbers that may differ come last, and by value, so that what matches within a tolerance sorts alike.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    /// The text without those numbers.
    words: Vec<u8>,
    numbers: Vec<i32>,
    spelling: Vec<u8>,
    /// Lines that read alike once they are rounded are still paired rightly by `--bits`.
    unrounded: Vec<i64>,
}

impl SortKey {
    /// Of a `part` of `line`, whose allowances are in order.
    pub fn of(line: &Line, part: Range<usize>) -> Self {
        let unrounded = line.marks_in(&part).iter().map(|mark| (mark.value + 0.0).to_bits() as i64).collect();
        let words = Vec::with_capacity(part.len());
        let mut key = Self { words, numbers: Vec::new(), spelling: Vec::new(), unrounded };
        let first = line.allowances.partition_point(|allowance| allowance.span.start < part.start);
        let mut copied = part.start;
        for allowance in line.allowances[first..].iter().take_while(|allowance| allowance.span.end <= part.end) {
            if allowance.span.start < copied {
                continue;
            }
            let number = &line.text[allowance.span.clone()];
            key.words.extend_from_slice(line.text[copied..allowance.span.start].trim_ascii());
            key.words.push(b'0');
            key.numbers.push(rank(number));
            key.spelling.extend_from_slice(number);
            copied = allowance.span.end;
        }
        key.words.extend_from_slice(&line.text[copied..part.end]);
        key
    }
}

/// An integer that sorts as the number does. It has few digits, so that last bits seldom change the order.
fn rank(number: &[u8]) -> i32 {
    let value: f32 = fast_float2::parse(number).unwrap_or(0.0);
    let size = value.abs().to_bits() as i32;
    if value.is_sign_negative() { -size } else { size }
}

/// Sorts the items of the lists that `unordered` has marked. A list inside another is sorted first.
pub(super) fn sort_lists(line: &mut Line) -> io::Result<()> {
    let is_list = |field: &NamedSpan| matches!(field.kind, FieldKind::UnorderedList(_));
    while line.fields.iter().any(is_list) {
        let mut lists: Vec<NamedSpan> = line.fields.extract_if(.., |field| is_list(field)).collect();
        lists.sort_by_key(|list| list.span.start);
        lists.dedup_by(|later, earlier| later.span == earlier.span);
        let mut innermost = Vec::new();
        for (at, list) in lists.iter().enumerate() {
            if lists.get(at + 1).is_some_and(|next| next.span.start < list.span.end) {
                line.fields.push(list.clone());
            } else {
                innermost.push(list);
            }
        }
        if !sort_items(line, &innermost)? {
            continue;
        }
        line.form = LineForm::SortedJson;
        line.allowances.sort_by_key(|allowance| allowance.span.start);
        for list in innermost {
            if let FieldKind::UnorderedList(rule) = list.kind {
                line.changed_by.insert(Normalisation::Rule(rule));
            }
        }
    }
    Ok(())
}

/// `lists` are in order, and lie apart. Says whether the line changed.
fn sort_items(line: &mut Line, lists: &[&NamedSpan]) -> io::Result<bool> {
    let mut sorted = Vec::new();
    for NamedSpan { span: list, .. } in lists {
        let text = &line.text[list.clone()];
        // A later rule may have rewritten it.
        let Some(tree) = Documents::whole(text)?.complete.pop().filter(|_| text.starts_with(b"[")) else { continue };
        let in_line = |span: Range<usize>| list.start + span.start..list.start + span.end;
        let mut items: Vec<_> = tree.members(JsonTree::ROOT, text).map(|item| in_line(tree.span(item.node))).collect();
        items.sort_by_cached_key(|item| SortKey::of(line, item.clone()));
        sorted.push((list, items));
    }
    Ok(line.rebuild(|out| {
        let mut copied = 0;
        for (list, items) in sorted {
            out.copy(copied..list.start + 1);
            for (at, item) in items.into_iter().enumerate() {
                if at > 0 {
                    out.new.text.push(b',');
                }
                out.copy(item);
            }
            copied = list.end - 1;
        }
        out.copy(copied..out.old.text.len());
    }))
}
