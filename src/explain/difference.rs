//! A comparison's result, as plain data that any report can show.

use serde::{Deserialize, Serialize};

use super::hint::{DifferingLines, Hint, HintKind, RoundedBy, hint};
use crate::compare::outlier::{Outlier, outliers};
use crate::compare::{Comparison, SourceExcerpt, common_prefix};
use crate::normalise::line::Line;
use crate::text::printable;

const SHOWN_LINES: usize = 8;
const SHOWN_BYTES: usize = 320;
pub(super) const NO_NEWLINE: &str = "[no newline]";

/// Where some sources, which agree with each other, first differ from another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub sources: Vec<String>,
    pub against: String,
    /// As the first of `sources` printed it, from 1.
    pub line: u64,
    /// In characters of the canonical line, from 1.
    pub column: u64,
    /// A few printable lines of `against` from there on; none if it had ended.
    pub expected: Vec<String>,
    /// The same of `sources`.
    pub actual: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
}

/// One difference per group of outliers that agree. `names` has a name for every source.
pub fn differences(comparison: &Comparison, names: &[&str], baseline: usize) -> Vec<Difference> {
    let mut groups: Vec<Vec<Outlier>> = Vec::new();
    for outlier in outliers(comparison, names.len(), baseline) {
        let is_alike =
            |first: &Outlier| first.against == outlier.against && comparison.agree(first.source, outlier.source);
        match groups.iter_mut().find(|group| is_alike(&group[0])) {
            Some(group) => group.push(outlier),
            None => groups.push(vec![outlier]),
        }
    }
    groups.iter().map(|group| difference_of(group, comparison, names)).collect()
}

fn difference_of(group: &[Outlier], comparison: &Comparison, names: &[&str]) -> Difference {
    let first = &group[0];
    let divergence = comparison.divergence(first.source, first.against).expect("an outlier differs");
    let expected = &divergence.excerpts[first.against];
    let actual = &divergence.excerpts[first.source];
    let common = match (expected.lines.first(), actual.lines.first()) {
        (Some(one), Some(other)) => common_characters(&one.text, &other.text),
        _ => b"",
    };
    let at = common.len();
    Difference {
        sources: group.iter().map(|outlier| names[outlier.source].into()).collect(),
        against: names[first.against].into(),
        line: actual.number,
        column: String::from_utf8_lossy(common).chars().count() as u64 + 1,
        expected: shown(expected, at),
        actual: shown(actual, at),
        hint: hint_for(expected, actual, at),
    }
}

/// The first lines of the excerpts differ from byte `at` on.
fn hint_for(expected: &SourceExcerpt, actual: &SourceExcerpt, at: usize) -> Option<Hint> {
    let one = expected.lines.first()?;
    let other = actual.lines.first()?;
    if one.text == other.text {
        let text = "only one of them ends its last line with a newline; end every line with one.";
        return Some(Hint::new(HintKind::Invisible, text));
    }
    let is_exact = |line: &Line| line.rigid || !line.marks_in(&(at..at + 1)).is_empty();
    let rounded_by = if is_exact(one) && is_exact(other) { RoundedBy::Runner } else { RoundedBy::Engines };
    hint(
        DifferingLines { lines: &texts(expected), origin: expected.origin },
        DifferingLines { lines: &texts(actual), origin: actual.origin },
        rounded_by,
    )
}

fn texts(excerpt: &SourceExcerpt) -> Vec<&[u8]> {
    excerpt.lines.iter().map(|line| &line.text[..]).collect()
}

/// The whole characters with which both texts start.
fn common_characters<'a>(one: &'a [u8], other: &[u8]) -> &'a [u8] {
    &one[..char_start(one, common_prefix(one, other))]
}

/// Where the character that holds byte `at` starts.
pub(super) fn char_start(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    let starts_character = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_character).unwrap_or(at)
}

/// Long lines are cut down: the first around byte `at`, the others to their start.
fn shown(excerpt: &SourceExcerpt, at: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in excerpt.lines.iter().take(SHOWN_LINES) {
        let from = if lines.is_empty() { char_start(&line.text, at.saturating_sub(SHOWN_BYTES / 2)) } else { 0 };
        let to = char_start(&line.text, from + SHOWN_BYTES);
        let mut text = printable(&line.text[from..to]);
        if from > 0 {
            text.insert(0, '…');
        }
        if to < line.text.len() {
            text.push('…');
        }
        if !line.newline {
            text.push_str(NO_NEWLINE);
        }
        lines.push(text);
    }
    lines
}
