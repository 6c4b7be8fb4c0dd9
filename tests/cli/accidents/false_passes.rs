//! Runs that could be mistaken for agreement.

use super::{ONE_CASE, numbered, server};
use crate::support::Project;

#[test]
fn any_one_character_or_line_changed_added_lost_or_moved_fails() {
    let text = "aim -5.50 é\n\nscore 3-0\t\nwide \n";
    let mut edits = Vec::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        edits.push(format!("{before}{after}"));
        for other in ['7', ' ', '\r', '\n', '-', '\0', 'A'] {
            edits.extend([format!("{before}{other}{after}"), format!("{before}{other}{c}{after}")]);
        }
    }
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    for at in 0..lines.len() {
        let (mut lost, mut added, mut moved) = (lines.clone(), lines.clone(), lines.clone());
        lost.remove(at);
        added.insert(at, lines[at]);
        moved.swap(at, (at + 1) % lines.len());
        edits.extend([lost, added, moved].map(|lines| lines.concat()));
    }
    edits.retain(|edit| edit != text);
    edits.insert(0, text.into());

    let config = "engines: { a: { exec: cat 1.txt }, b: { exec: 'cat {n}.txt' } }";
    let project = Project::new(config, &numbered(edits.len() as u32));
    edits.iter().zip(1..).for_each(|(edit, n)| _ = project.write(&format!("{n}.txt"), edit));
    let differing: Vec<String> = (2..=edits.len()).map(|n| format!("s/{n} differ b")).collect();
    assert_eq!(project.run("").exits(1).failures(), differing);
}

#[test]
fn exactly_256_failures_fail() {
    let config = "engines: { a: { batch: cat, stdin: '{n}' }, b: { batch: cat, stdin: '{n}!' } }";
    assert_eq!(Project::new(config, &numbered(256)).run("").exits(1).failures().len(), 256);
}

#[test]
fn an_engine_that_is_not_installed_gives_no_verdict() {
    for kind in
        ["serve: absent", "exec: absent", "batch: absent, stdin: x", "linked: absent", "exec: pwd, build: absent"]
    {
        let config = format!("engines: {{ a: {{ exec: pwd }}, b: {{ exec: pwd }}, c: {{ {kind} }} }}");
        Project::new(&config, ONE_CASE).run("").exits(2).says("the program `absent` was not found").says("--without");
    }
}

#[test]
fn anything_that_yields_no_case_or_no_source_gives_no_verdict() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1")], ONE_CASE);
    project.run("s/none").exits(2).says("matches no case");
    project.run("s ''").exits(2).says("matches no case");
    project.write("suites/t.csv", "n\n\n").write("suites/t.jsonl", "\n").write("suites/t.json", "[]");
    for (axis, message) in [
        ("files: '*.txt'", "matches no file"),
        ("files: []", "`files` is empty"),
        ("files: ", "matches no file"),
        ("rows: t.csv", "has no row"),
        ("rows: t.jsonl", "has no row"),
        ("rows: t.json", "has no row"),
        ("rows: ", "there is no file"),
        ("matrix: { n: { from: 2, to: 1 } }", "the range is empty"),
        ("matrix: { n: { from: 2028-02-01, to: 2028-01-01 } }", "the range is empty"),
        ("matrix: { n: [] }", "is empty"),
        ("matrix: ", "the matrix is empty"),
    ] {
        let suite = format!("defaults: {{ n: 1 }}\ncases:\n- name: sound\n- name: c\n  {axis}\n");
        project.write("suites/s.yaml", suite).run("").exits(2).says(message).says("suites/s.yaml:");
    }
    project.write("suites/s.yaml", ONE_CASE).edit("parity.yaml", "a: {", "a: { sources: '*.c',");
    project.run("").exits(2).says("`*.c` matches no file");
}

#[test]
fn engines_that_all_print_nothing_fail() {
    for (script, rules) in [("true", ""), ("echo; echo ' '", ""), ("echo 1", "compare: { rules: [{ ignore: true }] }")]
    {
        let project = Project::shell(&[("a", script), ("b", script)], &format!("{ONE_CASE}{rules}"));
        project.run("").exits(1).fails_on(&["s/c error a,b"]).says("printed nothing to compare");
        project.parity("bless").exits(1);
        assert!(!project.path("golden").exists());
        project.append("suites/s.yaml", "\nallow_empty: true").run("").exits(0);
    }
    Project::empty().write("a", "").write("b", "").parity("compare a b").exits(1).says("nothing to compare");
}

#[test]
fn engines_that_all_crash_alike_fail_and_are_not_recorded() {
    for script in ["echo 1; exit 3", "echo 1; kill -SEGV $$"] {
        let project = Project::shell(&[("a", script), ("b", script)], ONE_CASE);
        project.run("").exits(1).fails_on(&["s/c error a,b"]);
        project.parity("bless").exits(1).says("No golden was written");
        project.parity("bless --from a").exits(1);
        assert!(!project.path("golden").exists());
    }
    let project = Project::new("engines: { a: { serve: sh a.sh }, b: { serve: sh a.sh } }", ONE_CASE);
    project.write("a.sh", server(r"echo 1; printf '\036%s error no such op\n' $id", ""));
    project.run("").exits(1).fails_on(&["s/c error a,b"]).says("no such op");
}

#[test]
fn an_expect_of_null_or_nothing_is_still_a_source() {
    let project = Project::shell(&[("a", "echo null"), ("b", "echo null")], "");
    let suite = |expect| format!("cases:\n- name: c\n  input: {{ n: 1 }}\n  {expect}\n");
    project.write("suites/s.yaml", suite("expect: null")).run("--engine a").exits(0);
    project.write("suites/s.yaml", suite("expect:")).run("").exits(1);
    project.write("suites/s.yaml", suite("expect_file:")).run("").exits(2);
}

#[test]
fn a_tie_does_not_excuse_a_golden_of_exact_numbers() {
    let project = Project::shell(&[("a", "cat out"), ("b", "cat out")], ONE_CASE);
    project.write("out", "{0.134:.2}\n").parity("bless").exits(0);
    project.write("out", "{0.125:.2}\n").run("").exits(1).fails_on(&["s/c differ a,b"]);
    std::fs::remove_file(project.path("golden/s.txt")).unwrap();
    project.write("out", "0.13\n").parity("bless").exits(0);
    project.write("out", "{0.125:.2}\n").run("").exits(0);
}

#[test]
fn a_known_failure_excuses_neither_a_crash_nor_another_engine() {
    let suite = format!("{ONE_CASE}known_failures: [{{ case: c, engine: c }}]");
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1"), ("c", "echo 2")], &suite);
    project.run("").exits(0).fails_on(&["s/c known c"]);
    project.write("c.sh", "exit 1").run("").exits(1).fails_on(&["s/c error c"]);
    project.write("c.sh", "echo 2").write("b.sh", "echo 2").run("").exits(1).fails_on(&["s/c differ b,c"]);
    project.write("c.sh", "echo 1").write("b.sh", "echo 1").run("").exits(1).fails_on(&["s/c fixed"]);
    project.run("--without b").exits(2).says("no case with two sources");
}

#[test]
fn a_shell_operator_is_refused_where_no_shell_would_run_it() {
    for command in ["echo 1 && false", "echo 1 ; false", "echo 1 | sort", "echo 1 2>/dev/null", "echo 1 >{tmp}/f"] {
        let config = format!("engines: {{ a: {{ exec: '{command}' }}, b: {{ exec: '{command}' }} }}");
        Project::new(&config, ONE_CASE).run("").exits(2).says("no shell runs this command");
    }
}
