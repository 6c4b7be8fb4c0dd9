//! Compares binary content. No rule applies to it.

use std::io;

use super::comparison::{Comparison, Divergence, SourcePair};
use super::prefix::common_prefix;
use crate::output::Lines;

/// How much of a stream shows whether it is binary. Git looks as far.
const SNIFFED_BYTES: usize = 8000;
const SHOWN_BYTES: usize = 12;

/// How a stream starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ContentKind {
    Text,
    /// It has a NUL, but is otherwise text, as the output of `find -print0` is.
    TextWithNul,
    Binary,
}

pub(super) fn sniff(stream: &mut Lines) -> io::Result<ContentKind> {
    let start = stream.peek_bytes(SNIFFED_BYTES)?;
    let start = &start[..start.len().min(SNIFFED_BYTES)];
    // Text in another encoding isn't UTF-8 either, but it has no control bytes.
    let is_broken = str::from_utf8(start).is_err_and(|error| error.error_len().is_some());
    let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    Ok(if is_broken && start.iter().any(is_control) {
        ContentKind::Binary
    } else if start.contains(&0) {
        ContentKind::TextWithNul
    } else {
        ContentKind::Text
    })
}

pub(super) fn compare(streams: &mut [&mut Lines]) -> io::Result<Comparison> {
    let mut comparison = Comparison::default();
    comparison.has_text = true;
    let mut agreeing = SourcePair::all(streams.len());
    let mut offset = 0;
    while !agreeing.is_empty() {
        let mut ahead = Vec::with_capacity(streams.len());
        for stream in streams.iter_mut() {
            ahead.push(stream.peek_bytes(SHOWN_BYTES)?);
        }
        let parts_here = |pair: &SourcePair| ahead[pair.a].first() != ahead[pair.b].first();
        let differing: Vec<SourcePair> = agreeing.extract_if(.., |pair| parts_here(pair)).collect();
        if !differing.is_empty() {
            let shown = ahead.iter().map(|bytes| bytes[..bytes.len().min(SHOWN_BYTES)].to_vec()).collect();
            comparison.divergences.push(Divergence::of_bytes(differing, offset, shown));
        }
        // Streams that have ended together agree.
        agreeing.retain(|pair| !ahead[pair.a].is_empty());
        let equal = agreeing.iter().map(|pair| common_prefix(ahead[pair.a], ahead[pair.b])).min().unwrap_or(0);
        let steps: Vec<usize> = ahead.iter().map(|bytes| bytes.len().min(equal)).collect();
        for (stream, step) in streams.iter_mut().zip(steps) {
            stream.skip_bytes(step);
        }
        offset += equal as u64;
    }
    Ok(comparison)
}
