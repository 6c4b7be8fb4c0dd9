//! The decoder of the `serve` protocol.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{assert_same, bytes_of};
use crate::engine::protocol::{Decoder, Signal};

#[derive(Debug, PartialEq)]
pub(crate) struct DecodedStream {
    pub signals: Vec<DecodedSignal>,
    /// Whether text follows the last signal.
    pub has_text_left: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct DecodedSignal {
    pub text_before: Vec<u8>,
    pub signal: Signal,
}

pub(crate) fn decoded<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> DecodedStream {
    let mut decoder = Decoder::default();
    let mut signals = Vec::new();
    for mut piece in pieces {
        while let Some(signal) = decoder.next(&mut piece).unwrap() {
            let text_before = bytes_of(&std::mem::take(&mut decoder.text).finish().unwrap());
            signals.push(DecodedSignal { text_before, signal });
        }
        assert!(piece.is_empty());
    }
    DecodedStream { signals, has_text_left: decoder.has_text() }
}

/// The stream reads the same in pieces of any `size`.
pub fn cuts_change_nothing(stream: &[u8], size: usize) {
    assert!(decoded([stream]) == decoded(stream.chunks(size)), "`{}` in pieces of {size}", stream.escape_ascii());
}

/// Every byte that isn't part of a signal is text. It holds where no line is so long as to be cut off.
pub fn no_text_is_lost(stream: &[u8]) {
    static SIGNAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\x1e(?:ready [^\x1e\n]*|(\d+) (?:ok\r?|error\r?|error [^\n]*))\n").unwrap());
    let mut texts = Vec::new();
    let mut done = 0;
    let mut from = 0;
    while let Some(groups) = SIGNAL.captures_at(stream, from) {
        let found = groups.get_match();
        from = found.start() + 1;
        if groups.get(1).is_none_or(|id| String::from_utf8_lossy(id.as_bytes()).parse::<u64>().is_ok()) {
            texts.push(&stream[done..found.start()]);
            done = found.end();
            from = found.end();
        }
    }
    let DecodedStream { signals, has_text_left } = decoded([stream]);
    assert_eq!(signals.len(), texts.len(), "{}", stream.escape_ascii());
    assert_eq!(has_text_left, done < stream.len(), "{}", stream.escape_ascii());
    for (signal, expected) in signals.iter().zip(texts) {
        assert_same(&signal.text_before, expected, stream);
    }
}
