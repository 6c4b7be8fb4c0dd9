//! Hints for two lines that look the same on a screen.

use unicode_normalization::UnicodeNormalization;

use super::kind::{Hint, HintKind};

pub fn hint(left: &[u8], right: &[u8]) -> Option<Hint> {
    let left = str::from_utf8(left).ok()?;
    let right = str::from_utf8(right).ok()?;
    if !visible(left).eq(visible(right)) {
        return None;
    }
    let differ_in = |holds: fn(char) -> bool| !left.matches(holds).eq(right.matches(holds));
    let text = if left.ends_with('\r') != right.ends_with('\r') {
        "One side has a carriage return. To allow CRLF, set compare: { rules: [{ replace: '\\r$', with: '' }] }"
    } else if differ_in(|character| character == '\r') {
        "One side has a carriage return within the line. Remove it from the text or the input."
    } else if differ_in(|character| character == '\u{feff}') {
        "One side has a byte order mark. Write UTF-8 without one, or strip it when reading."
    } else if differ_in(is_unseen) {
        "One side has a zero-width or control character. Remove it from the text or the input."
    } else if differ_in(|character| character.is_whitespace() && !character.is_ascii()) {
        "One side has a no-break or other special space, as locales give. Print a plain one."
    } else if left.nfc().eq(right.nfc()) {
        "This is one text in two Unicode forms. Normalise both sides to NFC before printing."
    } else if left.trim_end() == right.trim_end() {
        "One side has white space at the end of the line. Join the fields, or trim the line."
    } else {
        "Only white space or unseen characters differ. Use the same padding, tabs and separators."
    };
    Some(Hint::new(HintKind::Invisible, text))
}

/// The characters that a reader sees, with one space after each word.
fn visible(line: &str) -> impl Iterator<Item = char> {
    line.split_whitespace()
        .filter(|word| !word.chars().all(is_unseen))
        .flat_map(|word| word.chars().filter(|&character| !is_unseen(character)).nfd().chain([' ']))
}

fn is_unseen(character: char) -> bool {
    (character.is_control() && !character.is_whitespace())
        || matches!(
            character,
            '\u{ad}' // soft hyphen
            | '\u{200b}'..='\u{200f}' // zero-width space and joiners, direction marks
            | '\u{202a}'..='\u{202e}' // direction overrides
            | '\u{2060}'..='\u{2069}' // word joiner, invisible operators, direction isolates
            | '\u{fe00}'..='\u{fe0f}' // variation selectors
            | '\u{feff}'
        )
}
