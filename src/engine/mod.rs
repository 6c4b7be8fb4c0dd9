//! Builds engines, and asks them for cases' lines. Every kind of engine stands behind the traits of `interface`.

mod batch;
mod browser;
mod build;
mod capture;
pub mod command_env;
mod exec;
mod fault;
mod fault_text;
mod interface;
pub mod launch;
mod library;
pub mod linked;
pub mod maths;
mod output_search;
mod outputs;
mod pattern_use;
mod program;
pub mod protocol;
pub mod refusal;
pub mod runtimes;
mod serve;
mod set_aside;
pub mod spec;
pub mod step;
mod traced;

pub use build::{BuildOptions, CacheUse, VersionCheck};
pub use fault::{Breach, Cause, Fault, FaultKind, StartProblem};
pub use interface::{Answer, AskOptions, BitsAnswer, Engine, Pace, Printed, Session, Timing, Tracing};
pub use pattern_use::PatternUse;
