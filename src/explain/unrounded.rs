//! Compares the exact numbers of two engines before they are rounded, in the lines that the gate finds equal.

use std::io;

use super::difference::{Difference, at_bytes};
use super::gap::Gap;
use super::survey::DifferenceDetail;
use super::trace::value::{self, Distance};
use crate::compare::bound::Operands;
use crate::compare::files::{SourceFiles, parts};
use crate::normalise::Normaliser;
use crate::normalise::fields::place::FieldFinder;
use crate::normalise::line::{Allowance, Line, Mark, RoundedFrom};
use crate::normalise::set::Normalisation;
use crate::normalise::token;
use crate::project::rules::Action;

#[derive(Default)]
pub struct UnroundedComparison {
    pub first: Option<UnroundedDifference>,
    /// The first that is more than last bits.
    pub material: Option<UnroundedDifference>,
    /// Whether the engines printed anything that isn't the same byte for byte.
    pub has_other_bytes: bool,
}

#[derive(Clone)]
pub struct UnroundedDifference {
    /// As the second engine differs from the first, and as the first differs from the second.
    pub differences: [Difference; 2],
    pub is_material: bool,
}

impl UnroundedComparison {
    pub fn between(sources: &[SourceFiles; 2], normaliser: &Normaliser) -> io::Result<Self> {
        let mut comparison = Self::default();
        for part in parts(sources, normaliser)?.parts {
            if part.lacking.is_empty() && part.has_same_bytes(normaliser)? {
                continue;
            }
            comparison.has_other_bytes = true;
            part.visit_matching_lines(normaliser, &mut |lines| {
                comparison.note(lines, part.name.as_deref(), normaliser)
            })?;
        }
        Ok(comparison)
    }

    fn note(&mut self, lines: [&Line; 2], file: Option<&str>, normaliser: &Normaliser) {
        for marks in paired_marks(lines) {
            let [one, other] = marks.map(|mark| mark.value);
            let distance = value::between_doubles(one, other, 0.0);
            let is_news = self.first.is_none() || (self.material.is_none() && distance == Distance::Material);
            if distance == Distance::None || !is_news || is_tolerated(lines, marks, normaliser) {
                continue;
            }
            let differences = [[0, 1], [1, 0]].map(|sides| {
                let difference = difference(sides.map(|side| lines[side]), sides.map(|side| marks[side]));
                Difference { file: file.map(Into::into), ..difference }
            });
            let found = UnroundedDifference { differences, is_material: distance == Distance::Material };
            self.material = found.is_material.then(|| found.clone());
            self.first.get_or_insert(found);
        }
    }
}

/// The exact numbers that stand in the same place of both lines.
/// A number that an engine has rounded itself has no counterpart.
fn paired_marks(lines: [&Line; 2]) -> Vec<[&Mark; 2]> {
    // A tolerance may have let two numbers of different lengths match, so a place is counted in numbers.
    let [one, other] = lines.map(|line| {
        let mut place = 0;
        let mut counted = 0;
        let mut placed = Vec::new();
        for mark in line.marks.iter().filter(|mark| !matches!(mark.rounded_from, RoundedFrom::Decimal { .. })) {
            place += token::numbers(&line.text[counted..mark.span.start]).count() + 1;
            counted = mark.span.end;
            placed.push((place, mark));
        }
        placed
    });
    let counterpart_of = |place: usize| Some(other[other.binary_search_by_key(&place, |(place, _)| *place).ok()?].1);
    one.iter().filter_map(|&(place, mark)| Some([mark, counterpart_of(place)?])).collect()
}

/// Whether a tolerance on these numbers allows the gap between their unrounded values.
fn is_tolerated(lines: [&Line; 2], marks: [&Mark; 2], normaliser: &Normaliser) -> bool {
    let named_rules = lines[0].engine_rules.union(lines[1].engine_rules);
    let allows = |allowance: &Allowance| {
        let rule = &normaliser.rules[allowance.rule];
        let Action::Tolerance(tolerance) = &rule.action else { return false };
        let applies = rule.engines.is_empty() || named_rules.contains(Normalisation::Rule(allowance.rule));
        let texts = marks.map(|mark| format!("{:?}", mark.value));
        let operands = Operands::read([texts[0].as_bytes(), texts[1].as_bytes()], tolerance);
        applies && operands.is_some_and(|operands| operands.are_within_bounds())
    };
    let span = &marks[0].span;
    lines[0].allowances.iter().filter(|one| one.span.start < span.end && span.start < one.span.end).any(allows)
}

fn difference(lines: [&Line; 2], marks: [&Mark; 2]) -> Difference {
    let field = FieldFinder::new(lines[1]).at(marks[1].span.start);
    let [expected, actual] = marks.map(|mark| format!("{:?}", mark.value));
    let gap = Gap::between(marks[0].value, marks[1].value).to_string();
    Difference {
        line: field.as_ref().map_or(lines[1].number, |field| field.line),
        field: field.map(|field| field.name.to_string()).filter(|name| !name.is_empty()),
        detail: Some(DifferenceDetail::Unrounded { expected, actual, gap }),
        ..at_bytes(lines.map(std::slice::from_ref), marks.map(|mark| mark.span.start))
    }
}
