use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::invocation::Invocation;
use super::report_paths;
use crate::audit::result::AuditResult;
use crate::audit::{libm, nudge, repeat, ties};
use crate::engine::maths::functions::{FUNCTIONS, MathsFunction};
use crate::error::{Exit, Result};
use crate::plan::{Goldens, RunRequest};
use crate::project::{EngineSet, Project};
use crate::report::audit::{AuditReport, report};
use crate::report::command::Flags;
use crate::report::json::JsonFile;
use crate::run::{RunnerOptions, SetupFiles, Stages};
use crate::suite::select::Filters;

/// Measure what the suites can and can't see
#[derive(Args)]
#[command(after_help = "Examples:
  parity audit ties
  parity audit nudge kicks --json nudge.json

An audit exits 0 once it has reported, and 1 if an engine fails or `repeat` finds a change.")]
pub struct AuditArgs {
    #[command(subcommand)]
    kind: AuditKind,
    /// Write the findings as JSON
    #[arg(long, value_name = "FILE", global = true)]
    json: Option<PathBuf>,
}

#[derive(Subcommand)]
enum AuditKind {
    /// List the exact numbers nearest to a rounding boundary, and the drift that rounding hides
    #[command(after_help = "Examples:\n  parity audit ties\n  parity audit ties kicks --json ties.json")]
    Ties(CaseFilters),
    /// Disturb each engine's maths library, and find the smallest error that each suite detects
    #[command(after_help = "Examples:\n  parity audit nudge\n  parity audit nudge kicks --engine node")]
    Nudge(CaseFilters),
    /// Compare the engines' maths libraries on seeded inputs
    #[command(after_help = "Examples:\n  parity audit libm\n  parity audit libm sin exp --count 10000")]
    Libm(LibmArguments),
    /// Check each engine against itself: again, twice, in another order, time zone and locale, and without your variables
    #[command(after_help = "Examples:\n  parity audit repeat\n  parity audit repeat boards --engine node")]
    Repeat(CaseFilters),
}

#[derive(Args)]
struct CaseFilters {
    /// A suite, a folder of suites, a case id or a glob [default: all]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
}

#[derive(Args)]
struct LibmArguments {
    /// The functions to compare [default: all]
    #[arg(value_name = "FUNCTION", value_parser = FUNCTIONS.each_ref().map(|function| function.name))]
    functions: Vec<String>,
    /// How many inputs each function gets
    #[arg(long, value_name = "N", default_value = "1000000")]
    count: NonZeroUsize,
    /// Chooses the inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl AuditArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let path = self.json.as_ref().map(|path| invocation.path(path));
        report_paths::refuse_inputs(invocation, path.as_slice())?;
        let mut json = JsonFile::create(path.as_deref())?;
        let options = invocation.runner_options(path.into_iter().collect());
        let exit = invocation.project().and_then(|project| {
            let engines = invocation.engines(&project)?;
            let call =
                AuditCall { project: &project, engines, options: &options, flags: invocation.flags(), json: &mut json };
            invocation.with_engines(&project, engines, &options, || match &self.kind {
                AuditKind::Ties(cases) => call.on_cases(cases, ties::audit),
                AuditKind::Nudge(cases) => call.on_cases(cases, nudge::audit),
                AuditKind::Repeat(cases) => call.on_cases(cases, repeat::audit),
                AuditKind::Libm(arguments) => call.on_functions(arguments),
            })
        });
        if let Err(error) = &exit {
            _ = json.abort(error);
        }
        exit
    }
}

struct AuditCall<'a> {
    project: &'a Project,
    engines: EngineSet,
    options: &'a RunnerOptions<'a>,
    flags: Flags,
    json: &'a mut JsonFile,
}

impl AuditCall<'_> {
    fn on_cases<T: AuditReport>(
        self,
        cases: &CaseFilters,
        audit: fn(&Project, Stages) -> Result<AuditResult<T>>,
    ) -> Result<Exit> {
        let request = RunRequest::new(Filters::new(&cases.filters), self.engines, Goldens::LeaveOut);
        let stages = Stages::new(self.project, request, self.options, SetupFiles::Fresh)?;
        report(&audit(self.project, stages)?, self.json, &self.flags)
    }

    fn on_functions(self, LibmArguments { functions, count, seed }: &LibmArguments) -> Result<Exit> {
        let is_named =
            |function: &&MathsFunction| functions.is_empty() || functions.iter().any(|name| name == function.name);
        let functions = FUNCTIONS.iter().filter(is_named).collect();
        let request = libm::LibmRequest { engines: self.engines, functions, count: count.get(), seed: *seed };
        report(&libm::audit(self.project, &request, self.options)?, self.json, &self.flags)
    }
}
