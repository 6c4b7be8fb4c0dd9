//! What the standard library can't say of a file on every system.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_ADD_FILE, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FILE_TYPE_DISK, FileBasicInfo, GetFileInformationByHandle,
    GetFileInformationByHandleEx, GetFileType,
};

use super::handles::check;
use super::paths::RealPath;
pub use crate::platform::common::FileStamp;

/// The start of 1970 in Windows's time, which counts steps of 100 ns from 1601.
const UNIX_EPOCH: u64 = 116_444_736_000_000_000;
/// A virus scanner or an indexer holds a new file open for a moment.
const TIME_TO_RENAME: Duration = Duration::from_secs(2);
const RENAME_PAUSE: Duration = Duration::from_millis(20);

impl FileStamp {
    /// `metadata` is that of `path`, or of the link there.
    pub fn of(path: &Path, metadata: &Metadata) -> Self {
        let flags = if metadata.is_symlink() { FILE_FLAG_OPEN_REPARSE_POINT } else { 0 };
        let file = open(path, FILE_READ_ATTRIBUTES, flags).ok();
        let inode = file.as_ref().and_then(|file| FileIdentity::of(file).ok()).map_or(0, |file| file.index);
        // FAT keeps no time of change.
        let changed = file.and_then(|file| change_time(&file).ok()).filter(|&time| time > 0);
        let changed = changed.unwrap_or(metadata.last_write_time());
        Self { inode, len: metadata.len(), changed: changed.saturating_sub(UNIX_EPOCH).saturating_mul(100) }
    }

    /// `None` if there is no such file.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self::of(path, &metadata))
    }
}

/// Opens a file or a folder.
fn open(path: &Path, rights: u32, flags: u32) -> io::Result<File> {
    File::options().access_mode(rights).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | flags).open(path)
}

fn change_time(file: &File) -> io::Result<u64> {
    let mut times = FILE_BASIC_INFO::default();
    let size = size_of_val(&times) as u32;
    // SAFETY: the structure is the one for that class, and its size is given.
    check(unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size) })?;
    Ok(times.ChangeTime as u64)
}

/// The same for one file under all its names.
#[derive(PartialEq)]
pub(super) struct FileIdentity {
    volume: u32,
    index: u64,
}

impl FileIdentity {
    pub fn of(file: &File) -> io::Result<Self> {
        let mut about = BY_HANDLE_FILE_INFORMATION::default();
        // SAFETY: the handle is open.
        unsafe {
            if GetFileType(file.as_raw_handle()) != FILE_TYPE_DISK {
                return Err(io::Error::other("it is a pipe or a device"));
            }
            check(GetFileInformationByHandle(file.as_raw_handle(), &mut about))?;
        }
        let index = u64::from(about.nFileIndexHigh) << 32 | u64::from(about.nFileIndexLow);
        Ok(Self { volume: about.dwVolumeSerialNumber, index })
    }

    pub fn at(path: &Path) -> io::Result<Self> {
        Self::of(&open(path, FILE_READ_ATTRIBUTES, 0)?)
    }
}

/// Whether the two are one file, under whatever names.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    FileIdentity::at(one).is_ok_and(|one| FileIdentity::at(other).is_ok_and(|other| one == other))
}

/// Reads at `offset` wherever the file's own cursor is, so that threads can share the file.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// Writes at `offset` wherever the file's own cursor is.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<usize> {
    file.seek_write(bytes, offset)
}

/// Windows refuses while another program has either file open, so this waits a little for it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        matches!(error.raw_os_error().map(|code| code as u32), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) && started.elapsed() < TIME_TO_RENAME => std::thread::sleep(RENAME_PAUSE),
            renamed => return renamed,
        }
    }
}

pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    if name.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, name)
    } else {
        std::os::windows::fs::symlink_file(target, name)
    }
}

pub fn is_writable(folder: &Path) -> bool {
    open(folder, FILE_ADD_FILE, 0).is_ok()
}

/// A lasting folder in the temporary one, which on Windows is each user's own.
pub fn private_temp_folder() -> io::Result<PathBuf> {
    let folder = std::env::temp_dir().join("parity-user");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Windows has no stand-ins for compilers.
pub fn real_compiler_query(_program: &Path) -> Option<[&'static str; 2]> {
    None
}

/// Whether `path`, which has no links, is the system's own or a folder that every program writes in.
pub fn is_system_path(path: &Path) -> bool {
    let trees = ["SystemRoot", "ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(std::env::var_os);
    let mut trees = trees.flat_map(|tree| Path::new(&tree).real_path());
    path.parent().is_none() || is_same_file(path, &std::env::temp_dir()) || trees.any(|tree| path.starts_with(tree))
}
