//! A hint for JSON that is compared as text.

use super::kind::{Hint, HintKind};
use crate::normalise::canonical_json;

/// A longer line takes too much memory as a tree.
const MOST_BYTES: usize = 1 << 20;

pub fn hint(left: &[u8], right: &[u8]) -> Option<Hint> {
    let cause = if opens_what_is_whole_in(left, right) || opens_what_is_whole_in(right, left) {
        "One side prints JSON on one line, and the other on several."
    } else if document_in(left).is_some_and(|one| document_in(right) == Some(one)) {
        "This is the same JSON, with other spacing, escapes or order of keys."
    } else {
        return None;
    };
    Some(Hint::new(HintKind::JsonLayout, format!("{cause} Add the rule {{ json: true }}.")))
}

fn opens_what_is_whole_in(opening: &[u8], whole: &[u8]) -> bool {
    let is_empty = matches!(whole, b"{}" | b"[]");
    matches!(opening, b"{" | b"[") && whole.starts_with(opening) && !is_empty && document_in(whole).is_some()
}

/// The object or list that is all of `line`, as the rule would write it.
fn document_in(line: &[u8]) -> Option<Vec<u8>> {
    let is_container = line.starts_with(b"{") || line.starts_with(b"[");
    if is_container && line.len() <= MOST_BYTES { canonical_json(line) } else { None }
}
