//! Cases that pass alone and fail after others.

use serde_json::{Value, json};

use crate::accidents::linked::handed_over;
use crate::support::{Project, Ran};

const COUNTER: &str = "globalThis.games = (globalThis.games ?? 0) + 1; out.line(`game ${globalThis.games}`);";
const SPOILT_BY_7: &str =
    "seen = set()\ndef play(n):\n    seen.add(n)\n    return 'bad' if {7, 30} <= seen else 'ok'\n";

fn numbered(last: u32, expect: &str) -> String {
    format!("cases: [{{ name: 'n{{n}}', matrix: {{ n: {:?} }}, expect: {expect} }}]", Vec::from_iter(1..=last))
}

fn order<'a>(ran: &'a Ran, id: &str) -> &'a Value {
    &ran.cases().iter().find(|case| case["id"] == id).unwrap()["order"]
}

fn awk(program: &str, suite: &str) -> Project {
    let project = Project::new("engines: { a: { batch: awk -f a.awk, stdin: '{n}' } }", suite);
    project.write("a.awk", program);
    project
}

#[test]
fn a_counter_that_is_not_reset_is_named_in_every_report_and_gets_no_hint() {
    let project = Project::node(&[("a", COUNTER)], &numbered(6, "game 1"));
    let words =
        "it depends on earlier cases: it passes alone, and fails after s/n1 in one process. Look in a for state";
    let mut command = project.command("run -j1 --json r.json --junit r.xml --html r.html");
    let ran = Ran::of(command.env("GITHUB_ACTIONS", "true"));
    let ran = Ran { json: project.json("r.json"), ..ran }.exits(1).says(words).never_says("hint[");
    assert_eq!(ran.failures().len(), 5);
    assert_eq!(order(&ran, "s/n2"), &json!({ "kind": "depends", "engines": ["a"], "after": ["s/n1"], "cases": 1 }));
    assert_eq!(order(&ran, "s/n6")["kind"], "suspected");
    let annotation = ran.stdout.lines().find(|line| line.starts_with("::error")).unwrap();
    for text in [annotation, &project.read("r.xml"), &project.read("r.html")] {
        assert!(
            text.contains("it depends on earlier cases") && text.contains("parity diff s/n2 --after s/n1"),
            "{text}"
        );
    }
    let shown = project.parity(&ran.suggestions()[0]).exits(1).says("game 2").says(words).never_says("hint[");
    shown.suggests("diff s/n2 --after s/n1");
    project.parity("diff s/n6").exits(1).says("depends on earlier cases");
    project.node_engine("a", "out.line('game 1');");
    project.parity("diff s/n2 --after s/n1").exits(0);
}

#[test]
fn diff_finds_the_one_case_that_matters_in_another_suite_with_no_run_on_record() {
    let project = Project::new("engines: { a: { python: game.py, call: play(n) } }", &numbered(12, "ok"));
    project.write("game.py", SPOILT_BY_7);
    project.write("suites/t.yaml", "op: s\ncases: [{ name: late, input: { n: 30 }, expect: ok }]");
    project.parity("diff t/late").exits(1).says("fails after s/n7 in").suggests("diff t/late --after s/n7");
    project.parity("diff s/n8").exits(0).never_says("earlier");
}

#[test]
fn the_engine_that_keeps_state_is_blamed_even_if_the_other_differs_and_exec_runs_once_per_case() {
    let config = "reference: py\nengines:\n  py: { python: game.py, call: play(n) }\n  sh: { exec: 'sh sh.sh {n}' }";
    let project = Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] } }]");
    project.write(
        "game.py",
        "def play(n, seen=[]):\n    seen.append(n)\n    return 'seen' if 1 in seen and n == 3 else 'new'\n",
    );
    project.write("sh.sh", "echo $1 >> calls; echo new");
    let ran = project.run("-j1").exits(1).fails_on(&["s/n3 differ sh"]).says("Look in py for state");
    assert_eq!(project.read("calls"), "1\n2\n3\n");
    project.parity(&ran.suggestions()[0]).exits(1).says("next: fix py, then run");
}

#[test]
fn two_cases_that_are_both_needed_are_found_in_a_batch_engine() {
    let program = "$1 == 3 { a = 1 } $1 == 150 && a { b = 1 } { print ($1 == 300 && b ? \"bad\" : \"ok\") }";
    let project = awk(program, &numbered(300, "ok"));
    let ran = project.run("-j4").exits(1).suggests("diff s/n300 --after s/n3 --after s/n150");
    project.parity(&format!("{} -j8", ran.suggestions()[0])).exits(1).says("bad");
    project.parity("diff s/n300 --after s/n150 --after s/n3").exits(0);
}

#[test]
fn a_long_sequence_is_given_as_a_range() {
    let project = awk("{ print (NR > 9 ? \"full\" : \"ok\") }", &numbered(10, "ok"));
    let ran = project.run("").exits(1).says("after 9 cases (s/n1..s/n9)").suggests("diff s/n10 --after s/n1..s/n9");
    project.parity(&ran.suggestions()[0]).exits(1).says("full");
    project.parity("diff s/n10 --after s/n2..s/n9").exits(0);
}

#[test]
fn the_search_follows_the_process_that_had_the_case() {
    // The second case holds its process until another has the third, which then lacks the second.
    let body = "const fs = process.getBuiltinModule('fs');
        if (input.n === 2) while (!fs.existsSync('started'));
        if (input.n > 2) fs.writeFileSync('started', '');
        Math.seen = [...(Math.seen ?? []), input.n];
        out.line(input.n === 4 && Math.seen.includes(3) && !Math.seen.includes(2) ? 'bad' : 'ok');
        if (input.n === 2) while (!fs.existsSync('done'));
        if (input.n === 4) fs.writeFileSync('done', '');";
    let project = Project::node(&[("a", body)], &numbered(4, "ok"));
    project.run("-j4").exits(1).suggests("diff s/n4 --after s/n3");
}

#[test]
fn a_trace_comes_from_a_process_that_has_had_the_earlier_cases() {
    let body = |games| format!("const games = {games}; out.step({{ games }}); out.line(games);");
    let engines = [("a", &*body("1")), ("b", &*body("(Math.games = (Math.games ?? 0) + 1)"))];
    let project = Project::node(&engines, "cases: [{ name: 'n{n}', matrix: { n: [1, 2] } }]");
    project.parity("diff s/n2 --after s/n1").exits(1).says("Look in b for").says("games 1 2");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn with_bits_state_that_only_a_trace_shows_is_found() {
    let body = |games| format!("out.step({{ games: {games} }}); out.line('ok');");
    let engines = [("a", &*body("1")), ("b", &*body("(Math.games = (Math.games ?? 0) + 1)"))];
    let project = Project::node(&engines, "cases: [{ name: 'n{n}', matrix: { n: [1, 2] } }]");
    project.run("-j1 --bits").exits(1).suggests("diff s/n2 --bits --after s/n1");
}

#[test]
fn a_crash_after_another_case_is_shown_by_the_command() {
    let body = "if (input.n === 1) Math.bad = true; if (input.n === 3 && Math.bad) process.exit(3); out.line('ok');";
    let project = Project::node(&[("a", body)], &numbered(3, "ok"));
    let ran = project.run("-j1").exits(1).fails_on(&["s/n3 error a"]).suggests("diff s/n3 --after s/n1");
    project.parity(&ran.suggestions()[0]).exits(1).says("exited with code 3");
}

#[test]
fn a_linked_engines_static_is_found() {
    let project = Project::new("engines: { rust: { linked: cargo run --quiet --offline -- } }", &numbered(2, "game 1"));
    project
        .write("Cargo.toml", "[package]\nname = 'engine'\nedition = '2024'\n[profile.dev]\ndebug = false\n[workspace]");
    project.copy("tests/fixtures/linked-counter", "src");
    let parity = |arguments| Ran::of(&mut handed_over(&project, arguments));
    parity("run -j1").exits(1).suggests("diff s/n2 --after s/n1");
    parity("diff s/n2").exits(1).says("game 2").says("depends on earlier cases");
}

#[test]
fn a_case_that_fails_at_random_is_not_said_to_depend_on_others_and_still_fails() {
    let project = awk("", &numbered(2, "ok"));
    project.edit("parity.yaml", "awk -f a.awk", "sh a.sh");
    // Every other process gets the second case wrong, starting with the first.
    let script = "if mkdir odd; then two=bad; else rmdir odd; two=ok; fi 2> /dev/null
        while read n; do if [ $n = 2 ]; then echo $two; else echo ok; fi; done";
    let ran = project.write("a.sh", script).run("-j1").exits(1).fails_on(&["s/n2 differ a"]);
    ran.says("it fails by chance").never_says("earlier").suggests("audit repeat s");

    project.write("a.sh", "while read n; do if [ $n = 2 ] && mkdir once; then echo bad; else echo ok; fi; done");
    let ran = project.run("-j1").exits(1).fails_on(&["s/n2 differ a"]).never_says("earlier");
    assert_eq!(order(&ran, "s/n2")["kind"], "not-repeated");
}

#[test]
fn a_passing_run_starts_nothing_more_and_thousands_of_failures_start_a_few_processes() {
    let project = awk("BEGIN { print \"\" >> \"starts\" } { print \"ok\" }", &numbered(3000, "ok"));
    project.run("").exits(0);
    assert_eq!(project.read("starts").len(), 1);
    let ran = project.edit("suites/s.yaml", "ok", "other").run("").exits(1).never_says("earlier");
    assert_eq!(ran.failures().len(), 3000);
    assert!(project.read("starts").len() <= 2 + 3);
}

#[test]
fn a_search_that_hangs_is_given_up() {
    let project = awk("", &numbered(2, "ok"));
    project.edit("parity.yaml", "awk -f a.awk", "sh a.sh, timeout: 1h");
    project.write("a.sh", "mkdir ran || exec sleep 3600\necho ok; echo bad");
    project.run("").exits(1).fails_on(&["s/n2 differ a"]).suggests("diff s/n2");
}

#[test]
fn a_sequence_that_there_is_no_time_to_confirm_is_still_suggested() {
    let project = awk("", &numbered(2, "ok"));
    project.edit("parity.yaml", "awk -f a.awk", "sh a.sh, timeout: 1h");
    // The gate, the case alone and the first sequence get an answer.
    project
        .write("a.sh", "mkdir 1 || mkdir 2 || mkdir 3 || exec sleep 3600\nawk '{ print (NR > 1 ? \"bad\" : \"ok\") }'");
    project.run("").exits(1).says("no time to rule out chance").suggests("diff s/n2 --after s/n1");
}

#[test]
fn an_earlier_case_that_would_have_no_effect_is_refused() {
    let project = awk("{ print \"ok\" }", &numbered(3, "ok"));
    project.write("suites/t.yaml", numbered(1, "ok")).write("suites/u.yaml", numbered(1, "ok") + "\nsetup: echo");
    project.parity("diff s/n2 --after s/m1").exits(2).says("`--after s/m1`: no case has this id").says("`s/n1`");
    project.parity("diff s/n2 --after s/n3..s/n1").exits(2).says("from one case to a later one");
    project.parity("diff s/n2 --after t/n1").exits(2).says("no engine runs t/n1 and s/n2 in one process");
    project.parity("diff s/n2 --after u/n1").exits(2).says("shares no process");
    let project = Project::shell(&[("a", "echo ok")], &numbered(2, "ok"));
    project.parity("diff s/n2 --after s/n1").exits(2).says("an `exec` engine has a process per case");
}
