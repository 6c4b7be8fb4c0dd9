//! Writes the files that a user starts from: a project, and a suite. It never overwrites one.

pub mod init;
pub mod language;
pub mod new;
mod new_file;
pub mod schema;
