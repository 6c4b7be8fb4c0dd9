//! This process's own standard output and error.

use std::fs::{File, Metadata};
use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::sync::OnceLock;

use super::files::is_same_inode;

static ORIGINAL_STDOUT: OnceLock<OwnedFd> = OnceLock::new();

fn original_stdout() -> &'static OwnedFd {
    ORIGINAL_STDOUT.get_or_init(|| io::stdout().as_fd().try_clone_to_owned().expect("stdout can be duplicated"))
}

/// The standard output that the process started with. It goes around the standard library's lock, which a linked
/// engine that hangs may hold for ever.
pub fn stdout() -> File {
    original_stdout().try_clone().expect("stdout can be duplicated").into()
}

/// [`stdout`], for text that a terminal may have to show.
pub fn stdout_for_text() -> Box<dyn Write + Send> {
    Box::new(stdout())
}

/// Sends whatever is printed from now on into `pipe`, unless it is printed through [`stdout`].
pub fn divert_stdout(pipe: &PipeWriter) -> io::Result<()> {
    original_stdout();
    Ok(rustix::stdio::dup2_stdout(pipe)?)
}

/// Writes out what Rust's and C's standard output hold back.
pub fn flush_stdout() {
    _ = io::stdout().flush();
    // SAFETY: a null pointer stands for every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Whether this process's own output goes to that file, as under `parity run > log`.
pub fn is_own_output(_path: &Path, file: &Metadata) -> bool {
    static STREAMS: OnceLock<Vec<Metadata>> = OnceLock::new();
    let streams = STREAMS.get_or_init(|| {
        let stderr = io::stderr().as_fd().try_clone_to_owned().map(File::from);
        [Ok(stdout()), stderr].into_iter().flatten().flat_map(|stream| stream.metadata()).collect()
    });
    streams.iter().any(|stream| is_same_inode(stream, file))
}

/// Writes to standard error with no lock and no allocation, so that a signal handler may call it.
pub fn write_stderr_unlocked(text: &str) {
    _ = rustix::io::write(rustix::stdio::stderr(), text.as_bytes());
}
