//! Starts the program that links an engine, and hands the call over to it. That program is a whole `parity`, or else
//! it has only the kit, and passes the call on to a new process of this one.
//!
//! A linked engine is only ever called in a process that was started this way. That process has the environment that
//! every engine gets, from its first instruction, and no other work that the engine could disturb.
//!
//! Its exit code can't be trusted: it may be cargo's, or an engine's `exit(0)`. So the two share a folder, in which the
//! second reads a message, says that it has started, and gives its verdict.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use parity_kit::link::{PROGRAM_VARIABLE, VERSION, require_same_version};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::BuildOptions;
use crate::engine::command_env::CommandEnv;
use crate::engine::launch::BuiltEngines;
use crate::engine::linked::kit_program;
use crate::engine::linked::links::{self, Links};
use crate::environment::{self, Variables};
use crate::error::{Error, ErrorContext, Exit, Result};
use crate::notice;
use crate::process::child::{Ending, run_other_parity};
use crate::process::cleanup::TempFolder;
use crate::project::engine_config::EngineKind;
use crate::project::{EngineId, EngineSet, Project};
use crate::report::screen::{self, Colours};

/// The hidden option that names the shared folder.
const OPTION: &str = "--handover=";
const SLOW_START: Duration = Duration::from_secs(3);
/// How cargo ends if a crate doesn't compile, and a Rust program if it panics.
const RUST_FAILURE: Ending = Ending::Code(101);
const VERSION_FILE: &str = "version";
const MESSAGE_FILE: &str = "message";
const STARTED_FILE: &str = "started";
const RESULT_FILE: &str = "result";

/// What the second program needs in order to stand where the first stood.
#[derive(Serialize, Deserialize)]
struct HandoverMessage<T> {
    folder: PathBuf,
    environment: Vec<(OsString, OsString)>,
    colours: Colours,
    task: T,
}

/// How the second program ended.
struct HandoverResult {
    ending: Ending,
    /// `None` if it never took the call up.
    exit: Option<Exit>,
}

/// The first program's side.
pub struct Handover(TempFolder);

impl Handover {
    pub fn new(task: impl Serialize) -> Result<Self> {
        let folder = TempFolder::new()?;
        let environment = without_cargo_variables(environment::of_caller()).into_iter().collect();
        let message =
            HandoverMessage { folder: std::env::current_dir()?, environment, colours: screen::colours(), task };
        // Only this user can read a named temporary file, and the environment may hold secrets.
        let mut file = tempfile::NamedTempFile::new_in(folder.path())?;
        file.write_all(&serde_json::to_vec(&message).context(|| "can't hand over")?)?;
        file.persist(folder.path().join(MESSAGE_FILE)).context(|| "can't hand over")?;
        fs::write(folder.path().join(VERSION_FILE), VERSION)?;
        Ok(Self(folder))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn has_started(&self) -> bool {
        self.folder().join(STARTED_FILE).exists()
    }

    /// `None` if the second program ended before it had one.
    pub fn read_result<V: DeserializeOwned>(&self) -> Option<V> {
        serde_json::from_slice(&fs::read(self.folder().join(RESULT_FILE)).ok()?).ok()
    }

    /// Runs `program` with `arguments` for parity.
    fn run(
        &self,
        env: &CommandEnv,
        mut program: Vec<String>,
        arguments: &[String],
        engine: &str,
    ) -> Result<HandoverResult> {
        program.push(format!("{OPTION}{}", self.folder().display()));
        program.extend_from_slice(arguments);
        let ending = run_other_parity(&env.command(&program)?)?;
        if !self.has_started() {
            return Ok(HandoverResult { ending, exit: None });
        }
        let exit = match self.read_result::<Exit>() {
            Some(exit) if exit != Exit::Holds || ending == Ending::SUCCESS => exit,
            _ => {
                notice::say(&format!("the program that links `{engine}` {ending} before the run was over"));
                Exit::Fails
            }
        };
        Ok(HandoverResult { ending, exit: Some(exit) })
    }

    /// `cargo run --quiet` can build for minutes in silence. Dropping the result calls the notice off.
    fn announce_slow_start(&self, engine: &str) -> Sender<()> {
        let (waiting, over) = mpsc::channel();
        let text = format!("waiting for `{engine}` to build and start");
        let started = self.folder().join(STARTED_FILE);
        std::thread::spawn(move || {
            if over.recv_timeout(SLOW_START) == Err(RecvTimeoutError::Timeout) && !started.exists() {
                notice::say(&text);
            }
        });
        waiting
    }
}

/// Under `cargo run` or `cargo test`, the variables that tell this program of its package and its toolchain. They
/// would make another engine's cargo use the same.
fn without_cargo_variables(variables: &Variables) -> Variables {
    let mut variables = variables.clone();
    if environment::variable("CARGO_MANIFEST_DIR").is_some() {
        let was_toolchain_asked_for =
            matches!(environment::variable("RUSTUP_TOOLCHAIN_SOURCE"), None | Some("env" | "cli"));
        let is_cargos = |name: &str| match name {
            "CARGO" | "OUT_DIR" | "RUST_RECURSION_COUNT" => true,
            "RUSTUP_TOOLCHAIN" | "RUSTUP_TOOLCHAIN_SOURCE" => !was_toolchain_asked_for,
            _ => name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"),
        };
        variables.retain(|name, _| !name.to_str().is_some_and(is_cargos));
    }
    variables
}

/// The command line, without the program's name and the hidden options.
pub fn own_arguments() -> Vec<OsString> {
    let skipped = if kit_program::own_option().is_some() { 2 } else { 1 };
    std::env::args_os().skip(skipped).filter(|word| !word.as_encoded_bytes().starts_with(OPTION.as_bytes())).collect()
}

fn as_text(arguments: &[OsString]) -> Result<Vec<String>> {
    let text = |word: &OsString| word.to_str().map(String::from);
    arguments.iter().map(text).collect::<Option<_>>().ok_or_else(|| Error::new("an argument is not UTF-8 text"))
}

/// Hands `arguments` to the `linked` command of `engine`, which builds the program first.
pub fn to_linked_command(
    project: &Project,
    engine: EngineId,
    build: &BuildOptions,
    arguments: &[OsString],
) -> Result<Exit> {
    let config = project.engine(engine);
    let EngineKind::Linked(command) = &config.kind else { unreachable!("only a linked engine takes a call") };
    let no_links = Links::default();
    let built = BuiltEngines::new(project, EngineSet::only(engine), &no_links, build)?;
    let program = built.spec(engine).arguments(command)?;
    let mut env = built.spec(engine).env.clone();
    env.set(PROGRAM_VARIABLE, links::own_program()?);
    // The other program takes the build lock itself.
    drop(built);

    let handover = Handover::new(())?;
    let _waiting = handover.announce_slow_start(&config.name);
    let HandoverResult { ending, exit } = handover.run(&env, program, &as_text(arguments)?, &config.name)?;
    exit.ok_or_else(|| {
        let message = format!("engine `{}`: its command never started parity {VERSION}", config.name);
        let error = project.document.error(command.span, message);
        if ending == RUST_FAILURE {
            return error.help(format!("it {ending}; fix the error that it printed above"));
        }
        let error = error.help(format!("it {ending}; it must build and run a program that calls `Parity::main`"));
        if ending == Ending::Code(Exit::NoVerdict as i32) {
            return error
                .more_help(format!("if it links an older version of `parity-runner`, change that to {VERSION}"));
        }
        error
    })
}

/// Hands this call to a new process of this same program, which links `engine` or was started by a kit that does.
pub fn to_own_program(project: &Project, engine: EngineId) -> Result<Exit> {
    let env = CommandEnv::of_project(project);
    let arguments = as_text(&own_arguments())?;
    let mut program = vec![links::own_program()?];
    program.extend(kit_program::own_option());
    let HandoverResult { ending, exit } =
        Handover::new(())?.run(&env, program, &arguments, project.engine_name(engine))?;
    exit.ok_or_else(|| Error::new(format!("this program {ending} before it called `Parity::main` again")))
}

/// The second program's side.
pub struct HandoverReceiver(PathBuf);

impl HandoverReceiver {
    /// `None` if this call wasn't handed over.
    pub fn from_arguments() -> Option<Self> {
        std::env::args_os().find_map(|word| Some(Self(word.to_str()?.strip_prefix(OPTION)?.into())))
    }

    pub fn in_folder(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// What the first program asked for.
    pub fn task<T: DeserializeOwned>(&self) -> Result<T> {
        self.message().map(|message| message.task)
    }

    fn message<T: DeserializeOwned>(&self) -> Result<HandoverMessage<T>> {
        require_same_version(VERSION, &fs::read_to_string(self.0.join(VERSION_FILE))?)?;
        serde_json::from_slice(&fs::read(self.0.join(MESSAGE_FILE))?).context(|| "can't read what was handed over")
    }

    /// Takes the first program's place.
    pub fn accept(&self) -> Result<()> {
        fs::write(self.0.join(STARTED_FILE), "")?;
        let message: HandoverMessage<serde::de::IgnoredAny> = self.message()?;
        environment::restore(message.environment.into_iter().collect());
        screen::keep_colours(message.colours);
        Ok(std::env::set_current_dir(message.folder)?)
    }

    pub fn write_result(&self, result: &impl Serialize) {
        _ = fs::write(self.0.join(RESULT_FILE), serde_json::to_vec(result).expect("plain data"));
    }
}
