use std::io::Write;

use clap::Args;

use super::context::Context;
use crate::error::{Exit, Result};
use crate::golden::store::Pen;
use crate::project::EngineSet;
use crate::report::terminal::Terminal;
use crate::report::{self, screen};
use crate::run::Report;
use crate::run::bless::{Blessing, bless};
use crate::run::plan::{Plan, Wish};
use crate::suite::select::Filters;

/// Record goldens, if the engines agree
#[derive(Args)]
#[command(after_help = "Examples:
  parity bless kicks
  parity bless --from swift    After a change that the ports haven't caught up with
  parity bless --prune")]
pub struct Bless {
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

impl Bless {
    pub fn execute(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let from = self.from.as_ref().map(|name| project.engine(name)).transpose()?;
        let engines = from.map_or_else(|| context.engines(&project), |engine| Ok(EngineSet::from_iter([engine])))?;
        context.with_engines(&project, engines, || {
            let pen = Pen::take(&project, &screen::notice)?;
            let plan = Plan::new(&project, &Wish { goldens: true, ..Wish::new(Filters::new(&self.filters), engines) })?;
            let mut terminal = Terminal::new(screen::styled(), context.flags()).with_progress();
            match bless(&plan, &pen, from, self.prune, context.options(), &mut terminal)? {
                Blessing::Written(changes) => {
                    drop(terminal);
                    report::bless::write(&mut screen::styled(), &changes, &context.flags())?;
                    Ok(Exit::Holds)
                }
                Blessing::Refused(summary) => {
                    terminal.finish(&summary)?;
                    let alone = summary.counts[crate::run::outcome::Status::Differ as usize] > 0 && from.is_none();
                    let advice = if alone { " To record one engine alone, use `--from ENGINE`." } else { "" };
                    writeln!(screen::styled(), "No golden was written.{advice}")?;
                    Ok(Exit::Fails)
                }
            }
        })
    }
}
