//! A linked engine behaves as it does when shipped, and gets one verdict however it is called.

use std::process::Command;

use super::linked::{handed_over, with_library};
use crate::support::{PARITY, Project, REPOSITORY, Ran};

const CONFIG: &str = "engines:\n  rust: { linked: cargo run --quiet --offline -- }\n";

/// A crate with the engine of `tests/fixtures/linked-modes`, which also has a test that calls parity.
fn project() -> Project {
    let project = Project::new(CONFIG, "");
    let manifest = "[package]\nname = 'engine'\nedition = '2024'\n[profile.dev]\ndebug = false\n[workspace]";
    project.write("Cargo.toml", manifest).copy("tests/fixtures/linked-modes", "src");
    project
}

/// The same crate, with `parity-kit` in place of `parity-runner`.
fn kit_project() -> Project {
    let project = project();
    project.edit("src/main.rs", "use parity_runner::", "use parity_kit::");
    project
}

/// Through the installed `parity`, the program itself from another folder, `cargo test`, and a subprocess.
fn in_every_mode(project: &Project, suite: &str) -> Vec<Ran> {
    let run = |command: &mut Command| Ran::of(command.env("TZ", "Asia/Tokyo").env("LC_ALL", "C"));
    project.write("suites/s.yaml", suite).write("parity.yaml", CONFIG);
    let mut results = vec![run(&mut handed_over(project, "run"))];
    results.push(run(&mut project.bash("cd src && ../target/debug/engine run")));
    results.push(run(&mut with_library(project, project.bash("cargo test --quiet --offline || exit 1"))));
    project.edit("parity.yaml", "-- }", "--, env: { MODE: apart } }");
    results.push(run(&mut handed_over(project, "run")));
    results.push(run(&mut with_library(project, project.bash("cargo test --quiet --offline || exit 1"))));
    results
}

#[test]
fn every_mode_gives_one_verdict() {
    check_every_mode(project());
}

#[test]
fn every_mode_gives_that_verdict_with_only_the_kit() {
    check_every_mode(kit_project());
}

fn check_every_mode(project: Project) {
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
fn a_slow_case_in_the_runners_process_has_its_own_time() {
    let project = project();
    project.write(
        "suites/s.yaml",
        "cases: [{ name: '{ms}', op: sleep, matrix: { ms: [0, 1, 2, 3, 4, 300] }, expect: up }]",
    );
    Ran::of(&mut handed_over(&project, "run --shard 1/1 --json 1.json")).exits(0);
    for case in project.json("1.json")["cases"].as_array().unwrap() {
        let slept: u64 = case["id"].as_str().unwrap()[2..].parse().unwrap();
        assert!(case["microseconds"].as_u64().unwrap() >= 1000 * slept, "{case}");
    }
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

#[test]
fn a_program_with_only_the_kit_names_another_version_and_a_missing_parity() {
    let project = kit_project();
    project.write("suites/s.yaml", "cases: [{ name: c, op: double, input: { x: 1 }, expect: '1.0' }]");
    Ran::of(&mut handed_over(&project, "run")).exits(0);
    let engine = project.path("target/debug/engine");
    let with_parity = |program: &str| {
        Ran::of(Command::new(&engine).arg("run").current_dir(project.path("")).env("PARITY_PROGRAM", program))
    };
    with_parity(PARITY).exits(0).says("1 case");
    with_parity("no-such-parity").exits(2).says("can't start `no-such-parity`").says("set PARITY_PROGRAM");
    with_parity(engine.to_str().unwrap()).exits(2).says("has only the kit");

    let version = env!("CARGO_PKG_VERSION");
    let relabel = format!(
        "option=$(printf %s \"$1\" | sed 's/\"{version}\"/\"9.9.9\"/'); shift; exec {PARITY} \"$option\" \"$@\""
    );
    project.script("relabel", &relabel);
    with_parity("./relabel").exits(2).says(&format!("built with parity 9.9.9, but parity {version} called it"));
    let served = Ran::of(Command::new(&engine).args(["serve-linked", "rust", "9.9.9"]));
    served.exits(2).says(&format!("built with parity {version}, but parity 9.9.9 called it"));
}

#[test]
fn with_only_the_kit_long_answers_are_whole_and_each_call_of_a_test_gets_its_own_engine() {
    let project = kit_project();
    let source = r#"use parity_kit::{Parity, Printer, Request, Result};
fn count(request: &Request, out: &mut Printer) -> Result<()> {
    for line in 1..=request.get::<u32>("n")? {
        writeln!(out, "{line}")?;
    }
    Ok(())
}
fn main() {}
#[test]
fn twice() {
    Parity::new().engine("rust", count).test(".", &["s/long"]);
    Parity::new().engine("rust", |_, out| Ok(writeln!(out, "second")?)).test(".", &["s/short"]);
}"#;
    project.write("src/main.rs", source).append("parity.yaml", "  seq: { exec: 'seq {n}' }");
    project.write("suites/s.yaml", "cases: [{ name: long, input: { n: 100000 } }, { name: short, input: { n: 1 } }]");
    let ran = Ran::of(&mut with_library(&project, project.bash("cargo test --quiet --offline || exit 1")));
    ran.exits(1).says("Parity holds: 1 case, 100,000 lines").says("DIFFER s/short").says("second");
}

#[test]
fn a_test_with_only_the_kit_passes_only_on_a_verdict_about_the_code_that_the_command_selects() {
    let project = kit_project();
    project.append("Cargo.toml", "\n[features]\nfast = []");
    project.edit(
        "src/main.rs",
        r#""double" =>"#,
        r#""double" if cfg!(feature = "fast") => writeln!(out, "quick")?, "double" =>"#,
    );
    project.write("suites/s.yaml", "cases: [{ name: c, op: double, input: { x: 1 }, expect: '1.0' }]");
    let test = |variables: &str| {
        let script = format!("{variables} cargo test --quiet --offline -- --nocapture || exit 1");
        Ran::of(&mut with_library(&project, project.bash(&script)))
    };
    test("").exits(0).says("Parity holds").never_says("\x1e");
    test("PARITY_PROGRAM=true").exits(1).says("`true` exited with 0, but gave no verdict");
    project.edit("parity.yaml", "--offline", "--offline --features fast");
    test("").exits(1).says("DIFFER s/c").says("quick");
    project.write("parity.yaml", "engines: { rust: { exec: 'echo {x}.0' } }");
    test("").exits(1).says("the test links `rust`, but parity.yaml has no `linked` engine");
    project.write("parity.yaml", CONFIG).append("parity.yaml", "  echo: { exec: 'echo {x}.0' }");
    project.write("suites/t.yaml", "cases: [{ name: c, input: { x: 1 }, engines: [echo], expect: '1.0' }]");
    project.edit("src/main.rs", "&[]", r#"&["t"]"#);
    test("").exits(1).says("none of its cases runs on that engine");
}

#[test]
fn the_kit_needs_few_crates_and_no_macro() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--offline", "--package", "parity-kit", "--edges", "no-dev", "--prefix", "none"]);
    let tree = Ran::of(tree.current_dir(REPOSITORY)).exits(0).never_says("proc-macro").says("serde_json").stdout;
    let names: std::collections::BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(names.len() <= 8, "{names:?}");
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
