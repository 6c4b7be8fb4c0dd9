//! Links a Rust engine to `parity`, which proves that ports of one deterministic engine agree.
//!
//! ```no_run
//! use parity_kit::{Parity, Printer, Request, Result, exact};
//!
//! fn answer(request: &Request, out: &mut Printer) -> Result<()> {
//!     let radius: f64 = request.get("radius")?;
//!     writeln!(out, "area {}", exact(std::f64::consts::PI * radius * radius, 2))?;
//!     Ok(())
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Parity::new().engine("rust", answer).main()
//! }
//! ```
//!
//! In `parity.yaml`, `rust: { linked: cargo run --release --quiet -- }` attaches that program.
//!
//! This crate holds only the engine's side, and leaves the rest to the installed `parity`. The crate `parity-runner` has
//! the same interface. It compiles all of `parity` into the program, and calls the engine in-process.

#![warn(missing_docs)]

mod api;
mod input;
mod installed;
mod state;
mod trace_line;

// What `parity-runner` shares. It uses exactly this version, so they are not part of the interface.
#[doc(hidden)]
pub mod call;
#[doc(hidden)]
pub mod libm;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod server;

use std::path::Path;
use std::process::ExitCode;

pub use api::{Printer, Request, Result, exact};

use installed::GateResult;
use link::EngineFunctions;

/// Your Rust engines, for the installed `parity` to ask.
///
/// That is the program in the variable `PARITY_PROGRAM`, or else the `parity` on `PATH`.
#[derive(Default)]
#[must_use]
pub struct Parity {
    functions: EngineFunctions,
}

impl Parity {
    /// Links no engine yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Links an engine under its name in `parity.yaml`.
    ///
    /// `answer` is called once per case. An error or a panic fails that case.
    pub fn engine(
        mut self,
        name: &str,
        answer: impl Fn(&Request, &mut Printer) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.functions.add(name, answer);
        self
    }

    /// Passes the command line to `parity`, and gives its exit code for `main` to return.
    ///
    /// `parity` starts this program again for each copy of an engine. So whatever `main` does before this call is done
    /// several times.
    #[must_use = "the exit code is the verdict"]
    pub fn main(self) -> ExitCode {
        installed::main(&self.functions).unwrap_or_else(|error| {
            eprintln!("{error}");
            ExitCode::from(link::NO_VERDICT)
        })
    }

    /// Runs the gate inside a test, on the project in `folder` or above it. With no `filters`, every suite runs.
    ///
    /// `parity` starts the test again for each copy of an engine. So call it on the test's own thread, after steps that
    /// can be done several times.
    ///
    /// # Panics
    ///
    /// Unless parity holds. The message is the gate's report. Also if an engine that was linked here runs no case.
    #[track_caller]
    pub fn test(self, folder: impl AsRef<Path>, filters: &[&str]) {
        match installed::test(&self.functions, folder.as_ref(), filters) {
            Ok(Some(GateResult::Holds(report))) => print!("{report}"),
            Ok(Some(GateResult::Fails(report))) => panic!("\n{report}"),
            Ok(None) => {}
            Err(error) => panic!("\n{error}"),
        }
    }
}
