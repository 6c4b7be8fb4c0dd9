//! How far apart two numbers are.

use std::fmt::{self, Display};

use crate::normalise::token::ulps;
use crate::text::counted;

/// Beyond this, a count of ulps says less than the distance does.
pub const FEW_ULPS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    /// There is no distance to give. It is shown as nothing.
    Unmeasured,
    /// Between two integers: `12`.
    Whole(f64),
    /// Between doubles that are near: `3 ulps`.
    Ulps(u64),
    /// Between doubles that are far apart: `0.012 (5.4e13 ulps)`.
    Wide {
        /// To two significant digits.
        distance: f64,
        ulps: u64,
    },
}

impl Gap {
    /// It is unmeasured unless both are finite and they differ.
    pub fn between(one: f64, other: f64) -> Self {
        let ulps = ulps(one, other);
        let distance = (one - other).abs();
        if !distance.is_finite() || ulps == 0 {
            Self::Unmeasured
        } else if ulps < FEW_ULPS {
            Self::Ulps(ulps)
        } else {
            Self::Wide { distance: to_two_digits(distance), ulps }
        }
    }
}

/// Going through decimal digits gives the nearest double, which arithmetic on powers of ten would miss.
fn to_two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().expect("a number")
}

impl Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Unmeasured => Ok(()),
            Self::Whole(distance) => write!(formatter, "{distance}"),
            Self::Ulps(ulps) => formatter.write_str(&counted(ulps, "ulp")),
            Self::Wide { distance, ulps } => write!(formatter, "{distance:?} ({ulps:.1e} ulps)"),
        }
    }
}
