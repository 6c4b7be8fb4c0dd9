//! How `parity` and a program that links engines find and start each other.

use std::error::Error;
use std::fmt::{self, Display};
use std::sync::Arc;

use crate::api::{self, Printer, Request};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The exit code for an error that is no engine's.
pub const NO_VERDICT: u8 = 2;
/// The hidden command with which a program serves its linked engine to another process.
pub const SERVE_COMMAND: &str = "serve-linked";
/// A test has no command line of ours, so this variable names the engine that it is to serve.
pub const SERVE_VARIABLE: &str = "PARITY_SERVE_LINKED";
/// A test may call parity several times. This variable says at which call, from 0, it is to serve.
pub const CALL_VARIABLE: &str = "PARITY_SERVE_CALL";
/// The path of the installed `parity`.
pub const PROGRAM_VARIABLE: &str = "PARITY_PROGRAM";
/// The hidden option with which a program that has only this crate describes itself to `parity`, in JSON.
pub const KIT_OPTION: &str = "--kit=";
/// Ends what `parity` prints for such a program's test, if parity holds. Any program could exit with 0.
pub const HOLDS_LINE: &str = "\x1eholds\n";

pub type EngineFunction = Arc<dyn Fn(&Request, &mut Printer) -> api::Result<()> + Send + Sync>;

/// The engines that a program links, each with its name.
#[derive(Clone, Default)]
pub struct EngineFunctions(Vec<(String, EngineFunction)>);

impl EngineFunctions {
    pub fn add(
        &mut self,
        name: &str,
        answer: impl Fn(&Request, &mut Printer) -> api::Result<()> + Send + Sync + 'static,
    ) {
        self.0.push((name.into(), Arc::new(answer)));
    }

    pub fn get(&self, name: &str) -> Option<&EngineFunction> {
        self.0.iter().find(|(linked, _)| linked == name).map(|(_, function)| function)
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Why the two programs can't work together.
pub struct LinkError {
    pub problem: String,
    pub help: Option<String>,
}

impl LinkError {
    pub(crate) fn new(problem: impl Display) -> Self {
        Self { problem: problem.to_string(), help: None }
    }

    pub(crate) fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }
}

impl<E: Error> From<E> for LinkError {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "error: {}", self.problem)?;
        match &self.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

/// Two versions could read a project, or judge it, in different ways.
pub fn require_same_version(engines: &str, callers: &str) -> Result<(), LinkError> {
    if engines == callers {
        return Ok(());
    }
    let problem = format!("the linked engine is built with parity {engines}, but parity {callers} called it");
    let help = "use one version: install that parity, or change `parity-kit` or `parity-runner` in Cargo.toml";
    Err(LinkError::new(problem).help(help))
}

/// The arguments with which this program runs only the calling test.
///
/// The test harness names each test's thread after it. A doctest, or a test with no harness, runs on `main`.
pub fn own_test_arguments() -> Result<Vec<String>, LinkError> {
    match std::thread::current().name() {
        Some("main") => Ok(std::env::args().skip(1).collect()),
        Some(test) => {
            Ok([test, "--exact", "--nocapture", "--include-ignored", "--test-threads=1"].map(String::from).into())
        }
        None => Err(LinkError::new("`Parity::test` must be called on the test's own thread")),
    }
}
