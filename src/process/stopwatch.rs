//! Measures how long a program has had, leaving out time in which parity itself didn't run.

use std::time::{Duration, Instant};

/// How often a running program is checked against its limits.
pub const TICK: Duration = Duration::from_millis(25);

/// A longer gap between two readings means that parity was suspended, as by Ctrl-Z.
const LONGEST_GAP: Duration = Duration::from_millis(500);

/// Read it at least every [`TICK`].
pub struct Stopwatch {
    last_read: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last_read: Instant::now(), elapsed: Duration::ZERO }
    }

    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last_read;
        self.elapsed += if gap > LONGEST_GAP { TICK } else { gap };
        self.last_read = now;
        self.elapsed
    }
}
