//! A `linked` engine: a Rust function, in this program or in one that has only `parity-kit`.

pub mod build_choice;
pub mod guard;
pub mod in_process;
pub mod kit_program;
pub mod links;
pub mod stray;
