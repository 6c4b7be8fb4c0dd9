//! The command line: arguments, and a thin file a command.

mod audit;
mod bless;
mod compare;
mod context;
mod diff;
mod fuzz;
mod handover;
mod init;
mod list;
mod merge;
mod new;
mod reports;
mod run;
mod schema;
mod show;
mod watch;

use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};

use crate::engine::linked::{Links, server};
use crate::engine::prepare::SERVE_LINKED;
use crate::error::{Error, Exit, Result};
use crate::report::screen;
use context::{Context, Global};

const EXAMPLES: &str = "\
Examples:
  parity init                  Start a project that passes at once
  parity run                   The gate
  parity diff kicks/wide-left  See why one case fails
  parity new kicks             Add a suite; `parity bless kicks` records its golden

Exit codes:
  0  Parity holds
  1  A difference, an engine's failure, or a golden that is out of date
  2  No verdict: bad usage or file, a failed build, or nothing to compare";

/// Proves that ports of one deterministic engine agree.
#[derive(Parser)]
#[command(name = "parity", bin_name = "parity", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

/// The options before the command. clap drops one of these if it is given again after the command.
#[derive(Parser)]
struct Leading {
    #[command(flatten)]
    global: Global,
    #[arg(trailing_var_arg = true)]
    _rest: Vec<std::ffi::OsString>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Diff(diff::Diff),
    Show(show::Show),
    List(list::List),
    Bless(bless::Bless),
    Compare(compare::Compare),
    Init(init::Init),
    New(new::New),
    Merge(merge::Merge),
    Audit(audit::Audit),
    Fuzz(fuzz::Fuzz),
    Schema(schema::Schema),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  parity completions zsh > ~/.zfunc/_parity")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(name = SERVE_LINKED, hide = true)]
    ServeLinked {
        name: String,
    },
}

/// Runs the command line. Errors are printed, and exit codes chosen, here alone.
pub fn main(links: Links) -> Exit {
    let receipt = handover::accept();
    let exit = match Arguments::try_parse() {
        Ok(Arguments { mut global, command }) => {
            global.add_engines_of(Leading::parse().global);
            execute(command, &Context::new(global, links, receipt.is_some())).unwrap_or_else(|error| print(&error))
        }
        Err(usage) => {
            _ = usage.print();
            if usage.use_stderr() { Exit::NoVerdict } else { Exit::Holds }
        }
    };
    receipt.inspect(|receipt| receipt.sign(exit));
    exit
}

fn print(error: &Error) -> Exit {
    _ = writeln!(anstream::stderr(), "{}", error.styled());
    Exit::NoVerdict
}

fn execute(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Run(command) => command.execute(context),
        Command::Diff(command) => command.execute(context),
        Command::Show(command) => command.execute(context),
        Command::List(command) => command.execute(context),
        Command::Bless(command) => command.execute(context),
        Command::Compare(command) => command.execute(),
        Command::Init(command) => command.execute(context),
        Command::New(command) => command.execute(context),
        Command::Merge(command) => command.execute(context),
        Command::Audit(command) => command.execute(context),
        Command::Fuzz(command) => command.execute(context),
        Command::Schema(command) => command.execute(),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "parity", &mut screen::raw());
            Ok(Exit::Holds)
        }
        Command::ServeLinked { name } => {
            let function = context.links.get(&name).ok_or_else(|| {
                Error::new(format!("this program links no engine `{name}`"))
                    .help("the name in `Parity::engine` must be the one in parity.yaml")
            })?;
            server::serve(function).map(|()| Exit::Holds)
        }
    }
}
