//! The hint for neighbouring numbers that have changed places, as random draws in one argument list do.

use super::kind::{Hint, HintKind};
use super::words;

/// More numbers in reverse are a list that is sorted the other way.
const MOST_ARGUMENTS: usize = 4;
/// In a longer row of numbers, one swap is likelier a tie in a sort.
const LONGEST_ROW: usize = 4;

/// All that differs is groups of neighbouring numbers, each in reverse. Labels stay in place.
pub fn hint(left: &[u8], right: &[u8]) -> Option<Hint> {
    if left.len() != right.len() {
        return None;
    }
    let mut numbers = [Vec::new(), Vec::new()];
    let mut row = 0;
    let mut longest_row = 0;
    let mut right_pieces = words::split(right);
    for one in words::split(left) {
        let other = right_pieces.next()?;
        if words::is_numeral(one) && words::is_numeral(other) {
            numbers[0].push(one);
            numbers[1].push(other);
            row += 1;
            longest_row = longest_row.max(row);
        } else if one != other {
            return None;
        } else if !matches!(one, b" " | b"\t" | b",") {
            row = 0;
        }
    }
    let [left, right] = numbers;
    let moved = moved_in_reversed_groups(&left, &right)?;
    // Around a labelled number that stays, two single digits change places by chance.
    let only_digits_moved = left.iter().zip(&right).all(|(one, other)| one == other || one.len() == 1);
    if moved == 3 && longest_row == 1 && only_digits_moved {
        return None;
    }
    (moved > 0 && (longest_row <= LONGEST_ROW || 2 * moved > longest_row)).then(|| {
        let text = "Neighbouring numbers have changed places. If they are random draws, look for two in one argument \
                    list or expression, which C and C++ may evaluate right to left, and give each draw a statement \
                    of its own. Or else look for swapped arguments.";
        Hint::new(HintKind::Swapped, text)
    })
}

/// How many numbers are in such groups. `None` if anything else differs.
fn moved_in_reversed_groups(left: &[&[u8]], right: &[&[u8]]) -> Option<usize> {
    let mut moved = 0;
    let mut at = 0;
    while at < left.len() {
        if left[at] == right[at] {
            at += 1;
            continue;
        }
        let is_reversed = |&end: &usize| left[at..end].iter().eq(right[at..end].iter().rev());
        let end = (at + 2..=left.len().min(at + MOST_ARGUMENTS)).find(is_reversed)?;
        moved += end - at;
        at = end;
    }
    Some(moved)
}
