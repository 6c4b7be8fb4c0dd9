//! Tolerances, measured in decimal so that `1.01` and `1.02` are exactly 0.01 apart.

use std::ops::Range;

use bigdecimal::{BigDecimal, ToPrimitive};

use super::prefix::common_prefix;
use crate::normalise::line::Line;
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::Normalisation;
use crate::normalise::{Normaliser, token, zero};
use crate::project::rules::{Action, Tolerance, decimal};

/// Two numbers that needed a tolerance.
pub struct ToleratedGap {
    pub rule: Normalisation,
    /// In the unit of the tolerance's first bound.
    pub size: f64,
}

/// One number of each line, which a rule may compare.
struct NumberPair<'a> {
    in_a: Range<usize>,
    in_b: Range<usize>,
    rule_number: usize,
    rule: &'a CompiledRule,
    tolerance: &'a Tolerance,
}

/// A number, read in both of the ways that bounds need.
struct Operand {
    decimal: BigDecimal,
    double: f64,
}

/// If the lines match, the gap of each pair of numbers that needed a tolerance.
pub fn gaps(a: &Line, b: &Line, normaliser: &Normaliser) -> Option<Vec<ToleratedGap>> {
    if a.same_as(b) {
        return Some(Vec::new());
    }
    if a.newline != b.newline {
        return None;
    }
    let a = &a.text[..];
    let b = &b.text[..];
    let mut gaps = Vec::new();
    // The lines match up to `a_done` and `b_done`, and go on alike for `equal` bytes.
    let mut a_done = 0;
    let mut b_done = 0;
    let mut equal = common_prefix(a, b);
    for pair in number_pairs(a, b, normaliser) {
        let Some(ahead) = pair.in_a.start.checked_sub(a_done) else { continue };
        let lined_up = ahead <= equal && pair.in_b.start == b_done + ahead;
        if lined_up && let Some(size) = pair.tolerated_gap(a, b) {
            gaps.push(ToleratedGap { rule: Normalisation::Rule(pair.rule_number), size });
            a_done = pair.in_a.end;
            b_done = pair.in_b.end;
            equal = common_prefix(&a[a_done..], &b[b_done..]);
        }
    }
    (a[a_done..] == b[b_done..]).then_some(gaps)
}

/// The pairs of every tolerance that applies to both lines, from left to right.
fn number_pairs<'a>(a: &[u8], b: &[u8], normaliser: &'a Normaliser) -> Vec<NumberPair<'a>> {
    let mut pairs = Vec::new();
    for (rule_number, rule) in normaliser.rules.iter().enumerate() {
        if let Action::Tolerance(tolerance) = &rule.action
            && rule.applies_to(a)
            && rule.applies_to(b)
        {
            let spans = rule.numbers(a).into_iter().zip(rule.numbers(b));
            pairs.extend(spans.map(|(in_a, in_b)| NumberPair { in_a, in_b, rule_number, rule, tolerance }));
        }
    }
    pairs.sort_by_key(|pair| pair.in_a.start);
    pairs
}

impl NumberPair<'_> {
    /// The gap between the numbers, if they differ and the rule lets them.
    fn tolerated_gap(&self, a: &[u8], b: &[u8]) -> Option<f64> {
        let x = &a[self.in_a.clone()];
        let y = &b[self.in_b.clone()];
        if x == y {
            return None;
        }
        let are_fingerprints = token::is_integer(x) && token::is_integer(y) && !self.rule.has_groups();
        // `-0:30` and `0:30` are an hour apart, though there is no gap between their zeros.
        let loses_sign = x.starts_with(b"-") != y.starts_with(b"-")
            && (zero::signs_quantity(x, &a[self.in_a.end..]) || zero::signs_quantity(y, &b[self.in_b.end..]));
        if are_fingerprints || loses_sign {
            return None;
        }
        gap_within(&Operand::read(x)?, &Operand::read(y)?, self.tolerance)
    }
}

impl Operand {
    fn read(text: &[u8]) -> Option<Self> {
        let double = fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())?;
        Some(Self { decimal: decimal(str::from_utf8(text).ok()?)?, double })
    }
}

/// The gap, in the unit of the tolerance's first bound, if any bound holds.
fn gap_within(a: &Operand, b: &Operand, Tolerance { abs, rel, ulps }: &Tolerance) -> Option<f64> {
    let gap = (&a.decimal - &b.decimal).abs();
    let ulps_apart = token::ulps(a.double, b.double);
    let holds = abs.as_ref().is_some_and(|bound| gap <= bound.0)
        || rel.as_ref().is_some_and(|bound| gap <= &bound.0 * a.decimal.abs().max(b.decimal.abs()))
        || ulps.is_some_and(|bound| ulps_apart <= bound);
    if !holds {
        return None;
    }
    if abs.is_some() {
        gap.to_f64()
    } else if rel.is_some() {
        let larger = a.double.abs().max(b.double.abs());
        Some(gap.to_f64()? / larger.max(f64::MIN_POSITIVE))
    } else {
        Some(ulps_apart as f64)
    }
}
