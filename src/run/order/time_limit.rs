//! How long a search may take. An engine that is slow to start gets longer, up to a bound.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct TimeLimit {
    pub least: Duration,
    /// Between the two bounds, there is time for this many probes.
    pub probes: u32,
    pub most: Duration,
}

impl TimeLimit {
    pub fn given(self, time_per_probe: Duration) -> Duration {
        (time_per_probe * self.probes).clamp(self.least, self.most)
    }
}
