//! What fails under `--bits`, and what the report says of it.

use super::{MANY, ONE, add_c, printing};
use crate::support::Project;
use crate::traces::tracing;

const NEXT_UP: &str = "0.30000000000000004";

/// Engines `a`, `b`, ... with these traces, in which `;` ends a line.
fn with_traces(traces: &[&str], suite: &str) -> Project {
    let scripts: Vec<String> = traces.iter().map(|trace| format!("echo '{}'", trace.replace("; ", "\n"))).collect();
    tracing(&Vec::from_iter(["a", "b", "c"].into_iter().zip(scripts.iter().map(String::as_str))), suite)
}

fn with_rule(rule: &str) -> String {
    format!("{ONE}\ncompare: {{ rules: [{rule}] }}")
}

#[test]
fn a_last_bit_of_a_trace_fails_with_its_step_and_field() {
    let wrong = format!("step=1 x=1 y=2; step=2 x=1 y={NEXT_UP}; ok");
    let project =
        with_traces(&[&wrong, "step=1 y=2.0 x=1; step=2 x=1 y=0.3; ok", "step=1 x=1 y=2; step=2 x=1 y=0.3; ok"], ONE);
    project.run("").exits(0);
    let ran = project.run("--bits --junit junit.xml --html page.html").exits(1).fails_on(&["s/one differ a"]);
    let ran = ran.says("a differs from b at step 2, field y").says(&format!("y: b 0.3, a {NEXT_UP}, gap 1 ulp"));
    ran.suggests("diff s/one --bits");
    assert!(["junit.xml", "page.html"].iter().all(|file| project.read(file).contains("at step 2, field y")));
    project.parity("diff s/one --bits").exits(1).says("at step 2, field y").suggests("run s/one --bits");
}

#[test]
fn a_shorter_trace_and_a_missing_field_fail() {
    let project = with_traces(&["step=1 x=1; step=2 x=1; ok", "step=1 x=1; ok"], ONE);
    project.run("--bits").exits(1).says("after step 1, where one trace ends a has 2 steps, b 1");
    with_traces(&["step=1 x=1 y=1; ok", "step=1 x=1; ok"], ONE).run("--bits").exits(1).says("y: missing from b");
}

#[test]
fn spelling_and_the_sign_of_zero_count_as_they_do_in_the_gate() {
    let traces = ["step=1 x=1.0 y=-0 z=nan; ok", "step=1 z=NaN y=0 x=1; ok"];
    with_traces(&traces, ONE).run("--bits").exits(0).says("compared 1 step of traces");
    let keeping = format!("{ONE}\ncompare: {{ negative_zero: keep }}");
    with_traces(&traces, &keeping).run("--bits").exits(1).says("field y");
}

#[test]
fn the_users_rules_apply_to_steps_and_excuse_only_what_they_select() {
    let traces = ["step=1 x=0.5 took=12; step=log a; ok", "step=1 took=15 x=0.50001; ok"];
    let rules = [
        "{ match: ^step=log, ignore: true }",
        r"{ match: 'took=(?<took>\d+)', field: took, ignore: true }",
        "{ tolerance: { abs: 1e-4 } }",
    ];
    with_traces(&traces, &with_rule(&rules.join(", "))).run("--bits").exits(0);
    for (left_out, place) in ["one trace ends", "field took", "field x"].into_iter().enumerate() {
        let mut others = rules.to_vec();
        others.remove(left_out);
        with_traces(&traces, &with_rule(&others.join(", "))).run("--bits").exits(1).says(place);
    }
}

#[test]
fn exact_numbers_are_compared_unrounded_but_not_with_the_golden_or_a_rounded_number() {
    let engines = [("a", "echo 'at {0.3:.2} {1:.1}'"), ("b", "echo 'at {3e-1:.2} 1.0'"), ("c", "echo at 0.30 1.0")];
    let project = Project::shell(&engines, ONE);
    project.parity("bless --from a").exits(0);
    project.run("--bits").exits(0).says("had no two traces to compare, only exact numbers");
    project.write("b.sh", format!("echo 'at {{{NEXT_UP}:.2}} 1.0'"));
    project.run("").exits(0);
    let ran = project.run("--bits").exits(1).says("at line 1, column 4");
    ran.says(&format!("before rounding, a 0.3, b {NEXT_UP}, gap 1 ulp"));
    project.parity("diff s/one --bits").exits(1).says("before rounding");
}

#[test]
fn the_users_rules_apply_to_unrounded_numbers() {
    let engines =
        [("a", "echo 'p {0.3001:.2}'; echo 'p {0.3002:.2}'"), ("b", "echo 'p {0.3002:.2}'; echo 'p {0.3001:.2}'")];
    for (rule, code) in [
        ("{ unordered: true }", 0),
        ("{ tolerance: { abs: 2e-4 } }", 0),
        ("{ tolerance: { abs: 5e-5 } }", 1),
        (r"{ match: 'p (?<p>\S+)', field: p, ignore: true }", 0),
        ("{ numbers: value }", 1),
    ] {
        Project::shell(&engines, &with_rule(rule)).run("--bits").exits(code);
    }
}

#[test]
fn a_difference_in_print_also_gives_its_first_step() {
    let project = with_traces(&["step=1 x=1; step=2 x=2; up", "step=1 x=1; step=2 x=3; down"], ONE);
    project.run("--bits").exits(1).says("at line 1, column 1").says("at step 2, field x");
}

#[test]
fn an_engine_whose_ordinary_lines_look_like_steps_still_meets_its_golden() {
    let body = "out.line(`step=${input.n} done`); out.step({ x: 1 });";
    let project = Project::node(&[("a", body), ("b", body)], MANY);
    project.parity("bless").exits(0);
    project.run("--bits").exits(0).says("40 lines");
    let body = body.replace("done", "over");
    project.node_engine("a", &body).node_engine("b", &body).run("--bits").exits(1).suggests("bless s");
}

#[test]
fn an_engine_with_no_trace_is_named_and_one_whose_trace_fails_is_an_error() {
    let project = with_traces(&["step=1 x=1; ok", "ok"], ONE);
    project.run("--bits").exits(0).says("no trace from b");
    project.edit("parity.yaml", "trace: 'sh b.sh {n}'", "trace: 'false'");
    project.run("--bits").exits(1).says("that was its `trace` command");
}

#[test]
fn a_known_failure_that_only_the_shared_library_mends_is_not_called_fixed() {
    let suite = format!("{MANY}\nknown_failures: [{{ case: 'n*', engine: node }}]");
    let project = Project::node(&[("node", "out.line(Math.exp(input.n / 7).toExponential(16).split('e')[0])")], &suite);
    add_c(&project, r#"char text[40]; sprintf(text, "%.16e", exp(x / 7)); printf("%.18s\n", text);"#, "");
    project.parity("bless --from c").exits(0);
    project.run("--bits").exits(0).never_says("FIXED");
}

#[test]
fn it_says_when_it_had_only_printed_digits_to_compare() {
    let project =
        Project::shell(&[("a", "echo '{0.3:.2}'"), ("b", "echo 0.30")], "cases: [{ name: a, input: { n: 1 } }]");
    project.fuzz("s --bits --cases 2").exits(0).says("no two traces and no exact numbers to compare");
}

#[test]
fn shards_keep_the_option() {
    let project = Project::node(&[("a", &printing("x / 3")), ("b", &printing("x * (1 / 3)"))], MANY);
    project.parity("run --bits --shard 1/2 --json 1.json").exits(1);
    project.parity("run --shard 2/2 --json 2.json").exits(0);
    project.parity("merge 1.json 2.json").exits(2).says("whether they were run with `--bits`");
    project.parity("run --bits --shard 2/2 --json 2.json").exits(1);
    project.parity("merge 1.json 2.json").exits(1).says("`--bits` had no two traces").suggests("diff s/n5 --bits");
}

#[test]
fn the_gate_passes_mistakes_in_kick_that_bits_catches() {
    for (find, replace) in [
        ("this.vz = 0.6 * impact", "this.vz = 0.606 * impact"),
        ("AIR * this.dragCoefficient * airspeed", "AIR * (this.dragCoefficient * airspeed)"),
    ] {
        let project = Project::examples();
        project.edit("adapters/node/kick/ball.mjs", find, replace);
        project.run("kicks --without swift").exits(0);
        let failures = project.run("kicks --bits --without swift").exits(1).says("at step").failures();
        assert!(failures.iter().all(|failure| failure.ends_with("differ node")), "{failures:?}");
    }
}

#[test]
fn a_golden_of_the_engines_own_last_bits_still_matches_and_still_counts() {
    let body = "out.line(Math.exp(input.n / 7));";
    let project = Project::node(&[("a", body), ("b", body)], MANY);
    project.parity("bless").exits(0);
    project.run("--bits").exits(0);
    let body = "out.line(Math.exp(input.n * (1 / 7)));";
    let changed = project.node_engine("a", body).node_engine("b", body).run("").exits(1).failures();
    let under_bits = project.run("--bits").exits(1).failures();
    assert!(!under_bits.is_empty() && under_bits.iter().all(|failure| changed.contains(failure)), "{under_bits:?}");
}

#[test]
fn fuzz_finds_a_regrouping_and_its_next_step_shows_it() {
    let engine = |value: &str| format!("out.step({{ y: {value} }}); out.line('done');");
    let suite = "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 8] } }]";
    let project =
        Project::node(&[("a", &engine("input.n * 0.1 * 0.7")), ("b", &engine("input.n * (0.1 * 0.7)"))], suite);
    project.run("--bits").exits(0);
    project.fuzz("s --cases 50").exits(0);
    let ran = project.fuzz("s --bits --seed 1 --save").exits(1).says("at step 0, field y");
    project.parity(&ran.suggestions()[0]).exits(1).says("at step 0, field y");
    project.node_engine("b", &engine("input.n * 0.1 * 0.7"));
    project.fuzz("s --bits --cases 50").exits(0).says("compared 50 steps of traces");
}

#[test]
fn only_a_run_with_the_option_takes_its_failures_off_the_list() {
    let project = with_traces(&["step=1 x=0.3; ok", &format!("step=1 x={NEXT_UP}; ok")], ONE);
    project.run("--bits").exits(1);
    project.run("--failed").exits(0);
    project.run("--failed --bits").exits(1);
    project.write("b.sh", project.read("a.sh")).run("--failed --bits").exits(0);
    project.parity("run --failed").exits(2);
}

#[test]
fn one_engine_has_nothing_to_be_compared_with() {
    let project = Project::shell(&[("a", "echo 1")], "cases: [{ name: one, input: { n: 1 }, expect: [1] }]");
    project.parity("run --bits").exits(2).says("only one is selected");
}
