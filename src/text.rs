//! Turns users' bytes into text that is safe to show, and figures into words.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use crate::platform::system::System;
use crate::platform::words::quoted;

/// One line in which control characters, invisible ones and broken UTF-8 are spelt as escapes.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                // GitHub Actions obeys `##[command]` anywhere in a line of the log.
                '[' if shown.ends_with("##") => shown.push_str("\\x5b"),
                ' '..='~' => shown.push(c),
                '\t' | '\r' | '\n' => shown.extend(c.escape_default()),
                '\0'..='\x7f' => _ = write!(shown, "\\x{:02x}", c as u8),
                _ if is_invisible(c) => shown.extend(c.escape_unicode()),
                _ => shown.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Whether a character beyond ASCII leaves no mark of its own, or can't stand in XML.
pub fn is_invisible(c: char) -> bool {
    c.is_whitespace() || c.width().unwrap_or(0) == 0 || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// Each line of `text`, made [`printable`].
pub fn printable_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| printable(line.replace('\t', "    ")))
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 case`, `2,000 cases`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `64 MiB`.
pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", grouped(bytes >> 20))
}

/// `words` as a command that can be typed in the user's shell.
pub fn shell_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    command_for(System::THIS, words)
}

/// `words` as a command for `sh`, whatever the user's shell is.
pub fn posix_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    command_for(System::Linux, words)
}

fn command_for<'a>(system: System, words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(|word| printable(quoted(word, system).as_bytes())).collect::<Vec<_>>().join(" ")
}

/// The one of `names` that `word` could be a slip for: letter case aside, about one letter in three is off, or one
/// starts with the whole of the other.
pub fn near_name<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let mut nearest: Option<(usize, &str)> = None;
    for name in names {
        let folded = name.to_lowercase();
        let distance = strsim::damerau_levenshtein(&word, &folded);
        let shorter = word.chars().count().min(folded.chars().count());
        let is_cut_short = shorter >= 3 && (folded.starts_with(&word) || word.starts_with(&folded));
        let longer = word.chars().count().max(folded.chars().count());
        let is_near = distance <= (longer + 1) / 3 || is_cut_short;
        if is_near && nearest.is_none_or(|(least, _)| distance < least) {
            nearest = Some((distance, name));
        }
    }
    nearest.map(|(_, name)| name)
}

/// Where the character that holds byte `at` starts.
pub fn char_start(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    let starts_character = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_character).unwrap_or(at)
}

/// To three significant digits: `2.22e-16`, `0.004`, `12`.
pub fn short_number(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().expect("a number");
    format!("{rounded:?}").trim_end_matches(".0").into()
}
