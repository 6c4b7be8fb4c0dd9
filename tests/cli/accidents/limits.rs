//! Past a limit the refusal is clear, in bounded memory and time. Large honest files load.

use std::fs::File;

use super::{ONE_CASE, capped, mirror};
use crate::support::Project;

#[test]
fn a_huge_file_is_refused_unread() {
    let project = mirror("cases: [{ name: c, rows: t.csv }]");
    for (file, limit) in [("suites/t.csv", 256), ("suites/s.yaml", 64), ("parity.yaml", 64)] {
        File::create(project.path(file)).unwrap().set_len(8 << 30).unwrap();
        capped(&project, "run").exits(2).says(&format!("{file} is larger than the limit of {limit} MiB"));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let with_input = |value: &str| format!("cases:\n- name: c\n  input:\n    x:\n      {value}\n");
    capped(&mirror(&with_input(&nested(55))), "list").exits(0);
    for value in [nested(70), nested(100_000), "- ".repeat(100_000)] {
        capped(&mirror(&with_input(&value)), "list").exits(2).says("the nesting is deeper than the limit of 64");
    }
    let chain: String = (1..100).map(|n| format!("  k{n}: &k{n} [[[*k{}]]]\n", n - 1)).collect();
    let suite = format!("defaults:\n  k0: &k0 1\n{chain}{ONE_CASE}");
    capped(&mirror(&suite), "list").exits(2).says("the nesting is deeper than the limit of 64");
    let project = mirror("cases: [{ name: c, rows: t.jsonl }]");
    project.write("suites/t.jsonl", format!("{{\"x\":{}}}", nested(100_000)));
    capped(&project, "list").exits(2).says("the nesting is deeper than the limit of 64");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn aliases_that_multiply_are_refused() {
    for (leaf, limit) in [("x".into(), "1,000,000 values under anchors"), ("x".repeat(100_000), "64 MiB")] {
        let level = |n| format!("  k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(10));
        let suite = format!("defaults:\n  k0: &k0 {leaf}\n{}{ONE_CASE}", (1..12).map(level).collect::<String>());
        capped(&mirror(&suite), "list")
            .exits(2)
            .says(&format!("with its aliases expanded, is past the limit of {limit}"));
    }
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn an_anchor_that_is_used_too_often_is_refused() {
    let (large, uses) = ("x,".repeat(10_000), "*large,".repeat(10_000));
    let suite = format!("defaults: {{ a: &large [{large}], b: [{uses}] }}\n{ONE_CASE}");
    capped(&mirror(&suite), "list").exits(2).says("past the limit of 5,000,000 values");
}

#[test]
fn a_case_with_very_many_inputs_runs() {
    let keys = |numbers: std::ops::Range<u32>, value| numbers.map(|n| format!("k{n}: {value}, ")).collect::<String>();
    let (defaults, own) = (keys(0..40_000, "default"), keys(20_000..60_000, "own"));
    let suite =
        format!("defaults: {{ {defaults} }}\ncases: [{{ name: c, input: {{ {own} }}, expect: default own own }}]");
    capped(&Project::new("engines: { a: { exec: 'echo {k0} {k20000} {k59999}' } }", &suite), "run").exits(0);
}

#[test]
fn a_matrix_past_the_limits_is_refused() {
    for (matrix, message) in [
        ("a: { from: 0, to: 20000000 }", "more cases than the limit of 20,000,000"),
        ("a: &wide { from: 1, to: 4294967296 }, b: *wide, c: *wide", "more cases than the limit of 20,000,000"),
        ("a: { from: 0, to: 1, step: 1e-30 }", "more cases than the limit of 20,000,000"),
        ("a: { from: 0, to: 1e100 }", "36 digits at most"),
        ("a: { from: 0, to: 1e999999999 }", "neither a number nor a date"),
    ] {
        capped(&mirror(&format!("cases: [{{ name: c, matrix: {{ {matrix} }} }}]")), "list").exits(2).says(message);
    }
}

#[test]
fn a_table_of_too_many_values_is_refused() {
    let project = mirror("cases: [{ name: '{row}', rows: t.csv }]");
    project.write("suites/t.csv", "x\n".to_owned() + &"1\n".repeat(20_000_000));
    capped(&project, "list").exits(2).says("suites/t.csv is past the limit of 20,000,000 values");
}

#[test]
fn too_many_places_engines_or_rules_are_refused() {
    let project = Project::shell(&[("a", "echo {1:.340}"), ("b", "echo {1.0:.340}")], ONE_CASE);
    capped(&project, "run").exits(0);
    capped(project.write("b.sh", "echo {1:.4000000000}"), "run").exits(1).says("limit of 340");
    let with_rules = |rules: &str| format!("{ONE_CASE}compare: {{ rules: [{rules}] }}");
    capped(project.write("suites/s.yaml", with_rules("{ round: 341 }")), "run").exits(2).says("limit of 340");
    let rules = with_rules(&"{ round: 1 },".repeat(61));
    capped(project.write("suites/s.yaml", rules), "run").exits(2).says("more rules than the limit of 60");
    let engines: String = (0..61).map(|n| format!("  e{n}: {{ exec: pwd }}\n")).collect();
    capped(project.write("parity.yaml", format!("engines:\n{engines}")), "run").exits(2).says("1 to 60 engines");
}

#[test]
fn a_line_past_the_limit_fails() {
    let script = "head -c 70000000 /dev/zero";
    let project = Project::shell(&[("a", script), ("b", script)], ONE_CASE);
    capped(&project, "run").exits(1).says("line 1 is longer than the limit of 64 MiB");
    capped(&project, "compare /dev/zero /dev/zero").exits(2).says("line 1 is longer than the limit of 64 MiB");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn a_hundred_thousand_written_cases_load() {
    let cases: String = (0..100_000).map(|n| format!("- {{ name: c{n}, input: {{ n: {n} }} }}\n")).collect();
    assert_eq!(capped(&mirror(&format!("cases:\n{cases}")), "list").exits(0).stdout.lines().count(), 100_000);
}

#[test]
fn ten_thousand_cases_share_an_anchor() {
    let cases: String = (0..10_001).map(|n| format!("- {{ name: c{n}, input: {{ <<: *base, n: {n} }} }}\n")).collect();
    let project = mirror(&format!("cases:\n- {{ name: first, input: &base {{ a: 1.10, b: [-0] }} }}\n{cases}"));
    let input = capped(&project, "show s/c10000 --engine a --raw").exits(0).stdout;
    assert_eq!(input, "{\"n\":10000,\"a\":1.10,\"b\":[-0]}\n");
}
