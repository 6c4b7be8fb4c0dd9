use std::path::PathBuf;

use clap::Args;

use super::invocation::Invocation;
use super::report_paths;
use super::reports::ReportFiles;
use crate::error::{Exit, Result};
use crate::parallel;
use crate::report::merge::{ShardReport, merge};

/// Give one verdict and report from the shards' JSON
#[derive(Args)]
#[command(after_help = "Example:\n  parity merge shard-*.json --junit parity.xml")]
pub struct MergeArgs {
    /// What `parity run --shard K/N --json` wrote, for every K
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    files: ReportFiles,
}

impl MergeArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let paths = self.files.paths(invocation);
        report_paths::refuse_arguments(&paths, &self.reports)?;
        // In `merge --json shard-*.json`, the option takes the first shard.
        if let Some(shard) = paths.iter().find(|path| path.is_file() && ShardReport::read(path).is_ok()) {
            return Err(report_paths::refusal(shard, "the report of a shard"));
        }
        let saved: Result<Vec<ShardReport>> =
            parallel::map(self.reports, invocation.jobs(), |path| ShardReport::read(&path)).into_iter().collect();
        let root = invocation.project().ok().map(|project| project.root);
        let has_bits = saved.iter().flatten().any(ShardReport::has_bits);
        let flags = if has_bits { invocation.flags().with_switch("--bits") } else { invocation.flags() };
        self.files.report(invocation, root.as_deref(), &flags, |reports| Ok(merge(saved?, reports)?.exit))
    }
}
