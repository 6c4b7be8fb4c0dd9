//! Says what came of one input, from the engines' answers.

use serde::Serialize;

use super::outside::excursions;
use super::shape::{FuzzInput, InputShape, ShapeId, fields_in};
use crate::engine::{Answer, Cause, FaultKind};
use crate::error::{Error, Result};
use crate::judge::bits::BitsCoverage;
use crate::judge::expectations::Expectations;
use crate::judge::normalised::NormalisedLines;
use crate::judge::outcome::Outcome;
use crate::judge::referee::Referee;
use crate::plan::{Plan, SuiteId};
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::suite::Case;

/// How much of an agreed output the search looks at.
pub const OUTPUT_START_BYTES: usize = 4096;

/// A finding has the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Hang,
    Crash,
    /// Some engines refuse the input, and others answer.
    Refusal,
    Difference,
}

/// What has to stay the same while an input shrinks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symptom {
    pub kind: FindingKind,
    pub failed_engines: EngineSet,
}

pub struct FailedTrial {
    pub input: FuzzInput,
    pub symptom: Symptom,
    pub outcome: Outcome,
}

/// What came of running one input.
pub enum TrialResult {
    Agreed {
        normalised: Vec<NormalisedLines>,
        bits: Option<BitsCoverage>,
        /// Of the first engine.
        output_start: Vec<u8>,
    },
    /// Every engine refused it.
    Refused,
    /// It lies outside the examples, and each engine crashed or refused it. A failed assertion is a way to refuse.
    Aborted,
    /// No engine answered, and these ran out of time.
    Unanswered(EngineSet),
    /// Every engine printed nothing, which the gate doesn't accept as a comparison either.
    Blank,
    Failed(Box<FailedTrial>),
}

impl TrialResult {
    /// Whether an engine died or had to be stopped.
    pub fn is_breakdown(&self) -> bool {
        match self {
            Self::Aborted | Self::Unanswered(_) => true,
            Self::Failed(failed) => matches!(failed.symptom.kind, FindingKind::Hang | FindingKind::Crash),
            Self::Agreed { .. } | Self::Refused | Self::Blank => false,
        }
    }

    /// The engines that ran out of time, if any did.
    pub fn late_engines(&self) -> Option<EngineSet> {
        match self {
            Self::Unanswered(engines) => Some(*engines),
            Self::Failed(failed) if failed.symptom.kind == FindingKind::Hang => Some(failed.symptom.failed_engines),
            _ => None,
        }
    }
}

pub fn judge(
    plan: &Plan,
    id: ShapeId,
    shape: &InputShape,
    case: Case,
    answers: &ByEngine<Answer>,
) -> Result<TrialResult> {
    let project = plan.project;
    let engines = case.entry.engines;
    let fault = |engine: EngineId| answers.get(engine)?.as_ref().err();
    let engines_with = |kind| -> EngineSet {
        engines.iter().filter(|&engine| fault(engine).is_some_and(|fault| kind_of(&fault.cause) == kind)).collect()
    };
    if let Some((engine, fault)) = engines_with(FaultKind::Unavailable).iter().find_map(|at| Some((at, fault(at)?))) {
        let stderr = fault.stderr.as_deref().unwrap_or("");
        return Err(Error::new(format!("{} {}\n{stderr}", project.engine_name(engine), fault.cause)));
    }
    let late = engines_with(FaultKind::Runaway);
    let crashed = engines_with(FaultKind::Crash);
    let refusing = engines_with(FaultKind::Refusal);
    let first_answer = engines.iter().find_map(|engine| answers.get(engine)?.as_ref().ok());
    if first_answer.is_none() && (crashed.is_empty() || !excursions(&shape.domains, &fields_in(case)).is_empty()) {
        return Ok(if !late.is_empty() {
            TrialResult::Unanswered(late)
        } else if !crashed.is_empty() {
            TrialResult::Aborted
        } else {
            TrialResult::Refused
        });
    }
    let faults = [(FindingKind::Hang, late), (FindingKind::Crash, crashed), (FindingKind::Refusal, refusing)];
    let mut symptoms = faults.into_iter().map(|(kind, failed_engines)| Symptom { kind, failed_engines });
    let of_fault = symptoms.find(|symptom| !symptom.failed_engines.is_empty());

    let referee = Referee::new(plan, SuiteId::FIRST, case, answers);
    let expectations = Expectations::default();
    if let (None, Some(printed)) = (of_fault, first_answer)
        && let Ok(mut lineup) = referee.lineup(engines, &expectations).compare(&plan.suites[0].normaliser)
        && let Ok(bits) = referee.compare_bits(engines, &mut lineup.differences)
        && lineup.differences.is_empty()
    {
        if !lineup.has_text && !case.entry.allow_empty {
            return Ok(TrialResult::Blank);
        }
        let text = &printed.transcript.text;
        let output_start = text.read(0..text.len().min(OUTPUT_START_BYTES as u64))?;
        return Ok(TrialResult::Agreed { normalised: lineup.normalised, bits, output_start });
    }
    let outcome = referee.outcome(&expectations);
    let failed_engines = outcome.failed_engines.iter().map(|name| project.engine_named(name)).collect::<Result<_>>()?;
    let symptom = of_fault.unwrap_or(Symptom { kind: FindingKind::Difference, failed_engines });
    let input = FuzzInput { shape: id, fields: fields_in(case) };
    Ok(TrialResult::Failed(Box::new(FailedTrial { input, symptom, outcome })))
}

/// Under the search's short limits, a `batch` filter that timed out on several inputs together may only have been slow.
fn kind_of(cause: &Cause) -> FaultKind {
    match cause {
        Cause::FailedTogether { cause, .. } if cause.kind() == FaultKind::Runaway => FaultKind::Runaway,
        _ => cause.kind(),
    }
}
