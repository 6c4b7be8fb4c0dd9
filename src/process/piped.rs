//! A child whose stdin, stdout and stderr are served together, so that no full pipe can stall it.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use duct::Expression;

use super::child::{self, Child};
use crate::platform::pipes::{PipeFeeder, wait_for_pipes};
use crate::platform::processes::TerminalAccess;

pub const READ_BYTES: usize = 64 << 10;
/// How much of stderr is kept.
pub const STDERR_TAIL_BYTES: usize = 2048;

/// What a child reads.
pub enum Stdin {
    Nothing,
    /// These bytes, and then the end of the stream.
    Bytes(Vec<u8>),
    File(PathBuf),
    /// Whatever is added to [`PipedChild::input`], until [`PipedChild::close_stdin`].
    Open,
}

/// How many bytes one call of [`PipedChild::exchange`] read.
#[derive(Clone, Copy, Default)]
pub struct BytesRead {
    pub stdout: usize,
    pub stderr: usize,
}

impl BytesRead {
    pub fn is_nothing(self) -> bool {
        self.stdout == 0 && self.stderr == 0
    }
}

/// The far ends of a [`PipedChild`]'s pipes, for code that reads and prints in the child's place.
pub struct RelayStreams {
    pub stdin: PipeReader,
    pub stdout: PipeWriter,
    pub stderr: PipeWriter,
}

pub struct PipedChild {
    /// It is dropped first, so that the pipes are still open while it cleans up.
    pub child: Child,
    stdin: Option<PipeFeeder>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    input: Vec<u8>,
    sent: usize,
    closes_after_input: bool,
    buffer: Box<[u8]>,
    received: usize,
    stderr_tail: Vec<u8>,
}

impl PipedChild {
    pub fn start(command: &Expression, stdin: Stdin, terminal: TerminalAccess) -> io::Result<Self> {
        let (stdout, their_stdout) = child::incoming_pipe()?;
        let (stderr, their_stderr) = child::incoming_pipe()?;
        let command = command.stdout_file(their_stdout).stderr_file(their_stderr);
        let (command, writer) = match &stdin {
            Stdin::Nothing => (command.stdin_null(), None),
            Stdin::File(path) => (command.stdin_path(path), None),
            Stdin::Bytes(_) | Stdin::Open => {
                let (their_stdin, writer) = child::outgoing_pipe()?;
                (command.stdin_file(their_stdin), Some(writer))
            }
        };
        let child = Child::start(&command, terminal, Some(&stdout))?;
        Ok(Self::with_pipes(child, stdin, writer, stdout, stderr))
    }

    /// Starts a child that can't use pipes itself, such as a browser. All that it prints counts as stderr.
    pub fn start_relayed(command: &Expression) -> io::Result<(Self, RelayStreams)> {
        let (their_stdin, writer) = child::outgoing_pipe()?;
        let (stdout, their_stdout) = child::incoming_pipe()?;
        let (stderr, their_stderr) = child::incoming_pipe()?;
        let command =
            command.stdin_null().stdout_file(their_stderr.try_clone()?).stderr_file(their_stderr.try_clone()?);
        let child = Child::start(&command, TerminalAccess::Kept, Some(&stderr))?;
        let streams = RelayStreams { stdin: their_stdin, stdout: their_stdout, stderr: their_stderr };
        Ok((Self::with_pipes(child, Stdin::Open, Some(writer), stdout, stderr), streams))
    }

    fn with_pipes(
        child: Child,
        stdin: Stdin,
        writer: Option<PipeFeeder>,
        stdout: PipeReader,
        stderr: PipeReader,
    ) -> Self {
        Self {
            child,
            stdin: writer,
            stdout: Some(stdout),
            stderr: Some(stderr),
            closes_after_input: matches!(stdin, Stdin::Bytes(_)),
            input: if let Stdin::Bytes(bytes) = stdin { bytes } else { Vec::new() },
            sent: 0,
            buffer: vec![0; READ_BYTES].into(),
            received: 0,
            stderr_tail: Vec::new(),
        }
    }

    /// The bytes that are still to be sent.
    pub fn input(&mut self) -> &mut Vec<u8> {
        self.input.drain(..self.sent);
        self.sent = 0;
        &mut self.input
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// Whether any process could still print to it.
    pub fn is_stdout_open(&self) -> bool {
        self.stdout.is_some()
    }

    pub fn is_stderr_open(&self) -> bool {
        self.stderr.is_some()
    }

    /// What the last [`Self::exchange`] read from stdout.
    pub fn received(&self) -> &[u8] {
        &self.buffer[..self.received]
    }

    /// The end of what it has written to stderr, if that is more than white space.
    pub fn stderr_tail(&self) -> Option<Arc<str>> {
        let tail = self.stderr_tail.trim_ascii_end();
        (!tail.is_empty()).then(|| String::from_utf8_lossy(tail).into())
    }

    pub fn add_to_stderr(&mut self, bytes: &[u8]) {
        keep_tail(&mut self.stderr_tail, bytes);
    }

    /// Waits up to `limit` for any pipe, then writes once and reads once from each that is ready.
    /// With both of its outputs closed, it waits for the child to end.
    pub fn exchange(&mut self, limit: Duration) -> io::Result<BytesRead> {
        self.received = 0;
        if self.closes_after_input && self.sent == self.input.len() {
            self.close_stdin();
        }
        let stdin = self.stdin.as_ref().filter(|_| self.sent < self.input.len());
        if stdin.is_none() && self.stdout.is_none() && self.stderr.is_none() {
            self.child.wait(limit)?;
            return Ok(BytesRead::default());
        }
        let ready = wait_for_pipes(stdin, self.stdout.as_ref(), self.stderr.as_ref(), limit)?;
        if ready.stdin {
            self.write_input();
        }
        let mut read = BytesRead::default();
        if ready.stderr {
            read.stderr = read_once(&mut self.stderr, &mut self.buffer)?;
            keep_tail(&mut self.stderr_tail, &self.buffer[..read.stderr]);
        }
        if ready.stdout {
            read.stdout = read_once(&mut self.stdout, &mut self.buffer)?;
            self.received = read.stdout;
        }
        Ok(read)
    }

    /// Reads what is left in stderr's pipe. It doesn't wait for more, since a daemon may hold that open.
    pub fn drain_stderr(&mut self) -> io::Result<()> {
        const MOST_READS: usize = 32;
        for _ in 0..MOST_READS {
            if self.stderr.is_none() || !wait_for_pipes(None, None, self.stderr.as_ref(), Duration::ZERO)?.stderr {
                break;
            }
            let read = read_once(&mut self.stderr, &mut self.buffer)?;
            keep_tail(&mut self.stderr_tail, &self.buffer[..read]);
        }
        Ok(())
    }

    fn write_input(&mut self) {
        let Some(stdin) = &mut self.stdin else { return };
        match stdin.feed(&self.input[self.sent..]) {
            Ok(written) => self.sent += written,
            // It has stopped reading. How it ends says whether that is a fault.
            Err(_) => self.close_stdin(),
        }
    }
}

/// Closes the pipe at the end of its stream.
fn read_once(pipe: &mut Option<PipeReader>, buffer: &mut [u8]) -> io::Result<usize> {
    let Some(reader) = pipe else { return Ok(0) };
    let read = reader.read(buffer)?;
    if read == 0 {
        *pipe = None;
    }
    Ok(read)
}

fn keep_tail(tail: &mut Vec<u8>, bytes: &[u8]) {
    tail.extend_from_slice(&bytes[bytes.len().saturating_sub(STDERR_TAIL_BYTES)..]);
    tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
}
