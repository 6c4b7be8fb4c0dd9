//! Hints for two lines that differ in their numbers.

use super::evidence::RoundedBy;
use super::kind::{Hint, HintKind};
use super::number::PrintedNumber;
use super::{hour, limits, words};
use crate::normalise::token::ulps;

/// A gap that rounding errors add up to over a long calculation: about 2e-13 of the value.
const NOISE_ULPS: u64 = 1024;
/// The digits that any double keeps. A number with more was printed in full.
const DOUBLE_DIGITS: usize = f64::DIGITS as usize;
/// Beyond this, a double can't hold every integer.
const WHOLE_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// How much one pair of numbers says about its line.
enum NumberClue {
    /// One value twice, which matters only if nothing else in the line differs.
    Harmless(Hint),
    /// Unrelated numbers show this now and then, so the rest of the line has to fit.
    Weak(Hint),
    /// Chance doesn't do this, and any later difference may follow from it.
    Strong(Hint),
}

pub fn hint(left: &[u8], right: &[u8], rounded_by: RoundedBy) -> Option<Hint> {
    let mut left = words::split(left);
    let mut right = words::split(right);
    let mut harmless = None;
    let mut weak: Option<Hint> = None;
    loop {
        let left_piece = left.next();
        let right_piece = right.next();
        if left_piece.is_none() && right_piece.is_none() {
            return weak.or(harmless);
        }
        if left_piece == right_piece {
            continue;
        }
        let a = PrintedNumber::parse(left_piece?)?;
        let b = PrintedNumber::parse(right_piece?)?;
        match explain(&a, &b, rounded_by)? {
            NumberClue::Harmless(hint) => harmless = harmless.or(Some(hint)),
            NumberClue::Strong(hint) => return weak.or(Some(hint)),
            NumberClue::Weak(hint) => match &weak {
                None => weak = Some(hint),
                Some(first) if first.kind == hint.kind => {}
                Some(_) => return None,
            },
        }
    }
}

/// The lines differ only where one has a point between digits and the other a comma.
pub fn decimal_comma(left: &[u8], right: &[u8]) -> Option<Hint> {
    let fits = |at: usize| match (left[at], right[at]) {
        (b'.', b',') | (b',', b'.') => {
            left[..at].last().is_some_and(u8::is_ascii_digit) && left.get(at + 1).is_some_and(u8::is_ascii_digit)
        }
        (a, b) => a == b,
    };
    (left.len() == right.len() && (0..left.len()).all(fits)).then(|| {
        let text = "One side prints a decimal comma, so it formats by a locale. \
                    Format with a fixed one (C, POSIX or Locale.ROOT).";
        Hint::new(HintKind::DecimalComma, text)
    })
}

fn explain(a: &PrintedNumber, b: &PrintedNumber, rounded_by: RoundedBy) -> Option<NumberClue> {
    let either_way = |test: fn(&PrintedNumber, &PrintedNumber) -> Option<Hint>| test(a, b).or_else(|| test(b, a));
    let of_types = [signed, precision_53, limits::wrapped, limits::saturated, limits::nan, limits::near_zero];
    if let Some(hint) = of_types.into_iter().find_map(either_way) {
        return Some(NumberClue::Strong(hint));
    }
    if let Some(hint) = spelling(a, b) {
        return Some(NumberClue::Harmless(hint));
    }
    if let Some(hint) = sign(a, b).or_else(|| either_way(signed_byte)).or_else(|| hour::in_numbers(a, b)) {
        return Some(NumberClue::Weak(hint));
    }
    if let Some(hint) = last_digit(a, b) {
        return match rounded_by {
            RoundedBy::Parity => None,
            RoundedBy::Engines => Some(NumberClue::Weak(hint)),
        };
    }
    if let Some(hint) = last_bits(a, b).or_else(|| either_way(float32)) {
        return Some(NumberClue::Strong(hint));
    }
    match rounded_by {
        RoundedBy::Parity => None,
        RoundedBy::Engines => off_by_one(a, b).map(NumberClue::Weak),
    }
}

fn signed(negative: &PrintedNumber, positive: &PrintedNumber) -> Option<Hint> {
    let bits = [16, 32, 64].into_iter().find(|&bits| are_same_bits(negative, positive, bits))?;
    let text = format!(
        "These are the same {bits} bits, read as signed on one side and unsigned on the other. \
         Convert to one type before printing."
    );
    Some(Hint::new(HintKind::Signed, text))
}

fn signed_byte(negative: &PrintedNumber, positive: &PrintedNumber) -> Option<Hint> {
    are_same_bits(negative, positive, 8).then(|| {
        let text = "These are the same 8 bits, read as signed on one side and unsigned on the other. \
                    Java's byte is signed, and C's plain char is unsigned on Arm Linux. Use int8_t or uint8_t, or mask with 255.";
        Hint::new(HintKind::Signed, text)
    })
}

fn are_same_bits(negative: &PrintedNumber, positive: &PrintedNumber, bits: u32) -> bool {
    let negative = negative.integer().filter(|negative| (-(1 << (bits - 1))..0).contains(negative));
    negative.is_some_and(|negative| Some(negative + (1 << bits)) == positive.integer())
}

fn precision_53(integer: &PrintedNumber, double: &PrintedNumber) -> Option<Hint> {
    let size = integer.integer()?.unsigned_abs();
    let lost_digits = integer.value == double.value
        && integer.value.abs() >= WHOLE_LIMIT
        && integer.significant != double.significant
        && double.is_a_double()
        // Past 64 bits, an integer that a double holds is more likely a double printed in full.
        && (size <= u64::MAX.into() || !integer.is_a_double());
    lost_digits.then(|| {
        let text = "An integer beyond 2^53 passed through a double and lost its last digits. \
                    Keep it in a 64-bit integer (BigInt in JavaScript), and as a string in JSON.";
        Hint::new(HintKind::Precision53, text)
    })
}

fn spelling(a: &PrintedNumber, b: &PrintedNumber) -> Option<Hint> {
    let same = a.value.to_bits() == b.value.to_bits()
        && (a.significant == b.significant || (a.is_a_double() && b.is_a_double()));
    same.then(|| {
        // That rule leaves `007` and `7` apart.
        let are_integers = a.text.bytes().chain(b.text.bytes()).all(|byte| byte.is_ascii_digit() || byte == b'-');
        let first_fix = if are_integers { "Print" } else { "Add the rule { numbers: value }, or print" };
        let text = format!(
            "{} and {} are one number, spelt two ways. \
             {first_fix} it in one fixed format or as an exact number, {{VALUE:.PLACES}}.",
            a.text, b.text
        );
        Hint::new(HintKind::Spelling, text)
    })
}

fn sign(a: &PrintedNumber, b: &PrintedNumber) -> Option<Hint> {
    (a.value == -b.value && a.significant == b.significant).then(|| {
        let text = if a.value == 0.0 {
            "One side has a negative zero. If its sign means nothing, add 0.0 before printing."
        } else {
            "Only the sign differs. Look for swapped operands, a flipped axis or a lost minus."
        };
        Hint::new(HintKind::Sign, text)
    })
}

fn last_digit(a: &PrintedNumber, b: &PrintedNumber) -> Option<Hint> {
    let neighbours = (a.places, a.exponent) == (b.places, b.exponent)
        && a.places > 0
        && a.digits().max(b.digits()) <= DOUBLE_DIGITS
        && a.units?.abs_diff(b.units?) == 1;
    neighbours.then(|| {
        let places = (a.places as i64 - i64::from(a.exponent.unwrap_or(0))).max(0);
        let text = format!(
            "The last digit is one apart: a tie rounded two ways, or a real difference. \
             To settle it, print the exact number, {{VALUE:.{places}}}, and let parity round it."
        );
        Hint::new(HintKind::LastDigit, text)
    })
}

fn last_bits(a: &PrintedNumber, b: &PrintedNumber) -> Option<Hint> {
    let floats = a.value.is_finite() && b.value.is_finite() && a.whole().and(b.whole()).is_none();
    let in_full = a.digits().max(b.digits()) >= DOUBLE_DIGITS;
    if !floats || !in_full {
        return None;
    }
    let gap = ulps(a.value, b.value);
    (1..=NOISE_ULPS).contains(&gap).then(|| {
        let unit = if gap == 1 { "ulp" } else { "ulps" };
        let text = format!(
            "The values are {gap} {unit} apart: another maths library, a fused multiply-add or \
             regrouped terms. Keep the order of operations, or round as an exact number."
        );
        Hint::new(HintKind::LastBits, text)
    })
}

fn float32(narrow: &PrintedNumber, wide: &PrintedNumber) -> Option<Hint> {
    let single = wide.value as f32;
    let widened = f64::from(single);
    let close = (narrow.value / wide.value - 1.0).abs() < 1e-5;
    if !close || !single.is_normal() {
        return None;
    }
    // So many digits don't fit a float by chance, even where errors have added up since.
    let is_widened = |number: &PrintedNumber| number.digits() > 12 && f64::from(number.value as f32) == number.value;
    let fits = if narrow.integer().is_some() && wide.integer().is_some() {
        // Round numbers such as times are often floats by chance, and then one apart says more.
        let gap = (narrow.value - wide.value).abs();
        narrow.value == widened
            && narrow.value % 100.0 != 0.0
            && (gap > 1.0 || (gap == 1.0 && widened.abs() < 2_f64.powi(25)))
    } else if is_widened(narrow) {
        !is_widened(wide)
    } else if narrow.is_rounded_from(wide.value) {
        // Six places are printf's default, which explains the shorter number as well.
        narrow.digits() >= 7 && narrow.places != 6 && narrow.is_shortest_of(single)
    } else {
        narrow.digits() >= 7 && narrow.is_rounded_from(widened)
    };
    fits.then(|| {
        let text = format!("{} has been through a 32-bit float. Use one float width on both sides.", narrow.text);
        Hint::new(HintKind::Float32, text)
    })
}

fn off_by_one(a: &PrintedNumber, b: &PrintedNumber) -> Option<Hint> {
    let a = a.whole()?;
    let b = b.whole()?;
    (a.abs_diff(b) == 1).then(|| {
        let text = if a.min(b) < 0 {
            "A negative number was floored on one side and truncated on the other, or a half was \
             rounded another way. Check integer division, casts and round()."
        } else {
            "The numbers are one apart: a half rounded another way, or a count or index that \
             starts or ends elsewhere. Check round(), casts and loop bounds."
        };
        Hint::new(HintKind::OffByOne, text)
    })
}
