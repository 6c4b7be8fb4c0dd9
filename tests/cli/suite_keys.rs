//! Placeholders in `op` and with dots, `at` and `where`, `exit` by engine, and lists of known failures.

use crate::support::Project;

const GROUPS: &str = r#"{"groups": [
  {"cases": [{"id": "a", "kind": "double", "n": 2, "level": "easy", "want": {"total": 4}},
             {"id": "b", "kind": "double", "n": 3, "level": "hard", "want": {"total": 0}}]},
  {"cases": [{"id": "c", "kind": "square", "n": 3, "level": "easy", "want": {"total": 9}}]}
]}"#;

fn calculator(rows: &str) -> Project {
    let config = "engines: { a: { exec: { double: 'expr {n} + {n}', square: 'expr {n} * {n}' } } }";
    let case =
        format!("name: '{{id}}{{row}}', op: '{{kind}}', rows: {{ file: t.json, {rows} }}, expect: ['{{want.total}}']");
    let project = Project::new(config, &format!("cases: [{{ {case} }}]\n"));
    project.write("suites/t.json", GROUPS);
    project
}

#[test]
fn rows_are_picked_from_nested_lists_and_give_the_op() {
    calculator("at: 'groups[*].cases'").run("").exits(1).fails_on(&["s/b2 differ a"]).says("of 3 cases");
    let project = calculator("at: 'groups[*].cases', where: { level: easy }");
    assert_eq!(project.parity("list").exits(0).stdout, "s/a1\ns/c3\n");
    project.run("").exits(0);
    assert_eq!(project.parity("show s/c3 --set kind=double").exits(0).stdout, "6\n");
    project.edit("suites/t.json", "square", "cube").run("").exits(2).says("nothing for the op `cube`");
    project.edit("suites/t.json", "cube", "").run("").exits(2).says("`op` is empty for s/c3");
    let project = calculator("at: 'groups[0].cases[*]', where: { want.total: [0, 4] }");
    assert_eq!(project.parity("list").exits(0).stdout, "s/a1\ns/b2\n");
}

#[test]
fn at_or_where_that_matches_nothing_is_an_error() {
    for (rows, message) in [
        ("at: 'groups[*].case'", "did you mean `cases`?"),
        ("at: groups.cases", "`[*]` leads into each"),
        ("at: 'groups[2].cases'", "no item `[2]`"),
        ("at: '[*].cases'", "this is no list"),
        ("at: 'groups[*].cases', where: { levle: easy }", "did you mean `level`?"),
        ("at: 'groups[*].cases', where: { level: [easy, hrad] }", "with `level: hrad`"),
        ("at: 'groups[*].cases', where: { level: hard, kind: square }", "meets the rest of `where`"),
        ("at: 'groups[*].cases', where: {}", "names no column"),
    ] {
        calculator(rows).run("").exits(2).says(message);
    }
}

#[test]
fn dots_lead_into_maps_unless_a_key_holds_them() {
    let suite = "cases:
  - { name: '{p.x}', input: { p: { x: 1, in: { y: 2 } } }, expect: ['1 2'] }
  - { name: '{p.x}', input: { p.x: 3, p: { x: 4, in.y: 5 } }, expect: ['3 5'] }";
    let project = Project::new("engines: { a: { exec: 'echo {p.x} {p.in.y}' } }", suite);
    assert_eq!(project.parity("list").exits(0).stdout, "s/1\ns/3\n");
    project.run("").exits(0);
    project.edit("parity.yaml", "in.y", "in.z").run("").exits(2).says("`{p.in.z}` has no input");
}

#[test]
fn fuzz_keeps_each_input_with_its_op() {
    let config = "engines: { a: { exec: 'echo {op} {n}' }, b: { exec: 'sh b.sh {op} {n}' } }";
    let project =
        Project::new(config, "op: '{kind}'\ncases: [{ name: '{kind}{n}', matrix: { kind: [x, y], n: [1, 9] } }]");
    project.write("b.sh", "case $1$2 in y[2-8]) echo wrong;; *) echo $1 $2;; esac").run("").exits(0);
    project.parity("fuzz s --seed 1 --save").exits(1);
    project.run("").exits(1).fails_on(&["s/fuzz-1 differ b"]);
}

#[test]
fn each_engine_may_have_its_own_exit_code() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1; exit 3")], "");
    let run = |keys: &str| {
        project.write("suites/s.yaml", format!("cases: [{{ name: c, input: {{ n: 1 }}, {keys} }}]")).run("")
    };
    run("exit: { b: 3 }").exits(0);
    run("exit: { a: 3 }").exits(1).fails_on(&["s/c error a,b"]);
    run("exit: { z: 3 }").exits(2).says("no engine `z`");
    run("exit: { b: 256 }").exits(2).says("from 0 to 255");
    run("exit: { b: 3 }, engines: [a], expect: [1]").exits(2).says("runs no case");
    project.append("parity.yaml", "  c: { serve: cat }");
    run("exit: { c: 1 }").exits(2).says("`c` is none").says("s.yaml:1");
}

#[test]
fn each_pair_of_a_known_failures_lists_is_judged_alone() {
    let wrong = "[ $1 = 3 ] && echo 3 || echo wrong";
    let suite =
        "cases: [{ name: '{n}', matrix: { n: [1, 2, 3] } }]\nknown_failures: [{ case: [1, 2], engine: [b, c] }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", wrong), ("c", wrong)], suite);
    project.run("").exits(0).fails_on(&["s/1 known b,c", "s/2 known b,c"]);
    project.write("c.sh", "[ $1 = 1 ] && echo wrong || echo $1");
    project.run("").exits(1).fails_on(&["s/1 known b,c", "s/2 fixed b"]);
    project.edit("suites/s.yaml", "[1, 2],", "[1, 4],").run("").exits(2).says("matches no case");
    project.edit("suites/s.yaml", "[1, 4],", "[],").run("").exits(2).says("the list is empty");
}

#[test]
fn where_expect_is_known_to_be_wrong_the_engines_must_still_agree() {
    let suite = "cases: [{ name: c, input: { n: 1 }, expect: [7] }]\nknown_failures: [{ case: c, engine: expect }]";
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1")], suite);
    project.run("").exits(0).fails_on(&["s/c known"]).says("known failure of expect");
    project.parity("diff s/c").exits(0).says("expect differs from a");
    project.run("--engine a").exits(2).says("no case with two sources");
    project.write("b.sh", "echo 7").run("").exits(1).fails_on(&["s/c differ b"]);
    project.write("a.sh", "echo 7").run("").exits(1).fails_on(&["s/c fixed"]);
    project.edit("suites/s.yaml", ", expect: [7]", "").run("").exits(2).says("no case that has an `expect`");
}

#[test]
fn where_refuses_a_cell_that_only_just_misses() {
    let suite = "cases: [{ name: '{n}', rows: { file: t.csv, where: { level: easy } } }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], suite);
    for cell in ["easy ", "Easy"] {
        project
            .write("suites/t.csv", format!("level,n\neasy,1\n{cell},2\n"))
            .run("")
            .exits(2)
            .says("row 2 of suites/t.csv");
    }
}
