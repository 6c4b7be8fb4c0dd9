use clap::Args;

use super::invocation::{BitsOption, Invocation, SetOptions};
use super::reports::ReportFiles;
use crate::error::{Exit, Result};
use crate::plan::{Goldens, RunRequest};
use crate::report::diff::Explanation;
use crate::report::screen;
use crate::run::trace::Plotting;
use crate::run::{SetupFiles, Stages, gate};
use crate::suite::select::Filters;

/// Explain one case: the lines that differ, and the step at which the engines' state first did
#[derive(Args)]
#[command(after_help = "Examples:
  parity diff kicks/wide-left
  parity diff kicks/wide-left --set aim=-5.4 --without swift
  parity diff kicks/wide-left --html wide-left.html
  parity diff kicks/wide-left --after kicks/post

The exit code is what `parity run` gives for this case. Only with --bits can a trace change it.
A case that passes alone is also tried after those before it, and fails if it depends on them.")]
pub struct DiffArgs {
    /// A case id, SUITE/NAME
    case: String,
    /// Run this case first, in the same process; repeat it for more, or give a range as FIRST..LAST
    #[arg(long, value_name = "CASE")]
    after: Vec<String>,
    #[command(flatten)]
    bits: BitsOption,
    #[command(flatten)]
    set: SetOptions,
    #[command(flatten)]
    files: ReportFiles,
}

impl DiffArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let flags = self.set.extend(self.bits.extend(invocation.flags()));
        self.files.write(invocation, &flags, |reports| {
            let project = invocation.project()?;
            let engines = invocation.engines(&project)?;
            let options = self.bits.apply(invocation.runner_options(self.files.paths(invocation)));
            invocation.with_engines(&project, engines, &options, || {
                let mut request = RunRequest::new(Filters::one(&self.case), engines, Goldens::Read);
                request.overrides = self.set.fields()?;
                let plotting = if self.files.has_page() { Plotting::On } else { Plotting::Off };
                reports.add(Explanation::new(screen::styled(), flags.clone()));
                let stages = Stages::new(&project, request, &options, SetupFiles::OfFailedRun)?;
                Ok(gate::diff(stages, &self.after, plotting, reports)?.exit)
            })
        })
    }
}
