//! Every call that depends on the operating system. Nothing outside this folder names one.
//!
//! `unix/` and `windows/` have the same modules, with the same functions. The files beside them serve both.

mod common;
pub mod locale;
pub mod preloading;
pub mod system;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod words;

#[cfg(unix)]
pub use unix::{files, paths, pipes, processes, programs, signals, sockets, streams};
#[cfg(windows)]
pub use windows::{files, paths, pipes, processes, programs, signals, sockets, streams};
