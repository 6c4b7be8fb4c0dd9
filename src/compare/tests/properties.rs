//! What holds of the comparison for any input.

use std::cell::Cell;
use std::io::{self, Read};
use std::iter::Cycle;
use std::slice;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use regex::{Captures, Regex};

use super::passes;
use crate::compare::compare;
use crate::compare::source::Source;
use crate::invariants::numbers::rounded;
use crate::invariants::strategies::{self, check};
use crate::invariants::{NORMALISERS, compared};
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::{LineStatus, Normaliser, RuleContext};
use crate::output::Lines;
use crate::project::rules::Action;

/// The most that the stated normalisations allow: exact numbers are rounded, and a zero that stands alone is unsigned.
fn most_lenient_reading(line: &str) -> String {
    static EXACT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([-+.\deE]+):\.(\d+)\}").unwrap());
    static ZERO: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|[^\w.)\]-])-(0\.0+,|0(?:\.0+)?(?:[.,:]?$|[.,:]?[^\d.,:]|[.,:]{2}))").unwrap());
    let expanded = EXACT.replace_all(line, |groups: &Captures| match (groups[1].parse(), groups[2].parse()) {
        (Ok(value), Ok(places)) => format!("<{}>", rounded(value, places).text),
        _ => groups[0].into(),
    });
    ZERO.replace_all(&ZERO.replace_all(&expanded, "$1$2"), "$1$2").into()
}

/// Takes out one item, puts one in, does both or does nothing.
#[derive(Clone, Debug)]
struct Splice<T> {
    at: Index,
    removed: usize,
    added: Option<T>,
}

fn splice<S: Strategy>(item: S) -> impl Strategy<Value = Splice<S::Value>> {
    (any::<Index>(), 0..=1_usize, option::of(item)).prop_map(|(at, removed, added)| Splice { at, removed, added })
}

impl<T> Splice<T> {
    fn apply(self, mut items: Vec<T>) -> Vec<T> {
        let start = self.at.index(items.len() + 1);
        let end = items.len().min(start + self.removed);
        items.splice(start..end, self.added);
        items
    }
}

#[test]
fn no_edit_of_one_character_passes_except_by_a_stated_normalisation() {
    const WORDS: &str =
        "0 -0 0.00 -0.0 -0.001 10 3-0 x-0 -0,5 -0:30 -007 1e-0 0.12 NaN é a[1]-0 {0.125:.2} {-1.231:.2} {70:.0}";
    let word = select(Vec::from_iter(WORDS.split(' ')));
    let parts = [select(vec!["", "a=", "("]), word.clone(), select(vec![" ", ", ", "m; "]), word];
    let character = select(Vec::from_iter("0015-- .,:{}ex\r\t\n\0é".chars()));
    let passing_edits = Cell::new(0);
    check(3000, (parts, splice(character)), |(parts, edit)| {
        let line = parts.concat() + "\n";
        let edited = String::from_iter(edit.apply(line.chars().collect()));
        if edited != line && passes(&[&line, &edited], &NORMALISERS[0]) {
            assert_eq!(most_lenient_reading(&line), most_lenient_reading(&edited), "{line:?} passed as {edited:?}");
            passing_edits.set(passing_edits.get() + 1);
        }
    });
    assert!(passing_edits.get() > 10, "the oracle was hardly asked");
}

#[test]
fn the_sign_of_any_minutes_and_seconds_counts_unless_a_rule_replaces_them() {
    let angles = r"00?[ \t]{1,2}[0-5][0-9]([ \t]{1,2}[0-5][0-9])?(\.[0-9]{1,4})?";
    check(100, angles, |angle| {
        let replaces =
            |normaliser: &&Normaliser| normaliser.rules.iter().any(|rule| matches!(rule.action, Action::Replace(..)));
        for normaliser in NORMALISERS.iter().filter(|normaliser| !replaces(normaliser)) {
            assert!(!passes(&[format!("dec -{angle}"), format!("dec {angle}")], normaliser), "{normaliser:?}");
        }
    });
}

/// Gives a few bytes at a time, so that buffers end anywhere.
struct Trickle<'a> {
    bytes: &'a [u8],
    sizes: Cycle<slice::Iter<'a, usize>>,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(*self.sizes.next().unwrap());
        self.bytes.read(&mut buffer[..most])
    }
}

struct NumberedLine {
    /// `None` past the end.
    text: Option<Vec<u8>>,
    number: u64,
}

/// Each canonical line with its number as printed, and then the number of the line after the last.
fn numbered_lines(text: &str, normaliser: &Normaliser) -> Vec<NumberedLine> {
    let mut lines = Vec::new();
    let mut number = 1;
    for raw in text.split_inclusive('\n') {
        let mut line = Line::default();
        let status = normaliser.normalise(raw.as_bytes(), LineOrigin::Printed, &mut RuleContext::default(), &mut line);
        if line.newline {
            line.text.push(b'\n');
        }
        if status.unwrap() == LineStatus::Kept {
            lines.push(NumberedLine { text: Some(line.text), number });
        }
        number += 1;
    }
    lines.push(NumberedLine { text: None, number });
    lines
}

/// Two to four texts, each of which is at most one line away from a common one.
fn similar_texts() -> impl Strategy<Value = Vec<String>> {
    let mut lines = ["\n", " \n", "x\n", "a 0\n", "a -0\n", "a 0", "{1.5:.1}\n", "1.5\n"].map(String::from).to_vec();
    lines.push("long line ".repeat(15) + "\n");
    let line = select(lines);
    (vec(line.clone(), ..9), vec(splice(line), 2..=4))
        .prop_map(|(common, edits)| edits.into_iter().map(|edit| edit.apply(common.clone()).concat()).collect())
}

#[test]
fn the_streaming_comparison_agrees_with_a_naive_one_wherever_buffers_end() {
    let read_sizes_per_text = vec(vec(select(vec![1, 7, 40, 1000]), 1..8), 4);
    check(300, (similar_texts(), select(vec![0, 0, 5, 7]), read_sizes_per_text), |(texts, setting, read_sizes)| {
        let normaliser = &NORMALISERS[setting];
        let mut trickling = Vec::new();
        for (text, sizes) in texts.iter().zip(&read_sizes) {
            let reader = Trickle { bytes: text.as_bytes(), sizes: sizes.iter().cycle() };
            trickling.push(Source::new("", Lines::from_reader(reader)));
        }
        let streamed = compare(&mut trickling, normaliser).unwrap();
        let whole = compared(&texts, normaliser).unwrap();
        let naive: Vec<_> = texts.iter().map(|text| numbered_lines(text, normaliser)).collect();
        let has_text = naive.iter().flatten().flat_map(|line| &line.text).any(|text| !text.trim_ascii().is_empty());
        for comparison in [streamed, whole] {
            assert_eq!(comparison.has_text, has_text);
            assert_eq!(comparison.lines, texts[0].lines().count() as u64);
            for a in 0..texts.len() {
                for b in 0..texts.len() {
                    let expected = naive[a].iter().zip(&naive[b]).find(|(one, other)| one.text != other.text);
                    let found = comparison.divergence(a, b).map(|divergence| divergence.excerpts[a].number);
                    assert_eq!(found, expected.map(|(one, _)| one.number), "{a} and {b}");
                }
            }
        }
    });
}

#[test]
fn the_order_of_sources_changes_no_result() {
    let order = Just([0, 1, 2]).prop_shuffle();
    check(300, (strategies::ports(3), select(vec![0, 0, 1, 3, 6]), order), |(lines, setting, order)| {
        let normaliser = &NORMALISERS[setting];
        assert_eq!(passes(&order.map(|port| &lines[port]), normaliser), passes(&lines, normaliser));
    });
}
