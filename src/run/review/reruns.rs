//! What running a few failures again says of them, and of those like them.

use super::hints;
use crate::explain::hint::HintKind;
use crate::judge::order::OrderFinding;
use crate::judge::outcome::Outcome;

/// A failure that was run again.
pub struct Rerun {
    pub outcome: Outcome,
    pub result: RerunResult,
}

pub enum RerunResult {
    FailsAlone,
    PassesAlone(OrderFinding),
    /// There was no time to run it.
    Unknown,
}

impl Rerun {
    pub fn finding(&self) -> Option<&OrderFinding> {
        match &self.result {
            RerunResult::PassesAlone(finding) => Some(finding),
            RerunResult::FailsAlone | RerunResult::Unknown => None,
        }
    }
}

/// Whether two failures could well have one cause.
pub fn fail_alike(one: &Outcome, other: &Outcome) -> bool {
    (one.suite, one.status) == (other.suite, other.status)
        && one.failed_engines == other.failed_engines
        && sure_hint(one) == sure_hint(other)
        && one.differences.first().map(hints::label) == other.differences.first().map(hints::label)
}

fn sure_hint(outcome: &Outcome) -> Option<HintKind> {
    let hint = outcome.differences.first()?.hint.as_ref()?;
    Some(hint.kind).filter(|kind| !kind.may_be_chance())
}

pub(super) fn finding_for(outcome: &Outcome, reruns: &[Rerun]) -> Option<OrderFinding> {
    let known = || reruns.iter().filter(|rerun| !matches!(rerun.result, RerunResult::Unknown));
    let Some(own) = known().find(|rerun| rerun.outcome.id == outcome.id) else {
        let all_pass_alone = || known().all(|rerun| rerun.finding().is_some() || !fail_alike(&rerun.outcome, outcome));
        return suspicion(outcome, reruns).filter(|_| all_pass_alone());
    };
    match own.finding()? {
        OrderFinding::OutOfTime => Some(suspicion(outcome, reruns).unwrap_or(OrderFinding::OutOfTime)),
        finding => Some(finding.clone()),
    }
}

fn suspicion(outcome: &Outcome, reruns: &[Rerun]) -> Option<OrderFinding> {
    let mut dependent = reruns.iter().filter(|rerun| matches!(rerun.finding(), Some(OrderFinding::Depends(_))));
    let like = dependent.find(|rerun| fail_alike(&rerun.outcome, outcome))?;
    Some(OrderFinding::Suspected { like: like.outcome.id.clone() })
}

/// A hint is about a mistake in the case's own calculation, which a case that passes alone doesn't have.
pub fn add_finding(outcome: &mut Outcome, finding: OrderFinding) {
    outcome.order = Some(Box::new(finding));
    outcome.keyword_input = None;
    for difference in &mut outcome.differences {
        difference.hint = None;
    }
}
