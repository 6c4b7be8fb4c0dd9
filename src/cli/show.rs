use std::io::{IsTerminal, Write};
use std::sync::LazyLock;

use clap::Args;

use super::invocation::{Invocation, SetOptions};
use crate::compare::files::{SourceFiles, parts};
use crate::compare::source::Source;
use crate::engine::Tracing;
use crate::error::{Error, Exit, Result};
use crate::judge::outcome::EngineError;
use crate::normalise::Normaliser;
use crate::notice;
use crate::output::steps::is_step;
use crate::output::transcript;
use crate::plan::{Goldens, RunRequest};
use crate::platform::streams;
use crate::project::{EngineId, EngineSet, Project};
use crate::report::{failure, screen};
use crate::run::{RunnerOptions, SetupFiles, Stages};
use crate::suite::select::Filters;
use crate::text::printable;

/// Print one engine's canonical lines for one case
#[derive(Args)]
#[command(after_help = "Examples:
  parity show kicks/wide-left --engine node
  parity show kicks/wide-left --engine swift --raw --set aim=-5.4")]
pub struct ShowArgs {
    /// A case id, SUITE/NAME
    case: String,
    /// Print the lines as the engine did, not normalised
    #[arg(long)]
    raw: bool,
    /// Ask for the engine's state at every step too
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    set: SetOptions,
}

impl ShowArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let project = invocation.project()?;
        let engines = invocation.engines(&project)?;
        let reference =
            project.reference.filter(|&reference| invocation.global.engines.is_empty() && engines.contains(reference));
        let only = engines.iter().next().filter(|_| engines.len() == 1);
        let Some(engine) = reference.or(only) else {
            return Err(Error::new("`show` prints one engine's lines").help("name it with `--engine NAME`"));
        };
        let options = invocation.runner_options(Vec::new());
        invocation.with_engines(&project, EngineSet::only(engine), &options, || self.show(&project, engine, &options))
    }

    fn show(&self, project: &Project, engine: EngineId, options: &RunnerOptions) -> Result<Exit> {
        let mut request = RunRequest::new(Filters::one(&self.case), EngineSet::only(engine), Goldens::LeaveOut);
        request.overrides = self.set.fields()?;
        let mut stages = Stages::new(project, request, options, SetupFiles::OfFailedRun)?;
        let plan = stages.only_plan()?;
        let (planned, _) = plan.only_case()?;
        let runner = stages.runner(&plan)?;
        let tracing = if self.trace { Tracing::On } else { Tracing::Off };
        let (answers, _) = runner.ask(runner.pool(), planned.work(), tracing)?;
        let error = match &answers[engine] {
            Ok(printed) => {
                let normaliser = if self.raw { &Normaliser::verbatim() } else { &planned.normaliser };
                let has_steps =
                    print(SourceFiles::of_engine(project.engine_name(engine), &printed.transcript), normaliser)?;
                if let Some(message) = &printed.refusal {
                    notice::say(&format!("its message: {message}"));
                } else if self.trace && !has_steps {
                    notice::say("it printed no `step=N` line; an `exec` engine needs a `trace:` command");
                }
                runner.close(runner.pool()).pop()
            }
            Err(fault) => Some(EngineError::new(project.engine_name(engine), fault)),
        };
        let Some(error) = error else { return Ok(Exit::Holds) };
        failure::write_error(&mut screen::styled_stderr(), &error)?;
        Ok(Exit::Fails)
    }
}

/// Prints stdout, then each file under its heading. Gives whether any line was a step of a trace.
fn print(printed: SourceFiles, normaliser: &Normaliser) -> Result<bool> {
    let mut out = screen::raw();
    let mut has_steps = false;
    let verbatim = Normaliser::verbatim();
    let names = [printed.name; 2];
    for part in parts(&[printed], normaliser)?.parts {
        if let Some(name) = &part.name {
            write_line(&mut out, transcript::heading(name).trim_end().as_bytes())?;
            out.write_all(b"\n")?;
        }
        let mut sources = part.sources(normaliser, Some(names))?;
        let is_binary = part.is_binary_file(normaliser, &mut sources)?;
        has_steps |= print_lines(&mut out, &mut sources[0], if is_binary { &verbatim } else { normaliser })?;
    }
    out.flush()?;
    Ok(has_steps)
}

fn print_lines(out: &mut impl Write, source: &mut Source, normaliser: &Normaliser) -> Result<bool> {
    let mut has_steps = false;
    while let Some(line) = source.advance(normaliser, |_| {})? {
        has_steps |= is_step(&line.text);
        write_line(out, &line.text)?;
        if line.newline {
            out.write_all(b"\n")?;
        }
    }
    Ok(has_steps)
}

/// A pipe gets the very bytes. A terminal gets them escaped, so that they can't steer it.
fn write_line(out: &mut impl Write, text: &[u8]) -> std::io::Result<()> {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| streams::stdout().is_terminal());
    if *IS_TERMINAL { out.write_all(printable(text).as_bytes()) } else { out.write_all(text) }
}
