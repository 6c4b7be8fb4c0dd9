//! Compares two engines to the last bit, or as closely as their maths libraries allow.

use std::io;

use super::coverage::BitsCoverage;
use super::source::BitsSource;
use crate::compare::files::SourceFiles;
use crate::engine::maths::UnreachedEngine;
use crate::explain::difference::Difference;
use crate::explain::hint::{Hint, HintKind};
use crate::explain::trace::rules::StepRules;
use crate::explain::trace::{TraceComparison, TraceExtent, as_difference};
use crate::explain::unrounded::UnroundedComparison;
use crate::normalise::Normaliser;

pub enum PairResult {
    /// The same lines and the same steps, byte for byte.
    Identical,
    Agree,
    /// As the second engine differs from the first, and as the first differs from the second.
    Differ(Box<[Difference; 2]>),
}

impl PairResult {
    pub fn is_identical(&self) -> bool {
        matches!(self, Self::Identical)
    }
}

pub fn compare(pair: [BitsSource; 2], normaliser: &Normaliser, coverage: &mut BitsCoverage) -> io::Result<PairResult> {
    let mut traces = TraceComparison::default();
    if let [Some(one), Some(other)] = pair.map(|source| source.bits.trace.as_ref()) {
        let rules = StepRules { normaliser, engines: pair.map(|source| source.name) };
        traces = TraceComparison::between([one, other], &rules, TraceExtent::ToMaterialDifference)?;
        coverage.steps = coverage.steps.max(traces.steps[0].min(traces.steps[1]));
    }
    let sources = pair.map(|source| SourceFiles::of_engine(source.name, source.lines));
    let numbers = UnroundedComparison::between(&sources, normaliser)?;

    if traces.first.is_none() && traces.early_end.is_none() && numbers.first.is_none() {
        let trace_alike = pair[0].bits.trace.is_some() == pair[1].bits.trace.is_some();
        let is_identical = trace_alike && !traces.has_other_bytes && !numbers.has_other_bytes;
        return Ok(if is_identical { PairResult::Identical } else { PairResult::Agree });
    }
    let unreached = unreached(pair)?;
    coverage.add_doubts(&unreached);
    let (state, number) =
        if unreached.is_empty() { (&traces.first, &numbers.first) } else { (&traces.material, &numbers.material) };

    let (mut found, starts_in_last_bits) = if let Some(state) = state {
        (as_difference::of_state(state), traces.starts_in_last_bits())
    } else if let Some(last) = &traces.early_end {
        (as_difference::of_early_end(last, traces.steps), traces.starts_in_last_bits())
    } else if let Some(number) = number {
        (number.differences.clone(), !number.is_material)
    } else {
        return Ok(PairResult::Agree);
    };
    if starts_in_last_bits {
        let hint = unreached.first().map_or_else(|| last_bits_hint(pair), grown_hint);
        found.iter_mut().for_each(|difference| difference.hint = Some(hint.clone()));
    }
    Ok(PairResult::Differ(found.into()))
}

fn grown_hint(UnreachedEngine { engine, .. }: &UnreachedEngine) -> Hint {
    let text = format!(
        "The traces part in last bits before that. If the simulation is chaotic, the difference may have grown out of \
         {engine}'s own maths library."
    );
    Hint::new(HintKind::LastBits, text)
}

/// Those of the two whose last bits may differ from the other's although their ports are right.
pub fn unreached([one, other]: [BitsSource; 2]) -> io::Result<Vec<UnreachedEngine>> {
    let mut unreached = Vec::new();
    for [own, beside] in [[one, other], [other, one]] {
        let obstacle = own.bits.engine.reach.obstacle_beside(&beside.bits.engine.reach)?;
        unreached.extend(obstacle.map(|obstacle| obstacle.of_engine(own.name)));
    }
    Ok(unreached)
}

pub fn last_bits_hint(pair: [BitsSource; 2]) -> Hint {
    let mut text = String::from("Look for regrouped terms, a fused multiply-add, or the last digits of a constant.");
    let calls = pair.map(|source| source.bits.engine.reach.has_called_any());
    if calls[0] != calls[1] {
        let silent = pair[usize::from(calls[0])].name;
        text += &format!(" If this code uses a function such as `sin`, {silent} may have its own version of it.");
    }
    Hint::new(HintKind::LastBits, text)
}
