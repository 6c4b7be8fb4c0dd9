//! Waits on several pipes at once. Windows can do that only for named ones.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, GENERIC_WRITE, GetLastError};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES, PIPE_ACCESS_INBOUND, ReadFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe};
use windows_sys::Win32::System::Threading::WaitForMultipleObjects;

use super::handles::{milliseconds, new_event, owned};
pub use crate::platform::common::ReadyPipes;

const PIPE_BYTES: u32 = 64 << 10;

/// Whether a child that starts while a pipe is being opened could inherit it.
pub const NEW_PIPES_CAN_LEAK: bool = false;

/// A pipe for this process to read from, once [`wait_for_pipes`] says that it can.
pub fn incoming_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let name = format!(r"\\.\pipe\parity-{}-{:x}", std::process::id(), getrandom::u64().map_err(io::Error::other)?);
    let wide_name: Vec<u16> = name.encode_utf16().chain([0]).collect();
    let mode = PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    // SAFETY: the name ends with a zero.
    let reader = unsafe {
        owned(CreateNamedPipeW(wide_name.as_ptr(), mode, PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_BYTES, 0, null()))
    }?;
    let writer = File::options().access_mode(GENERIC_WRITE | FILE_READ_ATTRIBUTES).open(name)?;
    Ok((reader.into(), OwnedHandle::from(writer).into()))
}

/// Writes to a pipe and never waits. A thread does the waiting, and closes the pipe once this is dropped.
pub struct PipeFeeder(Sender<Vec<u8>>);

impl PipeFeeder {
    pub fn new(mut pipe: PipeWriter) -> io::Result<Self> {
        let (sender, pieces) = mpsc::channel::<Vec<u8>>();
        std::thread::Builder::new().spawn(move || pieces.iter().try_for_each(|piece| pipe.write_all(&piece)))?;
        Ok(Self(sender))
    }

    /// Says how many of `bytes` it took.
    pub fn feed(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }
}

/// Waits until one of the pipes is ready, for at most `limit`.
pub fn wait_for_pipes(
    stdin: Option<&PipeFeeder>,
    stdout: Option<&PipeReader>,
    stderr: Option<&PipeReader>,
    limit: Duration,
) -> io::Result<ReadyPipes> {
    let look = || ReadyPipes {
        stdin: stdin.is_some(),
        stdout: stdout.is_some_and(is_ready),
        stderr: stderr.is_some_and(is_ready),
    };
    let ready = look();
    if ready.stdin || ready.stdout || ready.stderr || limit.is_zero() {
        return Ok(ready);
    }
    wait_for_any(stdout.into_iter().chain(stderr), limit)?;
    Ok(look())
}

/// Whether it holds bytes, or has been closed at the other end.
fn is_ready(pipe: &PipeReader) -> bool {
    let mut held = 0;
    // SAFETY: the handle is open, and only the count is asked for.
    let is_open = unsafe { PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut held, null_mut()) } != 0;
    !is_open || held > 0
}

fn wait_for_any<'a>(pipes: impl Iterator<Item = &'a PipeReader>, limit: Duration) -> io::Result<()> {
    let mut reads = Vec::new();
    for pipe in pipes {
        let Some(read) = EmptyRead::start(pipe)? else { return Ok(()) };
        reads.push(read);
    }
    let events: Vec<_> = reads.iter().map(|read| read.event.as_raw_handle()).collect();
    // SAFETY: the events are open, and their number is given.
    unsafe { WaitForMultipleObjects(events.len() as u32, events.as_ptr(), 0, milliseconds(limit)) };
    Ok(())
}

/// A read of no bytes that is under way. It ends when the pipe has some, and takes none of them.
struct EmptyRead<'a> {
    pipe: &'a PipeReader,
    event: OwnedHandle,
    /// The system writes to it until the read has ended, so it must not move.
    request: *mut OVERLAPPED,
}

impl<'a> EmptyRead<'a> {
    /// `None` if it ended at once.
    fn start(pipe: &'a PipeReader) -> io::Result<Option<Self>> {
        let event = new_event()?;
        let request = Box::into_raw(Box::new(OVERLAPPED { hEvent: event.as_raw_handle(), ..Default::default() }));
        // SAFETY: no bytes are written, and the request lives until the read has ended.
        unsafe {
            let has_read = ReadFile(pipe.as_raw_handle(), std::ptr::dangling_mut(), 0, null_mut(), request) != 0;
            if has_read || GetLastError() != ERROR_IO_PENDING {
                drop(Box::from_raw(request));
                return Ok(None);
            }
        }
        Ok(Some(Self { pipe, event, request }))
    }
}

impl Drop for EmptyRead<'_> {
    fn drop(&mut self) {
        let mut read = 0;
        // SAFETY: the request is freed only once the read has ended.
        unsafe {
            CancelIoEx(self.pipe.as_raw_handle(), self.request);
            GetOverlappedResult(self.pipe.as_raw_handle(), self.request, &mut read, 1);
            drop(Box::from_raw(self.request));
        }
    }
}
