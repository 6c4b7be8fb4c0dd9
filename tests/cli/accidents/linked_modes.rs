//! A linked engine behaves as it does when shipped, and gets one verdict however it is called.

use std::process::Command;

use super::linked::{handed_over, with_library};
use crate::support::{Project, REPOSITORY, Ran};

const CONFIG: &str = "engines:\n  rust: { linked: cargo run --quiet --offline -- }\n";

/// A crate with the engine of `tests/fixtures/linked-modes`, which also has a test that calls parity.
fn project() -> Project {
    let project = Project::new(CONFIG, "");
    let manifest = "[package]\nname = 'engine'\nedition = '2024'\n[profile.dev]\ndebug = false\n[workspace]";
    project.write("Cargo.toml", manifest).copy("tests/fixtures/linked-modes", "src");
    project
}

/// Through the installed `parity`, the program itself from another folder, `cargo test`, and a subprocess.
fn in_every_mode(project: &Project, suite: &str) -> Vec<Ran> {
    let run = |command: &mut Command| Ran::of(command.env("TZ", "Asia/Tokyo").env("LC_ALL", "C"));
    project.write("suites/s.yaml", suite).write("parity.yaml", CONFIG);
    let mut results = vec![run(&mut handed_over(project, "run"))];
    results.push(run(Command::new(project.path("target/debug/engine")).arg("run").current_dir(project.path("src"))));
    results.push(run(&mut with_library(project, project.bash("cargo test --quiet --offline || exit 1"))));
    project.edit("parity.yaml", "-- }", "--, env: { MODE: apart } }");
    results.push(run(&mut handed_over(project, "run")));
    results.push(run(&mut with_library(project, project.bash("cargo test --quiet --offline || exit 1"))));
    results
}

#[test]
fn every_mode_gives_one_verdict() {
    let project = project();
    project.write("data.txt", "from the root\n");
    let passing = "cases:
  - { name: zone, op: variable, input: { name: TZ }, expect: UTC }
  - { name: locale, op: variable, input: { name: LC_ALL }, expect: C.UTF-8 }
  - { name: folder, op: file, expect: from the root }
  - { name: double, op: double, input: { x: 2.2250738585072011e-308 }, expect: '2.225073858507201e-308' }
  - { name: crash, op: abort, expect: none, engines: [rust] }
known_failures: [{ case: crash, engine: rust, error: true }]";
    for suite in [&passing[..passing.find("  - { name: crash").unwrap()], passing] {
        for ran in in_every_mode(&project, suite) {
            ran.exits(0);
        }
    }
    for (op, message) in [("stray", "printed to standard output"), ("panic", "out of bounds")] {
        for ran in in_every_mode(&project, &format!("cases: [{{ name: c, op: {op}, expect: answer }}]")) {
            ran.exits(1).says(message);
        }
    }

    // The engine keeps what it first read, so only a new process sees the second setup.
    let setup =
        |word| format!("setup: sh -c 'echo {word} > data.txt'\ncases: [{{ name: c, op: file, expect: {word} }}]");
    for ran in in_every_mode(project.write("suites/t.yaml", setup("second")), &setup("first")) {
        ran.exits(0);
    }
}

#[test]
fn the_engine_is_in_the_runners_process_and_other_engines_get_no_variable_of_cargos() {
    let project = project();
    project.write("suites/s.yaml", "cases: [{ name: c, op: process }]");
    project.append("parity.yaml", "  shell: { exec: sh -c 'env | sort > seen; echo $PPID' }");
    Ran::of(&mut handed_over(&project, "run")).exits(0);
    let with_hand_over = project.read("seen");
    Ran::of(&mut handed_over(&project, "show s/c --engine shell")).exits(0);
    assert_eq!(with_hand_over, project.read("seen"));
}

#[test]
fn another_version_of_the_library_is_named() {
    let project = project();
    project.write("suites/s.yaml", "cases: [{ name: c, op: stray, expect: answer }]");
    let script = "for word; do case $word in --handover=*) printf 9.9.9 > ${word#*=}/version;; esac; done";
    project.write("other.sh", format!("{script}\nexec cargo run --quiet --offline -- \"$@\""));
    project.edit("parity.yaml", "cargo run --quiet --offline --", "sh other.sh");
    let message = format!("built with parity {}, but parity 9.9.9 called it", env!("CARGO_PKG_VERSION"));
    Ran::of(&mut handed_over(&project, "run")).exits(2).says(&message);
    // Version 0.1.0 refuses the option, as it does any that it doesn't know.
    Ran::of(&mut handed_over(project.write("other.sh", "exit 2"), "run")).exits(2).says("an older version");
}

/// Cargo turns a crate's features on for everyone who links it. Each of these only adds to what the crate offers.
/// Before you list another, read what it does: serde_json's `float_roundtrip`, for one, changes how numbers are read.
const ADDITIVE_FEATURES: &str = include_str!("../../fixtures/additive-features.txt");

#[test]
fn linking_turns_on_no_feature_that_changes_how_a_crate_behaves() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--offline", "--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}|{f}"]);
    let tree = Ran::of(tree.current_dir(REPOSITORY)).exits(0).stdout;
    let is_listed = |name: &str, feature: &str| {
        let mut lines = ADDITIVE_FEATURES.lines().filter_map(|line| line.split_once(": "));
        lines.any(|(listed, features)| {
            (listed == name || listed == "*") && features.split(' ').any(|one| one == feature)
        })
    };
    let mut unlisted = std::collections::BTreeSet::new();
    for (package, features) in tree.lines().filter_map(|line| line.trim_end_matches(" (*)").split_once('|')) {
        let name = package.split(' ').next().unwrap();
        let new = features.split_terminator(',').filter(|feature| !is_listed(name, feature));
        unlisted.extend(new.map(|feature| format!("{name}/{feature}")));
    }
    assert!(tree.contains("serde_json") && unlisted.is_empty(), "{unlisted:?}");
}
