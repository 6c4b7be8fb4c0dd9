//! This process's own standard output and error.

use std::fs::{File, Metadata};
use std::io::{self, PipeWriter, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::{Once, OnceLock};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Storage::FileSystem::WriteFile;
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};

use super::console::ConsoleWriter;
use super::files::FileIdentity;
use super::handles::check;

const STDOUT_DESCRIPTOR: i32 = 1;

static ORIGINAL_STDOUT: OnceLock<OwnedHandle> = OnceLock::new();

fn original_stdout() -> &'static OwnedHandle {
    ORIGINAL_STDOUT.get_or_init(|| io::stdout().as_handle().try_clone_to_owned().expect("stdout can be duplicated"))
}

/// The standard output that the process started with. It goes around the standard library's lock, which a linked
/// engine that hangs may hold for ever.
pub fn stdout() -> File {
    original_stdout().try_clone().expect("stdout can be duplicated").into()
}

/// [`stdout`], for text that a terminal may have to show.
pub fn stdout_for_text() -> Box<dyn Write + Send> {
    match ConsoleWriter::new(stdout()) {
        Ok(console) => Box::new(console),
        Err(file) => Box::new(file),
    }
}

/// Sends whatever is printed from now on into `pipe`, unless it is printed through [`stdout`].
pub fn divert_stdout(pipe: &PipeWriter) -> io::Result<()> {
    original_stdout();
    let handle = pipe.try_clone()?.into_raw_handle();
    // SAFETY: the C library takes the handle over, and keeps its copy open for good.
    unsafe {
        let descriptor = libc::open_osfhandle(handle as isize, libc::O_BINARY);
        if descriptor < 0 || libc::dup2(descriptor, STDOUT_DESCRIPTOR) < 0 {
            return Err(io::Error::other("can't divert stdout"));
        }
        libc::close(descriptor);
        check(SetStdHandle(STD_OUTPUT_HANDLE, libc::get_osfhandle(STDOUT_DESCRIPTOR) as HANDLE))
    }
}

/// A child gets every handle that can be inherited, so a daemon would hold the pipe of `parity run | more` open.
pub(super) fn keep_from_children() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            // SAFETY: the call has no pointers.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
    });
}

/// Writes out what Rust's and C's standard output hold back.
pub fn flush_stdout() {
    _ = io::stdout().flush();
    // SAFETY: a null pointer stands for every open stream.
    unsafe { libc::fflush(null_mut()) };
}

/// Whether this process's own output goes to that file, as under `parity run > log`.
pub fn is_own_output(path: &Path, metadata: &Metadata) -> bool {
    static STREAMS: OnceLock<Vec<FileIdentity>> = OnceLock::new();
    let streams = STREAMS.get_or_init(|| {
        let stderr = io::stderr().as_handle().try_clone_to_owned().map(File::from);
        [Ok(stdout()), stderr].into_iter().flatten().flat_map(|stream| FileIdentity::of(&stream)).collect()
    });
    !streams.is_empty() && metadata.is_file() && FileIdentity::at(path).is_ok_and(|file| streams.contains(&file))
}

/// Writes to standard error with no lock and no allocation, so that a signal handler may call it.
pub fn write_stderr_unlocked(text: &str) {
    let mut written = 0;
    // SAFETY: the length of the text is given.
    unsafe { WriteFile(io::stderr().as_raw_handle(), text.as_ptr(), text.len() as u32, &mut written, null_mut()) };
}
