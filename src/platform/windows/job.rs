//! A Job Object: a set of processes that every process which they start joins, and can't leave.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};

use super::handles::{check, owned};

/// As many processes as are listed. A job that has more is still stopped whole.
const MOST_LISTED: usize = 1024;
const KILLED_CODE: u32 = 1;

#[derive(Debug)]
pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
struct ProcessIdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl JobObject {
    /// Its processes end with this one, however that ends. One that crashes shows no dialog.
    pub fn new() -> io::Result<Self> {
        // SAFETY: neither attributes nor a name are needed.
        let job = Self(unsafe { owned(CreateJobObjectW(null(), null())) }?);
        job.set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)?;
        Ok(job)
    }

    /// Lets its processes outlive this one.
    pub fn release(&self) -> io::Result<()> {
        self.set_limits(0)
    }

    fn set_limits(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let size = size_of_val(&limits) as u32;
        let class = JobObjectExtendedLimitInformation;
        // SAFETY: the structure is the one for that class, and its size is given.
        check(unsafe { SetInformationJobObject(self.0.as_raw_handle(), class, (&raw const limits).cast(), size) })
    }

    pub fn add(&self, process: &OwnedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    /// The ids of its processes that haven't ended.
    pub fn members(&self) -> Vec<u32> {
        let mut list = ProcessIdList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        let size = size_of_val(&list) as u32;
        let class = JobObjectBasicProcessIdList;
        // SAFETY: the structure is the one for that class, and its size is given.
        unsafe { QueryInformationJobObject(self.0.as_raw_handle(), class, (&raw mut list).cast(), size, null_mut()) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// Starts to end all its processes.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), KILLED_CODE) };
    }
}
