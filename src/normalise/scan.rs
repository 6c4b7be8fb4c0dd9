//! Finds the end of a run of digits, or of a word, eight bytes at a time.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const HIGH_BITS: u64 = 0x80 * ONES;

/// The end of the digits that start at `from`.
#[inline]
pub fn digits_end(text: &[u8], from: usize) -> usize {
    run_end(text, from, not_digits, |byte| !byte.is_ascii_digit())
}

/// The start of the digits that end `text`.
#[inline]
pub fn digits_start(mut text: &[u8]) -> usize {
    while let Some((before, block)) = text.split_last_chunk() {
        let found = not_digits(u64::from_le_bytes(*block)) & HIGH_BITS;
        if found != 0 {
            return text.len() - found.leading_zeros() as usize / 8;
        }
        text = before;
    }
    text.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)
}

/// Sets the high bit of each byte that is no digit.
#[inline]
fn not_digits(block: u64) -> u64 {
    // A digit is now 0 to 9, and anything larger reaches the high bit when 0x76 is added.
    let values = block ^ (u64::from(b'0') * ONES);
    ((values & !HIGH_BITS) + 0x76 * ONES) | values
}

/// The first white space from `from` on, or the end.
#[inline]
pub fn next_space(text: &[u8], from: usize) -> usize {
    // No white space is above 0x20.
    let may_stop = |block: u64| block.wrapping_sub(0x21 * ONES) & !block;
    run_end(text, from, may_stop, |byte| byte.is_ascii_whitespace())
}

/// The first byte at which it `stops`. `may_stop` sets a byte's high bit no later in a block than that.
#[inline]
fn run_end(text: &[u8], mut at: usize, may_stop: impl Fn(u64) -> u64, stops: impl Fn(u8) -> bool) -> usize {
    while let Some(block) = text[at..].first_chunk() {
        let found = may_stop(u64::from_le_bytes(*block)) & HIGH_BITS;
        if found != 0 {
            at += found.trailing_zeros() as usize / 8;
            break;
        }
        at += block.len();
    }
    while text.get(at).is_some_and(|&byte| !stops(byte)) {
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::invariants::strategies::check;

    #[test]
    fn a_run_ends_where_a_search_byte_by_byte_ends_it() {
        check(2000, vec(prop_oneof![9 => b'0'..=b'9', 1 => any::<u8>(), 1 => 0..=b' '], ..30), |text| {
            let first = |stops: fn(&u8) -> bool| text.iter().position(stops).unwrap_or(text.len());
            assert_eq!(digits_end(&text, 0), first(|byte| !byte.is_ascii_digit()));
            assert_eq!(
                digits_start(&text),
                text.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1)
            );
            assert_eq!(next_space(&text, 0), first(u8::is_ascii_whitespace));
        });
    }
}
