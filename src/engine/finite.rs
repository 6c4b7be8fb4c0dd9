//! Runs a command to its end, within its limits, and keeps what it printed.

use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::fs::FileExt;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, Once, OnceLock, Weak};
use std::time::{Duration, Instant};

use duct::Expression;

use super::process::{Process, TICK, describe, set_flag};
use super::{Call, Fault, FaultKind, STDERR_TAIL, cleanup, stderr_tail};
use crate::limits;
use crate::output::Output;

/// Stands at the start of a program's stdout file, to show afterwards that the file wasn't emptied.
const SEAL: &[u8] = b"\x1eparity stdout\x1e\n";

/// How long a command may run.
#[derive(Clone, Copy)]
pub struct Patience {
    pub total: Duration,
    /// How long it may go without printing anything.
    pub silence: Duration,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Output,
    pub stderr: Option<Arc<str>>,
    /// False if the program opened `/dev/stdout`, which on Linux empties the file or writes over it.
    whole: bool,
}

impl Finished {
    /// Fails unless it ended with `code`.
    pub fn ended_with(self, code: i32) -> Result<Self, Box<Fault>> {
        if self.status.code() == Some(code) {
            return Ok(self);
        }
        let kind = if self.status.code().is_some() { FaultKind::Refusal } else { FaultKind::Crash };
        let wanted = if code == 0 { String::new() } else { format!(", not {code}") };
        Err(Fault::new(kind, describe(self.status) + &wanted).with_stderr(self.stderr))
    }
}

/// Like [`run`], for output that must lose nothing. A program that opens `/dev/stdout` is run again through a pipe.
pub fn run_whole(
    command: &Expression,
    stdin: Option<&[u8]>,
    patience: Patience,
    call: &Call,
) -> Result<Finished, Box<Fault>> {
    match run(command, stdin, patience, call)? {
        Finished { whole: false, .. } => run(&command.pipe(duct::cmd!("/bin/cat")), stdin, patience, call),
        finished => Ok(finished),
    }
}

/// Runs `command` to its end. It writes to files, since Node loses what a full pipe hasn't taken when it exits.
pub fn run(
    command: &Expression,
    stdin: Option<&[u8]>,
    patience: Patience,
    call: &Call,
) -> Result<Finished, Box<Fault>> {
    let command = match stdin {
        Some(bytes) => {
            let mut file = tempfile::tempfile()?;
            file.write_all(bytes)?;
            file.rewind()?;
            command.stdin_file(file)
        }
        None => command.stdin_null(),
    };
    let (mut stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdout.write_all(SEAL)?;
    set_flag(&stdout, libc::O_APPEND)?;
    let process = Process::start(&command.stdout_file(stdout.try_clone()?).stderr_file(stderr.try_clone()?))?;
    let progress = Mutex::new((Instant::now(), 0));
    let watch = Arc::new(Watch {
        group: process.group,
        patience,
        started: Instant::now(),
        call: call.clone(),
        stdout,
        stderr,
        progress,
        fault: OnceLock::new(),
    });
    Watch::keep(&watch);
    let status = process.wait()?;
    drop(process);
    let size = watch.stderr.metadata()?.len();
    let mut tail = vec![0; size.min(STDERR_TAIL as u64) as usize];
    let from = size - tail.len() as u64;
    watch.stderr.read_exact_at(&mut tail, from)?;
    let (end, mut seal) = (watch.stdout.metadata()?.len(), [0; SEAL.len()]);
    let whole = watch.stdout.read_exact_at(&mut seal, 0).is_ok() && seal == SEAL;
    let start = if whole { SEAL.len() as u64 } else { 0 };
    let (stdout, stderr) = (Output::from_part(watch.stdout.try_clone()?, start..end)?, stderr_tail(&tail));
    // Few programs check their writes, so a full disk would cut the output short in silence.
    watch.stdout.write_all_at(&[0], end)?;
    match watch.fault.get().cloned().or_else(|| (stdout.len() > limits::OUTPUT_BYTES).then(|| Fault::flood("output"))) {
        Some(fault) => Err(fault.with_stderr(stderr)),
        None => Ok(Finished { status, stdout, stderr, whole }),
    }
}

/// The limits of a running command. One thread checks them all, so that each caller can just wait.
struct Watch {
    group: i32,
    patience: Patience,
    started: Instant,
    call: Call,
    stdout: File,
    stderr: File,
    /// When stdout last grew, and its size then.
    progress: Mutex<(Instant, u64)>,
    fault: OnceLock<Box<Fault>>,
}

impl Watch {
    fn keep(watch: &Arc<Self>) {
        static WATCHES: Mutex<Vec<Weak<Watch>>> = Mutex::new(Vec::new());
        static STARTED: Once = Once::new();
        WATCHES.lock().unwrap().push(Arc::downgrade(watch));
        STARTED.call_once(|| {
            std::thread::spawn(|| {
                loop {
                    std::thread::sleep(TICK);
                    WATCHES.lock().unwrap().retain(|watch| watch.upgrade().is_some_and(|watch| watch.enforce()));
                }
            });
        });
    }

    /// Says whether the command may go on.
    fn enforce(&self) -> bool {
        let Some(fault) = self.breach() else { return true };
        _ = self.fault.set(fault);
        cleanup::kill_group(self.group);
        false
    }

    fn breach(&self) -> Option<Box<Fault>> {
        let size = |file: &File| file.metadata().map_or(0, |about| about.len());
        let (printed, mut progress) = (size(&self.stdout), self.progress.lock().unwrap());
        if printed > progress.1 {
            *progress = (Instant::now(), printed);
        }
        let Patience { total, silence } = self.patience;
        match () {
            () if self.call.is_stopped() => Some(Fault::stopped()),
            () if printed > limits::OUTPUT_BYTES => Some(Fault::flood("output")),
            () if size(&self.stderr) > limits::OUTPUT_BYTES => Some(Fault::flood("stderr")),
            () if self.started.elapsed() > total => Some(Fault::timeout(total)),
            () if progress.0.elapsed() > silence => Some(Fault::timeout(silence)),
            () => None,
        }
    }
}
