//! `Parity::test`. The test starts itself again in a process of its own, and the gate runs there.
//!
//! The process of `cargo test` won't do: its time zone and folder can't be set while other tests run, and it takes
//! for itself what an engine prints.

use std::cell::RefCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use parity_kit::link::{SERVE_VARIABLE, own_test_arguments};
use parity_kit::server;
use serde::{Deserialize, Serialize};

use super::handover::{Handover, HandoverReceiver};
use crate::engine::BuildOptions;
use crate::engine::command_env::CommandEnv;
use crate::engine::linked::links::{self, Links};
use crate::error::{Error, ErrorContext, Exit, Result};
use crate::parallel;
use crate::plan::{Goldens, RunRequest};
use crate::process::child::run_other_parity;
use crate::project::Project;
use crate::report::command::Flags;
use crate::report::terminal::Terminal;
use crate::run::gate::{self, GateOptions};
use crate::run::{Precision, RunnerOptions, SetupFiles, Stages};
use crate::suite::select::Filters;

/// Names the folder of the hand-over.
const VARIABLE: &str = "PARITY_HANDOVER_TEST";

thread_local! {
    /// The results of this test's calls so far.
    static RESULTS: RefCell<Vec<TestResult>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TestResult {
    pub holds: bool,
    pub report: String,
}

#[derive(Serialize, Deserialize)]
struct TestTask {
    project: PathBuf,
    filters: Vec<String>,
    /// A test may call parity several times. On the way to this call, the second process gets these again.
    earlier: Vec<TestResult>,
}

pub fn run(links: &Links, folder: &Path, filters: &[&str]) -> TestResult {
    let result = match std::env::var_os(VARIABLE) {
        Some(handover) => take_over(links, &HandoverReceiver::in_folder(handover.into())),
        None => hand_over(folder, filters),
    };
    let result = result.unwrap_or_else(failure);
    RESULTS.with_borrow_mut(|results| results.push(result.clone()));
    result
}

fn failure(error: Error) -> TestResult {
    TestResult { holds: false, report: error.to_string() }
}

fn hand_over(folder: &Path, filters: &[&str]) -> Result<TestResult> {
    let project = Project::find(folder)?;
    let filters = filters.iter().map(|filter| filter.to_string()).collect();
    let handover =
        Handover::new(TestTask { project: project.root.clone(), filters, earlier: RESULTS.with_borrow(Vec::clone) })?;
    let mut env = CommandEnv::of_project(&project);
    env.folder = std::env::current_dir()?;
    env.set(VARIABLE, handover.folder());
    // The second process never returns to the test, which so can't remove the temporary files that it makes there.
    env.set("TMPDIR", handover.folder());

    let log = handover.folder().join("stderr");
    let mut arguments = vec![links::own_program()?];
    arguments.extend(own_test_arguments()?);
    let command = env.command(&arguments)?.stdin_null().stdout_null().stderr_file(File::create(&log)?);
    let ending = run_other_parity(&command)?;
    let stderr = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
    match handover.read_result() {
        Some(result) => {
            eprint!("{stderr}");
            Ok(result)
        }
        None if handover.has_started() => {
            Err(Error::new(format!("the test {ending} before the run was over\n{stderr}")))
        }
        None => Err(Error::new(format!(
            "the test was started again, and {ending} before it called `Parity::test`\n{stderr}"
        ))
        .help("call it on the test's own thread, after steps that can be done twice")),
    }
}

/// Returns only from a call that the first process has already made.
fn take_over(links: &Links, receiver: &HandoverReceiver) -> Result<TestResult> {
    let task: TestTask = receiver.task()?;
    if let Some(result) = task.earlier.get(RESULTS.with_borrow(Vec::len)) {
        return Ok(result.clone());
    }
    if let Ok(engine) = std::env::var(SERVE_VARIABLE) {
        match server::serve(&links.functions, &engine)? {}
    }
    let result = receiver.accept().and_then(|()| gate(links, &task));
    receiver.write_result(&result.unwrap_or_else(failure));
    std::process::exit(0)
}

fn gate(links: &Links, task: &TestTask) -> Result<TestResult> {
    let project = Project::find(&task.project)?;
    links.require_test_engines_linked(&project)?;
    let request = RunRequest::new(Filters::new(&task.filters), project.all_engines(), Goldens::Read);
    let options =
        RunnerOptions { links, build: BuildOptions::default(), jobs: parallel::cores(), precision: Precision::Printed };
    let stages = Stages::new(&project, request, &options, SetupFiles::Fresh)?;
    let mut styled = Vec::new();
    let summary = gate::run(stages, GateOptions::default(), &mut Terminal::new(&mut styled, Flags::default()))?;
    let styled = String::from_utf8(styled).context(|| "the report is not text")?;
    Ok(TestResult { holds: summary.exit == Exit::Holds, report: anstream::adapter::strip_str(&styled).to_string() })
}
