use clap::Args;

use super::context::{Context, Set};
use super::reports::ReportFiles;
use crate::error::{Exit, Result};
use crate::report::diff::Explanation;
use crate::report::screen;
use crate::run::inspect;
use crate::run::plan::{Plan, Wish};
use crate::suite::select::Filters;

/// Explain one case: the lines that differ, and the step at which the engines' state first did
#[derive(Args)]
#[command(after_help = "Examples:
  parity diff kicks/wide-left
  parity diff kicks/wide-left --set aim=-5.4 --without swift
  parity diff kicks/wide-left --html wide-left.html

The exit code is what `parity run` gives for this case. A trace never changes it.")]
pub struct Diff {
    /// A case id, SUITE/NAME
    case: String,
    #[command(flatten)]
    set: Set,
    #[command(flatten)]
    files: ReportFiles,
}

impl Diff {
    pub fn execute(self, context: &Context) -> Result<Exit> {
        let flags = self.set.extend(context.flags());
        self.files.write(context, &flags, |reports| {
            let project = context.project()?;
            let engines = context.engines(&project)?;
            context.with_engines(&project, engines, || {
                let wish =
                    Wish { set: self.set.fields()?, goldens: true, ..Wish::new(Filters::one(&self.case), engines) };
                reports.add(Explanation::new(screen::styled(), flags.clone()));
                Ok(inspect::diff(&Plan::new(&project, &wish)?, context.options(), reports)?.exit)
            })
        })
    }
}
