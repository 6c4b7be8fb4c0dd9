//! However a run ends, it leaves no process and no temporary file.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;

use super::{ONE_CASE, all_end, count, names_in, numbered, send, server, start, wait_until};
use crate::support::{Project, Ran};

const GRANDCHILD: &str = "sleep 600 >/dev/null & echo $$ $! >> pids";

/// An `exec` engine with a `{tmp}` and a `serve` engine. Each starts a grandchild, and then does `answer`.
fn project(answer: &str, suite: &str) -> Project {
    let project = Project::new("engines: { a: { exec: 'sh a.sh {tmp}' }, b: { serve: sh b.sh } }", suite);
    project.write("a.sh", format!("touch $1/file; {GRANDCHILD}; {answer}"));
    project.write("b.sh", format!("{GRANDCHILD}\n{}", server(&format!("{answer}; ok"), "")));
    std::fs::create_dir(project.path("tmp")).unwrap();
    project
}

fn command(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    command.env("TMPDIR", project.path("tmp")).process_group(0);
    command
}

#[track_caller]
fn nothing_is_left(project: &Project) {
    all_end(project);
    assert_eq!(names_in(project, "tmp"), [""; 0]);
}

#[test]
fn a_grandchild_that_prints_elsewhere_neither_delays_the_run_nor_outlives_it() {
    let project = project("echo 1", ONE_CASE);
    Ran::of(&mut command(&project, "run")).exits(0);
    project.edit("b.sh", "echo 1; ok", "exit 3");
    Ran::of(&mut command(&project, "run")).exits(1).says("exited with code 3 before it answered");
    nothing_is_left(&project);
}

#[test]
fn a_signal_ends_the_engines_and_the_run() {
    for (signal, arguments) in [(libc::SIGINT, "run"), (libc::SIGTERM, "run"), (libc::SIGTERM, "bless")] {
        let project = project("wait", ONE_CASE);
        let mut runner = start(command(&project, arguments).args(["--jobs", "2"]));
        wait_until(|| count(&project, "pids") == 2);
        send(-(runner.id() as i32), signal);
        assert_eq!(runner.wait().unwrap().signal(), Some(signal));
        nothing_is_left(&project);
        assert!(!project.path("golden").exists());
    }
}

#[test]
fn a_signal_ends_a_build_and_it_is_not_cached() {
    let config = "engines: { a: { sources: b.sh, build: 'sh b.sh {out}', exec: 'cat {out}' } }";
    let project = Project::new(config, "cases: [{ name: c, expect: whole }]");
    project.write("b.sh", format!("echo half > $1; [ -e pids ] || {{ {GRANDCHILD}; wait; }}; echo whole > $1"));
    let mut runner = start(&mut project.command("run"));
    wait_until(|| count(&project, "pids") == 1);
    send(runner.id() as i32, libc::SIGTERM);
    runner.wait().unwrap();
    all_end(&project);
    project.run("").exits(0);
}

#[test]
fn a_reader_that_has_gone_changes_nothing() {
    let project = project("echo $0", &numbered(20));
    for (arguments, code) in [("run", 1), ("list", 0), ("show s/1 --engine a", 0)] {
        let (_, without_reader) = std::io::pipe().unwrap();
        let ran = Ran::of(command(&project, arguments).stdout(without_reader)).exits(code);
        assert_eq!(ran.stderr, "");
    }
    nothing_is_left(&project);
}

#[test]
fn fail_fast_does_not_wait_for_a_case_that_hangs() {
    let script = |name| format!("echo $$ >> pids; [ $1 = 1 ] || sleep 600; echo {name}");
    let project = Project::shell(&[("a", &script("a")), ("b", &script("b"))], &(numbered(4) + "timeout: 10m"));
    super::capped(&project, "run --fail-fast").exits(1);
    all_end(&project);
}
