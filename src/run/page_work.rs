//! What the gate adds to a case's outcome for the sake of a page.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::inspect::InspectedCase;
use crate::engine::Answer;
use crate::error::Result;
use crate::explain::align::AlignLimits;
use crate::judge::outcome::{Outcome, Status};
use crate::plan::Plan;
use crate::project::ByEngine;
use crate::schedule::EngineTimes;
use crate::suite::Case;

/// A shard may never be made into a page, so it aligns only this many cases.
const ALIGNED_IN_SHARD: usize = 200;

/// Which page a run is for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PageWork {
    #[default]
    None,
    /// One that `merge` may write.
    ForMerge,
    /// Its own, which has traces too.
    OwnPage,
}

/// The workers share it.
pub struct PageInspector {
    work: PageWork,
    inspected: AtomicUsize,
}

impl PageInspector {
    pub fn new(work: PageWork) -> Self {
        Self { work, inspected: AtomicUsize::new(0) }
    }

    /// `outcome` with its inspection, if a page would list the case. The answers are put back.
    pub fn inspect(
        &self,
        plan: &Plan,
        case: Case,
        answers: &mut ByEngine<Answer>,
        outcome: Outcome,
    ) -> Result<Outcome> {
        if self.work == PageWork::None || !may_be_listed(plan, &outcome) {
            return Ok(outcome);
        }
        let earlier = self.inspected.fetch_add(1, Ordering::Relaxed);
        let is_aligned = self.work == PageWork::OwnPage || earlier < ALIGNED_IN_SHARD;
        let planned = plan.suite(outcome.suite);
        let times = EngineTimes::new();
        let inspected = InspectedCase { plan, planned, case, answers: std::mem::take(answers), outcome, times };
        let inspection = inspected.inspection(is_aligned.then_some(AlignLimits::EACH_FAILURE))?;
        *answers = inspected.answers;
        Ok(Outcome { inspection: Some(Box::new(inspection)), ..inspected.outcome })
    }
}

fn may_be_listed(plan: &Plan, outcome: &Outcome) -> bool {
    let is_only_case = || plan.suites.iter().flat_map(|planned| &planned.selected).nth(1).is_none();
    // A known failure that passes may turn out to be fixed.
    outcome.status != Status::Pass || !outcome.known.is_empty() || is_only_case()
}
