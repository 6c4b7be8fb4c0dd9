use std::io::Write;

use clap::Args;

use super::invocation::Invocation;
use crate::error::{Exit, Result};
use crate::report::screen;
use crate::run::{SetupFiles, failed, select_all};
use crate::suite::select::{Filters, SelectedSuite};

/// Print case ids, one per line
#[derive(Args)]
#[command(after_help = "Example:\n  parity list 'kicks/*-left'")]
pub struct ListArgs {
    /// A suite, a folder of suites, a case id or a glob [default: all]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// List only the cases that have failed and not passed since
    #[arg(long)]
    failed: bool,
}

impl ListArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let project = invocation.project()?;
        let filters = Filters::new(&self.filters).among(self.failed.then(|| failed::ids(&project)));
        let files = if self.failed { SetupFiles::OfFailedRun } else { SetupFiles::Fresh };
        let options = invocation.runner_options(Vec::new());
        let suites = select_all(&project, &filters, invocation.engines(&project)?, &options, files)?;
        let mut out = screen::raw();
        let mut id = String::new();
        for case in suites.iter().flat_map(SelectedSuite::cases) {
            case.write_id(&mut id)?;
            id.push('\n');
            out.write_all(id.as_bytes())?;
        }
        out.flush()?;
        Ok(Exit::Holds)
    }
}
