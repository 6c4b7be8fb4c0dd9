//! Lists the processes of this machine.

use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};

use super::handles::owned;

/// One process, as it was when the list was made.
pub struct ProcessInfo {
    pub id: u32,
    pub parent: u32,
    /// The name of its program.
    pub name: String,
}

pub fn list_processes() -> Vec<ProcessInfo> {
    let mut processes = Vec::new();
    // SAFETY: the call has no pointers.
    let Ok(snapshot) = (unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)) }) else { return processes };
    let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    // SAFETY: the snapshot is open, and the entry says how large it is.
    let mut has_entry = unsafe { Process32FirstW(snapshot.as_raw_handle(), &mut entry) } != 0;
    while has_entry {
        let name = entry.szExeFile.split(|&unit| unit == 0).next().unwrap_or_default();
        processes.push(ProcessInfo {
            id: entry.th32ProcessID,
            parent: entry.th32ParentProcessID,
            name: String::from_utf16_lossy(name),
        });
        // SAFETY: as above.
        has_entry = unsafe { Process32NextW(snapshot.as_raw_handle(), &mut entry) } != 0;
    }
    processes
}
