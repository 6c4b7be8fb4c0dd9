//! Which engines get the shared maths library, and what is said of the others.

use super::{MANY, ONE, add_c, add_python, printing};
use crate::portable;
use crate::support::{Project, Ran};

/// Each function once, in a spelling that JavaScript, C and Python share. Their own results differ in last bits.
const EVERY_FUNCTION: [&str; 22] = [
    "exp(x)",
    "expm1(x)",
    "log(x)",
    "log2(x)",
    "log10(x)",
    "log1p(x)",
    "cbrt(x)",
    "sin(x)",
    "cos(x)",
    "tan(x)",
    "asin(x)",
    "acos(x)",
    "atan(x)",
    "sinh(x)",
    "cosh(x)",
    "tanh(x)",
    "asinh(x)",
    "acosh(x + 1)",
    "atanh(x)",
    "atan2(x, 0.3)",
    "pow(x, 1.7)",
    "hypot(x, 0.3)",
];
/// A module with no exports.
const WEBASSEMBLY: &str =
    "new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)));";

fn in_javascript(expression: &str) -> String {
    let names = "exp, expm1, log, log2, log10, log1p, cbrt, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, \
                 acosh, atanh, atan2, pow, hypot";
    format!("const {{ {names} }} = Math; {expression}")
}

#[test]
fn node_bun_python_and_c_give_the_same_bits_for_every_function() {
    let each = |format: &dyn Fn(&str) -> String| EVERY_FUNCTION.map(format).join(" ");
    let script = in_javascript(&each(&|call| format!("out.line(exact({call}, 3));")));
    let project = Project::node(&[("node", &format!("const x = input.n / 41; {script}"))], MANY);
    add_c(&project, &format!("x /= 41; {}", each(&|call| format!(r#"printf("{{%.17g:.3}}\n", {call});"#))), "");
    let python = format!("from math import *\ndef values(x): return [{}]\n", each(&|call| format!("{call},")));
    project.write("engine.py", python).append("parity.yaml", "  bun: { serve: bun node.mjs }\n");
    project.append(
        "parity.yaml",
        "  python: { python: engine.py, call: '[out.line(exact(v, 3)) for v in values(n / 41)][0]' }",
    );
    portable::parity(&project, "run --bits").exits(0).says("880 lines, 4 engines").never_says("can't be reached");
}

#[test]
fn forms_that_a_compiler_chooses_give_the_same_bits() {
    let node = "for (let at = 0; at < 300; at++) {
        const x = Math.fround(input.n + at / 64);
        for (const value of [Math.fround(Math.sin(x)), Math.fround(Math.cos(x)), Math.fround(Math.tanh(x)),
                             Math.fround(Math.log10(x)), Math.pow(x / 3, 2), Math.pow(2, x / 3), Math.pow(10, x / 3)]) {
            out.line(exact(value, 3));
        }
    }";
    let c = r#"for (int at = 0; at < 300; at++) {
        float f = x + at / 64.0;
        double values[] = {sinf(f), cosf(f), tanhf(f), log10f(f), pow(f / 3.0, 2), exp2(f / 3.0), exp10(f / 3.0)};
        for (int one = 0; one < 7; one++) printf("{%.17g:.3}\n", values[one]);
    }"#;
    let project = Project::node(&[("node", node)], ONE);
    add_c(&project, c, "-D_GNU_SOURCE");
    project.run("--bits").exits(0).never_says("can't be reached");
}

#[test]
fn javascript_keeps_its_own_rules_for_arguments() {
    let body =
        "out.line([Math.pow(1, NaN), Math.pow(-1, Infinity), Math.hypot(), Math.exp('0'), [0, 0].map(Math.cos)])";
    let suite = "cases: [{ name: one, expect: ['NaN,NaN,0,1,1,1'] }]";
    Project::node(&[("a", body), ("b", body)], suite).run("--bits").exits(0);
}

#[test]
fn a_regrouping_in_python_fails_and_the_users_sitecustomize_still_runs() {
    let project = Project::node(&[("node", &printing("Math.hypot(x, 0.7) * 0.1 * 0.7"))], MANY);
    add_python(&project, "hypot(x, 0.7) * 0.1 * __import__('builtins').FACTOR");
    project.write("site/sitecustomize.py", "import builtins\nbuiltins.FACTOR = 0.7");
    project.edit("parity.yaml", "python: engine.py,", "python: engine.py, env: { PYTHONPATH: site },");
    project.run("--bits").exits(0);
    project.edit("engine.py", "* 0.1 * __import__('builtins').FACTOR", "* (0.1 * 0.7)");
    project.run("--bits").exits(1).says("Look for regrouped terms");
}

/// `project` has an engine that is out of reach, whose `1.5` is in `file`. Its last bits pass, and no more does.
fn only_material_differences_count(project: &Project, file: &str, reason: &str) {
    project.run("--bits").exits(0).says(reason).says("only a material difference counts");
    project.edit(file, "1.5", "1.5000001");
    project.run("").exits(0);
    project.run("--bits").exits(1).says("before rounding").says(reason);
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn a_jvm_fails_only_on_a_material_difference() {
    let project = Project::node(&[("node", &printing("Math.exp(x / 20) * 1.5"))], MANY);
    let java = r#"class Main { public static void main(String[] words) { new java.util.Scanner(System.in).forEachRemaining(
        n -> System.out.println("{" + Math.nextUp(Math.exp(Double.parseDouble(n) / 20) * 1.5) + ":.3}")); } }"#;
    project.write("Main.java", java).append("parity.yaml", "  jvm: { batch: java Main.java, stdin: '{n}' }");
    only_material_differences_count(&project, "Main.java", "jvm, which can't be reached: it runs Java");
}

#[test]
fn webassembly_fails_only_on_a_material_difference() {
    let wasm = format!("{WEBASSEMBLY} {}", printing("(x * 1.5) * (1 + 2 ** -52)"));
    let project = Project::node(&[("node", &printing("x * 1.5")), ("wasm", &wasm)], MANY);
    only_material_differences_count(&project, "wasm.mjs", "it runs WebAssembly");
}

#[test]
fn the_power_operator_is_named_and_a_square_is_no_excuse() {
    let project = Project::node(&[("node", &printing("(x / 9) ** 1.5"))], MANY);
    add_python(&project, "(x / 9) ** 1.5");
    let ran = project.run("--bits").exits(0);
    // Newer versions of Node call the library for it.
    assert!(!ran.stdout.contains("can't be reached") || ran.stdout.contains("node.mjs:2"), "{}", ran.all());
    project.node_engine(
        "node",
        &printing("/** x ** y */ (x / 9) ** 2 * (0.1 * 0.7) * 2 ** 3 * `a **b** ${x}`.indexOf(' ')"),
    );
    project.edit("engine.py", "** 1.5", "** 2 * 0.1 * 0.7 * 8").run("--bits").exits(1).never_says("can't be reached");
}

#[test]
fn a_function_of_the_engines_own_is_an_excuse_only_if_it_is_called() {
    let project =
        Project::node(&[("node", &printing("Math.cbrt(x) * 1.5")), ("own", &printing("Math.cbrt(x) * 1.5"))], MANY);
    project.write("own.cjs", "Math.cbrt = (x) => Math.exp(Math.log(x) / 3);");
    project.edit("parity.yaml", "node own.mjs", "node -r ./own.cjs own.mjs");
    only_material_differences_count(&project, "own.mjs", "it has its own cbrt");
    project.node_engine("node", &printing("x / 3")).node_engine("own", &printing("x * (1 / 3)"));
    project.run("--bits").exits(1).never_says("can't be reached");
}

#[test]
#[cfg(target_os = "linux")]
fn a_static_program_is_out_of_reach_and_scripts_around_a_dynamic_one_are_not() {
    let project = Project::node(&[("node", &printing("x / 3"))], MANY);
    add_c(&project, r#"printf("{%.17g:.3}\n", x * (1 / 3.0));"#, "-static");
    project.script("wrapper", "env $1 $2 | cat").edit("parity.yaml", "exec: '", "exec: './wrapper ");
    project.run("--bits").exits(0).says("c, which can't be reached");
    project.edit("parity.yaml", "-static", "");
    let thirds_that_differ = (1..=40).filter(|&n| f64::from(n) / 3.0 != f64::from(n) * (1.0 / 3.0)).count();
    assert_eq!(project.run("--bits -j 8").exits(1).failures().len(), thirds_that_differ);
}

#[test]
fn without_a_c_compiler_there_is_no_verdict() {
    let project = Project::node(&[("a", &printing("x")), ("b", &printing("x"))], ONE);
    project.script("bin/cc", "echo no compiler; exit 1");
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    Ran::of(project.command("run --bits").env("PATH", path)).exits(2).says("needs a C compiler");
}

#[test]
fn the_audits_claim_nothing_of_webassembly() {
    let project = Project::node(
        &[("node", &printing("Math.exp(x)")), ("wasm", &format!("{WEBASSEMBLY} {}", printing("x")))],
        ONE,
    );
    project.audit("libm exp --count 10").exits(0).says("Skipped wasm: it runs WebAssembly").never_says("same");
    let ran = project.audit("nudge --engine wasm").exits(0);
    ran.says("wasm can't be reached, so it wasn't nudged: it runs WebAssembly").never_says("No call");
}

#[test]
fn the_nudge_reaches_the_other_functions_and_the_32_bit_forms() {
    let project = Project::new("engines:\n", ONE);
    add_c(&project, r#"printf("%a %a %a\n", tan(x), log10f(x + 1), exp2(x / 3));"#, "");
    project.audit("nudge").exits(0).says("calls pow, tan, log10 (c)").says("s c fails fails");
}

#[test]
fn a_context_of_node_vm_is_reached_and_isolated_python_is_named() {
    let in_context = "process.getBuiltinModule('vm').runInNewContext('Math.hypot(x, Math.exp(x / 7), 0.7)', { x })";
    let project = Project::node(&[("node", &printing(in_context))], MANY);
    project.write(
        "plain.py",
        "from math import *\nfor x in map(int, open(0)): print('{%r:.3}' % hypot(x, exp(x / 7), 0.7))",
    );
    project.append("parity.yaml", "  python: { batch: python3 plain.py, stdin: '{n}' }");
    project.run("--bits").exits(0).never_says("can't be reached");
    project.edit("parity.yaml", "python3", "python3 -I").run("--bits").exits(0).says("it has its own hypot");
}
