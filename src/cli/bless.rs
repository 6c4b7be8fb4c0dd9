use clap::Args;

use super::invocation::Invocation;
use crate::error::{Exit, Result};
use crate::golden::store::GoldenLock;
use crate::judge::outcome::Status;
use crate::plan::{Goldens, RunRequest};
use crate::project::{EngineId, EngineSet, Project};
use crate::report::next_step::NextStep;
use crate::report::terminal::Terminal;
use crate::report::{self, screen};
use crate::run::bless::{BlessOptions, BlessResult, Pruning, bless};
use crate::run::{Report, RunnerOptions, SetupFiles, Stages};
use crate::suite::select::Filters;

/// Record goldens, if the engines agree
#[derive(Args)]
#[command(after_help = "Examples:
  parity bless kicks
  parity bless --from swift    After a change that the ports haven't caught up with
  parity bless --prune")]
pub struct BlessArgs {
    /// A suite, a folder of suites, a case id or a glob [default: all]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Record this engine alone, whatever the others print
    #[arg(long, value_name = "ENGINE")]
    from: Option<String>,
    /// Also delete the records whose case or suite is gone
    #[arg(long)]
    prune: bool,
}

impl BlessArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let project = invocation.project()?;
        let from = self.from.as_ref().map(|name| project.engine_named(name)).transpose()?;
        let engines = match from {
            Some(engine) => EngineSet::only(engine),
            None => invocation.engines(&project)?,
        };
        let options = invocation.runner_options(Vec::new());
        invocation
            .with_engines(&project, engines, &options, || self.record(invocation, &project, engines, from, &options))
    }

    fn record(
        &self,
        invocation: &Invocation,
        project: &Project,
        engines: EngineSet,
        from: Option<EngineId>,
        options: &RunnerOptions,
    ) -> Result<Exit> {
        let lock = GoldenLock::take(project)?;
        let request = RunRequest::new(Filters::new(&self.filters), engines, Goldens::Read);
        let stages = Stages::new(project, request, options, SetupFiles::Fresh)?;
        let pruning = if self.prune { Pruning::Delete } else { Pruning::Keep };
        let mut terminal = Terminal::new(screen::styled(), invocation.flags()).with_progress();
        match bless(stages, &lock, BlessOptions { from, pruning }, &mut terminal)? {
            BlessResult::Written(changes) => {
                drop(terminal);
                let flags = match &self.from {
                    Some(engine) => invocation.flags().with_option("--from", engine),
                    None => invocation.flags(),
                };
                report::bless::write(&mut screen::styled(), &changes, &self.filters(), &flags)?;
                Ok(Exit::Holds)
            }
            BlessResult::Refused(summary) => {
                terminal.finish(&summary)?;
                let engines_differ = summary.counts[Status::Differ as usize] > 0 && from.is_none();
                let next = engines_differ.then(|| self.record_one_engine(invocation, project, engines));
                report::bless::write_refusal(&mut screen::styled(), next)?;
                Ok(Exit::Fails)
            }
        }
    }

    fn filters(&self) -> Vec<&str> {
        self.filters.iter().map(String::as_str).collect()
    }

    /// Suggests this command again, for the reference alone or else the first engine.
    fn record_one_engine(&self, invocation: &Invocation, project: &Project, engines: EngineSet) -> NextStep {
        let engine = project.engine_name(project.reference_first(engines)[0]);
        let flags = if self.prune { invocation.flags().with_switch("--prune") } else { invocation.flags() };
        report::bless::record_one_engine(engine, &self.filters(), &flags)
    }
}
