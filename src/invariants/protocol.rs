//! The decoder of the `serve` protocol.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{assert_same, bytes_of};
use crate::engine::protocol::{Decoder, Signal};

/// Each signal, with the text before it; and whether any text is left.
pub(crate) fn decoded<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> (Vec<(Vec<u8>, Signal)>, bool) {
    let (mut decoder, mut answers) = (Decoder::default(), Vec::new());
    for mut piece in pieces {
        while let Some(signal) = decoder.next(&mut piece).unwrap() {
            answers.push((bytes_of(&std::mem::take(&mut decoder.text).finish().unwrap()), signal));
        }
        assert!(piece.is_empty());
    }
    (answers, decoder.has_text())
}

/// The stream reads the same in pieces of any `size`.
pub fn cuts_change_nothing(stream: &[u8], size: usize) {
    let (whole, cut) = (decoded([stream].into_iter()), decoded(stream.chunks(size)));
    assert!(whole == cut, "`{}` in pieces of {size}", stream.escape_ascii());
}

/// Every byte that isn't part of a signal is text. It holds where no line is so long as to be cut off.
pub fn no_text_is_lost(stream: &[u8]) {
    static SIGNAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\x1e(?:ready [^\x1e\n]*|(\d+) (?:ok\r?|error\r?|error [^\n]*))\n").unwrap());
    let (mut texts, mut done, mut from) = (Vec::new(), 0, 0);
    while let Some(groups) = SIGNAL.captures_at(stream, from) {
        let found = groups.get_match();
        from = found.start() + 1;
        if groups.get(1).is_none_or(|id| String::from_utf8_lossy(id.as_bytes()).parse::<u64>().is_ok()) {
            texts.push(&stream[done..found.start()]);
            (done, from) = (found.end(), found.end());
        }
    }
    let (answers, has_text) = decoded([stream].into_iter());
    assert_eq!((answers.len(), has_text), (texts.len(), done < stream.len()), "{}", stream.escape_ascii());
    answers.iter().zip(texts).for_each(|((text, _), expected)| assert_same(text, expected, stream));
}
