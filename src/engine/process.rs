//! A child in a process group of its own, so that stopping it also stops whatever it started.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};

use duct::Expression;

use super::cleanup::{self, Listed, Litter};
use super::{Call, Fault, FaultKind, STDERR_TAIL, stderr_tail};
use crate::limits;
use crate::output::Output;

/// How often a running engine is checked against its limits.
pub const TICK: Duration = Duration::from_millis(25);

/// macOS can't open a pipe and mark it close-on-exec in one step, so no child may start in between.
static STARTING: RwLock<()> = RwLock::new(());

pub fn pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    let _alone = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    io::pipe()
}

/// Dropping it kills the whole group.
pub struct Process {
    handle: duct::Handle,
    group: i32,
    _listed: Listed,
}

impl Process {
    pub fn start(command: &Expression) -> io::Result<Self> {
        let command = command.unchecked().before_spawn(|command| {
            command.process_group(0);
            Ok(())
        });
        let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
        let ((handle, group), _listed) = cleanup::listed(|| {
            let handle = command.start()?;
            let group = handle.pids()[0] as i32;
            Ok(((handle, group), Litter::Group(group)))
        })?;
        Ok(Self { handle, group, _listed })
    }

    pub fn status(&self) -> io::Result<Option<ExitStatus>> {
        let status = self.handle.try_wait()?.map(|output| output.status);
        cleanup::hold_if_ending();
        Ok(status)
    }

    fn wait(&self) -> io::Result<ExitStatus> {
        let status = self.handle.wait()?.status;
        cleanup::hold_if_ending();
        Ok(status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !matches!(self.handle.try_wait(), Ok(Some(_))) {
            cleanup::kill_group(self.group);
            _ = self.handle.kill();
            _ = self.handle.wait();
        }
    }
}

/// "exited with code 3", "was killed by SIGSEGV".
pub fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with code {code}"),
        (_, signal) => {
            format!("was killed by {}", signal.and_then(signal_hook::low_level::signal_name).unwrap_or("a signal"))
        }
    }
}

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
    /// On Linux, opening `/dev/stdout` empties the file, or writes to it at a place of its own.
    overwritten: bool,
}

impl Finished {
    /// Fails unless it ended with `code`, and its output is whole.
    pub fn ended_with(self, code: i32) -> Result<Self, Box<Fault>> {
        if self.status.code() == Some(code) {
            let why = "printed to stdout and also opened /dev/stdout, which overwrites it; use one of the two";
            return if self.overwritten { Err(Fault::new(FaultKind::Refusal, why)) } else { Ok(self) };
        }
        let kind = if self.status.code().is_some() { FaultKind::Refusal } else { FaultKind::Crash };
        let wanted = if code == 0 { String::new() } else { format!(", not {code}") };
        Err(Fault::new(kind, describe(self.status) + &wanted).with_stderr(self.stderr))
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
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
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
    let (stdout, stderr) = (Output::from_file(watch.stdout.try_clone()?)?, stderr_tail(&tail));
    // Few programs check their writes, so a full disk would cut the output short in silence.
    watch.stdout.write_all_at(&[0], stdout.len())?;
    let overwritten = ![0, stdout.len()].contains(&(&watch.stdout).stream_position()?);
    match watch.fault.get().cloned().or_else(|| (stdout.len() > limits::OUTPUT_BYTES).then(|| Fault::flood("output"))) {
        Some(fault) => Err(fault.with_stderr(stderr)),
        None => Ok(Finished { status, stdout, stderr, overwritten }),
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
