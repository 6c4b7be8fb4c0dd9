//! Keeps a linked engine's panic, stack overflow or `exit(0)` from passing for success.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::api;
use crate::engine::cleanup;

thread_local! {
    /// The engine and case that this thread is in. It has no destructor, so handlers can read it.
    static CURRENT: Cell<Option<[*const str; 2]>> = const { Cell::new(None) };
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs in progress that use a linked engine.
static RUNS: AtomicUsize = AtomicUsize::new(0);

/// While one is alive, the process can't end with success.
pub struct Armed(());

impl Armed {
    pub fn new() -> Self {
        static INSTALLED: Once = Once::new();
        INSTALLED.call_once(install);
        RUNS.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Armed {
    fn drop(&mut self) {
        RUNS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Calls `engine` for `case`. The error is a message that reads on from the engine's name.
pub fn call(engine: &str, case: &str, answer: impl FnOnce() -> api::Result<()>) -> Result<(), String> {
    CURRENT.set(Some([engine, case]));
    let result = panic::catch_unwind(AssertUnwindSafe(answer));
    CURRENT.set(None);
    result.map_err(|_| PANIC.take())?.map_err(|error| format!("reported an error: {error}"))
}

fn install() {
    cleanup::catch_signals();
    let others = panic::take_hook();
    panic::set_hook(Box::new(move |info| match CURRENT.get() {
        Some(_) if cfg!(panic = "unwind") => PANIC.set(info.to_string().replacen('\n', " ", 1)),
        _ => others(info),
    }));
    // SAFETY: both handlers call only `write`, `kill`, `nanosleep` and `_exit`, and read a plain thread-local.
    unsafe {
        libc::atexit(on_exit);
        _ = signal_hook::low_level::register(libc::SIGABRT, || fail("aborted or overflowed its stack"));
    }
}

extern "C" fn on_exit() {
    fail("called exit");
}

fn fail(how: &str) {
    // An engine that timed out is left running, and may get here after its run is over.
    if RUNS.load(Ordering::SeqCst) == 0 && CURRENT.get().is_none() {
        return;
    }
    // SAFETY: `call` clears the pointers before their strings go away.
    let parts = match CURRENT.get().map(|texts| texts.map(|text| unsafe { &*text })) {
        Some([engine, case]) => ["error: the linked engine ", engine, " ", how, " in case ", case, "\n"],
        None => ["error: a linked engine ", how, "\n", "", "", "", ""],
    };
    for part in parts {
        // SAFETY: the pointer and the length describe `part`.
        unsafe { libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len()) };
    }
    cleanup::abandon();
}
