//! Waits on several pipes at once.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

pub use crate::platform::common::ReadyPipes;

/// Whether a child that starts while a pipe is being opened could inherit it. macOS can't open one close-on-exec.
pub const NEW_PIPES_CAN_LEAK: bool = cfg!(target_os = "macos");

/// A pipe for this process to read from, once [`wait_for_pipes`] says that it can.
pub fn incoming_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    io::pipe()
}

/// Writes to a pipe and never waits.
pub struct PipeFeeder(PipeWriter);

impl PipeFeeder {
    pub fn new(pipe: PipeWriter) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self(pipe))
    }

    /// Says how many of `bytes` it took.
    pub fn feed(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(0),
            written => written,
        }
    }
}

/// Waits until one of the pipes is ready, for at most `limit`.
pub fn wait_for_pipes(
    stdin: Option<&PipeFeeder>,
    stdout: Option<&PipeReader>,
    stderr: Option<&PipeReader>,
    limit: Duration,
) -> io::Result<ReadyPipes> {
    let ends: [(Option<BorrowedFd>, PollFlags); 3] = [
        (stdin.map(|feeder| feeder.0.as_fd()), PollFlags::OUT),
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
