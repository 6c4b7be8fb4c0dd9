//! The characters in which a pair of lines differ.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::survey::LineSurvey;
use crate::compare::common_prefix;
use crate::normalise::line::Line;
use crate::text::{char_start, printable};

pub(super) const NO_NEWLINE: &str = "[no newline]";

/// How much of a long line is shown, and how much of that comes before the first difference.
const SHOWN_BYTES: usize = 400;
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

/// The bytes of each text that stand where the other has something else.
struct DifferingSpans {
    left: Range<usize>,
    right: Range<usize>,
}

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
fn mark_from(texts: [&[u8]; 2], first: [usize; 2], allowed: &[[Range<usize>; 2]]) -> [Marked; 2] {
    let fits = texts.iter().all(|text| text.len() <= SHOWN_BYTES);
    let [left, right] = [0, 1].map(|side| {
        let from = if fits { 0 } else { char_start(texts[side], first[side].saturating_sub(LEAD_BYTES)) };
        shown_part(texts[side], from)
    });
    // What lies between the allowed numbers is matched piece by piece.
    let mut marks = Vec::new();
    let mut done = [left.start, right.start];
    let is_shown = |[one, other]: &&[Range<usize>; 2]| one.end > left.start && other.end > right.start;
    let the_end = [left.end..left.end, right.end..right.end];
    for [one, other] in allowed.iter().filter(is_shown).chain([&the_end]) {
        let in_left = done[0]..one.start.clamp(done[0], left.end);
        let in_right = done[1]..other.start.clamp(done[1], right.end);
        for spans in differing(&texts[0][in_left.clone()], &texts[1][in_right.clone()]) {
            marks.push(DifferingSpans {
                left: shifted(spans.left, in_left.start - left.start),
                right: shifted(spans.right, in_right.start - right.start),
            });
        }
        done = [one.end.max(done[0]), other.end.max(done[1])];
        if done[0] >= left.end && done[1] >= right.end {
            break;
        }
        done = [done[0].min(left.end), done[1].min(right.end)];
    }
    // Lines of unequal length are cut at unlike places, which is no difference of theirs.
    let is_cut = left.end < texts[0].len() && right.end < texts[1].len();
    if is_cut && marks.len() > 1 {
        marks.pop_if(|last| last.left.end == left.len() && last.right.end == right.len());
    }
    let in_left: Vec<_> = marks.iter().map(|mark| mark.left.clone()).collect();
    let in_right: Vec<_> = marks.iter().map(|mark| mark.right.clone()).collect();
    [Marked::new(texts[0], left, &in_left), Marked::new(texts[1], right, &in_right)]
}

fn shifted(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

/// Words are matched first, since the digits of unrelated numbers match by chance.
fn differing(one: &[u8], other: &[u8]) -> Vec<DifferingSpans> {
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
        spans.push(DifferingSpans { left: left.start + same..left.end, right: right.start + same..right.end });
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
