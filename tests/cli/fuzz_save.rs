//! `parity fuzz --save` adds one case to the suite's file, or changes nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::Project;

const SUITE: &str = "suites/s.yaml";

fn differing_from_five(suite: &str) -> Project {
    Project::shell(&[("a", "echo $1"), ("b", "[ $1 -lt 5 ] || echo odd; echo $1")], suite)
}

#[test]
fn the_case_joins_the_list_wherever_that_stands_and_no_other_byte_changes() {
    let (block, flow) = ("  - name: fuzz-1\n    input: { n: 5 }\n", "{ name: fuzz-1, input: { n: 5 } },");
    for (before, added, after) in [
        ("# Top.\ncases:\n  # First.\n  - name: a # Why.\n    input: { n: 3 }\n", block, "\n# Next.\ngolden: false\n"),
        ("cases:\n  - { name: a, input: { n: 2 } }\n\n# Inside.\n  - { name: b, input: { n: 2 } }\n", block, "...\n"),
        ("cases:\n-\n  name: a\n  input: { n: 3 }\n", "- name: fuzz-1\n  input: { n: 5 }\n", "op: s\n"),
        ("cases:\n  - name: a\n    input: { n: 3 }\n    expect: |\n      3", &format!("\n{block}"), ""),
        ("\u{feff}# é\r\ncases:\r\n  - { name: a, input: { n: 3 } }\r\n", &block.replace('\n', "\r\n"), "op: s\r\n"),
        ("cases: &all\n  - { name: a, input: { n: 3 } }\n", block, ""),
        ("cases: [", &format!("{flow} "), "{ name: a, input: { n: 3 } }] # Short.\nop: s"),
        ("{\"cases\": [\n  ", &format!("{flow}\n  "), "{\"name\": \"a\", \"input\": {\"n\": 3}}\n]}"),
    ] {
        let project = differing_from_five(&format!("{before}{after}"));
        project.fuzz("s --seed 1 --save").exits(1).says("saved at suites/s.yaml:");
        assert_eq!(project.read(SUITE), format!("{before}{added}{after}"));
        project.run("").fails_on(&["s/fuzz-1 differ b"]);
    }
}

#[test]
fn the_case_reads_back_as_the_very_input() {
    let values = r#"["007", "no", 1.10, -0, "1", "", " a: #b", "é\t\"\\\u200b\x1b", "{n}", ~, "null", 1e3, True,
        18446744073709551615, 2028-01-01, { "a b": [], "1": {}, none: }, '##[x]']"#;
    let suite = format!("fuzz:\n  n: [{values}]\ncases:\n  - {{ name: a, input: {{ n: [1] }} }}\n");
    let project = Project::new("engines:\n  a: { exec: [sh, a.sh, '<{n}>'] }\n  b: { exec: echo }", &suite);
    project.script("a.sh", "printf '%s\\n' \"$1\"");
    let ran = project.fuzz("s --seed 1 --save").exits(1).never_says("\x1b").never_says("##[");
    assert!(ran.stdout.contains(ran.json["finding"]["yaml"].as_str().unwrap()));
    assert!(project.read(SUITE).ends_with(ran.json["finding"]["yaml"].as_str().unwrap()));
    project.write("suites/written.yaml", format!("cases: [{{ name: a, input: {{ n: {values} }} }}]"));
    let show = |id| project.parity(&format!("show {id} --engine a --raw")).exits(0).stdout;
    assert!(show("s/fuzz-1").starts_with(r#"<["007","no",1.10,-0,"1","","#));
    assert_eq!(show("s/fuzz-1"), show("written/a"));
}

#[test]
fn the_case_has_a_new_name_and_the_settings_of_its_model() {
    let suite =
        "cases:\n  - { name: fuzz-1, input: { n: 3 }, op: t, engines: [b, a], timeout: 90, allow_empty: true }\n";
    let project = differing_from_five(suite);
    project.fuzz("s --seed 1 --save").exits(1).says("op: t engines: [a, b] timeout: 1m 30s allow_empty: true");
    project.fuzz("s --seed 1 --save").exits(1);
    project.run("").fails_on(&["s/fuzz-1-2 differ b", "s/fuzz-1-3 differ b"]);
}

#[test]
fn inputs_that_no_engine_reads_are_left_out_of_the_case() {
    let suite = "defaults: { note: hi }\ncases:\n  - { name: '{id}', rows: t.csv, expect: ['{answer}'] }\n";
    let project = differing_from_five(suite);
    project.write("suites/t.csv", "id,n,answer\none,1,1\nthree,3,3\n").fuzz("s --seed 1 --save").exits(1);
    assert_eq!(project.read(SUITE), format!("{suite}  - name: fuzz-1\n    input: {{ n: 5 }}\n"));
    project.run("").fails_on(&["s/fuzz-1 differ b"]);
}

#[test]
fn a_file_that_would_come_to_mean_something_else_is_left_alone() {
    // The blank line belongs to `expect`, and the new case would come before it.
    let suite = "cases:\n  - name: a\n    input: { n: 3 }\n    expect: |+\n      3\n\nop: s\n";
    let project = differing_from_five(suite);
    let ran = project.fuzz("s --seed 1 --save").exits(2).says("input: { n: 5 }").says("the file is unchanged");
    assert_eq!(ran.json["finding"]["saved"], false);
    assert_eq!(project.read(SUITE), suite);
}

#[test]
fn an_edit_made_during_the_search_is_kept() {
    let project = differing_from_five("cases:\n  - { name: a, input: { n: 3 } }\n");
    project.write("a.sh", "[ $1 != 5 ] || echo '# Edited.' >> suites/s.yaml; echo $1");
    project.fuzz("s --seed 1 --save").exits(1);
    assert!(project.read(SUITE).contains("input: { n: 5 }\n# Edited.\n"));
}

#[test]
fn links_and_permissions_are_kept_and_a_read_only_file_is_refused() {
    let project = differing_from_five("cases:\n  - { name: a, input: { n: 3 } }\n");
    let real = project.path("real.yaml");
    fs::rename(project.path(SUITE), &real).unwrap();
    std::os::unix::fs::symlink(&real, project.path(SUITE)).unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
    project.fuzz("s --seed 1 --save").exits(2).says("read-only");
    assert!(!project.read(SUITE).contains("fuzz-1"));
    fs::set_permissions(&real, Permissions::from_mode(0o664)).unwrap();
    project.fuzz("s --seed 1 --save").exits(1);
    assert!(project.path(SUITE).is_symlink() && project.read("real.yaml").contains("fuzz-1"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}
