//! `parity new`: a golden suite in a minute.

use crate::support::Project;

const ECHOES: &[(&str, &str)] = &[("a", "echo \"$1\""), ("b", "echo \"$1\"")];
const ONE: &str = "cases: [{ name: one, input: { n: 1 } }]";

#[test]
fn a_new_suite_needs_a_golden_and_then_passes() {
    let project = Project::empty();
    project.parity("init node rust").exits(0);
    project.parity("new x").exits(0).says("savings/two-years").suggests("bless x");
    project.run("").exits(1).fails_on(&["x/first unrecorded"]);
    project.parity("bless x").exits(0).says("golden/x.txt: 1 added");
    project.run("").exits(0);
}

#[test]
fn the_commented_cases_load_once_they_are_uncommented() {
    let project = Project::shell(ECHOES, ONE);
    project.parity("new suites/x.yaml").exits(0);
    let suite = project.read("suites/x.yaml").replace("  # - ", "  - ").replace("  #   ", "    ");
    project.write("suites/x.yaml", suite).write("suites/cases.csv", "n\n1\n").write("suites/corpus/a.txt", "");
    project.parity("list x").exits(0).says("x/seed-100-level-hard x/row-1 x/a");
}

#[test]
fn the_borrowed_input_reaches_the_engines_unchanged() {
    let input = r##"{ a: 1.10, b: "1.10", c: 007, d: -0, e: "null", f: ~, "g h": "x: #y\n", i: [1, { j: "true" }],
        k: 18446744073709551615, l: "", m: no, o: true }"##;
    let suite = format!("cases: [{{ name: one, files: ../data/*.txt, input: {input} }}]");
    let project = Project::node(&[("a", "out.line(JSON.stringify(Object.entries(input).sort()))")], &suite);
    project.write("data/it's.txt", "").parity("new deep/er").exits(0);
    let [old, new] = ["s/one", "deep/er/first"].map(|id| project.parity(&format!("show {id}")).exits(0).stdout);
    assert_eq!(old, new);
}

#[test]
fn it_borrows_the_op_of_its_own_name_or_else_the_plainest_case() {
    let project = Project::shell(ECHOES, ONE);
    project.write("suites/a-manual.yaml", format!("manual: true\nop: rare\n{ONE}"));
    project.write("suites/broken.yaml", "cases: [").write("suites/exits.yaml", format!("exit: 3\n{ONE}"));
    project.parity("new x").exits(0).says("s/one");
    project.parity("new rare").exits(0).says("a-manual/one");
}

#[test]
fn like_names_the_case_and_its_engines_come_along() {
    let project = Project::shell(ECHOES, "cases: [{ name: one }, { name: two, input: { n: 2 }, engines: [b] }]");
    project.parity("new x --like s/tow").exits(2).says("matches no case");
    project.parity("new x --like s/two").exits(0);
    project.parity("bless x").exits(0);
    assert!(project.read("golden/x.txt").contains("recorded by b") && project.read("golden/x.txt").ends_with("| 2\n"));
}

#[test]
fn a_project_with_no_suite_gets_its_first() {
    let project = Project::empty();
    project.write("parity.yaml", "engines: { a: { exec: 'echo {op}' } }").parity("new greet").exits(0);
    assert_eq!(project.parity("show greet/first").exits(0).stdout, "greet\n");
}

#[test]
fn a_name_that_is_taken_or_outside_suites_is_refused() {
    let project = Project::shell(ECHOES, ONE);
    project.write("suites/old.yml", ONE);
    for name in ["s", "S", "s.yaml", "old"] {
        project.parity(&format!("new {name}")).exits(2).says("already exists");
    }
    let absolute = project.path("x").display().to_string();
    for name in ["../x", "a/../../x", &absolute, "''", "a/", ".hidden", "'a*'", "'a\nb'"] {
        project.parity(&format!("new {name}")).exits(2).says("can't be a suite's name");
    }
    assert_eq!(std::fs::read_dir(project.path("suites")).unwrap().count(), 2);
    assert_eq!(project.read("suites/s.yaml"), ONE);
    assert!(!project.path("x.yaml").exists());
}
