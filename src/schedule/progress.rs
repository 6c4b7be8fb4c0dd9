//! How far a worker has got with its cases, so that the scheduler can take the rest back.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The number of a claim's cases that its worker hasn't started. Each is either started or taken back, never both.
#[derive(Clone)]
pub(super) struct Unstarted(Arc<AtomicUsize>);

impl Unstarted {
    /// The first of `cases` counts as started, so that every claim gets some work done.
    pub fn after_first(cases: usize) -> Self {
        Self(Arc::new(AtomicUsize::new(cases - 1)))
    }

    pub fn count(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// Starts the next `cases`, unless they have been taken back.
    pub fn start(&self, cases: usize) -> bool {
        cases == 0
            || self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |count| count.checked_sub(cases)).is_ok()
    }

    /// Gives how many there were.
    pub fn take_back(&self) -> usize {
        self.0.swap(0, Ordering::Relaxed)
    }
}
