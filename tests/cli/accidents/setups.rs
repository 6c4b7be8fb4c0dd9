//! What a suite's `setup` does and starts is there for all its cases, and for no longer.

use super::{all_end, count, server, start, wait_until};
use crate::support::{Project, Ran};

#[test]
fn a_service_lives_until_its_suite_ends() {
    let check = "for pid in $(cat pids); do kill -0 $pid 2>/dev/null && grep -qv ') Z' /proc/$pid/stat && echo alive; done; echo";
    let suite = "setup:
  - sh -c 'while echo serving; do sleep 0.01; done & echo $! >> pids'
  - sh -c 'setsid sleep 600 & echo $! >> pids'
cases: [{ name: c, input: { n: 1 }, expect: [alive, alive, ''] }]";
    let project = Project::shell(&[("a", check)], suite);
    project.write(
        "suites/t.yaml",
        "setup: 'true'\ncases: [{ name: c, input: { n: 1 }, expect: [''], allow_empty: true }]",
    );
    project.run("").exits(0);
    all_end(&project);
}

#[test]
fn a_long_lived_engine_sees_each_suites_setup() {
    let project = Project::new("engines: { a: { serve: sh a.sh } }", "cases: [{ name: c, expect: [0] }]");
    project.write("rate", "0").write("a.sh", format!("rate=$(cat rate)\n{}", server("echo $rate; ok", "")));
    for rate in [5, 9] {
        let suite = format!("setup: sh -c 'echo {rate} > rate'\ncases: [{{ name: c, expect: [{rate}] }}]");
        project.write(&format!("suites/t{rate}.yaml"), suite);
    }
    project.run("").exits(0).says("3 cases");
}

/// An engine whose build is never cached, and a suite `next` with `setup`.
fn with_nested_call(setup: &str) -> Project {
    let config = "engines: { a: { build: 'true', exec: echo 1 }, b: { exec: echo 1 } }";
    let project = Project::new(config, "cases: [{ name: c }]");
    project.write("suites/next.yaml", format!("setup: {setup}\ncases: [{{ name: c }}]"));
    project
}

#[test]
fn a_setup_may_call_parity() {
    let project = with_nested_call("sh -c 'parity show s/c --engine a > made.txt'");
    Ran::of(&mut project.bash("timeout 60 parity run")).exits(0);
    assert_eq!(project.read("made.txt"), "1\n");
}

#[test]
fn a_call_that_could_only_wait_for_its_caller_fails_at_once() {
    for (setup, command, message) in [
        ("parity run", "run", "which is running this same `setup`"),
        ("parity bless s", "bless", "started by `parity bless`, which is recording goldens"),
    ] {
        Ran::of(&mut with_nested_call(setup).bash(&format!("timeout 60 parity {command}"))).exits(2).says(message);
    }
    let project = with_nested_call("'true'");
    project.edit("parity.yaml", "'true'", "parity run");
    Ran::of(&mut project.bash("timeout 60 parity run")).exits(2).says("which is building");
}

#[test]
fn a_wait_for_a_lock_says_who_holds_it() {
    let project =
        Project::shell(&[("a", "echo >> started; until [ -e go ]; do sleep 0.02; done; echo 1")], super::ONE_CASE);
    let mut first = start(&mut project.command("bless s/c"));
    wait_until(|| count(&project, "started") == 1);
    let mut second = project.bash("parity bless 2> notices > /dev/null").spawn().unwrap();
    wait_until(|| count(&project, "notices") == 1);
    assert!(project.read("notices").contains(&format!("`parity bless s/c` (process {})", first.id())));
    project.write("go", "");
    assert!(first.wait().unwrap().success() && second.wait().unwrap().success());
}
