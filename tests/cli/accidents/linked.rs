//! A linked engine shares parity's process, so its accidents could end the run as a success.

use std::process::Command;

use super::{all_end, count, send, start, wait_until};
use crate::support::{LIBRARY, Project, Ran};

const CONFIG: &str = "engines:\n  rust: { linked: cargo run --quiet --offline --, timeout: 2s }\n";

/// A crate with the engine of `tests/fixtures/linked`.
fn project() -> Project {
    let project = Project::new(CONFIG, "");
    project
        .write("Cargo.toml", "[package]\nname = 'engine'\nedition = '2024'\n[profile.dev]\ndebug = false\n[workspace]");
    have(project.copy("tests/fixtures/linked", "src"), "none");
    project
}

/// Makes the middle one of three cases have `accident`.
fn have(project: &Project, accident: &str) {
    let case =
        |name, accident| format!("- {{ name: {name}, input: {{ accident: {accident} }}, expect: first edition }}\n");
    let cases = [case("before", "none"), case("bad", accident), case("after", "none")];
    project.write("suites/s.yaml", format!("cases:\n{}", cases.concat()));
}

/// The installed `parity`, which hands the call over.
pub fn handed_over(project: &Project, arguments: &str) -> Command {
    with_library(project, project.command(arguments))
}

/// Makes any cargo that `command` runs give the crate the libraries that are already compiled.
pub fn with_library(project: &Project, mut command: Command) -> Command {
    let flags = [
        format!("--extern=parity_runner={}", LIBRARY.display()),
        format!("--extern=parity_kit={}", LIBRARY.with_file_name("libparity_kit.rlib").display()),
        format!("-Ldependency={}", LIBRARY.with_file_name("deps").display()),
    ];
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("CARGO_TARGET_DIR", project.path("target"));
    command
}

#[test]
fn no_accident_of_a_linked_engine_passes() {
    let project = project();
    let through_parity = || Ran::of(&mut handed_over(&project, "run"));
    let directly =
        || Ran::of(Command::new(project.path("target/debug/engine")).arg("run").current_dir(project.path("")));
    through_parity().exits(0).says("3 cases");
    directly().exits(0).says("3 cases");
    let accidents = [
        ("panic", "out of bounds"),
        ("error", "reported an error: bad board"),
        ("hang", "timed out after 2s"),
        ("overflow", "overflowed its stack"),
        ("exit", "called exit"),
    ];
    for (accident, message) in accidents {
        have(&project, accident);
        for ran in [through_parity(), directly()] {
            ran.exits(1).says(message).says("s/bad").never_says("s/after").never_says("Parity holds");
        }
    }
    have(&project, "exit-in-thread");
    through_parity().exits(1).says("called exit");
    directly().exits(1).says("called exit");
    have(&project, "vanish");
    through_parity().exits(1).says("exited with code 0 before the run was over");
    directly().exits(1).says("exited with code 0 before the run was over");
    for accident in ["exit", "vanish", "panic"] {
        have(&project, accident);
        Ran::of(&mut handed_over(&project, "bless")).exits(1);
        assert!(!project.path("golden").exists());
    }

    // With an `env` of its own, the engine is served by another process.
    project.edit("parity.yaml", "timeout: 2s", "timeout: 2s, env: { MODE: test }");
    for accident in ["panic", "overflow", "exit", "vanish"] {
        have(&project, accident);
        Ran::of(&mut handed_over(&project, "run --json report.json")).exits(1);
        let statuses = [0, 1, 2].map(|case| project.json("report.json")["cases"][case]["status"].clone());
        assert_eq!(statuses, ["pass", "error", "pass"], "{accident}");
    }
}

#[test]
fn the_edited_source_runs_and_a_failed_build_gives_no_verdict() {
    let project = project();
    let run = || Ran::of(&mut handed_over(&project, "run --json report.json"));
    run().exits(0);
    project.edit("src/main.rs", "first edition", "later edition");
    run().exits(1).says("later edition");
    project.edit("src/main.rs", r#""later edition""#, "missing");
    run().exits(2).says("could not compile").says("its command never started parity").never_says("Parity::main");
    assert_eq!(project.json("report.json")["exit"], 2);

    project.edit("src/main.rs", "missing", r#""first edition""#).edit("parity.yaml", "rust:", "other:");
    run().exits(2).says("this program links no engine `other`");
    project.write("parity.yaml", CONFIG).edit("parity.yaml", "2s", "10m");
    have(&project, "hang");
    let mut runner = start(&mut handed_over(&project, "run"));
    wait_until(|| count(&project, "pids") == 1);
    send(runner.id() as i32, libc::SIGTERM);
    assert!(!runner.wait().unwrap().success());
    all_end(&project);
}

#[test]
fn two_builds_of_one_program_each_answer_for_their_own_engine() {
    let project = project();
    have(
        project.append("parity.yaml", "  release: { linked: cargo run --release --quiet --offline -- }"),
        "debug-only",
    );
    Ran::of(&mut handed_over(&project, "run")).exits(1).says("rust differs").never_says("release differ");
}

#[test]
fn a_linked_command_that_is_no_parity_gives_no_verdict() {
    let project = Project::new("engines: { rust: { linked: 'true' } }", "cases: [{ name: c, expect: x }]");
    project.run("").exits(2).says("its command never started parity");
}

#[test]
fn a_long_silent_build_is_announced() {
    let config = "engines: { slow: { linked: sh -c 'for n in $(seq 60); do grep -q waiting log || sleep 1; done' } }";
    let project = Project::new(config, "cases: [{ name: c, expect: [x] }]");
    Ran::of(&mut project.bash("parity run 2>log; cat log")).says("waiting for `slow` to build and start");
}

#[test]
fn a_linked_engine_refuses_with_an_error_or_a_panic() {
    let project = project();
    let suite = "cases: [{ name: '{accident}', matrix: { accident: [error, panic, none] }, refused: board|bounds }]";
    project.write("suites/s.yaml", suite);
    Ran::of(&mut handed_over(&project, "run")).exits(1).says("1 of 3 cases").says("s/none");
}

#[test]
fn a_linked_engine_is_built_again_after_a_setup_that_changes_its_source() {
    let project = project();
    project.append("suites/s.yaml", "setup: sed -i.old s/first/second/ src/main.rs");
    Ran::of(&mut handed_over(&project, "run")).exits(1).says("second edition");
}
