//! Starts a child so that all that it starts can be found, and stops them all.

use std::collections::BTreeSet;
use std::fs::{DirEntry, Metadata};
use std::io::{self, PipeReader};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::process_list::{ProcessInfo, ProcessState, list_processes};
pub use crate::platform::common::{GRACE, Survivor, TerminalAccess};

/// Makes the child the root of a [`ProcessTree`].
pub fn isolate(command: &mut Command, terminal: TerminalAccess) {
    match terminal {
        TerminalAccess::Kept => {
            command.process_group(0);
        }
        // SAFETY: `setsid` may be called between `fork` and `exec`.
        TerminalAccess::Removed => unsafe {
            command.pre_exec(|| Ok(process::setsid().map(drop)?));
        },
    }
}

/// A child that was started with [`isolate`], and all that it has started.
#[derive(Clone, Debug)]
pub struct ProcessTree {
    root: i32,
    /// The inode of the pipe that it prints to, by which a daemon that has left it is still known.
    pipe: Option<u64>,
}

impl ProcessTree {
    pub fn new(root: u32, stdout: Option<&PipeReader>) -> io::Result<Self> {
        let pipe = stdout.and_then(|pipe| rustix::fs::fstat(pipe).ok()).map(|stat| stat.st_ino);
        Ok(Self { root: root as i32, pipe })
    }

    /// Whether its process group is empty. Ask only once the root has been waited for.
    pub fn has_ended(&self) -> bool {
        let Some(group) = Pid::from_raw(self.root) else { return true };
        while let Ok(Some(_)) = process::waitpgid(group, WaitOptions::NOHANG) {}
        process::test_kill_process_group(group) == Err(Errno::SRCH)
    }

    pub fn survivors(&self) -> Vec<Survivor> {
        let survivor =
            |process: ProcessInfo| Survivor { is_busy: process.state == ProcessState::Busy, name: process.name };
        living_family(|process| self.includes(process)).into_iter().map(survivor).collect()
    }

    pub fn stop(&self) {
        stop_family(|process| self.includes(process));
    }

    /// A daemon has left the tree by itself.
    pub fn leave_daemons(&self) {}

    fn includes(&self, process: &ProcessInfo) -> bool {
        process.id == self.root
            || process.group == self.root
            || (is_child_apart(process) && self.is_printed_to_by(process))
    }

    /// Only the writing end counts: any child has this process's end too, until it has started its program.
    fn is_printed_to_by(&self, process: &ProcessInfo) -> bool {
        let is_writing_end = |descriptor: DirEntry| {
            let is_the_pipe = |file: Metadata| file.file_type().is_fifo() && Some(file.ino()) == self.pipe;
            descriptor.path().metadata().is_ok_and(is_the_pipe)
                && descriptor.metadata().is_ok_and(|link| !link.permissions().readonly())
        };
        std::fs::read_dir(format!("/proc/{}/fd", process.id)).into_iter().flatten().flatten().any(is_writing_end)
    }
}

/// From now on, a descendant whose parent ends becomes this process's child, so that [`stop_children`] finds it.
/// Only Linux can do that.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    {
        _ = process::set_child_subreaper(Some(process::getpid()));
    }
}

/// Stops every tree that this process has started, and every orphan that it has adopted.
pub fn stop_children(trees: &[ProcessTree]) {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let has_no_child = matches!(process::waitid(WaitId::All, peek), Err(Errno::CHILD));
    if has_no_child && trees.is_empty() {
        return;
    }
    stop_family(|process| is_child_apart(process) || trees.iter().any(|tree| tree.root == process.group));
}

/// Whether [`stop_children`] would find anything to stop.
pub fn has_running_children(trees: &[ProcessTree]) -> bool {
    !living_family(|process| is_child_apart(process) || trees.iter().any(|tree| tree.root == process.group)).is_empty()
}

/// Lets the system forget the adopted orphans that have ended. The roots of `trees` are left to their owners.
pub fn forget_ended_orphans(trees: &[ProcessTree]) {
    for process in list_processes() {
        let is_root = trees.iter().any(|tree| tree.root == process.id);
        if process.state == ProcessState::Ended && is_child_apart(&process) && !is_root {
            _ = process::waitpid(Pid::from_raw(process.id), WaitOptions::NOHANG);
        }
    }
}

/// Whether it is this process's child, in another group. A linked engine's own children stay in this one.
fn is_child_apart(process: &ProcessInfo) -> bool {
    process.parent == std::process::id() as i32 && process.group != process::getpgrp().as_raw_pid()
}

/// The processes that `is_member` picks and their descendants, less those that have ended.
fn living_family(is_member: impl Fn(&ProcessInfo) -> bool) -> Vec<ProcessInfo> {
    let living = list_processes().into_iter().filter(|process| process.state != ProcessState::Ended);
    let (mut family, mut others): (Vec<_>, Vec<_>) = living.partition(is_member);
    let mut next = 0;
    while let Some(parent) = family.get(next).map(|member| member.id) {
        family.extend(others.extract_if(.., |process| process.parent == parent));
        next += 1;
    }
    family
}

/// Sends TERM to the family, and KILL to whatever is left of it after the grace.
///
/// What a process starts in order to clean up gets no TERM of its own, and has the rest of the grace.
fn stop_family(is_member: impl Fn(&ProcessInfo) -> bool) {
    let started = Instant::now();
    let mut seen = BTreeSet::new();
    let mut pause = Duration::from_micros(500);
    loop {
        let family = living_family(|process| is_member(process) || seen.contains(&process.id));
        // A process that even KILL doesn't end is stuck in the kernel, or is another user's.
        if family.is_empty() || started.elapsed() > 2 * GRACE {
            return;
        }
        let is_first_round = seen.is_empty();
        for member in &family {
            if is_first_round {
                send(member.id, Signal::TERM);
                send(member.id, Signal::CONT);
            } else if started.elapsed() > GRACE {
                send(member.id, Signal::KILL);
            }
            seen.insert(member.id);
        }
        std::thread::sleep(pause);
        pause = (2 * pause).min(Duration::from_millis(50));
    }
}

fn send(process: i32, signal: Signal) {
    if let Some(process) = Pid::from_raw(process) {
        _ = process::kill_process(process, signal);
    }
}

/// Asks one process to end, and waits until it has been waited for, for at most `limit`.
pub fn ask_to_end(process: u32, limit: Duration) {
    let started = Instant::now();
    send(process as i32, Signal::TERM);
    let exists = || Pid::from_raw(process as i32).is_some_and(|process| process::test_kill_process(process).is_ok());
    while exists() && started.elapsed() < limit {
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn is_root() -> bool {
    process::geteuid().is_root()
}

/// The ids of this process's parent, of its parent, and so on.
pub fn ancestors() -> Vec<u32> {
    let processes = list_processes();
    let parent_of = |id: &i32| processes.iter().find(|process| process.id == *id).map(|process| process.parent);
    let line = std::iter::successors(parent_of(&(std::process::id() as i32)), parent_of);
    line.take(processes.len()).map(|id| id as u32).collect()
}

/// The name of the signal that ended a process, such as `SIGSEGV`.
pub fn ending_signal(status: ExitStatus) -> Option<String> {
    status.signal().map(|signal| signal_hook::low_level::signal_name(signal).unwrap_or("a signal").into())
}
