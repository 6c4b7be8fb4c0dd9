//! A child in a process group of its own, so that stopping it also stops whatever it started.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::ExitStatus;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use duct::Expression;

use super::cleanup::{self, Listed, Litter};

/// How often a running engine is checked against its limits.
pub const TICK: Duration = Duration::from_millis(25);

/// macOS can't open a pipe and mark it close-on-exec in one step, so no child may start in between.
static STARTING: RwLock<()> = RwLock::new(());

pub fn pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    let _alone = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    io::pipe()
}

pub fn set_flag(file: &impl AsRawFd, flag: i32) -> io::Result<()> {
    // SAFETY: the descriptor is open, and the call touches no memory.
    if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, flag) } < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Dropping it kills the whole group.
pub struct Process {
    handle: duct::Handle,
    pub group: i32,
    _listed: Listed,
}

impl Process {
    pub fn start(command: &Expression) -> io::Result<Self> {
        let command = command.unchecked().before_spawn(|command| {
            command.process_group(0);
            Ok(())
        });
        let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
        let ((handle, group), _listed) = cleanup::listed(|| {
            let handle = command.start()?;
            let group = handle.pids()[0] as i32;
            Ok(((handle, group), Litter::Group(group)))
        })?;
        Ok(Self { handle, group, _listed })
    }

    pub fn status(&self) -> io::Result<Option<ExitStatus>> {
        let status = self.handle.try_wait()?.map(|output| output.status);
        cleanup::hold_if_ending();
        Ok(status)
    }

    pub fn wait(&self) -> io::Result<ExitStatus> {
        let status = self.handle.wait()?.status;
        cleanup::hold_if_ending();
        Ok(status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !matches!(self.handle.try_wait(), Ok(Some(_))) {
            cleanup::kill_group(self.group);
            _ = self.handle.kill();
            _ = self.handle.wait();
        }
    }
}

/// "exited with code 3", "was killed by SIGSEGV".
pub fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with code {code}"),
        (_, signal) => {
            format!("was killed by {}", signal.and_then(signal_hook::low_level::signal_name).unwrap_or("a signal"))
        }
    }
}
