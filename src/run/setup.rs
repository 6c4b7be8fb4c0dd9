//! A suite's `setup`, from its first step until the suite ends.

use std::sync::Arc;

use crate::engine::command_env::CommandEnv;
use crate::engine::runtimes;
use crate::engine::step::Step;
use crate::error::Result;
use crate::process::child::Child;
use crate::process::cleanup;
use crate::project::Project;
use crate::project::command::Steps;
use crate::project::document::At;
use crate::project::lock::{Access, Lock, LockGuard};
use crate::project::words::Words;
use crate::suite::Suite;

/// Dropping it stops every child of this process, so no engine may be running then.
pub struct ActiveSetup {
    pub suite: Arc<str>,
    /// The steps, with any services that they have started.
    steps: Vec<Child>,
    _locks: Vec<LockGuard>,
}

impl ActiveSetup {
    pub fn start(project: &Project, suite: &Suite, setup: &At<Steps>) -> Result<Self> {
        let locate = |error| suite.document.locate(setup.span, error);
        let _locks = take_turn(project, suite).map_err(locate)?;
        let mut active = Self { suite: suite.name.clone(), steps: Vec::new(), _locks };
        let env = CommandEnv::of_project(project);
        let step = Step { project, env: &env, what: "`setup`", log_name: &format!("setup-{}", suite.name) };
        for command in &setup.commands {
            let started = Words::new(command).and_then(|words| step.run(&env.fill(&words)?));
            active.steps.push(started.map_err(|error| locate(setup.advise(error)))?);
        }
        runtimes::drop_python_bytecode(project);
        Ok(active)
    }
}

/// Another run's setup could write the same files. A setup may call parity, but not for its own suite.
fn take_turn(project: &Project, suite: &Suite) -> Result<Vec<LockGuard>> {
    let mut locks = Vec::new();
    let any_setup = Lock::new(&project.state, "setup");
    if !any_setup.is_held_by_caller() {
        locks.push(any_setup.acquire(Access::Exclusive, "is running a suite with a `setup`")?);
    }
    let name = format!("setup-{}", &blake3::hash(suite.name.as_bytes()).to_hex()[..16]);
    locks.push(Lock::new(&project.state, &name).acquire(Access::Exclusive, "is running this same `setup`")?);
    Ok(locks)
}

impl Drop for ActiveSetup {
    fn drop(&mut self) {
        cleanup::stop_all_children();
    }
}
