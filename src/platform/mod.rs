//! Every call that depends on the operating system. Nothing outside this folder names one.

#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub use unix::{files, locale, pipes, processes, signals, sockets, streams};
