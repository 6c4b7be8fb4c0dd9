use clap::Args;

use super::context::{Context, Set};
use super::reports::ReportFiles;
use super::watch;
use crate::error::{Exit, Result};
use crate::run::plan::{Plan, Wish};
use crate::run::shard::Shard;
use crate::run::{Options, failed, gate};
use crate::suite::select::Filters;

/// The gate: run the suites on every engine, and compare
#[derive(Args)]
#[command(after_help = "Examples:
  parity run
  parity run kicks 'boards/day-2028-02-*' --without swift
  parity run --shard 2/4 --json shard-2.json")]
pub struct Run {
    /// A suite, a folder of suites, a case id or a glob [default: all]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run only the cases that have failed and not passed since
    #[arg(long)]
    failed: bool,
    /// Run again on every change, earlier failures first
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Run the Kth of N equal shares, from 1; `parity merge` joins their JSON
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    set: Set,
    #[command(flatten)]
    files: ReportFiles,
}

impl Run {
    pub fn execute(self, context: &Context) -> Result<Exit> {
        let project = context.project();
        if self.watch {
            return watch::watch(context, &project?.root, &self.files.paths(context), &self.filters, self.failed);
        }
        let root = project.as_ref().ok().map(|project| &*project.root);
        self.files.report(context, root, &self.set.extend(context.flags()), |reports| {
            let project = project.as_ref().map_err(Clone::clone)?;
            let engines = context.engines(project)?;
            context.with_engines(project, engines, || {
                let filters =
                    Filters { only: self.failed.then(|| failed::ids(project)), ..Filters::new(&self.filters) };
                let wish = Wish { filters, engines, set: self.set.fields()?, shard: self.shard, goldens: true };
                if wish.set.is_empty() {
                    reports.add(failed::Keeper::new(project));
                }
                let options = Options { fail_fast: self.fail_fast, ..context.options() };
                Ok(gate(&Plan::new(project, &wish)?, options, reports)?.exit)
            })
        })
    }
}
