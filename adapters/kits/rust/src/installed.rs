//! Leaves the work to the installed `parity`, which starts this program again to serve its engines.

use std::cell::Cell;
use std::env;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::{Value, json};

use crate::link::{
    self, CALL_VARIABLE, EngineFunctions, HOLDS_LINE, KIT_OPTION, LinkError, PROGRAM_VARIABLE, SERVE_COMMAND,
    SERVE_VARIABLE,
};
use crate::server;

thread_local! {
    /// How often this test has called parity.
    static CALLS: Cell<usize> = const { Cell::new(0) };
}

/// What the gate found, with its report.
pub enum GateResult {
    Holds(String),
    Fails(String),
}

pub fn main(functions: &EngineFunctions) -> Result<ExitCode, LinkError> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    if let [command, name, callers_version] = &arguments[..]
        && command == SERVE_COMMAND
    {
        link::require_same_version(link::VERSION, &callers_version.to_string_lossy())?;
        match server::serve(functions, &name.to_string_lossy())? {}
    }
    if arguments.iter().any(|word| word.to_string_lossy().starts_with(KIT_OPTION)) {
        return Err(LinkError::new("this program has only the kit, but was started as parity").help(installing()));
    }
    give_way_to(parity(functions, Value::Null)?.args(arguments)).map_err(not_started)
}

/// Runs the gate. `None` is for an earlier call of a test that was started again to serve a later one.
pub fn test(functions: &EngineFunctions, folder: &Path, filters: &[&str]) -> Result<Option<GateResult>, LinkError> {
    let call = CALLS.replace(CALLS.get() + 1);
    if let Ok(name) = env::var(SERVE_VARIABLE) {
        if env::var(CALL_VARIABLE)? != call.to_string() {
            return Ok(None);
        }
        match server::serve(functions, &name)? {}
    }
    let mut command = parity(functions, json!({ "arguments": link::own_test_arguments()?, "call": call }))?;
    command.arg("-C").arg(folder).args(["run", "--"]).args(filters);
    let ran = command.output().map_err(not_started)?;
    let report = (String::from_utf8_lossy(&ran.stderr) + String::from_utf8_lossy(&ran.stdout)).into_owned();
    if !ran.status.success() {
        return Ok(Some(GateResult::Fails(report)));
    }
    let report = report.strip_suffix(HOLDS_LINE).ok_or_else(|| {
        LinkError::new(format!("`{}` exited with 0, but gave no verdict", program().display())).help(installing())
    })?;
    Ok(Some(GateResult::Holds(report.into())))
}

/// The installed `parity`, told of this program. `test` is null outside a test.
fn parity(functions: &EngineFunctions, test: Value) -> io::Result<Command> {
    let description = json!({
        "version": link::VERSION,
        "path": env::current_exe()?.to_string_lossy(),
        "engines": functions.names(),
        "test": test,
    });
    let mut command = Command::new(program());
    command.arg(format!("{KIT_OPTION}{description}"));
    Ok(command)
}

fn program() -> OsString {
    env::var_os(PROGRAM_VARIABLE).unwrap_or_else(|| "parity".into())
}

fn not_started(error: io::Error) -> LinkError {
    LinkError::new(format!("can't start `{}`: {error}", program().display())).help(installing())
}

fn installing() -> String {
    format!("install parity {} on PATH, or set {PROGRAM_VARIABLE} to its path", link::VERSION)
}

/// Replaces this process, so that signals reach `command`.
#[cfg(unix)]
fn give_way_to(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn give_way_to(command: &mut Command) -> io::Result<ExitCode> {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.unwrap_or(link::NO_VERDICT).into())
}
