use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::invocation::{BitsOption, Invocation};
use super::report_paths;
use crate::error::{Error, Exit, Result};
use crate::fuzz::{self, FuzzFinding, FuzzRequest, save::save};
use crate::project::config::Timeout;
use crate::project::{EngineSet, Project};
use crate::report::fuzz::FuzzReport;
use crate::run::RunnerOptions;
use crate::suite::load::SuitePath;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Find a new input on which the engines differ, and shrink it
#[derive(Args)]
#[command(after_help = "With neither --cases nor --time, it stops after 10s.

Examples:
  parity fuzz kicks
  parity fuzz kicks --time 5m --without swift
  parity fuzz kicks --bits
  parity fuzz kicks --seed 7 --save")]
pub struct FuzzArgs {
    /// The suite whose cases the new inputs are modelled on
    suite: String,
    /// Makes the same inputs again [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    /// Stop after this long, such as 90s or 5m
    #[arg(long, value_parser = time)]
    time: Option<Duration>,
    #[command(flatten)]
    bits: BitsOption,
    /// Add the finding to the suite's file as a case
    #[arg(long)]
    save: bool,
    /// Write the result as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn time(text: &str) -> std::result::Result<Duration, &'static str> {
    Timeout::try_from(text.to_owned()).map(|time| time.0).map_err(|_| "write a time such as `500ms`, `30s` or `2m`")
}

impl FuzzArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        let json = self.json.as_ref().map(|path| invocation.path(path));
        report_paths::refuse_inputs(invocation, json.as_slice())?;
        let mut report = FuzzReport::new(&self.suite, seed, self.bits.extend(invocation.flags()), json.as_deref())?;
        let exit = invocation.project().and_then(|project| {
            let engines = invocation.engines(&project)?;
            let options = self.bits.apply(invocation.runner_options(json.into_iter().collect()));
            invocation.with_engines(&project, engines, &options, || {
                self.search(invocation, &project, engines, seed, &options, &mut report)
            })
        });
        report.finish(exit)
    }

    fn search(
        &self,
        invocation: &Invocation,
        project: &Project,
        engines: EngineSet,
        seed: u64,
        options: &RunnerOptions,
        report: &mut FuzzReport,
    ) -> Result<Exit> {
        let found = fuzz::find(project, &self.suite)?;
        let named_engines = if invocation.global.engines.is_empty() { EngineSet::default() } else { engines };
        let time = self.time.or(self.cases.is_none().then_some(DEFAULT_TIME));
        let request = FuzzRequest { seed, cases: self.cases.map(NonZeroU64::get), time, engines, named_engines };
        let progress = report.start(request)?;
        let summary = fuzz::fuzz(project, &found, request, options, &|event| progress.show(event))?;
        drop(progress);
        let saved = match &summary.finding {
            Some(finding) if self.save => Some(save_finding(project, &found, finding)),
            _ => None,
        };
        let exit = match &saved {
            Some(Err(error)) => Err(error.clone()),
            _ => summary.exit(),
        };
        report.show(summary, project, &found, saved)?;
        exit
    }
}

/// Gives the line on which the new case stands.
fn save_finding(project: &Project, suite: &SuitePath, finding: &FuzzFinding) -> Result<u32> {
    if !finding.repeats {
        return Err(Error::new("the case wasn't saved, since it doesn't fail on its own"));
    }
    save(project, suite, &finding.case)
}
