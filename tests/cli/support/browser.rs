//! A project's `page.html` in a headless browser.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// What `script` returns from `page`; see `browse.mjs`. `browser` is `chromium` or `firefox`.
#[track_caller]
pub fn browse(browser: &str, page: &Path, script: &str) -> Value {
    let program = which::which(browser).or_else(|_| which::which(format!("{browser}-esr"))).unwrap();
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/browse.mjs"));
    let output = node.arg(browser).arg(program).arg(page).arg(script).output().unwrap();
    assert!(output.status.success(), "in {browser}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}
