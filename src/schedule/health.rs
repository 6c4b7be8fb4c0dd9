//! Decides when an engine that keeps failing is no longer worth asking.

use std::sync::Arc;

use foldhash::HashMap;

use crate::engine::{Cause, Fault, FaultKind};

/// Failures in a row after which an engine's other cases are skipped. A crash costs little, a timeout a lot.
const RUNAWAYS: u32 = 3;
const CRASHES: u32 = 5;
/// The same where bad cases are likelier than a broken engine: it has answered in this suite, or only refuses.
const LIKELY_BAD_CASES: u32 = 50;

#[derive(Default)]
pub struct Health {
    has_answered: bool,
    by_suite: HashMap<Arc<str>, Streak>,
    /// Why it is asked for nothing more in any suite.
    skipping: Option<Box<Fault>>,
}

/// An engine's failures in a row, in one suite.
#[derive(Default)]
struct Streak {
    has_answered: bool,
    crashes: u32,
    runaways: u32,
    skipping: Option<Box<Fault>>,
}

impl Health {
    pub fn has_answered(&self) -> bool {
        self.has_answered
    }

    /// The fault that the cases of `suite` get without being run, if it has come to that.
    pub fn reason_to_skip(&self, suite: &str) -> Option<Box<Fault>> {
        self.skipping.clone().or_else(|| self.by_suite.get(suite)?.skipping.clone())
    }

    pub fn note_answer(&mut self, suite: &Arc<str>) {
        self.has_answered = true;
        let streak = self.by_suite.entry(suite.clone()).or_default();
        streak.has_answered = true;
        streak.crashes = 0;
        streak.runaways = 0;
    }

    pub fn note_failure(&mut self, suite: &Arc<str>, fault: &Fault) {
        let streak = self.by_suite.entry(suite.clone()).or_default();
        let is_likely_the_case = streak.has_answered || fault.kind() == FaultKind::Refusal;
        let (count, limit) = match fault.kind() {
            FaultKind::Unavailable => {
                self.skipping = Some(Box::new(fault.clone()));
                return;
            }
            FaultKind::Runaway => (&mut streak.runaways, RUNAWAYS),
            FaultKind::Crash | FaultKind::Refusal => {
                (&mut streak.crashes, if is_likely_the_case { LIKELY_BAD_CASES } else { CRASHES })
            }
        };
        *count += 1;
        if *count < limit || streak.skipping.is_some() {
            return;
        }
        let cause = Cause::Skipped { failures: limit, last: Box::new(fault.cause.clone()) };
        let skipping = Fault::new(cause, fault.stderr.clone());
        streak.skipping = Some(skipping.clone());
        // One bad suite shouldn't cost the others their result, but an engine that never works fails them all.
        let lost_suites = self.by_suite.values().filter(|streak| streak.skipping.is_some()).count();
        if lost_suites > 1 && !self.has_answered {
            self.skipping = Some(skipping);
        }
    }
}
