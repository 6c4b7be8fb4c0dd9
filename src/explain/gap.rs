//! How far apart two doubles are, in words.

use crate::normalise::token::ulps;
use crate::text::counted;

/// Beyond this, a count of ulps says less than the distance does.
pub const FEW_ULPS: u64 = 1_000_000;

/// `3 ulps`, or `0.012 (5.4e13 ulps)`. It is empty unless both are finite and they differ.
pub fn gap(one: f64, other: f64) -> String {
    let (ulps, distance) = (ulps(one, other), (one - other).abs());
    match ulps {
        _ if !distance.is_finite() || ulps == 0 => String::new(),
        ..FEW_ULPS => counted(ulps, "ulp"),
        _ => {
            let rounded: f64 = format!("{distance:.1e}").parse().expect("a number");
            format!("{rounded:?} ({ulps:.1e} ulps)")
        }
    }
}
