//! Linux and macOS.

pub mod files;
pub mod paths;
pub mod pipes;
mod process_list;
pub mod processes;
pub mod programs;
pub mod signals;
pub mod sockets;
pub mod streams;
