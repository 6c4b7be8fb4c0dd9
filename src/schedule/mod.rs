//! Gets cases answered: it keeps every core busy, in bounded memory, and delivers the results in order.
//!
//! `workers` are threads that take tasks from the `scheduler`, and put cases to the engines of a `pool`.

mod case_times;
mod earlier;
mod health;
mod lane;
mod pool;
mod progress;
mod scheduler;
#[cfg(test)]
mod tests;
mod workers;

pub use earlier::{EarlierCases, SessionHistory};
pub use pool::Pool;
pub use workers::{EngineTimes, run};
