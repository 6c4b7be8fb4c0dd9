//! Whether two numbers are within a tolerance.
//!
//! Gaps are measured in decimal, so that `1.01` and `1.02` are exactly 0.01 apart. Doubles decide only where their
//! own error can't matter.

use bigdecimal::{BigDecimal, ToPrimitive};

use crate::normalise::token;
use crate::project::rules::{NumberFormat, Tolerance, decimal};

/// Two numbers as printed, and as a tolerance reads them.
pub struct Operands<'a> {
    texts: [&'a [u8]; 2],
    doubles: [f64; 2],
    tolerance: &'a Tolerance,
}

/// A gap in each of the ways that it can be measured.
struct ExactGap {
    plain: BigDecimal,
    /// The short way round, if the tolerance has `wrap`.
    wrapped: BigDecimal,
    larger_number: BigDecimal,
}

impl<'a> Operands<'a> {
    /// `None` unless both are finite numbers.
    pub fn read(texts: [&'a [u8]; 2], tolerance: &'a Tolerance) -> Option<Self> {
        let doubles = [read(texts[0], tolerance.format)?, read(texts[1], tolerance.format)?];
        Some(Self { texts, doubles, tolerance })
    }

    pub fn are_within_bounds(&self) -> bool {
        self.are_surely_within_bounds() || self.exact_gap().is_some_and(|gap| self.allows(&gap))
    }

    /// The gap as doubles give it, in the unit of the first bound.
    pub fn estimate(&self) -> f64 {
        let [x, y] = self.doubles;
        let gap = (x - y).abs();
        let wrapped = match &self.tolerance.wrap {
            Some(turn) => (gap % turn.nearest).min(turn.nearest - gap % turn.nearest),
            None => gap,
        };
        self.in_first_unit(gap, wrapped)
    }

    /// The gap in the unit of the first bound.
    pub fn size(&self) -> f64 {
        let exact =
            self.exact_gap().and_then(|gap| Some(self.in_first_unit(gap.plain.to_f64()?, gap.wrapped.to_f64()?)));
        exact.unwrap_or_else(|| self.estimate())
    }

    /// The first bound, in the same unit.
    pub fn first_bound(&self) -> f64 {
        let Tolerance { abs, rel, ulps, .. } = self.tolerance;
        abs.as_ref().or(rel.as_ref()).map_or(ulps.unwrap_or(0) as f64, |bound| bound.nearest)
    }

    /// What they stand for, if they are printed in hexadecimal.
    pub fn decoded(&self) -> Option<[String; 2]> {
        match self.tolerance.format {
            NumberFormat::F64 | NumberFormat::F32 => None,
            NumberFormat::Hex64 => Some(self.doubles.map(|value| format!("{value:?}"))),
            NumberFormat::Hex32 => Some(self.doubles.map(|value| format!("{:?}", value as f32))),
        }
    }

    fn in_first_unit(&self, plain: f64, wrapped: f64) -> f64 {
        if self.tolerance.abs.is_some() {
            wrapped
        } else if self.tolerance.rel.is_some() {
            plain / self.larger().max(f64::MIN_POSITIVE)
        } else {
            self.ulps() as f64
        }
    }

    fn larger(&self) -> f64 {
        self.doubles[0].abs().max(self.doubles[1].abs())
    }

    fn ulps(&self) -> u64 {
        let [x, y] = self.doubles;
        match self.tolerance.format {
            NumberFormat::F64 | NumberFormat::Hex64 => token::ulps(x, y),
            NumberFormat::Hex32 => single_ulps([x as f32, y as f32]),
            // Going through a double would round twice.
            NumberFormat::F32 => single_ulps(self.texts.map(|text| fast_float2::parse(text).unwrap_or(f32::NAN))),
        }
    }

    fn are_surely_within_bounds(&self) -> bool {
        let Tolerance { abs, rel, ulps, .. } = self.tolerance;
        let reading_error = 4.0 * f64::EPSILON * self.larger() + f64::MIN_POSITIVE;
        let widest = ((self.doubles[0] - self.doubles[1]).abs() + reading_error) * (1.0 + 8.0 * f64::EPSILON);
        abs.as_ref().is_some_and(|bound| widest < bound.nearest)
            || rel.as_ref().is_some_and(|bound| widest < bound.nearest * self.larger())
            || ulps.is_some_and(|bound| self.ulps() <= bound)
    }

    fn allows(&self, gap: &ExactGap) -> bool {
        let Tolerance { abs, rel, .. } = self.tolerance;
        abs.as_ref().is_some_and(|bound| gap.wrapped <= bound.exact)
            || rel.as_ref().is_some_and(|bound| gap.plain <= &bound.exact * &gap.larger_number)
    }

    fn exact_gap(&self) -> Option<ExactGap> {
        let exact = |at: usize| match self.tolerance.format.hex_digits() {
            Some(_) => BigDecimal::try_from(self.doubles[at]).ok(),
            None => read_decimal(self.texts[at]),
        };
        let x = exact(0)?;
        let y = exact(1)?;
        let plain = (&x - &y).abs();
        let wrapped = match &self.tolerance.wrap {
            Some(turn) => {
                let one_way = &plain % &turn.exact;
                (&turn.exact - &one_way).min(one_way)
            }
            None => plain.clone(),
        };
        Some(ExactGap { plain, wrapped, larger_number: x.abs().max(y.abs()) })
    }
}

/// Whether two decimals are one number, to their last digits.
pub fn have_same_value([x, y]: [&[u8]; 2]) -> bool {
    read_decimal(x).is_some_and(|x| read_decimal(y).is_some_and(|y| x == y))
}

fn read_decimal(text: &[u8]) -> Option<BigDecimal> {
    decimal(str::from_utf8(text).ok()?)
}

fn read(text: &[u8], format: NumberFormat) -> Option<f64> {
    let hex = || str::from_utf8(token::without_hex_prefix(text)).ok();
    let value = match format {
        NumberFormat::F64 | NumberFormat::F32 => fast_float2::parse(text).ok()?,
        NumberFormat::Hex64 => f64::from_bits(u64::from_str_radix(hex()?, 16).ok()?),
        NumberFormat::Hex32 => f32::from_bits(u32::from_str_radix(hex()?, 16).ok()?).into(),
    };
    value.is_finite().then_some(value)
}

/// No bound holds for a number that a 32-bit float can't hold.
fn single_ulps(values: [f32; 2]) -> u64 {
    if !values.iter().all(|value| value.is_finite()) {
        return u64::MAX;
    }
    let [x, y] = values.map(|value| {
        let size = i64::from(value.abs().to_bits());
        if value.is_sign_negative() { -size } else { size }
    });
    x.abs_diff(y)
}
