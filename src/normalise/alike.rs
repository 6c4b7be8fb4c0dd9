//! A filter before rounding: two exact numbers that share their digits well past the printed place round alike.

use super::scan::{digits_end, digits_start};

/// With no more digits than these in the rounded text, a double is within 0.001 of a unit of its spelling.
const MOST_ROUNDED_DIGITS: usize = 12;
/// No language spells a double without an exponent in more bytes.
const LONGEST_VALUE: usize = 40;
/// The two digits after the printed place that leave a number within 0.01 of a unit of a tie. That is well outside
/// any tie's window.
const NEAR_A_TIE: [&[u8]; 2] = [b"49", b"50"];

/// The values of an exact number in two texts, which are sure to get the same rounded text, and to be no tie.
pub struct AlikeValues<'a> {
    spellings: [&'a [u8]; 2],
    /// Where each ends in its text.
    pub ends: [usize; 2],
}

impl<'a> AlikeValues<'a> {
    /// `texts` are equal for some way back from the bytes at `unlike`, and differ there.
    ///
    /// The caller must go on to check that they are equal from `ends` on, where the places are.
    #[inline]
    pub fn at(texts: [&'a [u8]; 2], unlike: [usize; 2]) -> Option<Self> {
        let (before_point, fraction) = split_last_digits(&texts[0][..unlike[0]]);
        let (before_whole, whole) = split_last_digits(before_point.strip_suffix(b".")?);
        let before_value = before_whole.strip_suffix(b"-").unwrap_or(before_whole);
        if whole.is_empty() || !before_value.ends_with(b"{") {
            return None;
        }
        let ends = [digits_end(texts[0], unlike[0]), digits_end(texts[1], unlike[1])];
        let places = match texts[0][ends[0]..] {
            [b':', b'.', digit @ b'0'..=b'9', b'}', ..] => usize::from(digit - b'0'),
            _ => return None,
        };
        let past_places = fraction.get(places..places + 2)?;
        if NEAR_A_TIE.contains(&past_places) || whole.len() + places > MOST_ROUNDED_DIGITS {
            return None;
        }
        let shared = unlike[0] - before_value.len();
        let spellings = [&texts[0][unlike[0] - shared..ends[0]], &texts[1][unlike[1] - shared..ends[1]]];
        let is_well_formed =
            texts[1][ends[1]..].starts_with(b":.") && spellings.iter().all(|value| value.len() <= LONGEST_VALUE);
        is_well_formed.then_some(Self { spellings, ends })
    }

    /// Whether they are two doubles, and not two spellings of one.
    #[inline]
    pub fn are_other_doubles(&self) -> bool {
        let read = |spelling| fast_float2::parse::<f64, _>(spelling).ok();
        read(self.spellings[0]) != read(self.spellings[1])
    }
}

#[inline]
fn split_last_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(digits_start(text))
}
