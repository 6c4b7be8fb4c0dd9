//! The Rust port of the two example games. Their rules are in `docs/rooms.md` and `docs/kick.md`.

pub mod kick;
pub mod random;
pub mod rooms;
