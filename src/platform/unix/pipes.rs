//! Waits on several pipes at once.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

/// Whether a child that starts while a pipe is being opened could inherit it. macOS can't open one close-on-exec.
pub const NEW_PIPES_CAN_LEAK: bool = cfg!(target_os = "macos");

/// Makes reads and writes on this end give `WouldBlock` in place of waiting. The other end is not affected.
pub fn never_block(end: &impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(end, true)?)
}

/// Which of a child's pipes can be used without waiting. One that has been closed at the other end can.
#[derive(Clone, Copy, Default)]
pub struct ReadyPipes {
    pub stdin: bool,
    pub stdout: bool,
    pub stderr: bool,
}

/// Waits until one of the pipes is ready, for at most `limit`.
pub fn wait_for_pipes(
    stdin: Option<&PipeWriter>,
    stdout: Option<&PipeReader>,
    stderr: Option<&PipeReader>,
    limit: Duration,
) -> io::Result<ReadyPipes> {
    let ends: [(Option<BorrowedFd>, PollFlags); 3] = [
        (stdin.map(AsFd::as_fd), PollFlags::OUT),
        (stdout.map(AsFd::as_fd), PollFlags::IN),
        (stderr.map(AsFd::as_fd), PollFlags::IN),
    ];
    let mut entries = Vec::with_capacity(ends.len());
    for (end, events) in ends {
        if let Some(end) = end {
            entries.push(PollFd::from_borrowed_fd(end, events));
        }
    }
    let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
    match poll(&mut entries, Some(&limit)) {
        Ok(_) => {}
        Err(Errno::INTR) => return Ok(ReadyPipes::default()),
        Err(error) => return Err(error.into()),
    }
    let mut results = entries.iter().map(|entry| !entry.revents().is_empty());
    let mut next_is_ready = || results.next() == Some(true);
    Ok(ReadyPipes {
        stdin: stdin.is_some() && next_is_ready(),
        stdout: stdout.is_some() && next_is_ready(),
        stderr: stderr.is_some() && next_is_ready(),
    })
}
