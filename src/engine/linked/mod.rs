//! A `linked` engine: a Rust function, called in this process.

pub mod api;
pub mod guard;
pub mod libm;
pub mod server;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::process::TICK;
use super::{Answer, Call, Engine, Fault, FaultKind, Printed, Session};
use crate::error::Result;
use crate::output::Overflow;
use crate::suite::Case;
use api::{Printer, Request};

/// Well above a main thread's 8 MiB, so that code which runs as a program also runs here.
const STACK_BYTES: usize = 64 << 20;

pub type Function = Arc<dyn Fn(&Request, &mut Printer) -> api::Result<()> + Send + Sync>;

/// The engines that this program links.
#[derive(Clone, Default)]
pub struct Links {
    pub functions: Vec<(String, Function)>,
    /// Whether this program is a `parity` command line, and not a test harness.
    pub is_command: bool,
}

impl Links {
    pub fn get(&self, name: &str) -> Option<Function> {
        self.functions.iter().find(|(linked, _)| linked == name).map(|(_, function)| function.clone())
    }

    /// This program's path, if it can be started again to serve its engines.
    pub fn program(&self) -> Option<String> {
        std::env::current_exe().ok().filter(|_| self.is_command)?.into_os_string().into_string().ok()
    }
}

pub struct InProcess {
    name: String,
    function: Function,
    timeout: Duration,
    folder: PathBuf,
}

impl InProcess {
    pub fn new(name: &str, function: Function, timeout: Duration) -> Result<Self> {
        Ok(Self { name: name.into(), function, timeout, folder: std::env::current_dir()? })
    }

    fn answer(&self, job: &Job, trace: bool) -> Answer {
        let mut printer = Printer::default();
        let request = Request::new(&job.op, &job.input, trace);
        let result = guard::call(&self.name, &job.id, || answer(&self.function, &request, &mut printer));
        let output = printer.finish()?;
        result.map(|()| Printed { output, stderr: None }).map_err(|message| Fault::new(FaultKind::Refusal, message))
    }
}

/// Calls the engine, unless the op is one that the library answers for it.
fn answer(function: &Function, request: &Request, printer: &mut Printer) -> api::Result<()> {
    if request.op() == libm::OP { libm::answer(request, printer) } else { function(request, printer) }
}

impl Engine for InProcess {
    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(Caller { engine: self, thread: None })
    }
}

/// A case that the engine's thread owns, since a thread that hangs is left behind and outlives the suites.
struct Job {
    id: String,
    op: Arc<str>,
    input: Vec<u8>,
}

/// The answers so far, and when the last came.
type Progress = Mutex<(Vec<Answer>, Instant)>;

struct Thread {
    jobs: mpsc::Sender<(Vec<Job>, Call)>,
    done: mpsc::Receiver<()>,
    progress: Arc<Progress>,
}

impl Thread {
    fn start(engine: Arc<InProcess>) -> std::io::Result<Self> {
        let ((jobs, to_do), (finished, done)) = (mpsc::channel::<(Vec<Job>, Call)>(), mpsc::channel());
        let progress = Arc::new(Mutex::new((Vec::new(), Instant::now())));
        let shared = Arc::downgrade(&progress);
        std::thread::Builder::new().name(engine.name.clone()).stack_size(STACK_BYTES).spawn(move || {
            for (jobs, call) in to_do {
                let mut overflow = Overflow::default();
                for job in &jobs {
                    let answer = engine.answer(job, call.trace).and_then(|mut printed| {
                        overflow.admit(&mut printed.output)?;
                        Ok(printed)
                    });
                    let Some(progress) = shared.upgrade() else { return };
                    let mut progress = progress.lock().unwrap();
                    progress.0.push(answer);
                    progress.1 = Instant::now();
                }
                _ = finished.send(());
            }
        })?;
        Ok(Self { jobs, done, progress })
    }
}

struct Caller {
    engine: Arc<InProcess>,
    thread: Option<Thread>,
}

impl Session for Caller {
    fn answer(&mut self, cases: &[Case], call: &Call, take: &mut dyn FnMut(Answer)) {
        let thread = match self.thread.take().map_or_else(|| Thread::start(self.engine.clone()), Ok) {
            Ok(thread) => thread,
            Err(error) => return take(Err(error.into())),
        };
        let job = |case: &Case| {
            let mut input = Vec::with_capacity(64);
            case.write_json(&self.engine.folder, &mut input);
            Job { id: case.id(), op: case.entry.op.clone(), input }
        };
        let jobs = cases.iter().map(job).collect();
        thread.progress.lock().unwrap().1 = Instant::now();
        _ = thread.jobs.send((jobs, call.clone()));
        let (answers, fault) = loop {
            let waited = thread.done.recv_timeout(TICK);
            let (answers, since) = &mut *thread.progress.lock().unwrap();
            let limit = cases.get(answers.len()).map(|case| case.entry.timeout.unwrap_or(self.engine.timeout));
            let fault = match (waited, limit) {
                (Ok(()), _) => None,
                (Err(_), None) => continue,
                (Err(RecvTimeoutError::Disconnected), _) => Some(Fault::new(FaultKind::Crash, "ended its thread")),
                _ if call.is_stopped() => Some(Fault::stopped()),
                (_, Some(limit)) if since.elapsed() > limit => Some(Fault::timeout(limit)),
                _ => continue,
            };
            break (std::mem::take(answers), fault);
        };
        if fault.is_none() {
            self.thread = Some(thread);
        }
        answers.into_iter().chain(fault.map(Err)).for_each(take);
    }
}
