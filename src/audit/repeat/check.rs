//! Runs some cases under every variation, and works out which factor each changed answer depends on.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::findings::{Factor, GroupKey, UnstableCases, UnstableGroups};
use super::variation::{self, Variation};
use crate::audit::rerun::{AnswerChange, Auditor, CaseKey, ChangedCase, EngineWork, RecordedAnswers, Replay};
use crate::audit::result::EngineFailures;
use crate::error::Result;
use crate::judge::outcome::EngineError;
use crate::parallel;

/// How often a variation must change an answer before it is blamed, and not chance.
const ROUNDS: u8 = 4;

pub struct CheckedWork {
    pub unstable: UnstableGroups,
    pub failures: EngineFailures,
}

/// One run under a variation.
struct VariedRun {
    changed: Vec<ChangedCase>,
    /// What the engine did wrong outside any case.
    outside: Option<EngineError>,
}

/// What one variation did to one case.
struct VariationEffect {
    factor: Factor,
    /// In how many rounds it changed the answer.
    rounds: u8,
    first: AnswerChange,
}

/// The variations that ever changed one case's answer, by their place in the list.
#[derive(Default)]
struct CaseEffects(BTreeMap<usize, VariationEffect>);

impl CaseEffects {
    /// Whether the answer changed in the plain rerun, or under a variation in only some of the `rounds`.
    fn is_chance(&self, rounds: u8) -> bool {
        self.0.values().any(|effect| effect.factor == Factor::Nothing || effect.rounds < rounds)
    }

    /// The factors to blame, with one change per factor.
    fn blame(self, rounds: u8) -> BTreeMap<Factor, AnswerChange> {
        let is_chance = self.is_chance(rounds);
        let mut blamed = BTreeMap::new();
        for effect in self.0.into_values() {
            let factor = if is_chance { Factor::Nothing } else { effect.factor };
            blamed.insert(factor, effect.first);
        }
        blamed
    }
}

pub fn check(auditor: &Auditor, work: &EngineWork, variations: &[Variation], jobs: usize) -> Result<CheckedWork> {
    let spec = auditor.runner.spec(work.engine);
    let pinned = variation::pinned(spec.config);
    let variations: Vec<&Variation> =
        variations.iter().filter(|variation| !pinned.contains(&variation.factor)).collect();
    let (recording, mut failures) = auditor.record(work, spec.env.clone(), 1)?;
    let mut unstable = UnstableGroups::default();
    if recording.is_empty() {
        return Ok(CheckedWork { unstable, failures });
    }

    let mut by_case: BTreeMap<CaseKey, CaseEffects> = BTreeMap::new();
    let mut rounds = 0;
    while rounds < ROUNDS {
        rounds += 1;
        let runs = parallel::map(variations.clone(), jobs, |variation| vary(auditor, work, &recording, variation));
        for (at, run) in runs.into_iter().enumerate() {
            let VariedRun { changed, outside } = run?;
            if let Some(error) = outside {
                failures.add(None, error);
            }
            for ChangedCase { case, change } in changed {
                let CaseEffects(effects) = by_case.entry(case).or_default();
                let new = VariationEffect { factor: variations[at].factor, rounds: 0, first: change };
                effects.entry(at).or_insert(new).rounds += 1;
            }
        }
        if by_case.values().all(|effects| effects.is_chance(rounds)) {
            break;
        }
    }

    for (case, effects) in by_case {
        for (factor, change) in effects.blame(rounds) {
            let cases = UnstableCases {
                suite: auditor.plan.suite(case.suite).suite.name.to_string(),
                engine: spec.config.name.clone(),
                depends_on: factor,
                count: 1,
                cases: vec![auditor.id(case)],
                change,
            };
            unstable.add(GroupKey { suite: case.suite, engine: work.engine, factor }, cases);
        }
    }
    Ok(CheckedWork { unstable, failures })
}

fn vary(auditor: &Auditor, work: &EngineWork, recording: &RecordedAnswers, variation: &Variation) -> Result<VariedRun> {
    let mut env = auditor.runner.spec(work.engine).env.clone();
    for (name, value) in &variation.env {
        env.set(name, value);
    }
    let work = if variation.factor == Factor::Order { &work.reversed() } else { work };
    let replay = Replay { work, env, recorded_name: "the first run", new_name: &variation.name };
    let mut changed = Vec::new();
    let mut outside = auditor.replay(recording, replay, |case| {
        changed.push(case);
        ControlFlow::Continue(())
    })?;
    if let Some(error) = &mut outside {
        error.message += &format!(" ({})", variation.name);
    }
    Ok(VariedRun { changed, outside })
}
