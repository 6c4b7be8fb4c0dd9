//! What `parity fuzz` counts as a finding, and when it gives no verdict.

use serde_json::json;

use crate::support::{Project, Ran};

const WIDE: &str = "cases: [{ name: low, input: { n: 0 } }, { name: high, input: { n: 5000 } }]";
const NARROW: &str = "fuzz: { n: { from: 1, to: 20 } }\ncases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 20 } } }]";
const ECHO: &str = "echo $1";

/// The finding, as `KIND ODD,ODD INPUT`.
#[track_caller]
pub fn finding(ran: Ran) -> String {
    let finding = &ran.exits(1).json["finding"];
    let odd: Vec<&str> = finding["odd"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    format!("{} {} {}", finding["kind"].as_str().unwrap(), odd.join(","), finding["input"])
}

/// Shell engines `a` and `b`, of which `b` runs `mistake` from 1234 to 4000.
fn with_mistake(mistake: &str) -> Project {
    let b = format!("if [ $1 -ge 1234 ] && [ $1 -le 4000 ]; then {mistake}; else echo $1; fi");
    Project::shell(&[("a", ECHO), ("b", &b)], WIDE)
}

#[test]
fn a_difference_is_shrunk_to_its_edge_and_the_next_command_saves_it() {
    let project = with_mistake("echo other");
    project.run("").exits(0);
    let ran = project.fuzz("s --seed 1");
    let next = ran.suggestions().remove(0);
    assert_eq!(finding(ran), r#"difference b {"n":1234}"#);
    assert_eq!(project.read("suites/s.yaml"), WIDE);
    project.parity(&next).exits(1);
    project.run("").exits(1).fails_on(&["s/fuzz-1 differ b"]);
}

#[test]
fn an_input_that_only_some_refuse_or_that_crashes_one_is_a_finding() {
    assert_eq!(finding(with_mistake("exit 3").fuzz("s --seed 1")), r#"refusal b {"n":1234}"#);
    assert_eq!(finding(with_mistake("kill -9 $$").fuzz("s --seed 1")), r#"crash b {"n":1234}"#);
}

#[test]
fn a_crash_of_every_engine_is_a_finding() {
    let crash = "[ $1 -lt 7 ] || kill -9 $$; echo $1";
    let project = Project::shell(&[("a", crash), ("b", crash)], NARROW);
    assert_eq!(finding(project.fuzz("s --seed 1")), r#"crash a,b {"n":7}"#);
}

#[test]
fn a_hang_is_a_finding_and_the_inputs_behind_it_are_not_waited_for() {
    let hang = "echo $1 >> asked; [ $1 -lt 3 ] || sleep 60; echo $1";
    let suite = "timeout: 1s\ncases: [{ name: a, input: { n: 2 } }, { name: b, input: { n: 5000 } }]";
    let project = Project::shell(&[("a", ECHO), ("b", hang)], suite);
    assert_eq!(finding(project.fuzz("s --seed 1").says("b timed out after 1s")), r#"hang b {"n":3}"#);
    assert!(project.read("asked").lines().count() < 30);
}

#[test]
fn shrinking_keeps_the_kind_of_finding() {
    let b = "if [ $1 = 1 ]; then exit 1; elif [ $1 -ge 2 ]; then echo other; else echo $1; fi";
    let project = Project::shell(&[("a", ECHO), ("b", b)], WIDE);
    assert_eq!(finding(project.fuzz("s --seed 1")), r#"difference b {"n":2}"#);
}

#[test]
fn an_input_that_every_engine_refuses_is_counted() {
    let picky = |code| format!("[ $1 -le 15 ] || exit {code}; echo $1");
    let ran = Project::shell(&[("a", &picky(1)), ("b", &picky(2))], NARROW).fuzz("s --seed 1").exits(0);
    assert_eq!([&ran.json["tried"], &ran.json["agreed"], &ran.json["refused"]], [20, 15, 5]);
    ran.says("20 inputs, 15 agreed, 5 refused by all").says("no new inputs left");
}

#[test]
fn a_search_that_compares_nothing_has_no_verdict() {
    for script in ["exit 1", "echo"] {
        Project::shell(&[("a", script), ("b", script)], NARROW).fuzz("s").exits(2).says("nothing was compared");
    }
}

#[test]
fn an_op_on_which_nothing_was_compared_is_named() {
    let config = "engines:\n  a: { exec: { s: 'echo {n}', t: 'false' } }\n  b: { exec: { s: 'echo {n}', t: 'false' } }";
    let project = Project::new(config, "cases: [{ name: a, input: { n: 1 } }, { name: b, op: t, input: { n: 1 } }]");
    project.fuzz("s --cases 20").exits(0).says("no input of op t was compared").never_says("no input of op s");
}

#[test]
fn it_takes_two_live_engines_a_suite_and_an_input() {
    let project = Project::shell(&[("a", ECHO), ("b", ECHO)], "cases: [{ name: a, input: { n: 1 }, expect: [1] }]");
    project.fuzz("s --without b").exits(2).says("no case of `s` has two live engines");
    project.fuzz("z").exits(2).says("there is no suite `z`");
    project.parity("fuzz s --cases 0").exits(2);
    project.parity("fuzz s --time soon").exits(2).says("such as `500ms`");
    project.write("suites/s.yaml", "cases: [{ name: a }]").fuzz("s").exits(2).says("no input to vary");
}

#[test]
fn an_engine_that_does_not_start_is_no_finding() {
    let project = Project::node(&[("a", "out.line('a')"), ("b", "not javascript")], NARROW);
    project.fuzz("s").exits(2).says("before its ready line").says("SyntaxError");
}

#[test]
fn lines_are_normalised_by_the_suite_and_expect_is_not_consulted() {
    let suite = "compare: { rules: [{ match: ^took, ignore: true }] }
cases: [{ name: a, input: { n: 1 }, expect: [never] }]";
    let project = Project::shell(&[("a", "echo took 1; echo $1"), ("b", "echo took 2; echo $1")], suite);
    project.fuzz("s --cases 5").exits(0).says("10 lines dropped by").says("5 inputs, 5 agreed");
}

#[test]
fn an_engine_with_a_known_failure_is_left_out_unless_it_is_named() {
    let suite = format!("{NARROW}\nknown_failures: [{{ case: n3, engine: c }}]");
    let project = Project::shell(&[("a", ECHO), ("b", ECHO), ("c", "[ $1 != 3 ] || echo odd; echo $1")], &suite);
    project.fuzz("s").exits(0).says("left out of op s for a known failure: c");
    project.fuzz("s --without b").exits(2).says("name each engine with `--engine`");
    assert_eq!(finding(project.fuzz("s --engine a --engine c")), r#"difference c {"n":3}"#);
}

#[test]
fn a_batch_filter_is_blamed_for_the_one_input_that_fails_it() {
    let filter = |worst| format!("awk '$1 == {worst} {{ exit 1 }} {{ print }}'");
    let config = "engines:\n  a: { batch: sh a.sh, stdin: '{n}' }\n  b: { batch: sh b.sh, stdin: '{n}' }";
    let project = Project::new(config, NARROW);
    project.write("a.sh", filter(13)).write("b.sh", filter(13));
    project.fuzz("s --seed 1").exits(0).says("20 inputs, 19 agreed, 1 refused by all");
    project.write("a.sh", "cat");
    assert_eq!(finding(project.fuzz("s --seed 1")), r#"refusal b {"n":13}"#);
}

#[test]
fn the_printed_seed_gives_the_same_finding_at_any_number_of_jobs() {
    let b = "out.line(input.n % 97 === 54 && input.n > 2000 ? 'odd' : 'fine')";
    let project = Project::node(&[("a", "out.line('fine')"), ("b", b)], WIDE);
    let first = project.fuzz("s --jobs 1 --cases 100000").exits(1);
    let seed = first.json["seed"].to_string();
    assert_eq!(project.fuzz(&format!("s --jobs 7 --cases 100000 --seed {seed}")).json, first.json);
    first.says(&format!("--seed {seed}"));
    let original = |seed| project.fuzz(&format!("s --seed {seed}")).json["finding"]["original"].clone();
    assert_ne!(original(1), original(2));
}

#[test]
fn engines_stay_alive_until_a_bound_is_reached() {
    let engine = "globalThis.said ??= process.getBuiltinModule('fs').appendFileSync('starts', '.') ?? 1; out.line('x')";
    let suite = "cases: [{ name: a, input: { n: 0 } }, { name: b, input: { n: 1000000000000 } }]";
    let project = Project::node(&[("a", engine), ("b", engine)], suite);
    assert_eq!(project.fuzz("s --cases 6000 --jobs 1").exits(0).json["agreed"], 6000);
    assert_eq!(project.read("starts"), "..");
    assert_eq!(project.fuzz("s --time 300ms").exits(0).json["exhausted"], false);
}

#[test]
fn a_finding_that_depends_on_earlier_inputs_says_so_and_is_not_saved() {
    let b = "globalThis.calls = (globalThis.calls ?? 0) + 1; out.line(calls > 50 ? 'tired' : 'fine')";
    let project = Project::node(&[("a", "out.line('fine')"), ("b", b)], WIDE);
    let ran = project.fuzz("s --jobs 1").exits(1).says("It didn't happen again").suggests("audit repeat s");
    assert_eq!(ran.json["finding"]["repeats"], json!(false));
    project.fuzz("s --jobs 1 --save").exits(2).says("wasn't saved");
    assert_eq!(project.read("suites/s.yaml"), WIDE);
}

#[test]
fn an_engine_that_ends_badly_fails_the_search() {
    let b = "process.on('exit', () => process.reallyExit(3)); process.setMaxListeners(0); out.line('x')";
    Project::node(&[("a", "out.line('x')"), ("b", b)], NARROW).fuzz("s").exits(1).says("after its last answer");
}
