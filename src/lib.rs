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

#![warn(missing_docs)]

// What every stage uses.
mod error;
mod limits;
mod output;
mod parallel;
mod text;

// The stages. Each imports only from those above it.
mod project;

mod suite;

mod scaffold;

mod engine;

mod normalise;

mod compare;

mod golden;

mod explain;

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
use std::sync::Arc;

pub use engine::linked::api::{Printer, Request, Result, exact};

use engine::linked::Links;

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
    /// `answer` is called once a case, from several threads at once. An error or a panic fails that case.
    pub fn engine(
        mut self,
        name: &str,
        answer: impl Fn(&Request, &mut Printer) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.links.functions.push((name.into(), Arc::new(answer)));
        self
    }

    /// Runs the command line, and gives its exit code for `main` to return.
    ///
    /// Call it before starting any thread: it sets environment variables, such as `TZ` for the linked engines.
    #[must_use = "the exit code is the verdict"]
    pub fn main(self) -> ExitCode {
        if !self.links.functions.is_empty()
            && std::env::args_os().nth(1).is_none_or(|word| word != engine::prepare::SERVE_LINKED)
        {
            // SAFETY: as documented above, no other thread reads the environment yet.
            unsafe { std::env::set_var("TZ", "UTC") };
        }
        ExitCode::from(cli::main(Links { is_command: true, ..self.links }) as u8)
    }

    /// Runs the gate inside a test, on the project in `folder` or above it. With no `filters`, every suite runs.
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
    /// Unless parity holds. The message is the gate's report.
    #[track_caller]
    pub fn test(self, folder: impl AsRef<Path>, filters: &[&str]) {
        let mut styled = Vec::new();
        let exit = self.gate(folder.as_ref(), filters, &mut styled);
        let report = anstream::adapter::strip_str(&String::from_utf8_lossy(&styled)).to_string();
        match exit {
            Ok(error::Exit::Holds) => print!("{report}"),
            Ok(_) => panic!("\n{report}"),
            Err(error) => panic!("\n{error}"),
        }
    }

    fn gate(&self, folder: &Path, filters: &[&str], out: &mut Vec<u8>) -> error::Result<error::Exit> {
        let project = project::Project::find(folder)?;
        let wish = run::plan::Wish::new(suite::select::Filters::new(filters), project::EngineSet::all(&project));
        let plan = run::plan::Plan::new(&project, &run::plan::Wish { goldens: true, ..wish })?;
        let workshop = engine::prepare::Workshop { links: &self.links, rebuild: false, notice: &|_| {} };
        let options = run::Options { workshop, jobs: parallel::cores(), fail_fast: false };
        Ok(run::gate(&plan, options, &mut report::terminal::Terminal::new(out, Default::default()))?.exit)
    }
}
