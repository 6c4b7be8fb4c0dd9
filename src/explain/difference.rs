//! A comparison's result, as plain data that any report can show.

use serde::{Deserialize, Serialize};

use super::hint::{DifferingLines, Hint, HintKind, RoundedBy, hint};
use crate::compare::verdict::{Odd, odd_sources};
use crate::compare::{Comparison, Excerpt, common_prefix};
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

/// One difference for each group of odd sources. `names` has a name for every source.
pub fn differences(comparison: &Comparison, names: &[&str], baseline: usize) -> Vec<Difference> {
    let mut groups: Vec<(Odd, Difference)> = Vec::new();
    for odd in odd_sources(comparison, names.len(), baseline) {
        let alike = |first: &Odd| first.against == odd.against && comparison.agree(first.source, odd.source);
        if let Some((_, difference)) = groups.iter_mut().find(|(first, _)| alike(first)) {
            difference.sources.push(names[odd.source].into());
        } else {
            let difference = between(comparison, names, &odd);
            groups.push((odd, difference));
        }
    }
    groups.into_iter().map(|(_, difference)| difference).collect()
}

fn between(comparison: &Comparison, names: &[&str], odd: &Odd) -> Difference {
    let parting = comparison.parting(odd.source, odd.against).expect("an odd source differs");
    let expected = &parting.excerpts[odd.against];
    let actual = &parting.excerpts[odd.source];
    let (at, column) = match (expected.lines.first(), actual.lines.first()) {
        (Some(one), Some(other)) => first_difference(&one.text, &other.text),
        _ => (0, 1),
    };
    Difference {
        sources: vec![names[odd.source].into()],
        against: names[odd.against].into(),
        line: actual.number,
        column,
        expected: shown(expected, at),
        actual: shown(actual, at),
        hint: hint_for(expected, actual, at),
    }
}

/// The first lines of the excerpts differ from byte `at` on.
fn hint_for(expected: &Excerpt, actual: &Excerpt, at: usize) -> Option<Hint> {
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

fn texts(excerpt: &Excerpt) -> Vec<&[u8]> {
    excerpt.lines.iter().map(|line| &line.text[..]).collect()
}

/// The byte and the column at which the first differing character starts.
fn first_difference(one: &[u8], other: &[u8]) -> (usize, u64) {
    let at = char_start(one, common_prefix(one, other));
    (at, String::from_utf8_lossy(&one[..at]).chars().count() as u64 + 1)
}

pub(super) fn char_start(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    (at.saturating_sub(3)..=at).rev().find(|&at| text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80)).unwrap_or(at)
}

/// Long lines are cut down: the first around byte `at`, the others to their start.
fn shown(excerpt: &Excerpt, at: usize) -> Vec<String> {
    let show = |(index, line): (usize, &Line)| {
        let from = if index == 0 { char_start(&line.text, at.saturating_sub(SHOWN_BYTES / 2)) } else { 0 };
        let to = char_start(&line.text, from + SHOWN_BYTES);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let end = if line.newline { "" } else { NO_NEWLINE };
        format!("{}{}{}{end}", cut(from > 0), printable(&line.text[from..to]), cut(to < line.text.len()))
    };
    excerpt.lines.iter().take(SHOWN_LINES).enumerate().map(show).collect()
}
