//! The Node, Python, Swift and Java kits, and the library, on the suites of `tests/fixtures/kits`.
//! `tests/more_kits.rs` has Kotlin, Go and C#.

use crate::support::{Project, kit_suites};

/// One test, so that Swift and Java are built once.
#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn every_kit_hands_values_over_exactly_survives_errors_and_traces_alike() {
    let project = kit_suites::project();
    kit_suites::check_values_and_errors(&project, 4);
    project.write("suites/odd-nans.yaml", "engines: [swift]\ncases: [{ name: c, expect: nan nan }]");
    project.run("odd-nans").exits(0);

    project.write("suites/endless.yaml", "engines: [java]\ncases: [{ name: c, refused: true }]");
    project.run("endless").exits(1).says("134");
    kit_suites::check_libm(&project, "java");
    for engine in ["swift", "java"] {
        kit_suites::check_state_that_contains_itself(&project, engine);
    }
    for engine in ["swift", "java", "node", "python"] {
        kit_suites::check_traces(&project, engine);
    }
}

#[test]
fn the_library_does_as_the_kits_do() {
    let project = kit_suites::project_with_library();
    project.run("values").exits(0).says("2 engines");
    kit_suites::check_traces(&project, "rust");
    kit_suites::check_state_that_contains_itself(&project, "rust");
}

#[test]
fn the_java_starter_passes_and_can_fail() {
    let project = Project::empty();
    kit_suites::check_starter(&project, "java");
    project.edit("adapters/java/Engine.java", "year = 1", "year = 2");
    project.run("savings/ten-years").exits(1).says("building java").says("balance 155.13");
}
