//! Starts a child so that all that it starts can be found, and stops them all.

use std::io::{self, PipeReader};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, NTSTATUS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SET_QUOTA, PROCESS_SUSPEND_RESUME, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE,
};

use super::handles::{check, owned, wait_for};
use super::job::JobObject;
use super::process_list::list_processes;
use super::streams::keep_from_children;
pub use crate::platform::common::{GRACE, Survivor, TerminalAccess};

/// How long a process is watched, to see whether it computes. Its clock moves every 16 ms.
const WATCH_TIME: Duration = Duration::from_millis(100);

// The standard library keeps a child's first thread to itself, so `ResumeThread` can't be used.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Makes the child wait for [`ProcessTree::new`], and leaves Ctrl-C to this process.
///
/// Every child keeps the console. Without one, each program that it starts would open a window.
pub fn isolate(command: &mut Command, _terminal: TerminalAccess) {
    keep_from_children();
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
}

/// A child that was started with [`isolate`], and all that it has started.
#[derive(Clone, Debug)]
pub struct ProcessTree {
    job: Arc<JobObject>,
    is_released: Arc<AtomicBool>,
}

impl ProcessTree {
    /// The root runs only once it is in the job, so it can start nothing outside it.
    pub fn new(root: u32, _stdout: Option<&PipeReader>) -> io::Result<Self> {
        let process = open(root, PROCESS_SET_QUOTA | PROCESS_TERMINATE | PROCESS_SUSPEND_RESUME)?;
        let job = JobObject::new()?;
        job.add(&process)?;
        // SAFETY: the handle is open.
        let status = unsafe { NtResumeProcess(process.as_raw_handle()) };
        if status < 0 {
            return Err(io::Error::other(format!("can't resume the process: status {status:#x}")));
        }
        Ok(Self { job: job.into(), is_released: Arc::default() })
    }

    fn members(&self) -> Vec<u32> {
        if self.is_released.load(Ordering::SeqCst) { Vec::new() } else { self.job.members() }
    }

    pub fn has_ended(&self) -> bool {
        self.members().is_empty()
    }

    pub fn survivors(&self) -> Vec<Survivor> {
        let members = self.members();
        let mut living = list_processes();
        living.retain(|process| members.contains(&process.id));
        let before: Vec<_> = living.iter().map(|process| processor_time(process.id).ok()).collect();
        std::thread::sleep(WATCH_TIME);
        let mut survivors = Vec::new();
        for (process, before) in living.into_iter().zip(before) {
            survivors.push(Survivor { is_busy: processor_time(process.id).ok() != before, name: process.name });
        }
        survivors
    }

    /// Windows has no way to ask a process to end, so they are killed. Their files are closed once this returns.
    pub fn stop(&self) {
        let members = self.members();
        if members.is_empty() {
            return;
        }
        let processes: Vec<_> = members.into_iter().flat_map(|id| open(id, PROCESS_SYNCHRONIZE)).collect();
        self.job.kill();
        let started = Instant::now();
        for process in &processes {
            wait_for(process, GRACE.saturating_sub(started.elapsed()));
        }
    }

    /// A daemon can't leave a job, so all that is left of the tree is taken for one.
    pub fn leave_daemons(&self) {
        self.is_released.store(self.job.release().is_ok(), Ordering::SeqCst);
    }
}

fn open(process: u32, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call has no pointers.
    unsafe { owned(OpenProcess(rights, 0, process)) }
}

fn processor_time(process: u32) -> io::Result<[u32; 2]> {
    let process = open(process, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a time.
    check(unsafe { GetProcessTimes(process.as_raw_handle(), &mut created, &mut ended, &mut kernel, &mut user) })?;
    Ok([kernel.dwLowDateTime, user.dwLowDateTime])
}

/// A process whose parent has ended stays in its tree, so there are no orphans.
pub fn adopt_orphans() {}

pub fn forget_ended_orphans(_trees: &[ProcessTree]) {}

/// Stops every tree that this process has started.
pub fn stop_children(trees: &[ProcessTree]) {
    trees.iter().for_each(ProcessTree::stop);
}

/// Whether [`stop_children`] would find anything to stop.
pub fn has_running_children(trees: &[ProcessTree]) -> bool {
    trees.iter().any(|tree| !tree.has_ended())
}

/// Waits for one process to end, for at most `limit`. It shares the console, so the interrupt has reached it too.
pub fn ask_to_end(process: u32, limit: Duration) {
    if let Ok(process) = open(process, PROCESS_SYNCHRONIZE) {
        wait_for(&process, limit);
    }
}

pub fn is_root() -> bool {
    false
}

/// The ids of this process's parent, of its parent, and so on.
pub fn ancestors() -> Vec<u32> {
    let processes = list_processes();
    let parent_of = |id: &u32| processes.iter().find(|process| process.id == *id).map(|process| process.parent);
    std::iter::successors(parent_of(&std::process::id()), parent_of).take(processes.len()).collect()
}

/// What ended a process that crashed. Windows gives the code of the exception in the place of an exit code.
pub fn ending_signal(status: ExitStatus) -> Option<String> {
    let code = status.code()? as u32;
    let name = match code {
        0x8000_0003 => "a breakpoint",
        0xc000_0005 => "an access violation",
        0xc000_001d => "an illegal instruction",
        0xc000_0094 => "a division by zero",
        0xc000_00fd => "a stack overflow",
        0xc000_0135 => "a missing DLL",
        0xc000_013a => "Ctrl-C",
        0xc000_0409 => "an abort",
        0xc000_0000..=0xc0ff_ffff => "an exception",
        // .NET's, C++'s under Microsoft's compiler, and C++'s under GCC.
        0xe043_4352 | 0xe06d_7363 | 0x2047_4343 => "an exception that nothing caught",
        _ => return None,
    };
    Some(format!("{name} ({code:#010X})"))
}
