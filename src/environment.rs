//! The environment variables of the shell that called parity.
//!
//! After a hand-over they are not this process's own, which cargo and the linked engine's settings have changed.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;

pub type Variables = BTreeMap<OsString, OsString>;

static CALLER: OnceLock<Variables> = OnceLock::new();

pub fn of_caller() -> &'static Variables {
    CALLER.get_or_init(|| std::env::vars_os().collect())
}

/// Says what the caller's variables were. It must come before the first [`of_caller`].
pub fn restore(variables: Variables) {
    CALLER.set(variables).expect("the environment is restored before it is read");
}

/// One of the caller's variables, if it is set and is text.
pub fn variable(name: &str) -> Option<&'static str> {
    of_caller().get(OsStr::new(name))?.to_str()
}
