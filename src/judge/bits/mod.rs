//! What `--bits` adds to a case's verdict: the engines' traces and unrounded exact numbers must match too.

mod coverage;
mod pair;
mod source;

use std::io;

use crate::compare::outlier::{Outlier, majority, outliers};
use crate::engine::{Answer, AskOptions};
use crate::explain::difference::Difference;
use crate::explain::hint::HintKind;
use crate::normalise::Normaliser;
use crate::project::ByEngine;
use crate::suite::Case;
pub use coverage::BitsCoverage;
use pair::PairResult;
pub use source::BitsSource;

/// Adds to `differences`, which has those that the gate has found. `reference` names the reference engine.
pub fn compare(
    sources: &[BitsSource],
    differences: &mut Vec<Difference>,
    reference: Option<&str>,
    normaliser: &Normaliser,
) -> io::Result<BitsCoverage> {
    let mut coverage = BitsCoverage::of(sources);
    explain_lines(sources, differences, &mut coverage)?;
    let mut pairs = PairResults(Vec::new());
    for later in 0..sources.len() {
        let mut row = Vec::with_capacity(later);
        for earlier in 0..later {
            // Two engines that are both identical to the first are identical to each other.
            let is_implied = earlier > 0
                && row.first().is_some_and(PairResult::is_identical)
                && pairs.get(0, earlier).is_identical();
            let pair = [sources[earlier], sources[later]];
            row.push(if is_implied { PairResult::Identical } else { pair::compare(pair, normaliser, &mut coverage)? });
        }
        pairs.0.push(row);
    }
    if coverage.steps == 0 && normaliser.exact_numbers {
        coverage.has_exact_numbers = sources.iter().filter(|source| source.may_have_exact_numbers()).nth(1).is_some();
    }

    let agree = |one: usize, other: usize| one == other || !matches!(pairs.get(one, other), PairResult::Differ(_));
    let is_sound =
        |place: &usize| !differences.iter().flat_map(|one| &one.sources).any(|name| name == sources[*place].name);
    let sound: Vec<usize> = (0..sources.len()).filter(is_sound).collect();
    let of_reference = sound.iter().copied().find(|&place| Some(sources[place].name) == reference);
    let of_majority = || sound.get(majority(|one, other| agree(sound[one], sound[other]), sound.len())).copied();
    let baseline = of_reference.or_else(of_majority).unwrap_or(0);

    for group in Outlier::group(outliers(agree, sources.len(), baseline), agree) {
        let Outlier { source, against } = group[0];
        let PairResult::Differ(found) = pairs.get(source, against) else { unreachable!("an outlier differs") };
        let names = group.iter().map(|outlier| sources[outlier.source].name.into()).collect();
        let difference = &found[usize::from(against > source)];
        differences.push(Difference { sources: names, against: sources[against].name.into(), ..difference.clone() });
    }
    Ok(coverage)
}

/// Asks `sources` again, each on its own maths library. `None` if that can't change anything, or one of them fails.
pub fn answers_on_own_maths(case: Case, sources: &[BitsSource]) -> Option<ByEngine<Answer>> {
    if !sources.iter().any(|source| source.bits.engine.reach.has_called_any()) {
        return None;
    }
    let mut answers = ByEngine::default();
    for source in sources {
        let answer = source.bits.engine.on_own_maths.lock().unwrap().ask_one(case, &AskOptions::default());
        answers.insert(source.engine, Ok(answer.ok()?));
    }
    Some(answers)
}

/// Printed lines must match as ever. But where they don't, it is now known whether a maths library can be the cause.
fn explain_lines(
    sources: &[BitsSource],
    differences: &mut [Difference],
    coverage: &mut BitsCoverage,
) -> io::Result<()> {
    let named = |name: &String| sources.iter().copied().find(|source| source.name == name);
    for difference in differences {
        let [Some(against), Some(source)] = [&difference.against, &difference.sources[0]].map(named) else { continue };
        let unreached = pair::unreached([against, source])?;
        coverage.add_doubts(&unreached);
        if unreached.is_empty() && difference.hint.as_ref().is_some_and(|hint| hint.kind == HintKind::LastBits) {
            difference.hint = Some(pair::last_bits_hint([against, source]));
        }
    }
    Ok(())
}

/// For each source, how it compares with each earlier one.
struct PairResults(Vec<Vec<PairResult>>);

impl PairResults {
    fn get(&self, one: usize, other: usize) -> &PairResult {
        &self.0[one.max(other)][one.min(other)]
    }
}
