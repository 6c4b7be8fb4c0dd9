//! `--watch` never rests on a verdict that a save has outdated, and does come to rest.

use std::process::Child;
use std::time::Duration;

use super::{ONE_CASE, count, send, wait_until};
use crate::support::Project;

/// `parity run --watch`, with `redirect` after it.
struct Watching(Child);

impl Watching {
    fn start(project: &Project, redirect: &str) -> Self {
        Self(project.bash(&format!("exec parity run --watch {redirect} 2>&1")).spawn().unwrap())
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        send(self.0.id() as i32, libc::SIGTERM);
        self.0.wait().unwrap();
    }
}

fn verdicts(project: &Project, log: &str) -> Vec<String> {
    let log = std::fs::read_to_string(project.path(log)).unwrap_or_default();
    log.lines().filter_map(|line| Some(line.strip_prefix("Parity ")?[..5].into())).collect()
}

#[test]
fn no_save_is_dropped_however_many_land_during_rounds() {
    let script = ". ./lib.sh; echo >> .started; until [ $(wc -l < .saved) -ge $(wc -l < .started) ]; do sleep 0.02; done; echo $V";
    let project = Project::shell(&[("a", "echo 1"), ("b", script)], ONE_CASE);
    project.write("lib.sh", "V=1").write(".saved", "");
    let _watching = Watching::start(&project, "> .log");
    for (round, text) in ["V=1 # a", "V=1 # b", "V=1 # c", "V=2"].into_iter().enumerate() {
        wait_until(|| count(&project, ".started") > round);
        project.write("lib.sh", text).append(".saved", "\n");
    }
    project.append(".saved", "\n");
    wait_until(|| verdicts(&project, ".log").len() == 5);
    assert_eq!(verdicts(&project, ".log")[4], "fails");
}

#[test]
fn what_a_round_writes_starts_only_a_few_more() {
    let cases = [
        ("echo 1", "> out.txt", "out.txt", 1),
        ("echo 1", "> >(cat > out.txt)", "out.txt", 4),
        ("date +%N >> engine.log; echo 1", "> .log", ".log", 1),
        ("date +%N > ignored; echo 1", "> .log", ".log", 1),
        ("touch run-$$.txt; echo 1", "> .log", ".log", 3),
        ("date +%N >> trace.txt; echo 1", "> .log", ".log", 4),
    ];
    std::thread::scope(|scope| {
        for (script, redirect, log, most) in cases {
            scope.spawn(move || {
                let project = Project::shell(&[("a", "echo 1"), ("b", script)], ONE_CASE);
                let _watching = Watching::start(project.write(".gitignore", "ignored"), redirect);
                wait_until(|| !verdicts(&project, log).is_empty());
                std::thread::sleep(Duration::from_secs(4));
                let rounds = verdicts(&project, log).len();
                // A log may be written a moment after the round has ended.
                assert!(rounds <= most + 1, "{rounds} rounds with `{script}` and `{redirect}`");
                project.write("a.sh", "echo 2");
                wait_until(|| verdicts(&project, log).last().unwrap() == "fails");
            });
        }
    });
}
