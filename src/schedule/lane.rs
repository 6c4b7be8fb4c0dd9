//! One engine's way along the sequence of cases: what it has yet to be asked, and what it has answered.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use super::progress::Unstarted;
use crate::engine::{Answer, Pace, Printed};
use crate::project::EngineId;

/// What a new session costs, in times its start: under a JIT compiler it is slow long after it is ready.
const WARM_UP: u32 = 6;
/// How long a claim must look slow before it counts as slow. A shorter stall may be the machine's.
const WATCH_TIME: Duration = Duration::from_millis(100);

/// An engine's answer to a case, or `None` if the case doesn't run on it.
pub type Slot = Option<Answer>;

pub(super) struct Lane {
    pub engine: EngineId,
    /// In order. There are several once cases have been taken back.
    pub unclaimed: Vec<Unclaimed>,
    pub running: Vec<RunningClaim>,
    /// Answers from the first case that isn't judged on, without a gap.
    pub ready: VecDeque<Slot>,
    /// The finished claims beyond the first gap, by position.
    pub ahead: BTreeMap<usize, Vec<Slot>>,
    pub held_bytes: u64,
    pub allowed_sessions: usize,
    /// How long workers have idled for want of one more session.
    pub wanted_for: Duration,
}

/// Cases that follow each other, and that no worker has.
pub(super) struct Unclaimed {
    pub positions: Range<usize>,
    /// The section in which the last claim on them was answered, and how many cases of that fill a claim.
    pub measured_section: Option<usize>,
    pub claim_size: usize,
}

pub(super) struct RunningClaim {
    pub positions: Range<usize>,
    pub unstarted: Unstarted,
    /// When it last looked quick, and how many cases were unstarted then.
    watched_since: Duration,
    unstarted_then: usize,
}

impl Lane {
    pub fn new(engine: EngineId, cases: usize) -> Self {
        Self {
            engine,
            unclaimed: Vec::from_iter((cases > 0).then(|| Unclaimed::new(0..cases))),
            running: Vec::new(),
            ready: VecDeque::new(),
            ahead: BTreeMap::new(),
            held_bytes: 0,
            allowed_sessions: 1,
            wanted_for: Duration::ZERO,
        }
    }

    /// The first case that isn't claimed.
    pub fn next(&self) -> Option<usize> {
        self.unclaimed.first().map(|first| first.positions.start)
    }

    pub fn has_free_session(&self) -> bool {
        self.running.len() < self.allowed_sessions
    }

    pub fn has_earned_a_session(&self, pace: Pace) -> bool {
        match pace {
            Pace::StartsIn(time) => self.wanted_for >= time * WARM_UP,
            Pace::Unknown => false,
            Pace::Batches(_) => true,
        }
    }

    /// Claims the next `cases`, which must follow each other.
    pub fn claim(&mut self, cases: usize, now: Duration) -> Unstarted {
        if !self.has_free_session() {
            self.allowed_sessions += 1;
            self.wanted_for = Duration::ZERO;
        }
        let from = &mut self.unclaimed[0].positions;
        let positions = from.start..from.start + cases;
        from.start = positions.end;
        if from.start == from.end {
            self.unclaimed.remove(0);
        }
        let unstarted = Unstarted::after_first(cases);
        self.running.push(RunningClaim {
            positions,
            unstarted: unstarted.clone(),
            watched_since: now,
            unstarted_then: unstarted.count(),
        });
        unstarted
    }

    /// Takes back the unstarted cases of each claim that is slow enough to pay for new sessions, now that
    /// `idle_workers` have nothing to do. Says whether there was one.
    ///
    /// That ends the claim's session, so it must have kept workers idle for as long as a session costs, and look set to
    /// go on as long again.
    pub fn take_back_slow_cases(&mut self, start_time: Duration, idle_workers: usize, now: Duration) -> bool {
        let cost = start_time * WARM_UP;
        let mut has_taken = false;
        for claim in &mut self.running {
            let watched = now - claim.watched_since;
            let unstarted = claim.unstarted.count();
            let started = claim.unstarted_then - unstarted;
            let time_left = watched.mul_f64(unstarted as f64 / (started + 1) as f64);
            let looks_quick = time_left < cost.max(WATCH_TIME);
            if looks_quick && started > 0 {
                claim.watched_since = now;
                claim.unstarted_then = unstarted;
            }
            if looks_quick || watched < WATCH_TIME || watched * (idle_workers as u32) < cost {
                continue;
            }
            let end = claim.positions.end;
            claim.positions.end -= claim.unstarted.take_back();
            if claim.positions.end < end {
                self.unclaimed.push(Unclaimed::new(claim.positions.end..end));
                has_taken = true;
            }
        }
        self.unclaimed.sort_by_key(|cases| cases.positions.start);
        has_taken
    }
}

impl Unclaimed {
    fn new(positions: Range<usize>) -> Self {
        Self { positions, measured_section: None, claim_size: 1 }
    }
}

pub(super) fn bytes_in(slots: &[Slot]) -> u64 {
    slots.iter().flatten().flatten().map(Printed::bytes).sum()
}
