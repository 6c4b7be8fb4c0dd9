//! `--failed`, `--fail-fast` and `--watch`.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::Project;

const SUITE: &str = "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3, 4] } }]\n";
const RIGHT: &str = "echo $1";
const WRONG_ON_EVEN: &str = "echo $(($1 | 1))";

fn project() -> Project {
    Project::shell(&[("a", RIGHT), ("b", WRONG_ON_EVEN), ("c", RIGHT)], SUITE)
}

fn failed(project: &Project) -> String {
    project.parity("list --failed").stdout
}

#[test]
fn failed_runs_only_what_has_failed_and_not_passed_since() {
    let project = project();
    project.run("--failed").exits(2).says("no case is on record as having failed");
    project.run("").exits(1);
    assert_eq!(project.run("--failed").exits(1).cases().len(), 2);
    project.write("b.sh", RIGHT).run("--failed s/n2").exits(0);
    assert_eq!(failed(&project), "s/n4\n");
    project.run("--failed").exits(0);
    assert_eq!(failed(&project), "");
}

#[test]
fn a_narrow_or_interrupted_run_forgets_no_failure() {
    let project = project();
    project.run("").exits(1);
    project.run("s/n1").exits(0);
    project.run("--without b").exits(0);
    project.run("--set n=1").exits(0);
    project.run("--fail-fast").exits(1);
    assert_eq!(project.write("b.sh", "kill -TERM $PPID; sleep 60").parity("run").code, None);
    assert_eq!(failed(&project), "s/n2\ns/n4\n");
}

#[test]
fn fail_fast_stops_at_the_first_failure_without_waiting_for_later_cases() {
    let project = project();
    project
        .write("b.sh", format!("[ $1 -gt 2 ] && sleep 600; {WRONG_ON_EVEN}"))
        .append("suites/s.yaml", "timeout: 10m");
    project.run("--fail-fast --jobs 4").exits(1).fails_on(&["s/n2 differ b"]).says("with 2 cases not run");
}

struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(project: &Project) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = project
            .command("run --watch --json report.json")
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (send, lines) = mpsc::channel();
        std::thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| send.send(line.unwrap())));
        Self { child, lines }
    }

    /// The verdicts and errors of the next round, without their details.
    fn round(&self) -> Vec<String> {
        let lines = std::iter::from_fn(|| Some(self.lines.recv_timeout(Duration::from_secs(60)).unwrap()));
        let verdicts = lines
            .take_while(|line| !line.contains("watching"))
            .filter(|line| line.starts_with("Parity") || line.starts_with("error"));
        verdicts.map(|line| line.split([',', '(']).next().unwrap().trim().into()).collect()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn watch_rebuilds_and_reruns_on_each_change_with_earlier_failures_first() {
    let project = project();
    project.edit(
        "parity.yaml",
        "{ exec: 'sh b.sh {n}' }",
        "{ sources: b.sh, build: 'cp b.sh {out}', exec: 'sh {out} {n}' }",
    );
    let watching = Watching::start(&project);
    assert_eq!(watching.round(), ["Parity fails: 2 of 4 cases failed"]);
    project.write("b.sh", RIGHT);
    assert_eq!(watching.round(), ["Parity holds: 2 cases", "Parity holds: 4 cases"]);
    project.write("suites/s.yaml", "csaes: []");
    assert_eq!(watching.round(), ["error: unknown key `csaes`"]);
    project.write("suites/s.yaml", SUITE);
    assert_eq!(watching.round(), ["Parity holds: 4 cases"]);
    project.write("golden/s.txt", "parity golden 1\n");
    assert_eq!(watching.round(), ["Parity fails: 4 of 4 cases failed"]);
    assert!(watching.lines.recv_timeout(Duration::from_millis(500)).is_err(), "its own files started a round");
}

#[test]
fn watch_names_the_file_that_was_saved_and_not_the_editors_draft() {
    let project = project();
    let watching = Watching::start(&project);
    watching.round();
    std::fs::rename(project.write("draft", RIGHT).path("draft"), project.path("b.sh")).unwrap();
    assert_eq!(watching.lines.recv_timeout(Duration::from_secs(60)).unwrap(), "parity: b.sh changed");
}
