//! A running `serve` engine: requests go in, and the protocol's signals come out.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use duct::Expression;

use crate::engine::browser::OpenPage;
use crate::engine::fault::{Cause, Stream};
use crate::engine::interface::AskOptions;
use crate::engine::protocol::{Decoder, Signal};
use crate::limits;
use crate::output::Output;
use crate::platform::processes::TerminalAccess;
use crate::process::child::Ending;
use crate::process::piped::{PipedChild, READ_BYTES, STDERR_TAIL_BYTES, Stdin};
use crate::process::stopwatch::{Stopwatch, TICK};

/// How long output may still come once the process has ended, from a child such as `tee`.
const LAST_OUTPUT_LIMIT: Duration = Duration::from_millis(500);

pub enum Event {
    Signal(Signal),
    Ended(Ending),
    Late,
}

pub struct Connection {
    pub process: PipedChild,
    /// For a browser. It is dropped after the process.
    page: Option<OpenPage>,
    /// How much of what was last received has been decoded.
    decoded: usize,
    decoder: Decoder,
    flow: AnswerFlow,
    /// Bytes of stderr since the last signal, and its tail if any came with the signals now being read.
    stderr_bytes: u64,
    recent_stderr: Option<Arc<str>>,
}

/// How the answers to the requests in flight are coming in.
struct AnswerFlow {
    since: Instant,
    answered: u32,
    waiting: u32,
}

impl Connection {
    pub fn start(command: &Expression) -> io::Result<Self> {
        Ok(Self::new(PipedChild::start(command, Stdin::Open, TerminalAccess::Kept)?, None))
    }

    pub fn new(process: PipedChild, page: Option<OpenPage>) -> Self {
        Self {
            process,
            page,
            decoded: 0,
            decoder: Decoder::default(),
            flow: AnswerFlow { since: Instant::now(), answered: 0, waiting: 0 },
            stderr_bytes: 0,
            recent_stderr: None,
        }
    }

    pub fn obey_switch_lines(&mut self) {
        self.decoder.obey_switch_lines();
    }

    /// Notes that `count` requests have been added to the process's input.
    pub fn expect(&mut self, count: usize) {
        self.flow = AnswerFlow { since: Instant::now(), answered: 0, waiting: count as u32 };
    }

    /// Whether any request is still unanswered.
    pub fn is_busy(&self) -> bool {
        self.flow.waiting > 0
    }

    pub fn has_text(&self) -> bool {
        self.decoder.has_text()
    }

    pub fn take_text(&mut self) -> io::Result<Output> {
        std::mem::take(&mut self.decoder.text).finish()
    }

    pub fn count_text_as_stderr(&mut self) -> io::Result<()> {
        let text = self.take_text()?;
        self.process.add_to_stderr(&text.read(text.len().saturating_sub(STDERR_TAIL_BYTES as u64)..text.len())?);
        Ok(())
    }

    pub fn recent_stderr(&self) -> Option<Arc<str>> {
        self.recent_stderr.clone()
    }

    /// Keeps the pipes moving until something happens, for at most `limit`.
    pub fn next(&mut self, limit: Duration, options: &AskOptions) -> Result<Event, Cause> {
        if let Some(signal) = self.decode()? {
            return Ok(Event::Signal(signal));
        }
        let mut waited = Stopwatch::start();
        let mut since_end = Stopwatch::start();
        loop {
            let has_read = self.exchange()?;
            if let Some(signal) = self.decode()? {
                return Ok(Event::Signal(signal));
            }
            if options.is_cancelled() {
                return Err(Cause::Cancelled);
            }
            if self.stderr_bytes > limits::OUTPUT_BYTES {
                return Err(Cause::Flooded { stream: Stream::Stderr });
            }
            let is_late = waited.elapsed() > limit;
            let ending = if has_read && !is_late { None } else { self.ending()? };
            match ending {
                Some(ending)
                    if is_late || !self.process.is_stdout_open() || since_end.elapsed() > LAST_OUTPUT_LIMIT =>
                {
                    self.process.drain_stderr()?;
                    return Ok(Event::Ended(ending));
                }
                Some(_) => {}
                None if is_late => return Ok(Event::Late),
                None => since_end = Stopwatch::start(),
            }
        }
    }

    fn ending(&self) -> io::Result<Option<Ending>> {
        let ending = self.process.child.ending()?;
        Ok(match &self.page {
            Some(page) => page.ending(ending),
            None => ending,
        })
    }

    fn decode(&mut self) -> Result<Option<Signal>, Cause> {
        let received = self.process.received();
        let mut rest = &received[self.decoded.min(received.len())..];
        let signal = self.decoder.next(&mut rest)?;
        self.decoded = received.len() - rest.len();
        if self.decoder.text.len() > limits::OUTPUT_BYTES {
            return Err(Cause::Flooded { stream: Stream::Output });
        }
        if signal.is_some() {
            self.stderr_bytes = 0;
            self.flow.answered += 1;
            self.flow.waiting = self.flow.waiting.saturating_sub(1);
        }
        Ok(signal)
    }

    /// Says whether any bytes came in.
    fn exchange(&mut self) -> io::Result<bool> {
        self.let_answers_gather();
        let read = self.process.exchange(TICK)?;
        self.decoded = 0;
        if read.stderr > 0 {
            self.recent_stderr = self.process.stderr_tail();
        } else if self.stderr_bytes == 0 {
            self.recent_stderr = None;
        }
        self.stderr_bytes += read.stderr as u64;
        Ok(!read.is_nothing())
    }

    /// An engine flushes each answer, and waking for every one would cost more than a light case does.
    fn let_answers_gather(&self) {
        let AnswerFlow { since, answered, waiting } = self.flow;
        let is_trickling = (1..READ_BYTES / 2).contains(&self.process.received().len());
        if answered > 0 && waiting > 8 && is_trickling && self.stderr_bytes == 0 && !self.has_text() {
            let half_of_the_rest = since.elapsed() / answered * (waiting / 2);
            std::thread::sleep(half_of_the_rest.min(Duration::from_millis(1)));
        }
    }
}
