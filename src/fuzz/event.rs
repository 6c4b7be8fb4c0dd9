//! What a search is doing, for the progress line.

use std::time::Duration;

pub enum SearchEvent {
    /// One more input has had its turn.
    Judged,
    Shrinking,
    /// These engines have their whole timeout to answer an input on which they seem to hang.
    Waiting {
        engines: Vec<String>,
        timeout: Duration,
    },
}
