//! Linux and macOS.

pub mod files;
pub mod locale;
pub mod pipes;
mod process_list;
pub mod processes;
pub mod signals;
pub mod sockets;
pub mod streams;
