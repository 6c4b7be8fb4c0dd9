//! Cases that every engine must refuse.

use crate::support::Project;

const NEGATIVE: &str = "cases: [{ name: c, input: { n: -1 }, refused: true }]\n";
const REFUSES: &str = "echo 'must not be negative' >&2; exit 1";

#[test]
fn an_engine_that_answers_fails() {
    let project = Project::shell(&[("a", REFUSES), ("b", "echo partial; echo other words >&2; exit 255")], NEGATIVE);
    project.run("").exits(0);
    project.run("--engine a").exits(0);
    project.write("b.sh", "echo 3.14").run("").exits(1).fails_on(&["s/c error b"]).says("must refuse this case");
    project.parity("diff s/c").exits(1).says("it printed `3.14`");
    project.write("a.sh", "").write("b.sh", "").run("").exits(1).fails_on(&["s/c error a,b"]);
}

#[test]
fn diff_and_show_give_the_messages() {
    let project = Project::shell(&[("a", REFUSES), ("b", "echo other words >&2; exit 255")], NEGATIVE);
    project.parity("diff s/c").exits(0).says("refused a: must not be negative refused b: other words");
    project.write("a.sh", r#"node -e 'throw Object.assign(Error("too " + "low"), { code: 1 })'"#);
    project.parity("diff s/c").exits(0).says("refused a: Error: too low");
    assert_eq!(project.parity("show s/c --engine b").exits(0).says("its message: other words").stdout, "refused\n");
}

#[test]
fn a_kit_that_misses_a_misspelt_input_has_not_refused_the_case() {
    let project = Project::empty();
    project.parity("init python java").exits(0);
    let run = |input: &str, refused: &str| {
        let case = format!("{{ name: c, input: {{ start: 1, rate: 1{input} }}, refused: {refused} }}");
        project.write("suites/savings.yaml", format!("cases: [{case}]")).run("")
    };
    run(", year: -1", "true").exits(1).fails_on(&["savings/c error python,java"]).says("has `year` and no `years`");
    run(", year: -1", "years").exits(0);
    run("", "true").exits(0);
}

#[test]
fn a_breakdown_is_no_refusal() {
    for script in [
        "kill -SEGV $$",
        "sleep 60",
        "./missing",
        "sh -c 'kill -KILL $$'; exit $?",
        "python3 -c 'import gone'",
        "python3 -c 'raise NotImplementedError'",
        "python3 -c 'raise ValueEror'",
    ] {
        let project = Project::shell(&[("a", REFUSES), ("b", script)], &format!("{NEGATIVE}timeout: 2s"));
        project.run("").exits(1).fails_on(&["s/c error b"]);
    }
    for command in ["python3 -u gone.py", "node gone.js"] {
        let project = Project::new(&format!("engines: {{ a: {{ exec: '{command} {{n}}' }} }}"), NEGATIVE);
        project.run("").exits(2).says("was not found").says("parity.yaml:1");
    }
}

#[test]
fn a_pattern_is_held_against_each_message_and_its_placeholders_are_text() {
    let suite = "cases: [{ name: '{row}', rows: t.csv, refused: '^bad \\w+: {why}$' }]";
    let project = Project::shell(&[("a", "echo first >&2; echo \"bad input: $1\" >&2; exit 1")], suite);
    project.write("suites/t.csv", "n,why\n(1+,(1+\nabc,a.c\n");
    project.run("").exits(1).fails_on(&["s/2 error a"]).says("its message doesn't match");
    project.edit("suites/s.yaml", "^bad", "(bad").run("").exits(2).says("no valid pattern").says("s.yaml:1");
}

#[test]
fn a_served_engine_refuses_by_throwing() {
    let suite =
        "refused: negative\ncases: [{ name: c, input: { n: -1 } }, { name: d, input: { n: 1 }, refused: false }]";
    let check = "if (input.n < 0) throw new Error('negative radius'); out.line('1')";
    let project = Project::node(&[("a", check), ("b", check)], suite);
    project.run("").exits(0);
    project.node_engine("b", &check.replace("negative", "bad")).run("").exits(1).fails_on(&["s/c error b"]);
    project.write("suites/s.yaml", NEGATIVE).node_engine("b", "process.exit(1)");
    project.run("").exits(1).fails_on(&["s/c error b"]);
    project.append("suites/s.yaml", "op: misspelt").run("").exits(1).fails_on(&["s/c error a,b"]);
}

#[test]
fn a_filter_must_refuse_each_case_on_its_own() {
    let suite = "cases: [{ name: '{n}', matrix: { n: { from: -60, to: 0 } }, refused: true }]";
    let project = Project::new("engines: { a: { batch: sh a.sh, stdin: '{n}' } }", suite);
    project.write("a.sh", "while read n; do [ $n -lt 0 ] && exit 1; echo $n; done");
    project.run("").exits(1).fails_on(&["s/0 error a"]);
}

#[test]
fn it_goes_with_goldens_exit_codes_and_known_failures() {
    let project = Project::shell(&[("a", REFUSES), ("b", "exit 2")], NEGATIVE);
    project.parity("bless").exits(0);
    project.run("").exits(0);
    project.append("suites/s.yaml", "exit: 1\n").run("").exits(1).fails_on(&["s/c error b"]).says("code 2, not 1");
    project.append("suites/s.yaml", "known_failures: [{ case: c, engine: b }]");
    project.write("b.sh", "echo 1").run("").exits(0).fails_on(&["s/c known b"]);
    project.write("b.sh", REFUSES).run("").exits(1).fails_on(&["s/c fixed"]);
}

#[test]
fn a_key_that_it_would_leave_without_effect_is_an_error() {
    for (keys, message) in [
        ("refused: true, expect: [x]", "no output to expect"),
        ("refused: true, allow_empty: true", "`allow_empty` has no effect"),
        ("refused: true, exit: 0", "can't go with `refused`"),
        ("refused: ''", "a pattern in quotes"),
        ("refused: '{why}'", "has no input"),
    ] {
        let project = Project::shell(&[("a", REFUSES)], &NEGATIVE.replace("refused: true", keys));
        project.run("").exits(2).says(message).says("s.yaml:1");
    }
}

#[test]
fn the_message_is_not_looked_for_in_the_source_that_a_runtime_quotes() {
    let config = "engines: { node: { exec: node a.js }, python: { exec: python3 a.py } }";
    let project = Project::new(config, "cases: [{ name: c, refused: must be positive }]");
    project.write("a.js", "if (radius < 0) throw new Error('must be positive');");
    project.write("a.py", "assert radius > 0, 'must be positive'");
    project.run("").exits(1).fails_on(&["s/c error node,python"]);
    project.edit("a.js", "radius", "-1").edit("a.py", "radius", "-1").run("").exits(0);
}

#[test]
fn an_empty_cell_is_no_pattern() {
    let project = Project::shell(&[("a", "exit 1")], "cases: [{ name: '{n}', rows: t.csv, refused: '{message}' }]");
    project.write("suites/t.csv", "n,message\n1,\n").run("").exits(2).says("`refused` is empty for s/1");
}
