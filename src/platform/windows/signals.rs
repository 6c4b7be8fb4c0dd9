//! Ctrl-C and a console that closes, and the ways in which a linked engine can end this process.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::OnceLock;
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, SetEvent, TerminateProcess};
use windows_sys::core::BOOL;

use super::handles::{new_event, wait_for};
pub use crate::platform::common::SuddenEnd;

static INTERRUPTED: OnceLock<OwnedHandle> = OnceLock::new();

/// A request from outside that this process should end, such as Ctrl-C.
pub struct Interrupt(());

impl Interrupt {
    /// Ends the process as Ctrl-C would have, so that a shell sees why.
    pub fn obey(self) {
        exit_at_once(STATUS_CONTROL_C_EXIT);
    }
}

/// Calls `handle` on a thread of its own at the first interrupt.
pub fn on_interrupt(handle: impl FnOnce(Interrupt) + Send + 'static) {
    /// It never returns, since after a console has closed that would end the process before it has cleaned up.
    extern "system" fn on_console_event(_kind: u32) -> BOOL {
        interrupt_self();
        loop {
            std::thread::park();
        }
    }

    let interrupted = INTERRUPTED.get_or_init(|| new_event().expect("an event can be made"));
    std::thread::spawn(move || {
        wait_for(interrupted, Duration::MAX);
        handle(Interrupt(()));
    });
    // SAFETY: the handler gets a thread of its own.
    unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) };
}

/// Interrupts this process. A signal handler may call it.
pub fn interrupt_self() {
    if let Some(interrupted) = INTERRUPTED.get() {
        // SAFETY: the event is never closed.
        unsafe { SetEvent(interrupted.as_raw_handle()) };
    }
}

/// Ends the process at once, with no exit handlers.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: the call has no pointers.
    unsafe { TerminateProcess(GetCurrentProcess(), code as u32) };
    unreachable!("a process can end itself")
}

/// Calls `handle` on the thread that calls C's `exit` or `abort`. Only the first call counts.
///
/// Rust's own `exit` and `abort` pass it by, and so does a stack overflow. The `parity` that started this process
/// then finds that it gave no verdict.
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

    extern "C" fn at_abort(_signal: i32) {
        if let Some(handle) = HANDLER.get() {
            handle(SuddenEnd::Abort);
        }
    }

    if HANDLER.set(handle).is_ok() {
        // SAFETY: the caller vouches for `handle`, and neither wrapper does anything else.
        unsafe {
            libc::atexit(at_exit);
            libc::signal(libc::SIGABRT, at_abort as *const () as libc::sighandler_t);
        }
    }
}
