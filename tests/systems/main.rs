//! What must hold on Linux, macOS and Windows alike. These tests need only Node and Python, and no shell.
//! `scripts/test-windows.sh` runs them under Wine.

#[allow(dead_code, reason = "tests/cli uses the rest")]
#[path = "../cli/support/portable.rs"]
mod portable;
#[allow(dead_code, reason = "tests/cli uses the rest")]
#[path = "../cli/support/mod.rs"]
mod support;

mod daily_use;
mod goldens;
mod letter_case;
#[cfg(target_os = "macos")]
mod macos;
mod processes;
#[cfg(windows)]
mod windows;
