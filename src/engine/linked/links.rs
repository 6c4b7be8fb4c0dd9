//! The engines that this program links, and how to start it again to serve one.

use std::sync::Arc;

use super::api::{self, Printer, Request};
use super::{guard, libm};
use crate::engine::command_env::CommandEnv;
use crate::engine::fault::Fault;
use crate::error::{Error, Result};
use crate::output::Output;
use crate::project::{EngineSet, Project};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The hidden command with which a program serves its linked engine to another process.
pub const SERVE_COMMAND: &str = "serve-linked";
/// A test has no command line of ours, so this variable names the engine that it is to serve.
pub const SERVE_VARIABLE: &str = "PARITY_SERVE_LINKED";
/// Well above a main thread's 8 MiB, so that code which runs as a program also runs here.
pub const STACK_BYTES: usize = 64 << 20;

pub type EngineFunction = Arc<dyn Fn(&Request, &mut Printer) -> api::Result<()> + Send + Sync>;

#[derive(Clone, Default)]
pub struct Links {
    pub functions: Vec<(String, EngineFunction)>,
    pub host: Host,
}

/// What kind of program links the engines.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Host {
    #[default]
    CommandLine,
    /// A test harness, whose arguments run just the test that called parity.
    Test,
}

impl Links {
    pub fn has_any(&self) -> bool {
        !self.functions.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<EngineFunction> {
        self.functions.iter().find(|(linked, _)| linked == name).map(|(_, function)| function.clone())
    }

    pub fn require(&self, name: &str) -> Result<EngineFunction> {
        self.get(name).ok_or_else(|| {
            Error::new(format!("this program links no engine `{name}`"))
                .help("the name in `Parity::engine` must be the one in parity.yaml")
        })
    }

    /// The project's `linked` engines that this program has a function for.
    pub fn engines_of(&self, project: &Project) -> EngineSet {
        project.engines_where(|config| config.is_linked() && self.get(&config.name).is_some())
    }

    /// The arguments that start this program again, in `env`, to serve the engine `name`.
    pub fn own_serve_command(&self, name: &str, env: &mut CommandEnv) -> Result<Vec<String>> {
        let mut arguments = vec![own_program()?];
        match self.host {
            Host::CommandLine => arguments.extend(serve_arguments(name)),
            Host::Test => {
                arguments.extend(std::env::args().skip(1));
                env.set(SERVE_VARIABLE, name);
            }
        }
        Ok(arguments)
    }
}

pub fn own_program() -> Result<String> {
    Ok(std::env::current_exe()?.to_string_lossy().into())
}

pub fn serve_arguments(name: &str) -> [String; 3] {
    [SERVE_COMMAND.into(), name.into(), VERSION.into()]
}

/// Two versions could read a project, or judge it, in different ways.
pub fn require_same_version(callers: &str) -> Result<()> {
    if callers == VERSION {
        return Ok(());
    }
    Err(Error::new(format!("the linked engine is built with parity {VERSION}, but parity {callers} called it"))
        .help("use one version: install that parity, or change `parity-runner` in the engine's Cargo.toml"))
}

/// Answers one request, in this process or for another. `case` names it if the engine ends the process.
pub fn call(
    engine: &str,
    function: &EngineFunction,
    request: &Request,
    case: &str,
) -> std::result::Result<Output, Box<Fault>> {
    let mut printer = Printer::new(request);
    let result = guard::call(engine, case, || match request.op() {
        libm::OP => libm::answer(request, &mut printer),
        _ => function(request, &mut printer),
    });
    let output = printer.finish()?;
    result?;
    Ok(output)
}
