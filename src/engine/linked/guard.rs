//! Keeps a linked engine's panic, stack overflow or `exit(0)` from passing for success.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::api;
use crate::engine::fault::Cause;
use crate::platform::signals::{self, SuddenEnd};
use crate::platform::streams::write_stderr_unlocked;
use crate::process::cleanup;

thread_local! {
    /// The engine and case that this thread is in. It has no destructor, so handlers can read it.
    static CURRENT: Cell<Option<[*const str; 2]>> = const { Cell::new(None) };
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

static GUARDS: AtomicUsize = AtomicUsize::new(0);

/// While one is alive, the process can't end with success.
pub struct ExitGuard(());

impl ExitGuard {
    pub fn new() -> Self {
        cleanup::catch_interrupts();
        catch_panics();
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

/// Keeps the message of a panic within [`call`] for its fault, in place of printing it.
pub fn catch_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let others = panic::take_hook();
        panic::set_hook(Box::new(move |info| match CURRENT.get() {
            Some(_) if cfg!(panic = "unwind") => PANIC.set(info.to_string().replacen('\n', " ", 1)),
            _ => others(info),
        }));
    });
}

/// Calls `answer`, which is `engine` at work on `case`.
pub fn call(engine: &str, case: &str, answer: impl FnOnce() -> api::Result<()>) -> Result<(), Cause> {
    CURRENT.set(Some([engine, case]));
    let result = panic::catch_unwind(AssertUnwindSafe(answer));
    CURRENT.set(None);
    match result {
        Ok(Ok(())) => Ok(()),
        Ok(Err(error)) => Err(Cause::Reported { text: error.to_string() }),
        Err(_) => Err(Cause::Panicked { text: PANIC.take() }),
    }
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
