//! Which normalisations two matching lines needed: those but for which they would differ.
//!
//! A golden has lost whatever its lines have been through. So against a golden only a rule that is newer than the
//! record can be shown to be needed.

use super::source::{EXPECT, Source};
use super::{tolerance, witness};
use crate::normalise::line::{Line, LineForm, LineOrigin, Mark, RoundedFrom};
use crate::normalise::set::{Normalisation, NormalisationSet};
use crate::normalise::{LineStatus, Normaliser};

/// The normalisations that changed the current lines of two sources and were needed.
///
/// Those that are already `known` to be needed may be missing from the result.
pub fn normalisations(a: &Source, b: &Source, normaliser: &Normaliser, known: NormalisationSet) -> NormalisationSet {
    let Some(one) = a.line() else { return NormalisationSet::EMPTY };
    let Some(other) = b.line() else { return NormalisationSet::EMPTY };
    let changed_by = one.changed_by.union(other.changed_by);
    let has_golden = a.reader.origin == LineOrigin::Recorded || b.reader.origin == LineOrigin::Recorded;
    let suspects = if has_golden {
        changed_by.intersection(NormalisationSet::RULES).without(a.reader.context.done.union(b.reader.context.done))
    } else {
        changed_by
    };
    if let Some(rule) = one.unordered_by.filter(|_| one.number != other.number && !has_golden) {
        return suspects.union(NormalisationSet::of(Normalisation::Rule(rule)));
    }
    if suspects.without(known).is_empty() {
        return NormalisationSet::EMPTY;
    }
    match (a.reader.printed(), b.reader.printed(), &one.form, &other.form) {
        (Some(printed), Some(counterpart), ..) if printed == counterpart => return NormalisationSet::EMPTY,
        (Some(_), Some(_), ..) => {}
        (.., LineForm::Document(printed), LineForm::Document(counterpart)) if printed.text == counterpart.text => {
            return NormalisationSet::EMPTY;
        }
        // Lines that were joined or moved can't be tried again.
        _ => return suspects,
    }

    let mut needed = NormalisationSet::EMPTY;
    // An `expect` is written with its numbers rounded, so that is no difference between engines.
    let has_expect = a.name == EXPECT || b.name == EXPECT;
    if suspects.contains(Normalisation::ExactNumbers) && !has_expect && exact_numbers_differ(one, other) {
        needed.insert(Normalisation::ExactNumbers);
    }
    let rewrites = suspects.without(NormalisationSet::of(Normalisation::ExactNumbers));
    if rewrites.is_empty() {
        return needed;
    }
    // The usual case needs no second try: a lone rewrite made the lines the same, and they differed before it.
    if rewrites.len() == 1 && !has_golden && one.same_as(other) {
        let changed_both = !one.changed_by.intersection(other.changed_by).intersection(rewrites).is_empty();
        if rewrites == changed_by || !changed_both {
            return needed.union(rewrites);
        }
    }
    // A rule that changed neither line must not step in for one that is left out.
    let unused = NormalisationSet::RULES.without(changed_by);
    for rewrite in rewrites.iter() {
        if differ_without(NormalisationSet::of(rewrite).union(unused), a, b, normaliser) {
            needed.insert(rewrite);
        }
    }
    // Where either of two rules would do, neither is needed alone, but the line did need them.
    if needed.is_empty() && rewrites.len() > 1 && differ_without(rewrites.union(unused), a, b, normaliser) {
        return rewrites;
    }
    needed
}

/// Whether different doubles were rounded alike, or an exact number stands beside plain text.
///
/// A number that a rule has rewritten has lost its mark, and doesn't count.
fn exact_numbers_differ(one: &Line, other: &Line) -> bool {
    let mut in_one = exact_marks(one);
    let mut in_other = exact_marks(other);
    loop {
        match (in_one.next(), in_other.next()) {
            (None, None) => return false,
            (Some(mark), Some(counterpart)) => {
                if !is_same_double(mark.value, counterpart.value) && mark.digits(one) == counterpart.digits(other) {
                    return true;
                }
            }
            _ => return true,
        }
    }
}

/// The marks that were printed as exact numbers, and not made by `round`.
fn exact_marks(line: &Line) -> impl Iterator<Item = &Mark> {
    line.marks.iter().filter(|mark| !matches!(mark.rounded_from, RoundedFrom::Decimal { .. }))
}

fn is_same_double(one: f64, other: f64) -> bool {
    one.to_bits() == other.to_bits() || one.is_nan() && other.is_nan()
}

/// Whether the sources' current lines would differ if the normalisations in `left_out` didn't apply.
fn differ_without(left_out: NormalisationSet, a: &Source, b: &Source, normaliser: &Normaliser) -> bool {
    let normalise_again = |source: &Source| {
        let printed = source.reader.lines.last();
        let mut line = Line::with_capacity(printed.len());
        let mut context = source.reader.context.clone();
        context.done = context.done.union(left_out);
        let status = normaliser.normalise(printed, source.reader.origin, &mut context, &mut line);
        source.label(&mut line);
        matches!(status, Ok(LineStatus::Kept)).then_some(line)
    };
    let Some(mut one) = normalise_again(a) else { return true };
    let Some(mut other) = normalise_again(b) else { return true };
    if one.same_as(&other) {
        return false;
    }
    one.rigid |= a.line().is_some_and(|line| line.rigid);
    other.rigid |= b.line().is_some_and(|line| line.rigid);
    let negative_zero = normaliser.negative_zero_without(left_out);
    witness::settle(&mut [&mut one, &mut other], negative_zero);
    tolerance::gaps(&one, &other, normaliser).is_none()
}
