use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::context::Context;
use crate::audit::maths::{FUNCTIONS, Function};
use crate::audit::{Bench, libm, nudge, repeat, ties};
use crate::error::{Exit, Result};
use crate::project::{EngineSet, Project};
use crate::report::audit::{Findings, report};
use crate::report::json::JsonFile;
use crate::run::plan::{Plan, Wish};
use crate::suite::select::Filters;

/// Measure what the suites can and can't see
#[derive(Args)]
#[command(after_help = "Examples:
  parity audit ties
  parity audit nudge kicks --json nudge.json

An audit exits 0 once it has reported, and 1 if an engine fails or `repeat` finds a change.")]
pub struct Audit {
    #[command(subcommand)]
    kind: Kind,
    /// Write the findings as JSON
    #[arg(long, value_name = "FILE", global = true)]
    json: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Kind {
    /// List the exact numbers nearest to a rounding boundary, and the drift that rounding hides
    #[command(after_help = "Examples:\n  parity audit ties\n  parity audit ties kicks --json ties.json")]
    Ties(Cases),
    /// Disturb each engine's maths library, and find the smallest error that each suite detects
    #[command(after_help = "Examples:\n  parity audit nudge\n  parity audit nudge kicks --engine node")]
    Nudge(Cases),
    /// Compare the engines' maths libraries on seeded inputs
    #[command(after_help = "Examples:\n  parity audit libm\n  parity audit libm sin exp --count 10000")]
    Libm(Inputs),
    /// Check each engine against itself: again, in another order, time zone and locale
    #[command(after_help = "Examples:\n  parity audit repeat\n  parity audit repeat boards --engine node")]
    Repeat(Cases),
}

#[derive(Args)]
struct Cases {
    /// A suite, a folder of suites, a case id or a glob [default: all]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
}

#[derive(Args)]
struct Inputs {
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

impl Audit {
    pub fn execute(self, context: &Context) -> Result<Exit> {
        let mut json = JsonFile::create(self.json.as_ref().map(|path| context.here.join(path)).as_deref())?;
        let exit = context.project().and_then(|project| {
            let engines = context.engines(&project)?;
            let auditor = Auditor { context, project: &project, engines, json: &mut json };
            context.with_engines(&project, engines, || match &self.kind {
                Kind::Ties(cases) => auditor.on_cases(cases, ties::audit),
                Kind::Nudge(cases) => auditor.on_cases(cases, |bench| nudge::audit(&bench)),
                Kind::Repeat(cases) => auditor.on_cases(cases, |bench| repeat::audit(&bench)),
                Kind::Libm(inputs) => auditor.on_inputs(inputs),
            })
        });
        exit.inspect_err(|error| _ = json.abort(error))
    }
}

struct Auditor<'a> {
    context: &'a Context,
    project: &'a Project,
    engines: EngineSet,
    json: &'a mut JsonFile,
}

impl Auditor<'_> {
    fn on_cases<T: Findings>(self, cases: &Cases, audit: fn(Bench) -> Result<crate::audit::Audit<T>>) -> Result<Exit> {
        let plan = Plan::new(self.project, &Wish::new(Filters::new(&cases.filters), self.engines))?;
        let built = plan.build(self.context.workshop())?;
        report(&audit(Bench::new(&plan, &built, self.context.options().jobs)?)?, self.json, &self.context.flags())
    }

    fn on_inputs(self, Inputs { functions, count, seed }: &Inputs) -> Result<Exit> {
        let is_named =
            |function: &&Function| functions.is_empty() || functions.iter().any(|name| name == function.name);
        let functions = FUNCTIONS.iter().filter(is_named).collect();
        let wish = libm::Wish { engines: self.engines, functions, count: count.get(), seed: *seed };
        report(&libm::audit(self.project, &wish, self.context.options())?, self.json, &self.context.flags())
    }
}
