//! A program that links its engines with `parity-kit`. It starts this `parity`, and describes itself in an option.

use parity_kit::link::{KIT_OPTION, VERSION, require_same_version};
use serde::Deserialize;

use crate::error::{ErrorContext, Result};

#[derive(Clone, Deserialize)]
pub struct KitProgram {
    pub path: String,
    pub engines: Vec<String>,
    pub test: Option<KitTest>,
}

/// The test that called parity.
#[derive(Clone, Deserialize)]
pub struct KitTest {
    /// What makes the program run only that test.
    pub arguments: Vec<String>,
    /// How many calls the test made before this one.
    pub call: usize,
}

/// The part of the description that every version has.
#[derive(Deserialize)]
struct KitVersion {
    version: String,
}

impl KitProgram {
    /// `None` if no such program started this one.
    pub fn from_arguments() -> Result<Option<Self>> {
        let Some(option) = own_option() else { return Ok(None) };
        let description = &option[KIT_OPTION.len()..];
        let unreadable = || "can't read the linked program's description";
        let KitVersion { version } = serde_json::from_str(description).context(unreadable)?;
        require_same_version(&version, VERSION)?;
        serde_json::from_str(description).context(unreadable)
    }
}

/// The hidden option, as this process got it.
pub fn own_option() -> Option<String> {
    std::env::args_os().nth(1)?.into_string().ok().filter(|word| word.starts_with(KIT_OPTION))
}
