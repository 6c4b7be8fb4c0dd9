//! Says on stderr what is going on.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::text::printable;

static VERBOSE: AtomicBool = AtomicBool::new(false);

pub fn say(text: &str) {
    write_line(format!("parity: {}", printable(text)));
}

pub fn be_verbose() {
    VERBOSE.store(true, Ordering::Relaxed);
}

/// Under `--verbose`, shows a command that is about to run, as a shell's `set -x` does. `line` is printable.
pub fn show_command(line: impl FnOnce() -> String) {
    if VERBOSE.load(Ordering::Relaxed) {
        write_line(format!("+ {}", line()));
    }
}

/// One write, so that the lines of two threads never mix.
fn write_line(line: String) {
    _ = std::io::stderr().write_all((line + "\n").as_bytes());
}
