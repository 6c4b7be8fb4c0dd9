//! Keeps the widest gap that each tolerance has let through in each field.

use super::comparison::Comparison;
use super::tolerance::NumberPair;
use crate::normalise::fields::place::FieldFinder;
use crate::normalise::set::Normalisation;

/// `pairs` are those of two lines that match.
pub(super) fn note(pairs: &[NumberPair], comparison: &mut Comparison) {
    // Measuring a gap exactly and placing it take time, so that waits until the line's widest gaps are known.
    let mut widest: Vec<WidestInLine> = Vec::new();
    for pair in pairs {
        let Some(operands) = &pair.operands else { continue };
        let count = comparison.count_of(Normalisation::Rule(pair.allowance.rule));
        let Some(place) = count.make_room_for_gap(&pair.allowance.field, operands.estimate()) else { continue };
        widest.retain(|known| known.place != place || known.pair.allowance.rule != pair.allowance.rule);
        widest.push(WidestInLine { pair, place });
    }
    let Some(first) = widest.first() else { return };
    let finder = FieldFinder::new(first.pair.line);
    for WidestInLine { pair, place } in widest {
        let gap = &mut comparison.count_of(Normalisation::Rule(pair.allowance.rule)).worst_gaps[place];
        let field = finder.at(pair.allowance.span.start);
        gap.size = pair.operands.as_ref().map_or(gap.size, |operands| operands.size());
        gap.line = field.as_ref().map_or(pair.line.number, |field| field.line);
        gap.path = field.map(|field| field.name).filter(|name| *name != pair.allowance.field);
    }
}

struct WidestInLine<'a> {
    pair: &'a NumberPair<'a>,
    /// Among its rule's worst gaps.
    place: usize,
}
