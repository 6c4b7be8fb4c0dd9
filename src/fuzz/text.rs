//! The texts that one input may take.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::lengths::LengthDomain;
use super::overrides::InputPath;

/// For an input that is only ever written empty.
const SPARE_ALPHABET: &str = "ab01";
/// Text may always grow this long, and so may a list whose cases give no length.
pub const SPARE_LENGTH: usize = 8;
/// At the start of an argument these make an option, or a path that leaves the folder.
const RISKY_STARTS: [char; 5] = ['-', '/', '\\', '~', '.'];

/// Where a limit comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitSource {
    /// The search widens beyond it.
    Examples,
    /// It is never crossed.
    FuzzBlock,
}

#[derive(Debug)]
pub struct TextDomain {
    /// In order.
    pub alphabet: Vec<char>,
    pub alphabet_source: LimitSource,
    /// In characters.
    pub lengths: LengthDomain,
    /// Those of [`RISKY_STARTS`] that no written text starts with.
    barred_starts: Vec<char>,
    has_two_dots: bool,
}

impl TextDomain {
    pub fn new(path: &InputPath, written: &[&str]) -> Option<Self> {
        let lengths = || written.iter().map(|text| text.chars().count());
        let shortest = lengths().min()?;
        let longest = lengths().max()?;
        let letters = if longest == 0 { &[SPARE_ALPHABET] } else { written };
        let mut domain = Self {
            alphabet: letters.iter().flat_map(|text| text.chars()).collect::<BTreeSet<_>>().into_iter().collect(),
            alphabet_source: LimitSource::Examples,
            lengths: LengthDomain::new(shortest..=longest, path.length()),
            barred_starts: RISKY_STARTS.into(),
            has_two_dots: written.iter().any(|text| text.contains("..")),
        };
        if let Some(characters) = path.characters() {
            domain.alphabet = characters.clone();
            domain.alphabet_source = LimitSource::FuzzBlock;
        }
        domain.barred_starts.retain(|start| !written.iter().any(|text| text.starts_with(*start)));
        Some(domain)
    }

    pub fn has_given(&self) -> bool {
        self.alphabet_source == LimitSource::FuzzBlock || self.lengths.bound.is_some()
    }

    /// How long edits of the written texts may grow.
    pub fn longest_edit(&self) -> usize {
        let longest = self.lengths.longest();
        if self.lengths.is_closed() { longest } else { (2 * longest).max(SPARE_LENGTH) }
    }

    pub fn has_letter(&self, letter: char) -> bool {
        self.alphabet.binary_search(&letter).is_ok()
    }

    /// Whether the examples have texts of about this length. A part of one is like them, unless it is empty.
    pub fn is_usual_length(&self, length: usize) -> bool {
        self.lengths.usual.contains(&length) || (1..self.lengths.shortest()).contains(&length)
    }

    /// `letters`, changed as little as it takes to keep the `fuzz:` block's bounds and be safe as an argument.
    ///
    /// Every new text goes through here.
    pub fn fit(&self, letters: impl IntoIterator<Item = char>) -> CompactString {
        let mut fitted: Vec<char> = Vec::new();
        for letter in letters {
            let is_allowed = self.alphabet_source == LimitSource::Examples || self.has_letter(letter);
            if is_allowed && self.may_follow(&fitted, letter) {
                fitted.push(letter);
            }
        }
        fitted.resize_with(self.lengths.fit(fitted.len()), || {
            let safe = self.alphabet.iter().find(|letter| !RISKY_STARTS.contains(letter));
            *safe.unwrap_or(&self.alphabet[0])
        });
        fitted.into_iter().collect()
    }

    fn may_follow(&self, before: &[char], letter: char) -> bool {
        match before.last() {
            None => !self.barred_starts.contains(&letter),
            Some('.') => letter != '.' || self.has_two_dots,
            Some(_) => true,
        }
    }
}
