//! Gets between an engine and its maths library: to watch its calls, to nudge their results, or to give every engine
//! the same library. It also finds out where that doesn't work.

pub mod batch;
pub mod functions;
mod notes;
mod obstacle;
pub mod preload;
pub mod probe;
pub mod reach;
pub mod shared;

pub use notes::MathsNotes;
pub use obstacle::{Obstacle, UnreachedEngine};
