//! Work that is shared out among threads or processes gets the verdict that one of them would give.

use std::collections::HashSet;

use crate::support::{Project, Ran};

/// A table of 30,000 rows whose `x` has `noise` added, and `jump` more in the row `odd_row`.
fn table(noise: f64, odd_row: u32, jump: f64) -> String {
    let row = |n: u32| format!("{n},{},{}\n", f64::from(n).sqrt() + noise + f64::from(n == odd_row) * jump, n % 7);
    "n,x,day\n".to_owned() + &(1..=30_000).map(row).collect::<String>()
}

#[test]
fn a_long_comparison_names_the_line_of_its_worst_gap_and_of_its_difference() {
    let project = Project::empty();
    let rules = "compare: { rules: [{ columns: header, delimiter: ',', field: x, tolerance: { abs: 0.01 } }] }";
    project.write("rules.yaml", rules).write("a", table(0.0, 0, 0.0)).write("b", table(1e-9, 21_000, 0.005));
    project.write("c", table(2e-9, 27_000, 0.02));
    project.parity("compare --rules rules.yaml a b").exits(0).says("line 21001").says("30,001 lines");
    for command in ["a b c", "a <(cat b) <(cat c)"] {
        let ran = Ran::of(&mut project.bash(&format!("parity compare --rules rules.yaml {command}")));
        ran.exits(1).says("differs from a at line 27001, field x");
    }
}

const SLOW_AMID_FAST: &str = "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 400 } }, expect: ['{n}'] }]";

#[test]
fn slow_cases_amid_fast_ones_go_to_other_processes() {
    // The first slow case ends only once a later one has been reached, which another process has to do.
    let engine = "const fs = process.getBuiltinModule('fs');
        if (input.n === 151) fs.writeFileSync('reached', '');
        while (input.n === 150 && !fs.existsSync('reached')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
        out.line(String(input.n === 152 ? 0 : input.n));";
    let ran = Project::node(&[("a", engine)], SLOW_AMID_FAST).run("-j 8").exits(1).says("1 of 400 cases failed");
    ran.says("DIFFER s/n152");
}

#[test]
fn a_program_runs_once_per_case_however_its_cases_are_shared_out() {
    let script = "echo $1 >> runs; case $1 in 15?) sleep 0.15;; esac; echo $1";
    let project = Project::shell(&[("a", script)], SLOW_AMID_FAST);
    project.run("-j 8").exits(0).says("400 cases");
    let runs = project.read("runs");
    assert_eq!([runs.lines().count(), runs.lines().collect::<HashSet<_>>().len()], [400, 400]);
}

#[test]
fn a_build_that_its_version_outdates_gives_no_verdict() {
    let config = "engines: { a: { sources: [empty], depends: [], build: 'sh build.sh {out}', exec: 'env N={n} cat {out}', \
                  version: \"sh -c 'sleep 0.2; cat version'\" } }";
    let project = Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] }, expect: [good] }]");
    project.write("empty", "").write("build.sh", "cat version > $1").write("version", "good\n").run("").exits(0);
    let because = "since what its `version` prints changed";
    project.write("version", "bad\n").run("").exits(1).says(because).says("3 of 3 cases failed");
    project.write("version", "good\n").run("").exits(0).says(because).says("3 cases").never_says("DIFFER");
    project.run("").exits(0).never_says("building");
    std::fs::remove_file(project.path("version")).unwrap();
    project.parity("run").exits(2).says("`version`").never_says("Parity holds");
}
