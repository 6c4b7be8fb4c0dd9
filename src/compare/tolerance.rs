//! Tolerances, measured in decimal so that `1.01` and `1.02` are exactly 0.01 apart.

use std::ops::Range;

use bigdecimal::{BigDecimal, ToPrimitive};

use super::common_prefix;
use crate::normalise::line::Line;
use crate::normalise::rule::CompiledRule;
use crate::normalise::{Normaliser, token};
use crate::project::rules::{Action, Tolerance, decimal};

/// One number of each line, which a rule may compare.
struct Pair<'a> {
    spans: [Range<usize>; 2],
    number: usize,
    rule: &'a CompiledRule,
    tolerance: &'a Tolerance,
}

/// If the lines match, the rule and the gap for each pair of numbers that needed a tolerance.
pub fn gaps(a: &Line, b: &Line, normaliser: &Normaliser) -> Option<Vec<(usize, f64)>> {
    if a.same_as(b) {
        return Some(Vec::new());
    }
    if a.newline != b.newline {
        return None;
    }
    let (a, b) = (&a.text[..], &b.text[..]);
    let mut pairs = Vec::new();
    for (number, rule) in normaliser.rules.iter().enumerate() {
        if let Action::Tolerance(tolerance) = &rule.action
            && rule.applies_to(a)
            && rule.applies_to(b)
        {
            let spans = rule.numbers(a).into_iter().zip(rule.numbers(b));
            pairs.extend(spans.map(|(in_a, in_b)| Pair { spans: [in_a, in_b], number, rule, tolerance }));
        }
    }
    pairs.sort_by_key(|pair| pair.spans[0].start);
    // The lines match up to `done`, and go on alike for `equal` bytes.
    let (mut gaps, mut done, mut equal) = (Vec::new(), [0, 0], common_prefix(a, b));
    for Pair { spans: [in_a, in_b], number, rule, tolerance } in pairs {
        let (x, y) = (&a[in_a.clone()], &b[in_b.clone()]);
        let lined_up =
            in_a.start.checked_sub(done[0]).is_some_and(|ahead| ahead <= equal && in_b.start == done[1] + ahead);
        let fingerprints = token::is_integer(x) && token::is_integer(y) && !rule.has_groups();
        if lined_up
            && x != y
            && !fingerprints
            && let Some(gap) = gap_within(x, y, tolerance)
        {
            gaps.push((number, gap));
            (done, equal) = ([in_a.end, in_b.end], common_prefix(&a[in_a.end..], &b[in_b.end..]));
        }
    }
    (a[done[0]..] == b[done[1]..]).then_some(gaps)
}

/// The gap, in the unit of the tolerance's first bound, if any bound holds.
fn gap_within(a: &[u8], b: &[u8], Tolerance { abs, rel, ulps }: &Tolerance) -> Option<f64> {
    let read = |text: &[u8]| -> Option<(BigDecimal, f64)> {
        let double = fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())?;
        Some((decimal(str::from_utf8(text).ok()?)?, double))
    };
    let ((a, a_double), (b, b_double)) = (read(a)?, read(b)?);
    let gap = (&a - &b).abs();
    let steps = token::ulps(a_double, b_double);
    let holds = abs.as_ref().is_some_and(|bound| gap <= bound.0)
        || rel.as_ref().is_some_and(|bound| gap <= &bound.0 * a.abs().max(b.abs()))
        || ulps.is_some_and(|bound| steps <= bound);
    holds.then_some(())?;
    match (abs, rel) {
        (Some(_), _) => gap.to_f64(),
        (_, Some(_)) => Some(gap.to_f64()? / a_double.abs().max(b_double.abs()).max(f64::MIN_POSITIVE)),
        _ => Some(steps as f64),
    }
}
