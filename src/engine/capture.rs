//! Runs a program once, and reads what it prints from a pipe until the stream ends.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use duct::Expression;

use super::fault::{Cause, Fault, Stream};
use super::interface::AskOptions;
use crate::limits;
use crate::output::Spool;
use crate::platform::processes::TerminalAccess;
use crate::process::child::Ending;
use crate::process::piped::{PipedChild, Stdin};
use crate::process::stopwatch::{Stopwatch, TICK};

/// How long a program's children may do nothing while they are waited for, once it has ended.
const LEAK_LIMIT: Duration = Duration::from_secs(2);

/// The time between looks at children that have no stream to wait on.
const CHILD_PAUSE: Duration = Duration::from_millis(2);

/// Takes a program's stdout as it comes.
pub trait Collector {
    fn collect(&mut self, bytes: &[u8]) -> Result<CaseProgress, Cause>;
}

#[derive(PartialEq)]
pub enum CaseProgress {
    SameCase,
    /// A case's output is whole, so the limits start again.
    NextCase,
}

/// One case's output.
impl Collector for Spool {
    fn collect(&mut self, bytes: &[u8]) -> Result<CaseProgress, Cause> {
        if self.len() + bytes.len() as u64 > limits::OUTPUT_BYTES {
            return Err(Cause::Flooded { stream: Stream::Output });
        }
        self.write_all(bytes)?;
        Ok(CaseProgress::SameCase)
    }
}

/// What must end before a program's work is whole.
#[derive(Clone, Copy, PartialEq)]
pub enum WaitFor {
    Stdout,
    /// Both streams, and every child that it started, since any of them may yet write a file.
    Children,
}

pub struct Capture<'a> {
    /// For each case.
    pub timeout: Duration,
    pub wait_for: WaitFor,
    pub terminal: TerminalAccess,
    pub options: &'a AskOptions,
}

pub struct Finished {
    pub ending: Ending,
    pub stderr: Option<Arc<str>>,
}

impl Finished {
    pub fn require_code(self, wanted: i32) -> Result<Self, Box<Fault>> {
        if self.ending == Ending::Code(wanted) {
            return Ok(self);
        }
        Err(Fault::new(Cause::Exited { ending: self.ending, wanted }, self.stderr))
    }

    /// For a case with `refused`, where any code but 0 is an error, even the one that is `wanted`.
    pub fn require_success_or_refuse(self, wanted: i32) -> Result<Self, Box<Fault>> {
        if self.ending == Ending::SUCCESS {
            return Ok(self);
        }
        Err(Fault::new(Cause::Exited { ending: self.ending, wanted }, self.stderr))
    }
}

impl Capture<'_> {
    pub fn run(&self, command: &Expression, stdin: Stdin, stdout: &mut dyn Collector) -> Result<Finished, Box<Fault>> {
        let mut process = PipedChild::start(command, stdin, self.terminal)?;
        match self.read_to_end(&mut process, stdout) {
            Ok(ending) => Ok(Finished { ending, stderr: process.stderr_tail() }),
            Err(cause) => {
                process.child.stop();
                Err(Fault::new(cause, process.stderr_tail()))
            }
        }
    }

    fn read_to_end(&self, process: &mut PipedChild, stdout: &mut dyn Collector) -> Result<Ending, Cause> {
        let mut case_time = Stopwatch::start();
        let mut idle_time = Stopwatch::start();
        let mut stderr_bytes = 0;
        loop {
            let read = process.exchange(TICK)?;
            stderr_bytes += read.stderr as u64;
            if read.stdout > 0 && stdout.collect(process.received())? == CaseProgress::NextCase {
                case_time = Stopwatch::start();
                stderr_bytes = 0;
            }
            let ending = process.child.ending()?;
            if let Some(ending) = ending.as_ref().filter(|_| self.has_all_output(process)) {
                process.drain_stderr()?;
                return Ok(ending.clone());
            }
            if self.options.is_cancelled() {
                return Err(Cause::Cancelled);
            }
            if stderr_bytes > limits::OUTPUT_BYTES {
                return Err(Cause::Flooded { stream: Stream::Stderr });
            }
            if case_time.elapsed() > self.timeout {
                return Err(if ending.is_some() { leak(process) } else { Cause::TimedOut { limit: self.timeout } });
            }
            if ending.is_some() && !has_open_stream(process) {
                std::thread::sleep(CHILD_PAUSE);
            }
            if ending.is_none() || read.stdout > 0 {
                idle_time = Stopwatch::start();
            } else if idle_time.elapsed() > LEAK_LIMIT {
                // A child such as `sort` may have much to do before it prints.
                if !process.child.survivors().iter().any(|survivor| survivor.is_busy) {
                    return Err(leak(process));
                }
                idle_time = Stopwatch::start();
            }
        }
    }

    fn has_all_output(&self, process: &PipedChild) -> bool {
        match self.wait_for {
            WaitFor::Stdout => !process.is_stdout_open(),
            WaitFor::Children => !has_open_stream(process) && !process.child.has_children_left(),
        }
    }
}

fn has_open_stream(process: &PipedChild) -> bool {
    process.is_stdout_open() || process.is_stderr_open()
}

fn leak(process: &PipedChild) -> Cause {
    let mut programs: Vec<String> = process.child.survivors().into_iter().map(|survivor| survivor.name).collect();
    programs.sort();
    programs.dedup();
    if has_open_stream(process) { Cause::Leaked { programs } } else { Cause::LeftRunning { programs } }
}
