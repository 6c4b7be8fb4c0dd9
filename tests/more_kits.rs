//! The kits whose compilers are large. Only `scripts/test-kits.sh` runs these, once it has installed them.

#[allow(dead_code)]
#[path = "cli/support/mod.rs"]
mod support;

use support::{Project, kit_suites, pages};

/// Tries the starter of `engine`, and then the kits' suites, with their engine in place of the starter's `file`.
fn check(engine: &str, file: &str, fixture: &str) {
    let starter = Project::empty();
    kit_suites::check_starter(&starter, engine);
    let file = format!("adapters/{engine}/{file}");
    starter.edit(&file, "\"start\"", "\"begin\"");
    starter.run("").exits(1).says(&format!("building {engine}")).says("begin is missing");

    let project = kit_suites::project();
    project.copy(starter.path("adapters").to_str().unwrap(), "adapters").write(&file, project.read(fixture));
    project.write("parity.yaml", starter.read("parity.yaml") + "  node: { serve: node engine.mjs }\n");
    kit_suites::check_values_and_errors(&project, 2);
    kit_suites::check_traces(&project, engine);
    kit_suites::check_state_that_contains_itself(&project, engine);
    kit_suites::check_libm(&project, engine);
}

#[test]
fn kotlin() {
    check("kotlin", "Engine.kt", "Engine.kt");
}

#[test]
fn the_guide_to_kotlin_and_swift() {
    pages::check_page("docs/kotlin-and-swift.md");
}

#[test]
fn go() {
    check("go", "main.go", "engine.go");
}

#[test]
fn csharp() {
    check("csharp", "Engine.cs", "Engine.cs");
}
