//! The functions on whose last bits maths libraries disagree.

use fastrand::Rng;

use ArgumentRange::{Between, Scales};

pub struct MathsFunction {
    pub name: &'static str,
    /// One per argument.
    pub(super) ranges: &'static [ArgumentRange],
}

pub(super) enum ArgumentRange {
    Between(f64, f64),
    /// From 2 to the minus this to 2 to this, with each doubling as likely as another.
    Scales(u64),
}

pub static FUNCTIONS: [MathsFunction; 22] = [
    MathsFunction { name: "exp", ranges: &[Between(-20.0, 20.0)] },
    MathsFunction { name: "log", ranges: &[Scales(20)] },
    MathsFunction { name: "sin", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "cos", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "atan", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "atan2", ranges: &[Between(-100.0, 100.0), Between(-100.0, 100.0)] },
    MathsFunction { name: "asin", ranges: &[Between(-1.0, 1.0)] },
    MathsFunction { name: "acos", ranges: &[Between(-1.0, 1.0)] },
    MathsFunction { name: "pow", ranges: &[Between(0.0, 100.0), Between(-10.0, 10.0)] },
    MathsFunction { name: "hypot", ranges: &[Between(-100.0, 100.0), Between(-100.0, 100.0)] },
    MathsFunction { name: "tan", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "log2", ranges: &[Scales(20)] },
    MathsFunction { name: "log10", ranges: &[Scales(20)] },
    MathsFunction { name: "cbrt", ranges: &[Scales(20)] },
    MathsFunction { name: "expm1", ranges: &[Between(-1.0, 1.0)] },
    MathsFunction { name: "log1p", ranges: &[Between(-1.0, 1.0)] },
    MathsFunction { name: "sinh", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "cosh", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "tanh", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "asinh", ranges: &[Between(-10.0, 10.0)] },
    MathsFunction { name: "acosh", ranges: &[Between(1.0, 100.0)] },
    MathsFunction { name: "atanh", ranges: &[Between(-1.0, 1.0)] },
];

impl ArgumentRange {
    /// It calls no maths function, so a seed gives the same inputs on every machine.
    pub(super) fn draw(&self, random: &mut Rng) -> f64 {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        match *self {
            Between(low, high) => low + (high - low) * (random.u64(..1 << 53) as f64 / (1_u64 << 53) as f64),
            Scales(doublings) => {
                let one = 1.0_f64.to_bits();
                let reach = doublings << FRACTION_BITS;
                f64::from_bits(random.u64(one - reach..one + reach))
            }
        }
    }
}
