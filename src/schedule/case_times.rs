//! Adds up the engines' time on each case, from when the first is asked until the case is delivered.

use std::collections::VecDeque;
use std::time::Duration;

#[derive(Default)]
pub(super) struct CaseTimes {
    /// How many cases have been taken.
    taken: usize,
    pending: VecDeque<Duration>,
}

impl CaseTimes {
    /// `position` counts the run's cases, in all its suites.
    pub fn add(&mut self, position: usize, time: Duration) {
        let at = position - self.taken;
        if self.pending.len() <= at {
            self.pending.resize(at + 1, Duration::ZERO);
        }
        self.pending[at] += time;
    }

    pub fn take_next(&mut self) -> Duration {
        self.taken += 1;
        self.pending.pop_front().unwrap_or_default()
    }
}
