//! A `linked` engine: a Rust function of the program that parity is a part of.

pub mod api;
pub mod guard;
pub mod in_process;
mod input;
pub mod libm;
pub mod links;
pub mod server;
mod state;
pub mod stray;
mod trace_line;
