//! Finds the lines that two runs of unordered lines don't share. The first two that differ once sorted may both be shared.

use crate::compare::tolerance;
use crate::normalise::Normaliser;
use crate::normalise::line::Line;

/// In each of `excerpts`, the first line of its run that has no partner in the other's.
pub fn unshared<'a>(excerpts: [&'a [Line]; 2], normaliser: &Normaliser) -> Option<[Option<&'a Line>; 2]> {
    let rule = excerpts.iter().find_map(|lines| lines.first()?.unordered_by)?;
    let runs = excerpts.map(|lines| &lines[..lines.iter().take_while(|line| line.unordered_by == Some(rule)).count()]);
    let mut unpaired: Vec<&Line> = runs[1].iter().collect();
    let mut first_unshared = None;
    for line in runs[0] {
        let is_partner = |other: &&Line| line.text == other.text || tolerance::gaps(line, other, normaliser).is_some();
        match unpaired.iter().position(is_partner) {
            Some(partner) => _ = unpaired.remove(partner),
            None => first_unshared = first_unshared.or(Some(line)),
        }
    }
    let found = [first_unshared, unpaired.first().copied()];
    found.iter().any(Option::is_some).then_some(found)
}
