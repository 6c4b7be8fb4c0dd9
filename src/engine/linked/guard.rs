//! Keeps a linked engine's stack overflow or `exit(0)` from passing for success.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::platform::signals::{self, SuddenEnd};
use crate::platform::streams::write_stderr_unlocked;
use crate::process::cleanup;

thread_local! {
    /// The engine and case that this thread is in. It has no destructor, so handlers can read it.
    static CURRENT: Cell<Option<[*const str; 2]>> = const { Cell::new(None) };
}

static GUARDS: AtomicUsize = AtomicUsize::new(0);

/// While one is alive, the process can't end with success.
pub struct ExitGuard(());

impl ExitGuard {
    pub fn new() -> Self {
        cleanup::catch_interrupts();
        // SAFETY: `fail` only writes, signals, sleeps and exits, and reads a plain thread-local.
        unsafe { signals::on_sudden_end(fail) };
        GUARDS.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        GUARDS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Calls `answer`, which is `engine` at work on `case`, and must not panic.
pub fn call<T>(engine: &str, case: &str, answer: impl FnOnce() -> T) -> T {
    CURRENT.set(Some([engine, case]));
    let result = answer();
    CURRENT.set(None);
    result
}

fn fail(end: SuddenEnd) {
    // An engine that timed out is left running, and may get here after its run is over.
    if GUARDS.load(Ordering::SeqCst) == 0 && CURRENT.get().is_none() {
        return;
    }
    let how = match end {
        SuddenEnd::Exit => "called exit",
        SuddenEnd::Abort => "aborted or overflowed its stack",
    };
    // SAFETY: `call` clears the pointers before their strings go away.
    let parts: &[&str] = match CURRENT.get().map(|texts| texts.map(|text| unsafe { &*text })) {
        Some([engine, case]) => &["error: the linked engine ", engine, " ", how, " in case ", case, "\n"],
        None => &["error: a linked engine ", how, "\n"],
    };
    for part in parts {
        write_stderr_unlocked(part);
    }
    cleanup::abandon();
}
