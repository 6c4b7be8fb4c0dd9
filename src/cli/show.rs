use std::io::{IsTerminal, Write};

use clap::Args;

use super::context::{Context, Set};
use crate::compare::source::Source;
use crate::error::{Error, Exit, Result};
use crate::explain::trace::step::is_step;
use crate::normalise::Normaliser;
use crate::output::Output;
use crate::project::EngineSet;
use crate::report::{failure, screen};
use crate::run::outcome::EngineError;
use crate::run::plan::{Plan, Wish};
use crate::run::pool::Pool;
use crate::suite::select::Filters;
use crate::text::printable;

/// Print one engine's canonical lines for one case
#[derive(Args)]
#[command(after_help = "Examples:
  parity show kicks/wide-left --engine node
  parity show kicks/wide-left --engine swift --raw --set aim=-5.4")]
pub struct Show {
    /// A case id, SUITE/NAME
    case: String,
    /// Print the lines as the engine did, not normalised
    #[arg(long)]
    raw: bool,
    /// Ask for the engine's state at every step too
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    set: Set,
}

impl Show {
    pub fn execute(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let engines = context.engines(&project)?;
        let reference =
            project.reference().filter(|&reference| context.global.engines.is_empty() && engines.contains(reference));
        let engine = reference.or(engines.iter().next().filter(|_| engines.len() == 1));
        let engine = engine
            .ok_or_else(|| Error::new("`show` prints one engine's lines").help("name it with `--engine NAME`"))?;
        let engines = EngineSet::from_iter([engine]);
        context.with_engines(&project, engines, || {
            let plan =
                Plan::new(&project, &Wish { set: self.set.fields()?, ..Wish::new(Filters::one(&self.case), engines) })?;
            let (planned, _) = plan.only_case()?;
            let built = plan.build(context.workshop())?;
            let pool = Pool::new(&project, built.engines()?, 1);
            pool.check(&plan.parts())?;
            let answer = pool.ask(planned.part(), self.trace)?.swap_remove(engine).expect("it was asked");
            let error = match answer {
                Ok(printed) => {
                    let has_steps = print(&printed.output, (!self.raw).then_some(&planned.normaliser))?;
                    if self.trace && !has_steps {
                        screen::notice("it printed no `step=N` line; an `exec` engine needs a `trace:` command");
                    }
                    pool.close().pop()
                }
                Err(fault) => Some(EngineError::new(project.engine_name(engine), &fault)),
            };
            let Some(error) = error else { return Ok(Exit::Holds) };
            failure::write_error(&mut anstream::stderr(), &error)?;
            Ok(Exit::Fails)
        })
    }
}

/// A pipe gets the very bytes. A terminal gets them escaped, so that they can't steer it.
/// Gives whether any line was a step of a trace.
fn print(output: &Output, normaliser: Option<&Normaliser>) -> Result<bool> {
    let (mut out, escape) = (screen::raw(), std::io::stdout().is_terminal());
    let as_printed = Normaliser::verbatim();
    let mut source = Source::new("the engine", output.lines());
    let mut has_steps = false;
    while let Some(line) = source.advance(normaliser.unwrap_or(&as_printed), |_| {})? {
        has_steps |= is_step(&line.text);
        if escape {
            out.write_all(printable(&line.text).as_bytes())?
        } else {
            out.write_all(&line.text)?
        }
        out.write_all(if line.newline { b"\n" } else { b"" })?;
    }
    out.flush()?;
    Ok(has_steps)
}
