//! Signals that end this process, and the ways in which a linked engine can end it.

use std::sync::OnceLock;

use rustix::process::{Signal, getpid, kill_process};
use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

pub use crate::platform::common::SuddenEnd;

/// A request from outside that this process should end, such as Ctrl-C.
pub struct Interrupt(i32);

impl Interrupt {
    /// Ends the process as the signal would have, so that a shell sees why.
    pub fn obey(self) {
        _ = signal_hook::low_level::emulate_default_handler(self.0);
    }
}

/// Calls `handle` on a thread of its own at the first interrupt.
pub fn on_interrupt(handle: impl FnOnce(Interrupt) + Send + 'static) {
    let mut wanted = vec![SIGINT, SIGTERM, SIGQUIT];
    if !is_ignored(SIGHUP) {
        wanted.push(SIGHUP);
    }
    let mut signals = Signals::new(wanted).expect("these signals can be caught");
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            handle(Interrupt(signal));
        }
    });
}

/// True under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, `sigaction` only fills in the old one, for which zeroes are valid.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
    }
}

/// Interrupts this process. A signal handler may call it.
pub fn interrupt_self() {
    _ = kill_process(getpid(), Signal::TERM);
}

/// Ends the process at once, with no exit handlers.
pub fn exit_at_once(code: i32) -> ! {
    signal_hook::low_level::exit(code)
}

/// Calls `handle` on the thread that calls `exit`, aborts or overflows its stack. Only the first call counts.
///
/// # Safety
///
/// `handle` runs in a signal handler, so it must neither allocate nor take a lock.
pub unsafe fn on_sudden_end(handle: fn(SuddenEnd)) {
    static HANDLER: OnceLock<fn(SuddenEnd)> = OnceLock::new();

    extern "C" fn at_exit() {
        if let Some(handle) = HANDLER.get() {
            handle(SuddenEnd::Exit);
        }
    }

    if HANDLER.set(handle).is_ok() {
        // SAFETY: the caller vouches for `handle`, and neither wrapper does anything else.
        unsafe {
            libc::atexit(at_exit);
            _ = signal_hook::low_level::register(SIGABRT, move || handle(SuddenEnd::Abort));
        }
    }
}
