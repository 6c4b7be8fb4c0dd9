//! Serves a process's stdin, stdout and stderr together, so that no full pipe can stall it.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use duct::Expression;

use crate::engine::process::{self, Process, TICK};
use crate::engine::protocol::{Decoder, Signal};
use crate::engine::{Call, Fault, STDERR_TAIL, stderr_tail};
use crate::limits;
use crate::output::Output;

const PIPE_BYTES: usize = 64 << 10;

pub enum Event {
    Signal(Signal),
    Ended(ExitStatus),
    Late,
}

pub struct Pipes {
    process: Process,
    stdin: Option<PipeWriter>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    requests: Vec<u8>,
    sent: usize,
    buffer: Box<[u8]>,
    unread: Range<usize>,
    decoder: Decoder,
    /// When stdout was last read, and when that last brought a signal.
    last_read: Instant,
    last_signal: Instant,
    pace: Pace,
    stderr_end: Vec<u8>,
    /// Bytes of stderr since the last signal, and its tail if any came with the signals now being read.
    stderr_bytes: u64,
    recent_stderr: Option<Arc<str>>,
}

/// How the answers to the requests in flight are coming in.
struct Pace {
    since: Instant,
    answered: u32,
    waiting: u32,
}

impl Pipes {
    pub fn start(command: &Expression) -> io::Result<Self> {
        let ((their_in, stdin), (stdout, their_out), (stderr, their_err)) =
            (process::pipe()?, process::pipe()?, process::pipe()?);
        let process = Process::start(&command.stdin_file(their_in).stdout_file(their_out).stderr_file(their_err))?;
        process::set_flag(&stdin, libc::O_NONBLOCK)?;
        let now = Instant::now();
        Ok(Self {
            process,
            stdin: Some(stdin),
            stdout: Some(stdout),
            stderr: Some(stderr),
            requests: Vec::new(),
            sent: 0,
            buffer: vec![0; PIPE_BYTES].into(),
            unread: 0..0,
            decoder: Decoder::default(),
            last_read: now,
            last_signal: now,
            pace: Pace { since: now, answered: 0, waiting: 0 },
            stderr_end: Vec::new(),
            stderr_bytes: 0,
            recent_stderr: None,
        })
    }

    /// The bytes that are still to be sent.
    pub fn requests(&mut self) -> &mut Vec<u8> {
        self.requests.drain(..std::mem::take(&mut self.sent));
        &mut self.requests
    }

    /// Starts the clock for `count` new requests.
    pub fn expect(&mut self, count: usize) {
        self.last_signal = Instant::now();
        self.pace = Pace { since: self.last_signal, answered: 0, waiting: count as u32 };
    }

    pub fn last_signal(&self) -> Instant {
        self.last_signal
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    pub fn has_text(&self) -> bool {
        self.decoder.has_text()
    }

    pub fn take_text(&mut self) -> io::Result<Output> {
        std::mem::take(&mut self.decoder.text).finish()
    }

    pub fn count_text_as_stderr(&mut self) -> io::Result<()> {
        let text = self.take_text()?;
        text.copy_part(text.len().saturating_sub(STDERR_TAIL as u64)..text.len(), &mut self.stderr_end)
    }

    pub fn stderr(&self) -> Option<Arc<str>> {
        stderr_tail(&self.stderr_end)
    }

    pub fn recent_stderr(&self) -> Option<Arc<str>> {
        self.recent_stderr.clone()
    }

    /// Keeps the pipes moving until something happens.
    pub fn next(&mut self, deadline: Instant, call: &Call) -> Result<Event, Box<Fault>> {
        let (mut ended, mut late) = (None, false);
        loop {
            let mut bytes = &self.buffer[self.unread.clone()];
            let signal = self.decoder.next(&mut bytes)?;
            self.unread.start = self.unread.end - bytes.len();
            if self.decoder.text.len() > limits::OUTPUT_BYTES {
                return Err(Fault::flood("output"));
            }
            if let Some(signal) = signal {
                (self.last_signal, self.stderr_bytes) = (self.last_read, 0);
                self.pace.answered += 1;
                self.pace.waiting = self.pace.waiting.saturating_sub(1);
                return Ok(Event::Signal(signal));
            }
            match () {
                () if late => return Ok(ended.map_or(Event::Late, Event::Ended)),
                () if call.is_stopped() => return Err(Fault::stopped()),
                () if self.stderr_bytes > limits::OUTPUT_BYTES => return Err(Fault::flood("stderr")),
                () => {}
            }
            // The pipes get one more look after the deadline: the runner itself may have been held up.
            late = Instant::now() >= deadline;
            let moved = self.pump(if ended.is_some() || late { Duration::ZERO } else { TICK })?;
            if let Some(status) = ended.filter(|_| !moved) {
                return Ok(Event::Ended(status));
            }
            // A grandchild may hold the pipes open, so the process is asked, and then what it left is read.
            if !moved && ended.is_none() {
                ended = self.process.status()?;
            }
        }
    }

    /// Waits up to `patience` for any pipe, and says whether bytes came in.
    fn pump(&mut self, patience: Duration) -> io::Result<bool> {
        if self.stdout.is_none() && self.stderr.is_none() {
            std::thread::sleep(patience.min(Duration::from_micros(100)));
            return Ok(false);
        }
        self.let_answers_gather();
        let stdin = self.stdin.as_ref().filter(|_| self.sent < self.requests.len());
        let [writable, has_stdout, has_stderr] = poll(stdin, self.stdout.as_ref(), self.stderr.as_ref(), patience)?;
        if let Some(stdin) = self.stdin.as_mut().filter(|_| writable) {
            match stdin.write(&self.requests[self.sent..]) {
                Ok(written) => self.sent += written,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => self.stdin = None,
            }
        }
        if self.stderr_bytes == 0 {
            self.recent_stderr = None;
        }
        let mut moved = 0;
        if has_stderr {
            moved = read(&mut self.stderr, &mut self.buffer)?;
            self.stderr_bytes += moved as u64;
            self.stderr_end.extend_from_slice(&self.buffer[moved.saturating_sub(STDERR_TAIL)..moved]);
            self.stderr_end.drain(..self.stderr_end.len().saturating_sub(STDERR_TAIL));
            self.recent_stderr = self.stderr();
        }
        self.unread = 0..if has_stdout { read(&mut self.stdout, &mut self.buffer)? } else { 0 };
        self.last_read = Instant::now();
        Ok(moved + self.unread.len() > 0)
    }

    /// An engine flushes each answer, and waking for every one would cost more than a light case does.
    fn let_answers_gather(&self) {
        let Pace { since, answered, waiting } = self.pace;
        if answered > 0
            && waiting > 8
            && (1..PIPE_BYTES / 2).contains(&self.unread.end)
            && self.stderr_bytes == 0
            && !self.has_text()
        {
            let half_of_the_rest = (self.last_read - since) / answered * (waiting / 2);
            std::thread::sleep(half_of_the_rest.min(Duration::from_millis(1)));
        }
    }
}

/// Reads once, and closes the pipe at its end.
fn read(pipe: &mut Option<PipeReader>, buffer: &mut [u8]) -> io::Result<usize> {
    let read = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    pipe.take_if(|_| read == 0);
    Ok(read)
}

fn poll(
    stdin: Option<&PipeWriter>,
    stdout: Option<&PipeReader>,
    stderr: Option<&PipeReader>,
    patience: Duration,
) -> io::Result<[bool; 3]> {
    let entry = |fd: Option<i32>, events| libc::pollfd { fd: fd.unwrap_or(-1), events, revents: 0 };
    let mut entries = [
        entry(stdin.map(AsRawFd::as_raw_fd), libc::POLLOUT),
        entry(stdout.map(AsRawFd::as_raw_fd), libc::POLLIN),
        entry(stderr.map(AsRawFd::as_raw_fd), libc::POLLIN),
    ];
    // SAFETY: the pointer and the length describe `entries`.
    while unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as _, patience.as_millis() as i32) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(entries.map(|entry| entry.revents != 0))
}
