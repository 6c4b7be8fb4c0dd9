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
        Some(Self::new(texts, doubles, tolerance))
    }

    /// `doubles` are what [`read`] gives for `texts`.
    pub(super) fn new(texts: [&'a [u8]; 2], doubles: [f64; 2], tolerance: &'a Tolerance) -> Self {
        Self { texts, doubles, tolerance }
    }

    #[inline]
    pub fn are_within_bounds(&self) -> bool {
        let has_few_ulps = self.tolerance.ulps.is_some_and(|bound| self.ulps() <= bound);
        has_few_ulps || self.settle_by_doubles().unwrap_or_else(|| self.settle_in_decimal())
    }

    /// The gap as doubles give it, in the unit of the first bound.
    #[inline]
    pub fn estimate(&self) -> f64 {
        let gap = (self.doubles[0] - self.doubles[1]).abs();
        self.in_first_unit(gap, self.the_short_way(gap))
    }

    fn the_short_way(&self, gap: f64) -> f64 {
        match &self.tolerance.wrap {
            Some(turn) if gap > turn.nearest / 2.0 => (gap % turn.nearest).min(turn.nearest - gap % turn.nearest),
            _ => gap,
        }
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

    /// Whether `abs` or `rel` holds. `None` if the gap is too near a bound for doubles to tell.
    #[inline]
    fn settle_by_doubles(&self) -> Option<bool> {
        const ROUNDING: f64 = 8.0 * f64::EPSILON;
        let Tolerance { abs, rel, wrap, .. } = self.tolerance;
        let gap = (self.doubles[0] - self.doubles[1]).abs();
        // Each double is within half an ulp of its text.
        let reading_error = f64::EPSILON * self.larger() + f64::MIN_POSITIVE;
        let abs_bound = abs.as_ref().map_or(0.0, |bound| bound.nearest);
        let rel_bound = rel.as_ref().map_or(0.0, |bound| bound.nearest * self.larger());
        let bound = abs_bound.max(rel_bound);
        if (gap + reading_error) * (1.0 + ROUNDING) < bound {
            return Some(true);
        }
        let may_wrap = wrap.as_ref().is_some_and(|turn| gap + reading_error > turn.nearest / 4.0);
        let is_surely_wider = (gap - reading_error) * (1.0 - ROUNDING) > bound + f64::MIN_POSITIVE;
        (is_surely_wider && gap.is_finite() && !may_wrap).then_some(false)
    }

    fn settle_in_decimal(&self) -> bool {
        self.exact_gap().is_some_and(|gap| self.allows(&gap))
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

/// `None` unless it is a finite number.
#[inline]
pub(super) fn read(text: &[u8], format: NumberFormat) -> Option<f64> {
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

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::sample::select;

    use super::*;
    use crate::invariants::normaliser;
    use crate::invariants::strategies::check;
    use crate::project::rules::Action;

    #[test]
    fn doubles_settle_a_gap_only_as_decimals_would() {
        let bounds = ["abs: 1e-15", "rel: 1e-15", "abs: 0.01, wrap: 1", "abs: 1e-15, rel: 1e-14", "rel: 3", "abs: 0"];
        let rules = bounds.map(|bound| format!("{{ tolerance: {{ {bound} }} }}")).join(", ");
        let normaliser = normaliser(&format!("rules: [{rules}]"));
        let steps = select(vec![0_i128, 1, 999, 1000, 1001, 9999, 10_001, 10_i128.pow(16), 99 * 10_i128.pow(16)]);
        let exponents = select(vec![-18, -18, -18, -17, -330, 289]);
        let settled = Cell::new([0, 0]);
        check(3000, (-2_i128 << 60..2 << 60, steps, -300_i128..300, exponents), |(digits, step, noise, exponent)| {
            let texts = [digits, digits + step + noise].map(|digits| format!("{digits}e{exponent}"));
            for rule in &normaliser.rules {
                let Action::Tolerance(tolerance) = &rule.action else { unreachable!() };
                let operands = Operands::read([texts[0].as_bytes(), texts[1].as_bytes()], tolerance).unwrap();
                if let Some(is_within) = operands.settle_by_doubles() {
                    assert_eq!(is_within, operands.settle_in_decimal(), "{texts:?} within {tolerance}");
                    let mut counts = settled.get();
                    counts[usize::from(is_within)] += 1;
                    settled.set(counts);
                }
            }
        });
        assert!(settled.get().iter().all(|&count| count > 2000), "{settled:?}");
    }
}
