//! The characters in which a pair of lines differ.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::survey::{LineSurvey, SHOWN_BYTES};
use crate::compare::common_prefix;
use crate::normalise::line::Line;
use crate::text::{char_start, printable};

pub(super) const NO_NEWLINE: &str = "[no newline]";
const DIFFERS_FURTHER: &str = "[more differs]";

/// How much of a long line is shown before its first difference.
const LEAD_BYTES: usize = 120;
/// The time for matching the words of one pair of lines.
const TIME_LIMIT: Duration = Duration::from_millis(50);

/// A word or number, an escape, or any other character or byte.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(?:u\{[0-9a-f]+\}|x[0-9a-f]{2}|[trn])|[0-9A-Za-z_.]+|(?s:.)|(?s-u:.)").expect("a valid pattern")
});

/// A printable line in pieces, of which every second one differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marked(pub Vec<String>);

/// Some bytes of each text, which stand in one place.
type SpanPair = [Range<usize>; 2];

impl Marked {
    pub fn none(text: &[u8]) -> Self {
        Self::new(text, shown_part(text, 0), &[])
    }

    /// `marks` are in order, and count from the start of `part`.
    fn new(text: &[u8], part: Range<usize>, marks: &[Range<usize>]) -> Self {
        let ends = marks.iter().flat_map(|mark| [mark.start, mark.end]).chain([part.len()]);
        let mut pieces: Vec<String> = Vec::new();
        let mut done = 0;
        for end in ends {
            // How a character is escaped can depend on those before it.
            let so_far = printable(&text[part.start..part.start + end]);
            let piece = &so_far[so_far.floor_char_boundary(done)..];
            let is_blank_mark = pieces.len() % 2 == 1 && piece.trim().is_empty();
            pieces.push(if is_blank_mark { piece.replace(' ', "·") } else { piece.into() });
            done = so_far.len();
        }
        if part.start > 0 {
            pieces[0].insert(0, '…');
        }
        if part.end < text.len() {
            pieces[2 * marks.len()].push('…');
        }
        Self(pieces)
    }
}

fn shown_part(text: &[u8], from: usize) -> Range<usize> {
    from..char_start(text, from + SHOWN_BYTES)
}

/// Numbers that `survey` allows to differ get no mark.
pub fn lines(lines: [&Line; 2], survey: &LineSurvey) -> [Marked; 2] {
    let texts = lines.map(|line| &line.text[..]);
    let first = survey.places.first().map_or(texts.map(<[u8]>::len), |place| place.bytes);
    let mut marked = mark_from(texts, first, &survey.allowed);
    let cut_off = &texts[0][shown_parts(texts, first)[0].end..];
    if !cut_off.is_empty() && !survey.settled_text(lines).ends_with(cut_off) {
        marked.iter_mut().for_each(|marked| marked.0.extend([DIFFERS_FURTHER.into(), String::new()]));
    }
    if lines[0].newline != lines[1].newline {
        marked[usize::from(lines[0].newline)].0.extend([NO_NEWLINE.into(), String::new()]);
    }
    marked
}

/// Marks the characters in which two texts differ.
pub fn texts(one: &[u8], other: &[u8]) -> [Marked; 2] {
    mark_from([one, other], [common_prefix(one, other); 2], &[])
}

/// Long texts are cut down to the `first` place where they differ.
fn shown_parts(texts: [&[u8]; 2], first: [usize; 2]) -> SpanPair {
    let fits = texts.iter().all(|text| text.len() <= SHOWN_BYTES);
    [0, 1].map(|side| {
        let from = if fits { 0 } else { char_start(texts[side], first[side].saturating_sub(LEAD_BYTES)) };
        shown_part(texts[side], from)
    })
}

fn mark_from(texts: [&[u8]; 2], first: [usize; 2], allowed: &[SpanPair]) -> [Marked; 2] {
    let shown = shown_parts(texts, first);
    let (before, after) = allowed.split_at(allowed.partition_point(|[_, span]| span.start < first[1]));
    // The texts are in step from the last allowed number on, however long the numbers before it were.
    let in_step = |side: usize| {
        let since = before.last().map_or(0, |spans| spans[side].end).max(shown[side].start);
        first[side].saturating_sub(since)
    };
    let lead = in_step(0).min(in_step(1));
    let marks = differing_between(texts, first.map(|byte| byte - lead), after, &shown);
    [0, 1].map(|side| {
        let part = shown[side].clone();
        let within = |byte: usize| byte.clamp(part.start, part.end) - part.start;
        let spans: Vec<_> = marks.iter().map(|mark| within(mark[side].start)..within(mark[side].end)).collect();
        Marked::new(texts[side], part, &spans)
    })
}

/// Matches what lies between the `allowed` numbers piece by piece, from `start` to the end of what is `shown`.
fn differing_between(texts: [&[u8]; 2], start: [usize; 2], allowed: &[SpanPair], shown: &SpanPair) -> Vec<SpanPair> {
    let the_end = texts.map(|text| text.len()..text.len());
    let mut marks = Vec::new();
    let mut done = start;
    for next in allowed.iter().chain([&the_end]) {
        let room = shown[0].end.saturating_sub(done[0]).max(shown[1].end.saturating_sub(done[1]));
        let ends = [0, 1].map(|side| next[side].start.min(char_start(texts[side], done[side] + room)).max(done[side]));
        for [one, other] in differing(&texts[0][done[0]..ends[0]], &texts[1][done[1]..ends[1]]) {
            marks.push([done[0] + one.start..done[0] + one.end, done[1] + other.start..done[1] + other.end]);
        }
        if ends[0] < next[0].start || ends[1] < next[1].start {
            // Pieces of unequal length are cut at unlike places, which is no difference of theirs.
            if marks.len() > 1 {
                marks.pop_if(|last| last[0].end == ends[0] && last[1].end == ends[1]);
            }
            break;
        }
        done = [next[0].end.max(done[0]), next[1].end.max(done[1])];
    }
    marks
}

/// Words are matched first, since the digits of unrelated numbers match by chance.
fn differing(one: &[u8], other: &[u8]) -> Vec<SpanPair> {
    let left_words = words(one);
    let right_words = words(other);
    let deadline = Instant::now() + TIME_LIMIT;
    let mut spans = Vec::new();
    for run in capture_diff_slices_deadline(Algorithm::RawMyers, &left_words, &right_words, Some(deadline)) {
        if run.tag() == DiffTag::Equal {
            continue;
        }
        let left = bytes_of(&left_words, run.old_range());
        let right = bytes_of(&right_words, run.new_range());
        let common = &one[left.start..][..common_prefix(&one[left.clone()], &other[right.clone()])];
        // A mark must not start inside a character or an escape.
        let same = common.iter().take_while(|&&byte| byte.is_ascii() && byte != b'\\').count();
        spans.push([left.start + same..left.end, right.start + same..right.end]);
    }
    spans
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    WORD.find_iter(text).map(|word| word.as_bytes()).collect()
}

/// Where a `run` of the `words` lies in their text.
fn bytes_of(words: &[&[u8]], run: Range<usize>) -> Range<usize> {
    let length = |words: &[&[u8]]| words.iter().map(|word| word.len()).sum::<usize>();
    length(&words[..run.start])..length(&words[..run.end])
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::invariants::strategies::check;

    fn text() -> impl Strategy<Value = Vec<u8>> {
        const PARTS: &[&[u8]] =
            &[b"12", b"3", b".", b"-", b"x", b"\\t", b"\t", b"\xff", "é".as_bytes(), "è".as_bytes(), b","];
        vec(select(PARTS), ..12).prop_map(|parts| parts.concat())
    }

    #[test]
    fn marks_lose_no_text_and_leave_only_what_is_common() {
        check(2000, [text(), text()], |pair| {
            let marked = texts(&pair[0], &pair[1]);
            assert_eq!(marked.each_ref().map(|marked| marked.0.concat()), pair.each_ref().map(printable));
            let [one, other] = marked.map(|marked| marked.0.into_iter().step_by(2).collect::<String>());
            assert_eq!(one, other, "{pair:?}");
        });
    }
}
