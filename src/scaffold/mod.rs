//! Writes the files that a user starts from: a project, and a suite. It never overwrites one.

pub mod choice;
pub mod init;
mod kotlin_library;
pub mod language;
mod library;
pub mod new;
mod new_engine;
mod new_file;
pub mod schema;
mod swift_package;
