//! Where a page comes from, for a reader who didn't run the command.

use std::ffi::OsString;
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

use crate::text::{printable, shell_command};

/// Every text is printable.
#[derive(Serialize)]
pub struct PageOrigin {
    command: String,
    /// Its folder. `merge` may have none.
    project: Option<String>,
    /// When the command started, in RFC 3339.
    time: String,
    version: &'static str,
}

impl PageOrigin {
    pub fn now(arguments: &[OsString], project: Option<&Path>) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        Self {
            command: shell_command(["parity"].into_iter().chain(arguments.iter().map(|argument| &**argument))),
            project: project.map(|folder| printable(folder.display().to_string())),
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}
