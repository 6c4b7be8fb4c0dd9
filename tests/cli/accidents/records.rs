//! `bless` changes the records that it has to and no others, and always leaves a way forward.

use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;

use super::{ONE_CASE, inputs_in, mirror, numbered};
use crate::support::{Project, Ran};

/// One engine, which prints the file `out`.
fn project(suite: &str, out: &str) -> Project {
    let project = Project::shell(&[("a", "cat out")], suite);
    project.write("out", out);
    project
}

#[test]
fn a_golden_that_arrives_during_bless_is_left_whole() {
    let project = project(&numbered(2), "1\n");
    project.parity("bless").exits(0);
    let pulled = project.read("golden/s.txt");
    for is_there_at_first in [true, false] {
        std::fs::remove_file(project.path("golden/s.txt")).unwrap();
        if is_there_at_first {
            project.write("golden/s.txt", "parity golden 1\n");
        }
        project.write("pulled", &pulled).write("a.sh", "mv pulled golden/s.txt; cat out");
        project.parity("bless s/1").exits(2).says("changed while `bless` ran");
        assert_eq!(project.read("golden/s.txt"), pulled);
    }
}

#[test]
fn a_renamed_case_is_shown_as_renamed_and_its_change_as_a_change() {
    let project = project(ONE_CASE, "1\n");
    project.parity("bless").exits(0);
    let ran = project.edit("suites/s.yaml", "name: c", "name: d").parity("bless --prune").exits(0);
    ran.says("1 renamed").never_says("changed").never_says("added").never_says("pruned");
    let ran = project.edit("suites/s.yaml", "name: d", "name: e").write("out", "2\n").parity("bless --prune").exits(0);
    ran.says("1 changed, 1 renamed").says("d to e").never_says("added");
    project.run("").exits(0);
}

#[test]
fn the_golden_of_a_renamed_suite_is_shown_as_moved() {
    let project = project(&format!("op: s\n{ONE_CASE}"), "1\n");
    project.parity("bless").exits(0);
    std::fs::rename(project.path("suites/s.yaml"), project.path("suites/t.yaml")).unwrap();
    project.parity("bless --prune").exits(0).says("golden/s.txt: 1 moved to another golden").says("s/c to c");
}

#[test]
fn without_the_reference_no_advice_leads_to_recording_a_port() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1")], ONE_CASE);
    project.append("parity.yaml", "reference: a\n");
    project.parity("run --without a").exits(2).says("`parity bless` where `a` can run");
    project.parity("bless").exits(0);
    project.parity("run --without a").exits(0).never_says("has records from");
    project.parity("bless --without a").exits(2).says("bless where `a` can run");
    project.write("b.sh", "echo 2").parity("bless --from b").exits(0);
    project.parity("run --without a").exits(0).says("golden/s.txt has records from `b`");
    let ran = project.edit("suites/s.yaml", "name: c", "name: d").parity("run --without a").exits(1);
    ran.says("delete such records, run this where a can run").suggests("bless s --prune");
}

#[test]
fn a_record_that_passes_does_not_creep() {
    let project =
        project(&format!("{}compare: {{ rules: [{{ tolerance: {{ rel: 0.01 }} }}] }}", numbered(1)), "100.0\n");
    project.parity("bless").exits(0);
    project
        .write("out", "100.9\n")
        .edit("suites/s.yaml", "to: 1", "to: 2")
        .parity("bless")
        .exits(0)
        .says("1 added, 1 unchanged");
    project.write("out", "101.8\n").run("").exits(1).fails_on(&["s/1 differ a"]);
}

#[test]
fn a_golden_that_a_change_of_rules_has_outdated_is_stale_and_any_other_differs() {
    let with_rules = |rules: &str| format!("{ONE_CASE}compare: {{ rules: [{rules}] }}");
    for (out, before, after) in [
        ("1.2451\n", "{ round: 3 }", "{ round: 2 }"),
        ("{1.2361:.3}\n", "", "{ round: 2 }"),
        ("id 7\n1\n", "{ match: id, ignore: true }", ""),
    ] {
        let project = project(&with_rules(before), out);
        project.parity("bless").exits(0);
        project.write("suites/s.yaml", with_rules(after)).run("").exits(1).fails_on(&["s/c stale a"]).says("rules");
        project.parity("bless").exits(0);
        project.run("").exits(0);
    }
    let project = project(ONE_CASE, "1\n");
    project.parity("bless").exits(0);
    project.write("suites/s.yaml", with_rules("{ match: id, ignore: true }")).run("").exits(0);
    project.write("out", "2\n").run("").exits(1).fails_on(&["s/c differ a"]);
}

#[test]
fn blessing_from_one_engine_keeps_a_passing_run_green_and_its_exact_numbers_exact() {
    let project = Project::shell(&[("a", "cat a"), ("b", "cat b")], ONE_CASE);
    project
        .write("a", "x 0.13 n 3\ny {0.134:.2}\n")
        .write("b", "x {0.125:.2} n {2.5:.0}\ny {0.134:.2}\n")
        .run("")
        .exits(0);
    project.parity("bless --from a").exits(0);
    for engines in ["", "--engine a", "--engine b"] {
        project.run(engines).exits(0);
    }
    project.edit("b", "0.134", "0.125").run("--engine b").exits(1);
}

#[test]
fn a_golden_under_golden_false_is_no_dead_end() {
    let project = project(ONE_CASE, "1\n");
    project.parity("bless").exits(0);
    project.append("suites/s.yaml", "golden: false").run("").exits(0);
    project.append("parity.yaml", "  b: { exec: cat out }").edit(
        "suites/s.yaml",
        "} }]",
        "} }, { name: new, input: { n: 5 } }]",
    );
    project.run("").exits(0);
    project
        .edit("suites/s.yaml", "n: 1", "n: 2")
        .run("")
        .exits(1)
        .says("delete golden/s.txt")
        .never_says("parity bless");
    std::fs::remove_file(project.path("golden/s.txt")).unwrap();
    project.run("").exits(0);
}

#[test]
fn a_linked_golden_stays_a_link() {
    let project = project(ONE_CASE, "1\n");
    std::fs::create_dir(project.write("spec/s.txt", "parity golden 1\n").path("golden")).unwrap();
    symlink("../spec/s.txt", project.path("golden/s.txt")).unwrap();
    project.parity("bless").exits(0);
    assert!(project.path("golden/s.txt").is_symlink() && project.read("spec/s.txt").contains("case c"));
}

#[test]
fn a_file_has_one_id_and_one_hash_however_its_name_is_spelt() {
    let [composed, decomposed] = ["caf\u{e9}", "cafe\u{301}"];
    let golden_of = |name: &str, golden: Option<&str>| {
        let project = Project::new("engines: { a: { exec: 'cat {path}' } }", "");
        std::fs::remove_file(project.path("suites/s.yaml")).unwrap();
        project.write(&format!("suites/{name}.yaml"), "cases: [{ name: '{stem}', files: '*.in' }]");
        project.write(&format!("suites/{name}.in"), "1\n");
        match golden {
            Some(golden) => project.write(&format!("golden/{composed}.txt"), golden).run("").exits(0),
            None => project.parity("bless").exits(0),
        };
        project.read(&format!("golden/{composed}.txt"))
    };
    let golden = golden_of(decomposed, None);
    assert_eq!(golden_of(composed, None), golden);
    golden_of(composed, Some(&golden));
    golden_of(decomposed, Some(&golden));
}

#[test]
fn goldens_of_format_1_with_decomposed_names_or_spreadsheet_booleans_still_pass() {
    for spelling in ["caf\u{e9}", "cafe\u{301}"] {
        let project = Project::empty();
        project.copy("tests/fixtures/golden-v1-inputs", "").write(&format!("suites/{spelling}.in"), "1\n");
        project.run("").exits(0).says("3 cases");
        project.parity("bless --prune").exits(0).says("3 unchanged");
        project.write(&format!("suites/{spelling}.in"), "2\n").run("").exits(1).says("stale");
    }
}

#[test]
fn a_spreadsheets_booleans_are_booleans_unless_their_column_is_text() {
    let project = mirror("cases: [{ name: '{row}', rows: t.csv }]");
    project.write("suites/t.csv", "a,b\nTRUE,False\nNULL,null\n\" \",\" \"\n\"\",\"\"\n");
    assert_eq!(inputs_in(&project), [r#"{"a":true,"b":false}"#, r#"{"a":null,"b":null}"#, r#"{"a":" ","b":" "}"#]);
    project.edit("suites/s.yaml", "t.csv", "{ file: t.csv, strings: [a, b] }").parity("bless").exits(0);
    project.run("").exits(0);
    // As a golden that was recorded while they were text.
    let ran = project.edit("suites/s.yaml", ", strings: [a, b]", "").run("").exits(1);
    ran.fails_on(&["s/1 differ a", "s/2 differ a"]).says("name its column in `strings`");
}

#[test]
fn more_large_goldens_than_a_process_may_keep_open_are_checked() {
    let project = project(ONE_CASE, &format!("{}\n", "x".repeat(999)).repeat(1100));
    project.parity("bless").exits(0);
    for copy in 0..50 {
        project.write(&format!("suites/s{copy}.yaml"), format!("op: s\n{ONE_CASE}"));
        std::fs::hard_link(project.path("golden/s.txt"), project.path(&format!("golden/s{copy}.txt"))).unwrap();
    }
    let mut command = project.command("run --jobs 2");
    // SAFETY: the call is safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: 48, rlim_max: 48 });
            Ok(())
        })
    };
    Ran::of(&mut command).exits(0).says("51 cases");
}
