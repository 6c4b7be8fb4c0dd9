//! Passes over lines that are sure to match, without normalising them.

use std::io;

use memchr::{memchr, memchr_iter, memrchr};

use super::comparison::Comparison;
use super::prefix::common_prefix;
use super::source::Source;
use crate::normalise::alike::AlikeValues;
use crate::normalise::set::Normalisation;

/// Passes over the whole lines with which every source goes on alike.
pub(super) fn equal_lines(sources: &mut [Source], comparison: &mut Comparison) -> io::Result<()> {
    loop {
        for source in sources.iter_mut() {
            source.fill()?;
        }
        let [first, others @ ..] = &*sources else { return Ok(()) };
        let window = first.reader.lines.window();
        let equal = common_to_all(window, others);
        let Some(last_newline) = memrchr(b'\n', &window[..equal]) else { return Ok(()) };
        let skipped = &window[..=last_newline];
        comparison.has_text = comparison.has_text || !skipped.trim_ascii_start().is_empty();
        let bytes = skipped.len();
        let lines = memchr_iter(b'\n', skipped).count() as u64;
        for source in sources.iter_mut() {
            source.skip(bytes, lines);
        }
    }
}

/// How many bytes of `window` all `others` start with.
///
/// It goes in growing strides, so that sources which stay equal aren't read far past the one that doesn't.
fn common_to_all(window: &[u8], others: &[Source]) -> usize {
    let mut equal = 0;
    loop {
        let stride = &window[equal..window.len().min(equal * 4 + 128)];
        let mut len = stride.len();
        for other in others {
            len = common_prefix(&stride[..len], &other.reader.lines.window()[equal..]);
        }
        equal += len;
        if len < stride.len() || equal == window.len() {
            return equal;
        }
    }
}

/// Passes over the lines at hand that differ, but only in digits of exact numbers that rounding is sure to drop.
///
/// Gives how many there were.
pub(super) fn lines_that_round_alike(sources: &mut [Source], comparison: &mut Comparison) -> u64 {
    if sources[0].reader.lines.window().is_empty() {
        return 0;
    }
    let mut lengths = [0; crate::limits::ENGINES];
    let mut skipped = 0;
    let mut with_other_doubles = 0;
    while let Some(difference) = next_lines_round_alike(sources, &mut lengths)
        && difference != DroppedDifference::None
    {
        for (source, bytes) in sources.iter_mut().zip(&lengths) {
            source.skip(*bytes, 1);
        }
        skipped += 1;
        with_other_doubles += u64::from(difference == DroppedDifference::Double);
    }
    comparison.has_text |= skipped > 0;
    if with_other_doubles > 0 {
        comparison.count_of(Normalisation::ExactNumbers).lines += with_other_doubles;
    }
    skipped
}

/// The most by which lines differ that round alike.
#[derive(Clone, Copy, PartialEq)]
enum DroppedDifference {
    None,
    Spelling,
    Double,
}

/// `None` unless they are sure to. `lengths` gets the bytes in each source's line.
fn next_lines_round_alike(sources: &[Source], lengths: &mut [usize]) -> Option<DroppedDifference> {
    let window = sources[0].reader.lines.window();
    let line = &window[..=memchr(b'\n', window)?];
    lengths[0] = line.len();
    let mut difference = DroppedDifference::None;
    for (place, source) in sources.iter().enumerate().skip(1) {
        let other = source.reader.lines.window();
        let mut done = [0, 0];
        loop {
            let equal = common_prefix(&line[done[0]..], &other[done[1]..]);
            done = [done[0] + equal, done[1] + equal];
            if done[0] == line.len() {
                break;
            }
            let values = AlikeValues::at([line, other], done)?;
            let has_other_doubles = difference == DroppedDifference::Double || values.are_other_doubles();
            difference = if has_other_doubles { DroppedDifference::Double } else { DroppedDifference::Spelling };
            done = values.ends;
        }
        *lengths.get_mut(place)? = done[1];
    }
    Some(difference)
}
