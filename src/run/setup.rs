//! A suite's `setup`, from its first step until the suite ends.

use super::kept::{self, KeptSetup, SetupRun};
use crate::engine::command_env::CommandEnv;
use crate::engine::runtimes;
use crate::engine::step::Step;
use crate::error::Result;
use crate::notice;
use crate::platform::processes;
use crate::process::child::Child;
use crate::process::cleanup;
use crate::project::Project;
use crate::project::lock::{Access, Lock, LockGuard};
use crate::project::words::Words;
use crate::suite::Suite;

/// Which files a suite's cases get from its `setup`.
#[derive(Clone, Copy, PartialEq)]
pub enum SetupFiles {
    Fresh,
    /// Those of the suite's last run, if that failed.
    OfFailedRun,
}

/// Dropping it stops every child of this process, so no engine may be running then.
pub struct ActiveSetup {
    /// The steps, with any services that they have started.
    steps: Vec<Child>,
    /// `None` if the files are those of an earlier run.
    fresh: Option<SetupRun>,
    _locks: Vec<LockGuard>,
}

impl ActiveSetup {
    /// `prepare` is called before the steps, unless they needn't run.
    pub fn start(
        project: &Project,
        suite: &Suite,
        files: SetupFiles,
        prepare: impl FnOnce() -> Result<()>,
    ) -> Result<Self> {
        let setup = suite.setup.as_ref().expect("the suite has a setup");
        let locate = |error| suite.document.locate(setup.span, error);
        let _locks = take_turn(project, suite).map_err(locate)?;
        let mut active = Self { steps: Vec::new(), fresh: None, _locks };
        let env = CommandEnv::of_project(project);
        let fill = |command| env.fill(&Words::new(command)?).map_err(|error| setup.advise(error));
        let commands = setup.commands.iter().map(fill).collect::<Result<Vec<_>>>().map_err(locate)?;
        let kept = if files == SetupFiles::OfFailedRun { KeptSetup::find(project, suite, &commands) } else { None };
        if kept.as_ref().is_some_and(|kept| kept.is_in_place(project)) {
            say_reused(suite);
            return Ok(active);
        }

        prepare()?;
        processes::adopt_orphans();
        let started = kept::next_file_time(project)?;
        let step = Step { project, env: &env, what: "`setup`", log_name: &format!("setup-{}", suite.name) };
        for arguments in &commands {
            active.steps.push(step.run(arguments).map_err(|error| locate(setup.advise(error)))?);
        }
        runtimes::drop_python_bytecode(project);
        match kept {
            Some(kept) => {
                if kept.put_back(project, suite, started)? {
                    say_reused(suite);
                }
                kept::note_setup_ended(project)?;
            }
            None => {
                let during = started..kept::note_setup_ended(project)?;
                active.fresh = Some(SetupRun { commands, during, has_services: cleanup::has_running_children() });
            }
        }
        Ok(active)
    }

    /// Keeps what it wrote for `diff` and `show`. That is a convenience, so it doesn't change the verdict if it fails.
    pub fn keep_files(&self, project: &Project, suite: &Suite) {
        if let Some(run) = &self.fresh
            && KeptSetup::keep(project, suite, run).is_err()
        {
            kept::forget(project, suite);
        }
    }
}

fn say_reused(suite: &Suite) {
    notice::say(&format!("reusing what `setup` wrote when `{}` last failed; the next run writes it anew", suite.name));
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
