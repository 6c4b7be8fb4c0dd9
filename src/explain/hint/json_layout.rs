//! A hint for JSON that is compared as text.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::kind::{Hint, HintKind};

/// A longer line takes too much memory as a tree.
const MOST_BYTES: usize = 1 << 20;

pub fn hint(left: &[u8], right: &[u8]) -> Option<Hint> {
    let cause = if opens_what_is_whole_in(left, right) || opens_what_is_whole_in(right, left) {
        "One side prints JSON on one line, and the other on several."
    } else if are_one_document(left, right) {
        "This is the same JSON, with other spacing or another order of keys."
    } else {
        return None;
    };
    Some(Hint::new(HintKind::JsonLayout, format!("{cause} Add the rule {{ json: true }}.")))
}

fn opens_what_is_whole_in(opening: &[u8], whole: &[u8]) -> bool {
    let is_empty = matches!(whole, b"{}" | b"[]");
    matches!(opening, b"{" | b"[")
        && whole.starts_with(opening)
        && !is_empty
        && serde_json::from_slice::<IgnoredAny>(whole).is_ok()
}

fn are_one_document(left: &[u8], right: &[u8]) -> bool {
    let Some(one) = document_in(left) else { return false };
    // Two numbers can read as one double, and the rule would still tell them apart.
    document_in(right) == Some(one) && sorted_without_spacing(left) == sorted_without_spacing(right)
}

fn document_in(line: &[u8]) -> Option<Value> {
    let is_container = line.starts_with(b"{") || line.starts_with(b"[");
    (is_container && line.len() <= MOST_BYTES).then(|| serde_json::from_slice(line).ok())?
}

fn sorted_without_spacing(line: &[u8]) -> Vec<u8> {
    let mut bytes: Vec<u8> = line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    bytes.sort_unstable();
    bytes
}
