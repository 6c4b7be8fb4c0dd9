use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Ran};

const ONE: &str = "cases: [{ name: one, input: { n: 1 } }]";

/// A project whose engine `c` runs `body`, with the case's `n` as `x`.
fn native(body: &str, flags: &str, suite: &str) -> Project {
    let project = Project::new("engines:\n  c: { exec: './engine {n}' }\n", suite);
    let includes = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    project.write(
        "engine.c",
        format!("{includes}\nint main(int n, char **words) {{ double x = atof(words[1]); {body} }}"),
    );
    let mut compile = Command::new("cc");
    compile.args(["-O2", "-o", "engine", "engine.c", "-lm"]).args(flags.split_whitespace());
    Ran::of(compile.current_dir(project.path(""))).exits(0);
    project
}

/// For each nudge of one ulp, the line that it first changed.
fn under_ulps(found: &Value) -> Vec<&str> {
    let ulps = found["ulps"].as_array().unwrap().iter();
    ulps.map(|ulp| ulp["first_failure"]["difference"]["actual"][0].as_str().unwrap_or("")).collect()
}

#[test]
fn the_smallest_error_that_a_suite_detects_is_found_with_its_sign_and_case() {
    // sin 2 is 0.9092974268, which is 3.0e-8 of itself above this threshold. Together, the calls become `sincos`.
    let suite = "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] } }]";
    let project = native(r#"printf("%d %d\n", sin(x) > 0.9092974, cos(x) > 0.9);"#, "", suite);
    let ran = project.audit("nudge").exits(0).says("s c passes passes passes passes -3e-8");
    let ran = ran.says("-3e-8 first fails s/n2, line 1");
    assert_eq!(ran.json["suites"][0]["functions"], json!(["sin", "cos"]));
    assert!(project.path(".parity/nudge").is_dir());
}

#[test]
fn zero_arguments_and_results_that_are_not_finite_are_left_alone() {
    let body = r#"printf("%a %a %a %a %a\n", exp(x), cos(x), pow(2.5, x), atan2(x, -1), exp(x + 1000));"#;
    native(body, "", &ONE.replace('1', "0")).audit("nudge").exits(0).says("s c passes passes passes passes none");
}

#[test]
fn a_native_engine_and_node_are_each_moved_one_ulp_and_in_the_same_shares() {
    // For 1,000 results, how many are one ulp above the true value, one below, and anywhere else.
    let c = r#"int counts[3] = {0};
        for (double at = x + 1; at < 1002; at++) {
            double found = pow(at, x);
            if (found != at) counts[found == nextafter(at, 1e9) ? 0 : found == nextafter(at, 0) ? 1 : 2]++;
        }
        printf("%d %d %d\n", counts[0], counts[1], counts[2]);"#;
    let node = "const counts = [0, 0, 0], bits = (x) => new BigInt64Array(Float64Array.of(x).buffer)[0];
        for (let at = 2; at < 1002; at++) {
            const steps = bits(Math.pow(at, input.n)) - bits(at);
            if (steps) counts[steps === 1n ? 0 : steps === -1n ? 1 : 2]++;
        }
        out.line(counts.join(' ') + globalThis.own + [0, 0].map(Math.exp));";
    let project = native(c, "", ONE);
    project.node_engine("node", node).write("own.cjs", "globalThis.own = ' own ';");
    project.append("parity.yaml", "  node: { serve: node node.mjs, env: { NODE_OPTIONS: --require ./own.cjs } }");
    let ran = project.audit("nudge").exits(0).says("one ulp first fails s/one, line 1 (c, node)");
    let (c, node) = (under_ulps(&ran.json["suites"][0]), under_ulps(&ran.json["suites"][1]));
    assert_eq!(c[..2], ["1000 0 0", "0 1000 0"]);
    assert_eq!(node, c.iter().map(|line| format!("{line} own 1,1")).collect::<Vec<_>>());
    for (line, share) in [(c[2], 50), (c[3], 250)] {
        let counts: Vec<u32> = line.split(' ').map(|count| count.parse().unwrap()).collect();
        assert!(counts[0].abs_diff(share) < 30 && counts[1].abs_diff(share) < 30 && counts[2] == 0, "{line}");
    }
}

#[test]
fn a_nudge_that_makes_an_engine_hang_or_crash_is_detected() {
    let project = native(r#"if (fabs(exp(x) - M_E) > 5e-6) abort(); puts("ok");"#, "", ONE);
    let ran = project.audit("nudge").exits(0).says("+3e-6 first fails s/one: c");
    assert!(ran.json["suites"][0]["first_failure"]["error"].is_object());
    let project = native(r#"while (exp(x) > M_E + 2e-3) pause(); puts("ok");"#, "", &format!("timeout: 2s\n{ONE}"));
    project.audit("nudge").exits(0).says("+1e-3 first fails s/one: c timed out");
}

#[test]
fn the_suites_own_comparison_judges() {
    let suite = format!("{ONE}\ncompare: {{ rules: [{{ tolerance: {{ rel: 2e-9 }} }}] }}");
    let ran = native(r#"printf("%.17g\n", log(x + 1));"#, "", &suite).audit("nudge").exits(0);
    assert_eq!(ran.json["suites"][0]["smallest_error"], 3e-9);
}

#[test]
fn a_known_failure_detects_nothing() {
    let suite = format!("{ONE}\nknown_failures: [{{ case: one, engine: c }}]");
    native(r#"printf("%a\n", sin(x));"#, "", &suite).audit("nudge").exits(0).says("Nothing was nudged");
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_that_calls_nothing_is_told_from_one_that_is_out_of_reach() {
    let project = native(r#"printf("%a\n", sin(x));"#, "-static", ONE);
    project.script("wrapper", "./engine $1").script("quiet", "echo $1 | cat");
    project.append("parity.yaml", "  wrapped: { exec: './wrapper {n}' }\n  quiet: { exec: './quiet {n}' }");
    let ran =
        project.audit("nudge").exits(0).says("c can't be reached, so it wasn't nudged: it ignores a preloaded library");
    let ran = ran
        .says("wrapped can't be reached, so it wasn't nudged: it runs ./engine")
        .says("No call to the maths library was seen in s from quiet.");
    assert_eq!(ran.json["no_calls"], json!([{ "suite": "s", "engine": "quiet" }]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_java_launcher_is_out_of_reach_even_if_it_calls_the_library() {
    let body = r#"printf("%a\n", sin(x)); } void JLI_Launch(void) {"#;
    let ran = native(body, "-rdynamic", ONE)
        .audit("nudge")
        .exits(0)
        .says("c can't be reached, so it wasn't nudged: it runs Java");
    assert_eq!(ran.json["suites"], json!([]));
}

#[test]
fn a_function_that_an_engine_computes_for_itself_is_named() {
    let project = Project::new("engines: { python: { serve: python3 engine.py } }", ONE);
    let engine = "import math, parity_kit\nparity_kit.serve({'s': lambda input, out: out.line(repr(math.acos(0.3)))})";
    project.copy("adapters/kits/parity_kit.py", "parity_kit.py").write("engine.py", engine);
    let ran = project.audit("nudge").exits(0).says("acos").says("s python fails fails");
    ran.says("Part of python can't be reached, so it wasn't nudged: it has its own hypot");
}

#[test]
fn without_a_c_compiler_node_is_still_nudged() {
    let project = Project::node(&[("node", "out.line(Math.atan(input.n));")], ONE);
    project.append("parity.yaml", "  shell: { exec: echo 1 }").script("bin/cc", "echo no compiler; exit 1");
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let ran = Ran::of(project.command("audit nudge").env("PATH", path)).exits(0).says("s node fails fails");
    ran.says("shell can't be reached, so it wasn't nudged: a native engine needs a C compiler");
}

#[test]
fn an_engine_that_fails_or_varies_with_no_nudge_has_no_result() {
    for (body, cause) in [("return exp(x);", "ERROR s/one"), (r#"printf("%d %a\n", getpid(), exp(x));"#, "two answers")]
    {
        let ran = native(body, "", ONE).audit("nudge").exits(1).says(cause).says("The audit is incomplete");
        assert_eq!([&ran.json["suites"], &ran.json["no_calls"]], [&json!([]); 2]);
    }
}

#[test]
fn a_run_in_which_the_nudge_did_not_take_hold_is_no_pass() {
    let project = native(r#"printf("%.3f\n", exp(x));"#, "", ONE);
    project.script("cached", "[ -e answer ] || ./engine $1 > answer; cat answer").edit(
        "parity.yaml",
        "engine ",
        "cached ",
    );
    project.audit("nudge").exits(1).says("the nudge didn't take hold").never_says("passes");
}

#[test]
fn the_linked_engine_is_nudged_in_a_process_of_its_own() {
    let ran = Project::examples().audit("nudge kicks/wide-left vectors --engine rust").exits(0);
    ran.says("kicks rust passes passes passes passes").says("first fails kicks/wide-left").says("in vectors from rust");
}
