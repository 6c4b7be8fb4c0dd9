//! `scripts/parity.sh` on a machine where no Swift can be had.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Project, Ran};

/// The example project and its script. Stand-ins refuse the download and skip the release build.
fn checkout() -> Project {
    let project = Project::examples();
    project.copy("scripts/common.sh", "scripts/common.sh").copy("scripts/parity.sh", "scripts/parity.sh");
    project.script("scripts/debian-swift", "echo tried to download; exit 2").script("bin/cargo", "echo built");
    project.script("target/release/example-engines", &format!("exec {:?} \"$@\"", *crate::support::EXAMPLE_PARITY));
    for program in ["bash", "dirname", "node"] {
        symlink(which::which(program).unwrap(), project.path("bin").join(program)).unwrap();
    }
    project
}

fn script(project: &Project, arguments: &str, ci: bool) -> Ran {
    let mut command = Command::new(project.path("bin/bash"));
    command.arg("scripts/parity.sh").args(arguments.split(' ')).current_dir(project.path("")).env_clear();
    command.env("PATH", project.path("bin")).env("HOME", project.path("home")).envs(ci.then_some(("CI", "true")));
    Ran::of(&mut command)
}

#[test]
fn without_swift_the_gate_says_so_and_in_ci_gives_no_verdict() {
    let project = checkout();
    script(&project, "run vectors", false).exits(0).says("no Swift, so running --without swift").says("2 engines");
    script(&project, "run vectors", true).exits(2).says("in CI the gate must run every engine").never_says("Parity");
}

#[test]
fn a_list_is_only_ids_and_needs_no_swift() {
    let ran = script(&checkout(), "list boards", true).exits(0).never_says("download");
    assert_eq!(ran.stdout.lines().count(), 366);
    assert!(ran.stdout.lines().all(|line| line.starts_with("boards/")), "{}", ran.stdout);
}

#[test]
fn the_next_step_works_through_the_script() {
    let project = checkout();
    project.edit("golden/kicks.txt", "t=1.182  bounce", "t=1.183  bounce");
    let ran = script(&project, "run kicks", false).exits(1).says("says `parity`, type scripts/parity.sh");
    let next = &ran.suggestions()[0];
    script(&project, next, false).exits(1).says("DIFFER kicks/parried").never_says("download");
}
