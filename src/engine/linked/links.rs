//! The linked engines that this process can reach without their commands, and how to start a program that serves one.

use parity_kit::link::{CALL_VARIABLE, EngineFunctions, SERVE_COMMAND, SERVE_VARIABLE, VERSION};

use super::kit_program::KitProgram;
use crate::engine::command_env::CommandEnv;
use crate::error::{Error, Result};
use crate::project::engine_config::EngineConfig;
use crate::project::{CONFIG_FILE, EngineSet, Project};

#[derive(Clone, Default)]
pub struct Links {
    /// Those that can be called in this process.
    pub functions: EngineFunctions,
    pub host: Host,
}

/// What kind of program links the engines.
#[derive(Clone, Default)]
pub enum Host {
    #[default]
    CommandLine,
    /// A test harness, whose arguments run just the test that called parity.
    Test,
    /// Another program, which started this one.
    Kit(KitProgram),
}

impl Links {
    pub fn of_kit(program: KitProgram) -> Self {
        Self { functions: EngineFunctions::default(), host: Host::Kit(program) }
    }

    pub fn names(&self) -> Vec<&str> {
        match &self.host {
            Host::Kit(program) => program.engines.iter().map(String::as_str).collect(),
            Host::CommandLine | Host::Test => self.functions.names(),
        }
    }

    /// The project's `linked` engines that the program has.
    pub fn engines_of(&self, project: &Project) -> EngineSet {
        let names = self.names();
        project.engines_where(|config| config.is_linked() && names.contains(&config.name.as_str()))
    }

    /// Whether `Parity::test`, of either crate, made this call.
    pub fn is_test(&self) -> bool {
        matches!(self.host, Host::Test | Host::Kit(KitProgram { test: Some(_), .. }))
    }

    /// A test would pass without an engine that the project doesn't have as `linked`.
    pub fn require_test_engines_linked(&self, project: &Project) -> Result<()> {
        let linked = project.names_in(project.engines_where(EngineConfig::is_linked));
        let Some(name) = self.test_engine_outside(&linked) else { return Ok(()) };
        let error =
            Error::new(format!("the test links `{name}`, but {CONFIG_FILE} has no `linked` engine of that name"));
        let error = error.help(format!("add `{name}: {{ linked: cargo run --quiet -- }}` to its `engines`"));
        Err(error.nearest(name, linked.iter().map(String::as_str)))
    }

    /// It would also pass without one that none of its cases is for. `ran` names the engines that had a case.
    pub fn require_test_engines_ran(&self, ran: &[String]) -> Result<()> {
        let Some(name) = self.test_engine_outside(ran) else { return Ok(()) };
        Err(Error::new(format!("the test links `{name}`, but none of its cases runs on that engine"))
            .help("select a suite that has the engine, or take the engine out of the test"))
    }

    fn test_engine_outside(&self, engines: &[String]) -> Option<&str> {
        self.names().into_iter().find(|name| self.is_test() && !engines.iter().any(|engine| engine == name))
    }

    /// The path of the program that links the engines.
    pub fn program(&self) -> Result<String> {
        match &self.host {
            Host::Kit(program) => Ok(program.path.clone()),
            Host::CommandLine | Host::Test => own_program(),
        }
    }

    /// The arguments that start the program again, in `env`, to serve the engine `name`.
    pub fn own_serve_command(&self, name: &str, env: &mut CommandEnv) -> Result<Vec<String>> {
        let mut arguments = vec![self.program()?];
        match &self.host {
            Host::CommandLine | Host::Kit(KitProgram { test: None, .. }) => arguments.extend(serve_arguments(name)),
            Host::Test => {
                arguments.extend(std::env::args().skip(1));
                env.set(SERVE_VARIABLE, name);
            }
            Host::Kit(KitProgram { test: Some(test), .. }) => {
                arguments.extend_from_slice(&test.arguments);
                env.set(SERVE_VARIABLE, name);
                env.set(CALL_VARIABLE, test.call.to_string());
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
