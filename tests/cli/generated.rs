//! Suites whose cases their `setup` writes.

use crate::support::Project;

const ROWS: &str = "setup: sh make.sh\ncases: [{ name: 'p{n}', rows: t.csv }]\n";
/// Writes other rows each time: 11 and 12, then 21 and 22, and so on.
const NEW_EACH_TIME: &str =
    "echo >> runs; run=$(($(wc -l < runs))); printf 'n\\n%s1\\n%s2\\n' $run $run > suites/t.csv";
const WRONG_ON_TWO: &str = "case $1 in *2) echo wrong $1;; *) echo $1;; esac";

fn puzzles() -> Project {
    let project = Project::shell(&[("a", "echo $1"), ("b", WRONG_ON_TWO)], ROWS);
    project.write("make.sh", NEW_EACH_TIME);
    project
}

/// A suite whose setup writes `t.csv`, with these values of `n`.
fn writing(values: &str) -> String {
    format!("setup: sh -c 'printf \"%s\\n\" n {values} > suites/t.csv'\ncases: [{{ name: 'p{{n}}', rows: t.csv }}]\n")
}

#[test]
fn the_cases_are_those_that_this_runs_setup_wrote() {
    let project = puzzles();
    project.write("suites/t.csv", "n\n1\n");
    project.run("").exits(1).fails_on(&["s/p12 differ b"]);
    project.run("").exits(1).fails_on(&["s/p22 differ b"]);
    assert_eq!(project.parity("list").exits(0).stdout, "s/p31\ns/p32\n");
    project.run("s/p41").exits(0).says("1 case");
    project.run("s/p41").exits(2).says("matches no case");
    project.write("make.sh", "rm suites/t.csv").run("").exits(2).says("there is no file suites/t.csv");
}

#[test]
fn a_setup_may_write_files_and_their_expected_output() {
    let suite = "setup: sh make.sh\ncases: [{ name: '{stem}', files: 'in/*.txt', expect_file: '{path}.out' }]";
    let project = Project::new("engines: { a: { exec: 'cat {path}' } }", suite);
    project.write("make.sh", "mkdir suites/in; cd suites/in; echo 1 | tee x.txt y.txt x.txt.out; echo 2 > y.txt.out");
    project.run("").exits(1).fails_on(&["s/y differ a"]);
    // This setup can't run twice.
    project.parity("diff s/y").exits(1);
}

#[test]
fn diff_and_show_reuse_what_the_failing_run_generated() {
    let project = puzzles();
    project.run("").exits(1).says("parity diff s/p12");
    project.parity("diff s/p12").exits(1).says("wrong 12").says("reusing what `setup` wrote");
    assert_eq!(project.parity("show s/p12 --engine b").exits(0).stdout, "wrong 12\n");
    assert_eq!(project.parity("list --failed").exits(0).stdout, "s/p12\n");
    assert_eq!(project.read("runs"), "\n");

    project.parity("list").exits(0).says("s/p22");
    project.parity("diff s/p12").exits(1).says("wrong 12");
    project.write("b.sh", "echo $1").parity("diff s/p12").exits(0);
    project.run("").exits(0);
    project.parity("diff s/p12").exits(2).says("matches no case");
}

#[test]
fn an_edited_setup_is_not_reused() {
    let project = puzzles();
    project.run("").exits(1);
    project.write("make.sh", "printf 'n\\n52\\n' > suites/t.csv").parity("diff s/p52").exits(1).never_says("reusing");
}

#[test]
fn diff_starts_the_services_again_and_still_shows_the_same_case() {
    let project = puzzles();
    project.append("make.sh", "\nsleep 600 & echo $! > pid").write("a.sh", "kill -0 $(cat pid) && echo $1");
    project.run("").exits(1).fails_on(&["s/p12 differ b"]);
    project.parity("diff s/p12").exits(1).says("wrong 12").never_says("exited");
}

#[test]
fn suites_that_write_the_same_file_each_get_their_own() {
    let project = Project::shell(&[("a", "echo $1"), ("b", WRONG_ON_TWO)], &writing("1 2"));
    project.write("suites/t.yaml", writing("3 32 5")).write("suites/u.yaml", "cases: [{ name: c, input: { n: 2 } }]");
    let failures = ["u/c differ b", "s/p2 differ b", "t/p32 differ b"];
    project.run("").exits(1).fails_on(&failures).says("3 of 6 cases").says("suites/t.yaml:2");
    project.parity("diff s/p2").exits(1).says("wrong 2");
    project.run("--failed").exits(1).says("3 of 3 cases");

    project.parity("run --shard 1/2 --json 1.json").exits(1);
    project.parity("run --shard 2/2 --json 2.json").exits(0);
    project.parity("merge 1.json 2.json").exits(1).says("3 of 6 cases");

    project.parity("bless").exits(1).says("No golden was written");
    assert!(!project.path("golden").exists());
    project.write("b.sh", "echo $1").parity("bless").exits(0);
    project.audit("repeat").exits(0);
    project.write("a.sh", "echo new").write("b.sh", "echo new").run("").exits(1).says("6 of 6 cases");
}

#[test]
fn shards_of_different_puzzles_are_not_merged() {
    let project = puzzles();
    project.write("b.sh", "echo $1").parity("run --shard 1/2 --json 1.json").exits(0);
    project.parity("run --shard 2/2 --json 2.json").exits(0);
    project.parity("merge 1.json 2.json").exits(2);
}

#[test]
fn known_failures_are_judged_over_all_stages() {
    let suite = "cases: [{ name: p1, input: { n: 1 }, expect: [1] }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", WRONG_ON_TWO)], suite);
    project.append("parity.yaml", "known_failures: [{ case: '*/p?', engine: b }]");
    project.write("suites/t.yaml", writing("2")).run("").exits(0).fails_on(&["t/p2 known b"]);
    project.write("suites/t.yaml", writing("10")).run("").exits(1).fails_on(&["s/p1 fixed"]);
    project.edit("parity.yaml", "p?", "q?").run("").exits(2).says("matches no case");
}

#[test]
fn a_setup_runs_only_if_its_suite_could_be_selected() {
    let project = puzzles();
    project.write("suites/t.yaml", "cases: [{ name: c, input: { n: 2 } }]").run("t").exits(1);
    project.run("--failed").exits(1);
    project.append("suites/s.yaml", "manual: true").run("").exits(1).says("1 of 1 case");
    assert!(!project.path("runs").exists());
}

#[test]
fn a_setup_may_use_a_built_engine_and_change_what_a_build_read() {
    let config = "engines:
  a: { build: cp source.sh built.sh, exec: 'sh built.sh {n}' }
  b: { build: 'cp b.sh {out}', sources: b.sh, depends: [], exec: 'sh {out} {n}' }";
    let project = Project::new(config, ROWS);
    project.write("source.sh", "echo $1").write("b.sh", "echo $1");
    project.write("make.sh", "(echo n; sh built.sh 7) > suites/t.csv; echo 'echo changed' > b.sh");
    project.run("").exits(1).fails_on(&["s/p7 differ b"]);
}

#[test]
fn fuzz_starts_from_the_generated_cases() {
    let project = puzzles();
    project.fuzz("s").exits(1).says("wrong");
    assert_eq!(project.read("runs"), "\n");
}

#[test]
fn cases_are_listed_even_if_an_engine_does_not_build() {
    let project = Project::new("engines: { a: { build: 'false', exec: 'echo {n}' } }", &writing("1"));
    assert_eq!(project.parity("list").exits(0).stdout, "s/p1\n");
    project.run("").exits(2).says("the build failed");
}

#[test]
fn diff_keeps_an_edit_to_what_setup_wrote_and_suggests_a_run_that_has_cases() {
    let suite =
        "setup: sh -c 'echo $$ > suites/n.csv'\ncases: [{ name: '{row}', rows: { file: n.csv, columns: [n] } }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo x$1")], suite);
    project.run("").exits(1);
    project.write("suites/n.csv", "-7\n").parity("diff s/1").exits(1).says("x-7").suggests("run s");
    assert_eq!(project.read("suites/n.csv"), "-7\n");
}
