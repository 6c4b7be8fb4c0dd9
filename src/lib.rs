//! Proves that ports of one deterministic engine agree.
//!
//! This library is the `parity` command. Use it to link a Rust engine, which is then called in-process:
//!
//! ```no_run
//! use parity_runner::{Parity, Printer, Request, Result, exact};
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
//! In `parity.yaml`, `rust: { linked: cargo run --release --quiet -- }` makes the installed `parity`
//! hand its calls to that program. [`Parity::test`] runs the same suites under `cargo test`.
//!
//! The crate `parity-kit` has the same interface, and builds far faster. It leaves the work to the installed `parity`.

#![warn(missing_docs)]

// What every stage uses.
mod environment;
mod error;
mod limits;
mod notice;
mod output;
mod parallel;
mod replace;
mod text;

// The stages. Each imports only from those above it.
mod platform;

mod process;

mod project;

mod suite;

mod scaffold;

mod engine;

mod normalise;

mod compare;

mod golden;

mod explain;

mod plan;

mod schedule;

mod judge;

mod run;

mod audit;

mod fuzz;

mod report;

mod cli;

// Shared by the property tests and the fuzzers in fuzz/.
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;

use std::path::Path;
use std::process::ExitCode;

pub use parity_kit::{Printer, Request, Result, exact};

use engine::linked::links::{Host, Links};

/// The `parity` command line, with your Rust engines linked into it.
#[derive(Default)]
#[must_use]
pub struct Parity {
    links: Links,
}

impl Parity {
    /// A `parity` that links no engine yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Links an engine under its name in `parity.yaml`.
    ///
    /// `answer` is called once per case, from several threads at once. An error or a panic fails that case.
    pub fn engine(
        mut self,
        name: &str,
        answer: impl Fn(&Request, &mut Printer) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.links.functions.add(name, answer);
        self
    }

    /// Runs the command line, and gives its exit code for `main` to return.
    ///
    /// To give a linked engine the environment that all engines get, it starts this program again. So whatever `main`
    /// does before this call is done twice.
    #[must_use = "the exit code is the verdict"]
    pub fn main(self) -> ExitCode {
        ExitCode::from(cli::main(self.links) as u8)
    }

    /// Runs the gate inside a test, on the project in `folder` or above it. With no `filters`, every suite runs.
    ///
    /// The test is started again in a process of its own, where the engine gets the same environment and folder as
    /// under `parity run`. So call it on the test's own thread, after steps that can be done twice.
    ///
    /// ```
    /// # use parity_runner::{Parity, Printer, Request, Result};
    /// # let project = tempfile::tempdir().unwrap();
    /// # let folder = project.path();
    /// # std::fs::create_dir(folder.join("suites")).unwrap();
    /// # std::fs::write(folder.join("parity.yaml"), "engines: { rust: { linked: cargo run -- } }").unwrap();
    /// # let suite = "cases: [{ name: two, input: { n: 2 }, expect: [4] }]";
    /// # std::fs::write(folder.join("suites/double.yaml"), suite).unwrap();
    /// fn double(request: &Request, out: &mut Printer) -> Result<()> {
    ///     Ok(writeln!(out, "{}", 2 * request.integer::<i64>("n")?)?)
    /// }
    ///
    /// // In a `#[test]`, `folder` is `env!("CARGO_MANIFEST_DIR")`.
    /// Parity::new().engine("rust", double).test(folder, &[]);
    /// ```
    ///
    /// # Panics
    ///
    /// Unless parity holds. The message is the gate's report. Also if an engine that was linked here runs no case.
    #[track_caller]
    pub fn test(self, folder: impl AsRef<Path>, filters: &[&str]) {
        let result = cli::test(&Links { host: Host::Test, ..self.links }, folder.as_ref(), filters);
        assert!(result.holds, "\n{}", result.report);
        print!("{}", result.report);
    }
}
