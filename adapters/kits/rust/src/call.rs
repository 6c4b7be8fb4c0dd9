//! Calls an engine for one case, whichever process it is in.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::api::{Printer, Request};
pub use crate::api::{Sink, Tracing};
use crate::libm;
use crate::link::EngineFunction;

/// Well above a main thread's 8 MiB, so that code which runs as a program also runs here.
pub const STACK_BYTES: usize = 64 << 20;

thread_local! {
    static IS_IN_ENGINE: Cell<bool> = const { Cell::new(false) };
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Why a case has no answer.
pub enum CallFailure {
    Reported(String),
    Panicked(String),
}

/// Gives `sink` back, with what the engine printed.
pub fn call<S: Sink>(function: &EngineFunction, request: &Request, sink: S) -> (S, Result<(), CallFailure>) {
    keep_panic_messages();
    let mut printer = Printer::new(request, sink);
    IS_IN_ENGINE.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(|| match request.op() {
        libm::OP => libm::answer(request, &mut printer),
        _ => function(request, &mut printer),
    }));
    IS_IN_ENGINE.set(false);
    let (sink, step_failure) = printer.finish();
    let result = match (step_failure, result) {
        (Some(text), _) => Err(CallFailure::Reported(text)),
        (None, Ok(Ok(()))) => Ok(()),
        (None, Ok(Err(error))) => Err(CallFailure::Reported(error.to_string())),
        (None, Err(_)) => Err(CallFailure::Panicked(PANIC.take())),
    };
    (sink, result)
}

/// Keeps the message of an engine's panic for its case, in place of printing it.
fn keep_panic_messages() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let others = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IS_IN_ENGINE.get() && cfg!(panic = "unwind") {
                PANIC.set(info.to_string().replacen('\n', " ", 1));
            } else {
                others(info);
            }
        }));
    });
}
