//! A child process. Dropping it stops it, and whatever it started.

use std::fmt::{self, Display};
use std::io::{self, PipeReader, PipeWriter};
use std::process::ExitStatus;
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use duct::Expression;
use serde::{Deserialize, Serialize};

use super::cleanup::{self, Registration, Resource};
use crate::platform::pipes::{self, NEW_PIPES_CAN_LEAK, PipeFeeder};
use crate::platform::processes::{self, ProcessTree, Survivor, TerminalAccess};

/// Held for reading while a child starts.
static STARTING: RwLock<()> = RwLock::new(());

/// A pipe that this process reads from.
pub fn incoming_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _no_child_starts = NEW_PIPES_CAN_LEAK.then(|| STARTING.write());
    pipes::incoming_pipe()
}

/// A pipe that this process writes to.
pub fn outgoing_pipe() -> io::Result<(PipeReader, PipeFeeder)> {
    let _no_child_starts = NEW_PIPES_CAN_LEAK.then(|| STARTING.write());
    let (reader, writer) = io::pipe()?;
    Ok((reader, PipeFeeder::new(writer)?))
}

/// How a process ended.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Code(i32),
    Signal(String),
}

impl Ending {
    pub const SUCCESS: Self = Self::Code(0);
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        match processes::ending_signal(status) {
            Some(signal) => Self::Signal(signal),
            None => Self::Code(status.code().expect("it has ended by itself")),
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => write!(f, "was killed by {signal}"),
        }
    }
}

pub struct Child {
    handle: duct::Handle,
    tree: ProcessTree,
    _registration: Registration,
}

impl Child {
    /// `stdout` is this process's end of the pipe that the child prints to, if it has one.
    pub fn start(command: &Expression, terminal: TerminalAccess, stdout: Option<&PipeReader>) -> io::Result<Self> {
        let command = command.unchecked().before_spawn(move |command| {
            processes::isolate(command, terminal);
            Ok(())
        });
        let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
        let ((handle, tree), _registration) = cleanup::register(|| {
            let handle = command.start()?;
            let tree = ProcessTree::new(handle.pids()[0], stdout).inspect_err(|_| _ = handle.kill())?;
            Ok(((handle, tree.clone()), Resource::Processes(tree)))
        })?;
        Ok(Self { handle, tree, _registration })
    }

    /// `None` while it runs.
    pub fn ending(&self) -> io::Result<Option<Ending>> {
        let ending = self.handle.try_wait()?.map(|output| output.status.into());
        cleanup::wait_if_interrupted();
        Ok(ending)
    }

    /// Like [`Self::ending`], after waiting up to `limit` for it to end.
    pub fn wait(&self, limit: Duration) -> io::Result<Option<Ending>> {
        let started = Instant::now();
        let mut pause = Duration::from_micros(10);
        loop {
            let ending = self.ending()?;
            if ending.is_some() || started.elapsed() >= limit {
                return Ok(ending);
            }
            std::thread::sleep(pause);
            pause = (2 * pause).min(Duration::from_millis(2));
        }
    }

    /// The processes of its tree that haven't ended.
    pub fn survivors(&self) -> Vec<Survivor> {
        self.tree.survivors()
    }

    /// Whether any that it started is still in its group. Ask only once it has ended.
    pub fn has_children_left(&self) -> bool {
        !self.tree.has_ended()
    }

    /// Drops it, but lets the daemons that it started go on. Call it only once it has ended.
    pub fn leave_daemons(self) {
        self.tree.leave_daemons();
    }

    /// Stops its whole tree, and the daemons that still hold its stdout.
    pub fn stop(&self) {
        self.tree.stop();
        _ = self.handle.try_wait();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let has_exited = matches!(self.handle.try_wait(), Ok(Some(_)));
        if !has_exited || !self.tree.has_ended() {
            self.stop();
        }
        cleanup::forget_ended_orphans();
    }
}

/// Runs another `parity` on this terminal, and passes on any interrupt that ends this one.
pub fn run_other_parity(command: &Expression) -> io::Result<Ending> {
    let (handle, _registration) = cleanup::register(|| {
        let handle = command.unchecked().start()?;
        let resource = Resource::OtherParity(handle.pids()[0]);
        Ok((handle, resource))
    })?;
    let status = handle.wait()?.status;
    cleanup::wait_if_interrupted();
    Ok(status.into())
}
