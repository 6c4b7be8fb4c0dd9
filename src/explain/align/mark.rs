//! What differs within a pair of lines: the characters, and the values behind the numbers.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::bytes::Regex;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::compare::common_prefix;
use crate::explain::difference::{NO_NEWLINE, char_start};
use crate::explain::gap::{FEW_ULPS, gap};
use crate::normalise::line::Line;
use crate::normalise::token;
use crate::text::printable;

/// How much of a long line is shown, and how much of that comes before the first difference.
const SHOWN_BYTES: usize = 400;
const LEAD_BYTES: usize = 120;
const MOST_VALUES: usize = 4;
const PATIENCE: Duration = Duration::from_millis(50);

/// A word or number, an escape, or any other character or byte.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(?:u\{[0-9a-f]+\}|x[0-9a-f]{2}|[trn])|[0-9A-Za-z_.]+|(?s:.)|(?s-u:.)").expect("a valid pattern")
});

/// A printable line in pieces, of which every second one differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Marked(pub Vec<String>);

/// One number that differs, before it was rounded.
#[derive(Debug)]
pub struct Values {
    /// The sources that printed it.
    pub sources: [String; 2],
    pub values: [String; 2],
    pub gap: String,
}

impl Marked {
    pub fn none(text: &[u8]) -> Self {
        Self::new(text, shown_part(text, 0), &[])
    }

    /// `marks` are in order, and count from the start of `part`.
    fn new(text: &[u8], part: Range<usize>, marks: &[Range<usize>]) -> Self {
        let ends = marks.iter().flat_map(|mark| [mark.start, mark.end]).chain([part.len()]);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for end in ends {
            // How a character is escaped can depend on those before it.
            let so_far = printable(&text[part.start..part.start + end]);
            let piece = &so_far[so_far.floor_char_boundary(done)..];
            let is_blank_mark = pieces.len() % 2 == 1 && piece.trim().is_empty();
            pieces.push(if is_blank_mark { piece.replace(' ', "·") } else { piece.into() });
            done = so_far.len();
        }
        pieces[0].insert_str(0, if part.start > 0 { "…" } else { "" });
        pieces[2 * marks.len()].push_str(if part.end < text.len() { "…" } else { "" });
        Self(pieces)
    }
}

fn shown_part(text: &[u8], from: usize) -> Range<usize> {
    from..char_start(text, from + SHOWN_BYTES)
}

pub fn lines(one: &Line, other: &Line) -> [Marked; 2] {
    let mut marked = texts(&one.text, &other.text);
    if one.newline != other.newline {
        marked[usize::from(one.newline)].0.extend([NO_NEWLINE.into(), String::new()]);
    }
    marked
}

/// Marks the characters in which two texts differ. Long ones are cut down to the first place where they do.
pub fn texts(one: &[u8], other: &[u8]) -> [Marked; 2] {
    let fits = one.len().max(other.len()) <= SHOWN_BYTES;
    let from = if fits { 0 } else { char_start(one, common_prefix(one, other).saturating_sub(LEAD_BYTES)) };
    let (left, right) = (shown_part(one, from), shown_part(other, from));
    let is_cut = left.end < one.len() && right.end < other.len();
    let mut marks = differing(&one[left.clone()], &other[right.clone()]);
    // Lines of unequal length are cut at unlike places, which is no difference of theirs.
    if is_cut && marks.len() > 1 {
        marks.pop_if(|[in_left, in_right]| in_left.end == left.len() && in_right.end == right.len());
    }
    let (in_left, in_right): (Vec<_>, Vec<_>) = marks.into_iter().map(Into::into).unzip();
    [Marked::new(one, left, &in_left), Marked::new(other, right, &in_right)]
}

/// Words are matched first, since the digits of unrelated numbers match by chance.
fn differing(one: &[u8], other: &[u8]) -> Vec<[Range<usize>; 2]> {
    let [left, right] = [one, other].map(|text| WORD.find_iter(text).map(|word| word.as_bytes()).collect::<Vec<_>>());
    let runs = capture_diff_slices_deadline(Algorithm::RawMyers, &left, &right, Some(Instant::now() + PATIENCE));
    let bytes = |words: &[&[u8]], run: Range<usize>| {
        let length = |words: &[&[u8]]| words.iter().map(|word| word.len()).sum::<usize>();
        length(&words[..run.start])..length(&words[..run.end])
    };
    let mark = |run: &similar::DiffOp| {
        let (left, right) = (bytes(&left, run.old_range()), bytes(&right, run.new_range()));
        let same = common_prefix(&one[left.clone()], &other[right.clone()]);
        let same = one[left.start..][..same].iter().take_while(|&&byte| byte.is_ascii() && byte != b'\\').count();
        [left.start + same..left.end, right.start + same..right.end]
    };
    runs.iter().filter(|run| run.tag() != DiffTag::Equal).map(mark).collect()
}

/// The first numbers that differ in two sources' lines, if they were exact or are only ulps apart.
pub fn values((one_name, one): (&str, &Line), (other_name, other): (&str, &Line)) -> Vec<Values> {
    let read = |line: &Line, span: &Range<usize>| match line.marks_in(span) {
        [mark] => Some((mark.value, true)),
        _ => fast_float2::parse(&line.text[span.clone()]).ok().map(|value| (value, false)),
    };
    let mut done = (0, 0);
    let in_same_place = |(left, right): &(Range<usize>, Range<usize>)| {
        let before = std::mem::replace(&mut done, (left.end, right.end));
        one.text[before.0..left.start].trim_ascii() == other.text[before.1..right.start].trim_ascii()
    };
    let values = |(left, right): (Range<usize>, Range<usize>)| {
        let texts = [&one.text[left.clone()], &other.text[right.clone()]];
        let ((left, left_is_exact), (right, right_is_exact)) = (read(one, &left)?, read(other, &right)?);
        let are_integers = texts.into_iter().all(token::is_integer);
        // A double can't stand for a long integer, whose digits are all in print anyway.
        let are_long = are_integers && left.abs().max(right.abs()) >= 2_f64.powi(53);
        let are_near = !are_integers && token::ulps(left, right) < FEW_ULPS;
        (texts[0] != texts[1] && !are_long && (left_is_exact || right_is_exact || are_near)).then(|| Values {
            sources: [one_name, other_name].map(printable),
            values: [left, right].map(|value| format!("{value:?}")),
            gap: gap(left, right),
        })
    };
    let pairs = token::numbers(&one.text).zip(token::numbers(&other.text));
    pairs.take_while(in_same_place).filter_map(values).take(MOST_VALUES).collect()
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
