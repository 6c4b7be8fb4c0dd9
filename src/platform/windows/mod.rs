//! Windows 10 and later.

mod console;
pub mod files;
mod handles;
mod job;
pub mod paths;
pub mod pipes;
mod process_list;
pub mod processes;
pub mod programs;
pub mod signals;
pub mod sockets;
pub mod streams;
