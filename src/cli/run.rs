use clap::Args;

use super::invocation::{BitsOption, Invocation, SetOptions};
use super::reports::ReportFiles;
use super::watch::Watch;
use crate::engine::Timing;
use crate::error::{Exit, Result};
use crate::plan::shard::Shard;
use crate::plan::{Goldens, RunRequest};
use crate::project::{EngineSet, Project};
use crate::report::Reports;
use crate::run::failed::{self, FailedList};
use crate::run::gate::{self, GateOptions};
use crate::run::{PageWork, RunnerOptions, SetupFiles, Stages};
use crate::suite::select::Filters;

/// The gate: run the suites on every engine, and compare
#[derive(Args)]
#[command(after_help = "Examples:
  parity run
  parity run kicks 'boards/day-2028-02-*' --without swift
  parity run --bits
  parity run --shard 2/4 --json shard-2.json")]
pub struct RunArgs {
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
    bits: BitsOption,
    #[command(flatten)]
    set: SetOptions,
    #[command(flatten)]
    files: ReportFiles,
}

impl RunArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let project = invocation.project();
        let paths = self.files.paths(invocation);
        if self.watch {
            let watch = Watch { invocation, reports: paths, filters: &self.filters, only_failed: self.failed };
            return watch.run(&project?.root);
        }
        let options = self.bits.apply(invocation.runner_options(paths));
        self.files.report(invocation, &self.set.extend(self.bits.extend(invocation.flags())), |reports| {
            let project = project.as_ref().map_err(Clone::clone)?;
            invocation.links.require_test_engines_linked(project)?;
            let engines = invocation.engines(project)?;
            invocation.with_engines(project, engines, &options, || self.gate(project, engines, &options, reports))
        })
    }

    fn gate<'a>(
        &self,
        project: &'a Project,
        engines: EngineSet,
        options: &RunnerOptions,
        reports: &mut Reports<'a>,
    ) -> Result<Exit> {
        let filters = Filters::new(&self.filters).among(self.failed.then(|| failed::ids(project)));
        let overrides = self.set.fields()?;
        if overrides.is_empty() {
            reports.add(FailedList::new(project));
        }
        let request = RunRequest { filters, engines, overrides, shard: self.shard, goldens: Goldens::Read };
        let stages = Stages::new(project, request, options, SetupFiles::Fresh)?;
        let page = if self.files.has_page() {
            PageWork::OwnPage
        } else if self.shard.is_some() {
            PageWork::ForMerge
        } else {
            PageWork::None
        };
        // A shard's times are for `merge`.
        let timing = if self.files.has_case_times() || self.shard.is_some() { Timing::EachCase } else { Timing::Off };
        let summary = gate::run(stages, GateOptions { fail_fast: self.fail_fast, page, timing }, reports)?;
        Ok(summary.exit)
    }
}
