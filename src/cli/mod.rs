//! The command line: arguments, and a thin file per command.

mod audit;
mod bless;
mod cargo_test;
mod compare;
mod diff;
mod fuzz;
mod handover;
mod init;
mod invocation;
mod list;
mod merge;
mod new;
mod report_paths;
mod reports;
mod run;
mod schema;
mod show;
mod watch;

use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};
use parity_kit::link::{HOLDS_LINE, SERVE_COMMAND, VERSION, require_same_version};
use parity_kit::server;

use crate::engine::linked::kit_program::KitProgram;
use crate::engine::linked::links::Links;
use crate::error::{Exit, Result};
use crate::notice;
use crate::report::screen;
pub use cargo_test::run as test;
use handover::HandoverReceiver;
use invocation::{GlobalOptions, Invocation};

const EXAMPLES: &str = "\
Examples:
  parity init                  Start a project that passes at once
  parity run                   Run every suite, and compare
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
    global: GlobalOptions,
    #[command(subcommand)]
    command: Subcommands,
}

/// The options before the command. clap drops one of these if it is given again after the command.
#[derive(Parser)]
struct LeadingOptions {
    #[command(flatten)]
    global: GlobalOptions,
    #[arg(trailing_var_arg = true)]
    _rest: Vec<std::ffi::OsString>,
}

#[derive(Subcommand)]
enum Subcommands {
    Run(run::RunArgs),
    Diff(diff::DiffArgs),
    Show(show::ShowArgs),
    List(list::ListArgs),
    Bless(bless::BlessArgs),
    Compare(compare::CompareArgs),
    Init(init::InitArgs),
    New(new::NewArgs),
    Merge(merge::MergeArgs),
    Audit(audit::AuditArgs),
    Fuzz(fuzz::FuzzArgs),
    Schema(schema::SchemaArgs),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  parity completions zsh > ~/.zfunc/_parity")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(name = SERVE_COMMAND, hide = true)]
    ServeLinked {
        name: String,
        callers_version: String,
    },
}

/// Runs the command line. Errors are printed here alone.
pub fn main(links: Links) -> Exit {
    let receiver = HandoverReceiver::from_arguments();
    let exit = parse_and_execute(links, receiver.as_ref()).unwrap_or_else(|error| {
        screen::write_error(&error);
        Exit::NoVerdict
    });
    if let Some(receiver) = receiver {
        receiver.write_result(&exit);
    }
    exit
}

fn parse_and_execute(links: Links, receiver: Option<&HandoverReceiver>) -> Result<Exit> {
    if let Some(receiver) = receiver {
        receiver.accept()?;
    }
    let links = KitProgram::from_arguments()?.map_or(links, Links::of_kit);
    let words = || std::iter::once("parity".into()).chain(handover::own_arguments());
    let Arguments { mut global, command } = match Arguments::try_parse_from(words()) {
        Ok(arguments) => arguments,
        Err(usage) => {
            _ = usage.print();
            return Ok(if usage.use_stderr() { Exit::NoVerdict } else { Exit::Holds });
        }
    };
    global.add_engines_of(LeadingOptions::parse_from(words()).global);
    if global.verbose {
        notice::be_verbose();
    }
    let here = std::env::current_dir().unwrap_or_default();
    let invocation = Invocation { global, links, was_handed_over: receiver.is_some(), here };
    let exit = execute(command, &invocation).map_err(|error| error.with_options(&invocation.flags().text()))?;
    if exit == Exit::Holds && invocation.links.is_test() && !invocation.was_handed_over {
        screen::raw().write_all(HOLDS_LINE.as_bytes())?;
    }
    Ok(exit)
}

fn execute(command: Subcommands, invocation: &Invocation) -> Result<Exit> {
    match command {
        Subcommands::Run(command) => command.execute(invocation),
        Subcommands::Diff(command) => command.execute(invocation),
        Subcommands::Show(command) => command.execute(invocation),
        Subcommands::List(command) => command.execute(invocation),
        Subcommands::Bless(command) => command.execute(invocation),
        Subcommands::Compare(command) => command.execute(),
        Subcommands::Init(command) => command.execute(invocation),
        Subcommands::New(command) => command.execute(invocation),
        Subcommands::Merge(command) => command.execute(invocation),
        Subcommands::Audit(command) => command.execute(invocation),
        Subcommands::Fuzz(command) => command.execute(invocation),
        Subcommands::Schema(command) => command.execute(),
        Subcommands::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "parity", &mut screen::raw());
            Ok(Exit::Holds)
        }
        Subcommands::ServeLinked { name, callers_version } => {
            require_same_version(VERSION, &callers_version)?;
            match server::serve(&invocation.links.functions, &name)? {}
        }
    }
}
