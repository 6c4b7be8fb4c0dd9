//! Runs some cases under every variation, and works out which factor each changed answer depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::factor::Factor;
use super::findings::{GroupKey, UnstableCases, UnstableGroups};
use super::unvaried;
use super::variables::{self, RemovalEffect, VariableSearch};
use super::variation::Variation;
use crate::audit::rerun::{AnswerChange, Auditor, CaseKey, ChangedCase, EngineWork, RecordedAnswers, Replay};
use crate::audit::result::EngineFailures;
use crate::error::Result;
use crate::judge::outcome::EngineError;
use crate::parallel;

/// How often a variation must change an answer before it is blamed, and not chance.
const ROUNDS: u8 = 4;

#[derive(Default)]
pub struct CheckedWork {
    pub unstable: UnstableGroups,
    pub failures: EngineFailures,
    /// The caller's variables without which the engine doesn't run.
    pub needed_variables: BTreeSet<String>,
}

/// Some work whose first answers have been recorded.
struct RecordedWork<'a> {
    auditor: &'a Auditor<'a>,
    work: &'a EngineWork,
    recording: RecordedAnswers,
    jobs: usize,
}

/// One run under a variation.
struct VariedRun {
    /// The first change of each case.
    changed: BTreeMap<CaseKey, AnswerChange>,
    /// What the engine did wrong outside any case.
    outside: Option<EngineError>,
}

/// What one variation did to one case.
struct VariationEffect {
    cause: ChangeCause,
    /// In how many rounds it changed the answer.
    rounds: u8,
    first: AnswerChange,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ChangeCause {
    factor: Factor,
    variables: Vec<String>,
}

/// The variations that ever changed one case's answer, by their place in the list.
#[derive(Default)]
struct CaseEffects(BTreeMap<usize, VariationEffect>);

/// For each case that changed, one change per cause.
type Blame = BTreeMap<CaseKey, BTreeMap<ChangeCause, AnswerChange>>;

const CHANCE: ChangeCause = ChangeCause { factor: Factor::Nothing, variables: Vec::new() };

impl CaseEffects {
    /// Whether the answer changed in the plain rerun, or under a variation in only some of the `rounds`.
    fn is_chance(&self, rounds: u8) -> bool {
        self.0.values().any(|effect| effect.cause == CHANCE || effect.rounds < rounds)
    }

    fn blame(self, rounds: u8) -> BTreeMap<ChangeCause, AnswerChange> {
        let is_chance = self.is_chance(rounds);
        let mut blamed = BTreeMap::new();
        for effect in self.0.into_values() {
            blamed.insert(if is_chance { CHANCE } else { effect.cause }, effect.first);
        }
        blamed
    }
}

pub fn check(auditor: &Auditor, work: &EngineWork, variations: &[Variation], jobs: usize) -> Result<CheckedWork> {
    let spec = auditor.runner.spec(work.engine);
    let (recording, failures) = auditor.record(work, spec.env.clone(), 1)?;
    let mut checked = CheckedWork { failures, ..CheckedWork::default() };
    if recording.is_empty() {
        return Ok(checked);
    }
    let recorded = RecordedWork { auditor, work, recording, jobs };

    let unpinned = variations.iter().filter(|variation| !unvaried::is_pinned(variation.factor, spec.config));
    let mut blame = recorded.blame(unpinned.collect(), &mut checked.failures)?;
    let search = VariableSearch::among(&variables::removable(spec), &|names| recorded.removal_effect(names, &blame))?;
    if !search.suspects.is_empty() {
        let mut removals: Vec<Variation> = search.suspects.iter().map(|names| Variation::without(names)).collect();
        removals.push(Variation::plain());
        for (case, causes) in recorded.blame(removals.iter().collect(), &mut checked.failures)? {
            if !is_unsteady(&blame, case) {
                blame.entry(case).or_default().extend(causes);
            }
        }
    }
    checked.needed_variables = search.needed;

    for (case, causes) in blame {
        for (ChangeCause { factor, variables }, change) in causes {
            let key = GroupKey { suite: case.suite, engine: work.engine, factor, variables: variables.clone() };
            let cases = UnstableCases {
                suite: auditor.plan.suite(case.suite).suite.name.to_string(),
                engine: spec.config.name.clone(),
                depends_on: factor,
                variables,
                count: 1,
                cases: vec![auditor.id(case)],
                change,
            };
            checked.unstable.add(key, cases);
        }
    }
    Ok(checked)
}

fn is_unsteady(blame: &Blame, case: CaseKey) -> bool {
    blame.get(&case).is_some_and(|causes| causes.contains_key(&CHANCE))
}

impl RecordedWork<'_> {
    fn blame(&self, variations: Vec<&Variation>, failures: &mut EngineFailures) -> Result<Blame> {
        let mut by_case: BTreeMap<CaseKey, CaseEffects> = BTreeMap::new();
        let mut rounds = 0;
        while rounds < ROUNDS {
            rounds += 1;
            let runs = parallel::map(variations.clone(), self.jobs, |variation| self.vary(variation));
            for (at, run) in runs.into_iter().enumerate() {
                let VariedRun { changed, outside } = run?;
                if let Some(error) = outside {
                    failures.add(None, error);
                }
                for (case, first) in changed {
                    let CaseEffects(effects) = by_case.entry(case).or_default();
                    let cause = ChangeCause { factor: variations[at].factor, variables: variations[at].unset.clone() };
                    effects.entry(at).or_insert(VariationEffect { cause, rounds: 0, first }).rounds += 1;
                }
            }
            if by_case.values().all(|effects| effects.is_chance(rounds)) {
                break;
            }
        }
        Ok(by_case.into_iter().map(|(case, effects)| (case, effects.blame(rounds))).collect())
    }

    /// The cases that `blame` has as changing by themselves don't count.
    fn removal_effect(&self, variables: &[String], blame: &Blame) -> Result<RemovalEffect> {
        let VariedRun { changed, outside } = self.vary(&Variation::without(variables))?;
        let errors = changed.values().filter(|change| matches!(change, AnswerChange::Error(_))).count();
        Ok(if errors == self.recording.len() || (outside.is_some() && changed.is_empty()) {
            RemovalEffect::Breaks
        } else if changed.keys().any(|&case| !is_unsteady(blame, case)) {
            RemovalEffect::ChangesAnswers
        } else {
            RemovalEffect::Nothing
        })
    }

    fn vary(&self, variation: &Variation) -> Result<VariedRun> {
        let env = variation.applied_to(&self.auditor.runner.spec(self.work.engine).env);
        let work = match variation.factor {
            Factor::Order => &self.work.reversed(),
            Factor::Twice => &self.work.doubled(),
            _ => self.work,
        };
        let replay = Replay { work, env, recorded_name: "the first run", new_name: &variation.name };
        let mut changed = BTreeMap::new();
        let mut outside = self.auditor.replay(&self.recording, replay, |ChangedCase { case, change }| {
            changed.entry(case).or_insert(change);
            ControlFlow::Continue(())
        })?;
        if let Some(error) = &mut outside {
            error.message += &format!(" ({})", variation.name);
        }
        Ok(VariedRun { changed, outside })
    }
}
