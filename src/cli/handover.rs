//! Hands a call to the program that links an engine, which is itself a whole `parity`.
//!
//! That program's exit code can't be trusted: it may be cargo's, or an engine's `exit(0)`. So the two share a
//! file, in which the second says that it has started and then gives its verdict.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::context::Context;
use crate::engine::cleanup::{self, Litter, TempFolder};
use crate::engine::prepare::{self, Built};
use crate::engine::process::describe;
use crate::error::{Context as _, Error, Exit, Result};
use crate::project::{EngineSet, Project};
use crate::report::screen;

const VARIABLE: &str = "PARITY_HANDOVER";
const STARTED: &str = "started";
const SLOW_START: Duration = Duration::from_secs(3);

/// What the second program needs in order to stand where the first stood.
#[derive(Serialize, Deserialize)]
struct Letter {
    folder: PathBuf,
    /// The variables that the engine's `env` changed for the build, as they were before.
    env: Vec<(String, Option<String>)>,
}

pub fn own_arguments() -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}

pub fn hand_over(context: &Context, project: &Project, engine: usize, arguments: &[OsString]) -> Result<Exit> {
    let built = Built::new(project, EngineSet::from_iter([engine]), context.workshop())?;
    let recipe = built.recipe(engine).expect("it was just built");
    let linked = recipe.config.linked.as_ref().expect("a linked engine");
    let (words, surroundings) = (prepare::arguments(recipe, linked)?, &recipe.surroundings);

    let folder = TempFolder::new()?;
    let file = folder.path().join("handover");
    let env = surroundings.own_env.iter().map(|(name, _)| (name.clone(), std::env::var(name).ok())).collect();
    fs::write(&file, serde_json::to_vec(&Letter { folder: context.here.clone(), env }).context(|| "can't hand over")?)?;
    let all = words[1..].iter().map(OsString::from).chain(arguments.iter().cloned());
    let command = duct::cmd(surroundings.find(&words[0])?, all).dir(&surroundings.folder).env(VARIABLE, &file);
    let command = surroundings.own_env.iter().fold(command, |command, (name, value)| command.env(name, value));
    let (name, no_verdict) = (recipe.name, recipe.locate(linked.span, Error::new("its command never started parity")));
    // The other program takes the build lock itself.
    drop(built);

    let status = {
        let _waiting = announce_slow_start(name, file.clone());
        run_to_end(&command)?
    };
    match fs::read_to_string(&file)?.as_str() {
        "0" if status.success() => Ok(Exit::Holds),
        "2" => Ok(Exit::NoVerdict),
        "1" => Ok(Exit::Fails),
        "0" | STARTED => {
            screen::notice(&format!("the program that links `{name}` {} before the run was over", describe(status)));
            Ok(Exit::Fails)
        }
        _ => Err(no_verdict
            .help(format!("it {}; it must build and run a program that calls `Parity::main`", describe(status)))),
    }
}

/// `cargo run --quiet` can build for minutes in silence. Dropping the result calls the notice off.
fn announce_slow_start(name: &str, file: PathBuf) -> Sender<()> {
    let (waiting, over) = mpsc::channel();
    let notice = format!("waiting for `{name}` to build and start");
    std::thread::spawn(move || {
        let is_unread = || fs::read(file).is_ok_and(|text| serde_json::from_slice::<Letter>(&text).is_ok());
        if over.recv_timeout(SLOW_START) == Err(RecvTimeoutError::Timeout) && is_unread() {
            screen::notice(&notice);
        }
    });
    waiting
}

/// Runs another `parity` on this terminal, and passes on any signal that ends this one.
pub fn run_to_end(command: &duct::Expression) -> Result<std::process::ExitStatus> {
    let (handle, _listed) = cleanup::listed(|| {
        let handle = command.unchecked().start()?;
        let litter = Litter::Runner(handle.pids()[0] as i32);
        Ok((handle, litter))
    })?;
    let status = handle.wait()?.status;
    cleanup::hold_if_ending();
    Ok(status)
}

pub struct Receipt(PathBuf);

/// If this call was handed over, takes it up.
pub fn accept() -> Option<Receipt> {
    let file = PathBuf::from(std::env::var_os(VARIABLE)?);
    let Letter { folder, env } = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
    std::env::set_current_dir(folder).ok()?;
    for (name, value) in env {
        // SAFETY: this is the start of `Parity::main`, which is documented to come before any other thread.
        unsafe { value.map_or_else(|| std::env::remove_var(&name), |value| std::env::set_var(&name, value)) }
    }
    fs::write(&file, STARTED).ok().map(|()| Receipt(file))
}

impl Receipt {
    pub fn sign(&self, exit: Exit) {
        _ = fs::write(&self.0, (exit as u8).to_string());
    }
}
