//! The environment variables of the shell that called parity.
//!
//! After a hand-over they are not this process's own, which cargo and the linked engine's settings have changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::OnceLock;

use crate::platform::programs::variable_key;

/// Each name is a [`variable_key`].
pub type Variables = BTreeMap<OsString, OsString>;

static CALLER: OnceLock<Variables> = OnceLock::new();

pub fn of_caller() -> &'static Variables {
    CALLER.get_or_init(of_this_process)
}

pub fn of_this_process() -> Variables {
    std::env::vars_os().map(|(name, value)| (variable_key(name), value)).collect()
}

/// Says what the caller's variables were. It must come before the first [`of_caller`].
pub fn restore(variables: Variables) {
    CALLER.set(variables).expect("the environment is restored before it is read");
}

/// One of the caller's variables, if it is set and is text.
pub fn variable(name: &str) -> Option<&'static str> {
    of_caller().get(&variable_key(name))?.to_str()
}
