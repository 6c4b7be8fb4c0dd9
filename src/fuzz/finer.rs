//! Decimals between the ends of a range that have more places than the first ring gives them.

use fastrand::Rng;

use super::outside::quantity;
use super::scalars::ScalarDomain;

#[derive(Clone, Copy)]
pub enum FinerChange {
    /// One to four more.
    MorePlaces,
    /// All that a double has.
    AllDigits,
    /// Next to zero.
    Tiny,
}

impl FinerChange {
    /// The text of a number. It may lie just beyond an end, so it has to be checked against the bounds.
    pub fn number(self, scalars: &ScalarDomain, rng: &mut Rng) -> String {
        let range = scalars.drawn();
        let [low, high] = range.ends().map(|end| quantity(&end));
        let any = low + (high - low) * rng.f64();
        match self {
            Self::MorePlaces => {
                let places = range.places() + rng.usize(..4);
                format!("{any:.places$}{}", rng.u8(1..10))
            }
            Self::AllDigits => any.to_string(),
            // A command would take `-1e-300` for an option.
            Self::Tiny if any > 0.0 && rng.bool() => format!("{}e-{}", rng.u32(1..10), rng.u32(17..324)),
            Self::Tiny => {
                let sign = if any < 0.0 { "-" } else { "" };
                format!("{sign}0.{}{}", "0".repeat(range.places() + rng.usize(..14)), rng.u8(1..10))
            }
        }
    }
}
