//! Pipes that fill, and trees of processes that must be stopped.

use std::path::PathBuf;
use std::time::Duration;

use crate::support::{PARITY, Project};

/// Starts a process that leaves its parent, and keeps adding to the file `beats` for half a minute.
const START_DAEMON: &str = "
const beat = `setInterval(() => require('fs').appendFileSync('beats', '.'), 20); setTimeout(process.exit, 30000)`;
require('child_process').spawn(process.execPath, ['-e', beat], { detached: true, stdio: 'ignore' }).unref();
while (!require('fs').existsSync('beats'));
";

/// Under Wine, [`PARITY`] lacks its drive.
pub fn parity_path() -> PathBuf {
    std::path::absolute(PARITY).unwrap()
}

pub fn with_daemon(config: &str, suite: &str, then: &str) -> Project {
    let project = Project::new(config, suite);
    project.write("a.js", format!("{START_DAEMON}{then}"));
    project
}

pub fn is_daemon_running(project: &Project) -> bool {
    let before = project.read("beats");
    std::thread::sleep(Duration::from_millis(400));
    project.read("beats") != before
}

#[test]
fn a_timeout_kills_the_whole_tree() {
    let config = "engines: { a: { exec: node a.js, timeout: 4s } }";
    let project = with_daemon(config, "cases: [{ name: a, expect: [1] }]", "setTimeout(() => {}, 30000)");
    project.run("").exits(1).says("timed out after 4s");
    assert!(!is_daemon_running(&project));
}

#[test]
fn a_daemon_that_a_build_starts_is_left() {
    let config = "engines: { a: { build: node a.js, exec: node -p 1 } }";
    let project = with_daemon(config, "cases: [{ name: a, expect: [1] }]", "");
    project.parity("run").exits(0);
    assert!((0..10).any(|_| is_daemon_running(&project)));
}

#[test]
fn no_pipe_stalls_when_all_three_are_full() {
    let config = "engines: { a: { batch: node a.js, stdin: '{n} {text}' } }";
    let text = "x".repeat(1000);
    let suite = format!(
        "defaults: {{ text: {text} }}\ncases: [{{ name: '{{n}}', matrix: {{ n: {{ from: 1, to: 2000 }} }}, expect: ['{{n}} {{text}}'] }}]"
    );
    let project = Project::new(config, &suite);
    project.write("a.js", "process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr);");
    project.parity("run").exits(0).says("2,000 cases");
}

#[test]
fn outputs_that_share_a_file_on_disk_stay_apart() {
    let suite = "cases: [{ name: '{n}', matrix: { n: { from: 1, to: 40 } } }]";
    let config = "engines:
  a: { javascript: a.js, call: 'String(n).padEnd(900000)' }
  b: { python: b.py, call: 'str(n).ljust(900000)' }";
    let project = Project::new(config, suite);
    project.write("a.js", "").write("b.py", "");
    project.parity("run").exits(0).says("40 cases");
}

#[test]
fn the_last_words_of_a_program_that_fails_are_shown() {
    let project = Project::new("engines: { a: { exec: python3 a.py } }", "cases: [{ name: a, expect: [1] }]");
    project.write("a.py", "raise SystemExit('no crème')").run("").exits(1).says("exited with code 1").says("no crème");
}

#[test]
fn a_parity_that_a_setup_starts_knows_its_caller() {
    let project = Project::new("engines: { a: { exec: node -p 1 } }", "");
    let suite = format!("setup: [[{:?}, bless, other]]\ncases: [{{ name: a }}]", parity_path());
    project.write("suites/s.yaml", suite).write("suites/other.yaml", "cases: [{ name: a }]");
    project.parity("bless s").exits(2).says("this parity was started by `parity bless s`");
}
