//! Hints for a number that has met a limit of its type.

use super::kind::{Hint, HintKind};
use super::number::PrintedNumber;

/// What rounding leaves when numbers near 1 cancel. A quantity that is really this small is rare.
const RESIDUE: std::ops::Range<f64> = 1e-18..1e-12;

/// The two are equal modulo 2^32 or 2^64, and `narrow` fits in that many bits.
pub fn wrapped(narrow: &PrintedNumber, wide: &PrintedNumber) -> Option<Hint> {
    let narrow_value = narrow.whole()?;
    let gap = narrow_value.abs_diff(wide.whole()?);
    let fits = |bits: &u32| (-(1 << (bits - 1))..1 << bits).contains(&narrow_value);
    let bits = [32, 64].into_iter().filter(fits).rfind(|bits| gap > 0 && gap % (1 << bits) == 0)?;
    let text = format!(
        "The numbers are equal modulo 2^{bits}: one side overflowed {bits} bits and wrapped round. Use one integer \
         width on both sides. In JavaScript, `<<`, `|` and Math.imul work in 32 bits."
    );
    Some(Hint::new(HintKind::Wrapped, text))
}

/// `pinned` is at the end of an integer type, and `other` has gone past that end or wrapped round it.
pub fn saturated(pinned: &PrintedNumber, other: &PrintedNumber) -> Option<Hint> {
    // The point may have moved, as in `round(x * 1000) / 1000`, and a double keeps only the first 15 digits.
    let limit = match (&*pinned.significant, pinned.value > 0.0) {
        ("2147483647", true) => "2^31-1, the largest 32-bit",
        ("2147483648", false) => "-2^31, the smallest 32-bit",
        (digits, true) if digits.starts_with("922337203685477") => "2^63-1, the largest 64-bit",
        (digits, false) if digits.starts_with("922337203685477") => "-2^63, the smallest 64-bit",
        _ => return None,
    };
    let ratio = other.value / pinned.value;
    let has_wrapped = pinned.integer().is_some() && other.integer().is_some() && ratio < -1e-4 && ratio != -1.0;
    (ratio > 1.0 || has_wrapped).then(|| {
        let text = format!(
            "One side is pinned at {limit} integer: a cast or a round() that saturates, as in Java and Rust. \
             Keep the value in a wider type, or clamp it on both sides."
        );
        Hint::new(HintKind::Saturated, text)
    })
}

pub fn nan(nan: &PrintedNumber, number: &PrintedNumber) -> Option<Hint> {
    (nan.value.is_nan() && !number.value.is_nan()).then(|| {
        let text = "One side has NaN where the other has a number. Look for 0/0, a root or logarithm out of range, or \
                    a missing value. Languages also differ on whether min, max and casts keep a NaN.";
        Hint::new(HintKind::Nan, text)
    })
}

pub fn near_zero(zero: &PrintedNumber, residue: &PrintedNumber) -> Option<Hint> {
    (zero.value == 0.0 && RESIDUE.contains(&residue.value.abs())).then(|| {
        let text = format!(
            "{} is what rounding leaves of terms that cancel to 0 on the other side. Keep the order of operations, \
             round as an exact number, or allow an `abs` tolerance; a relative one can't cover 0.",
            residue.text
        );
        Hint::new(HintKind::NearZero, text)
    })
}
