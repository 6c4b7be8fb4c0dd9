use std::path::{Path, PathBuf};

use clap::Args;

use super::invocation::Invocation;
use super::report_paths;
use super::reports::ReportFiles;
use crate::error::{Exit, Result};
use crate::parallel;
use crate::platform::paths::RealPath;
use crate::project::glob::{self, HiddenFiles};
use crate::project::tree;
use crate::report::command::Flags;
use crate::report::merge::merge;
use crate::report::shard_report::ShardReport;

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
        let shards: Vec<PathBuf> = self.reports.iter().flat_map(|path| expanded(path, &invocation.here)).collect();
        report_paths::refuse_arguments(&paths, &shards)?;
        // In `merge --json shard-*.json`, the option takes the first shard.
        if let Some(shard) = paths.iter().find(|path| path.is_file() && ShardReport::read(path).is_ok()) {
            return Err(report_paths::refusal(shard, "the report of a shard"));
        }
        let saved: Result<Vec<ShardReport>> =
            parallel::map(shards, invocation.jobs(), |path| ShardReport::read(&path)).into_iter().collect();
        let flags = saved.iter().flatten().next().map(|shard| flags_of(shard, invocation)).unwrap_or_default();
        self.files.report(invocation, &flags, |reports| Ok(merge(saved?, reports)?.exit))
    }
}

/// The files that `path` stands for. Windows's shells leave wildcards to the program.
fn expanded(path: &Path, here: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|pattern| glob::has_wildcard(pattern) && !path.exists());
    let files = pattern.and_then(|pattern| glob::files(here, pattern, HiddenFiles::Skip).ok()).unwrap_or_default();
    if files.is_empty() {
        return vec![path.to_owned()];
    }
    files.iter().map(|file| file.strip_prefix(here).unwrap_or(file).to_owned()).collect()
}

/// What a suggested command needs in order to run as `shard` did.
fn flags_of(shard: &ShardReport, invocation: &Invocation) -> Flags {
    let mut flags = invocation.flags();
    if let Some(way) = shard.header().folder.as_ref().and_then(|folder| way_to_project(folder, invocation)) {
        flags = flags.with_option("-C", &way.to_string_lossy());
    }
    if shard.header().bits {
        flags = flags.with_switch("--bits");
    }
    flags
}

/// `folder` is the project's, from the root of the checkout. `None` if the user is in it, or has named it.
fn way_to_project(folder: &str, invocation: &Invocation) -> Option<PathBuf> {
    let is_inside = invocation.root().is_some_and(|root| root.ends_with(folder));
    if folder.is_empty() || is_inside || invocation.global.folder.is_some() {
        return None;
    }
    let here = invocation.here.real_path().ok()?;
    let top = tree::checkout_of(&here).unwrap_or_else(|| here.clone());
    Some(glob::relative(&top.join(folder), &here))
}
