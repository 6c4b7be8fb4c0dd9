use serde_json::{Value, json};

use crate::support::{Project, Ran};

const SUITE: &str = "cases: [{ name: one }]";

/// Two Node engines, each of which first runs some JavaScript of its own.
fn patched(a: &str, b: &str) -> Project {
    let project = Project::node(&[("a", ""), ("b", "")], SUITE);
    for (name, patch) in [("a", a), ("b", b)] {
        project.write(&format!("{name}.cjs"), patch);
        project.edit("parity.yaml", &format!("node {name}.mjs"), &format!("node -r ./{name}.cjs {name}.mjs"));
    }
    project
}

fn pair<'a>(ran: &'a Ran, function: &str) -> &'a Value {
    ran.json["pairs"].as_array().unwrap().iter().find(|pair| pair["function"] == function).unwrap()
}

#[test]
fn a_planted_gap_is_measured_and_every_nan_is_equal() {
    let b = "const { sin } = Math, bits = new BigInt64Array(1), value = new Float64Array(bits.buffer);
        Math.sin = (x) => { value[0] = sin(x); if (x > 5) bits[0] += 3n; return value[0]; };
        Math.log = (x) => { bits[0] = -1n; return value[0]; };
        Math.asin = (x) => NaN;";
    let project = patched("Math.log = (x) => NaN;", b);
    let ran = project.audit("libm --count 5000").exits(0).says("exp same").says("log same").says("asin 100.00%, NaN");
    let sin = pair(&ran, "sin");
    assert_eq!(
        [&sin["engines"], &sin["compared"], &sin["largest_ulps"]],
        [&json!(["a", "b"]), &json!(5000), &json!(3)]
    );
    assert!((sin["share"].as_f64().unwrap() - 0.25).abs() < 0.02 && sin["largest_at"][0].as_f64().unwrap() > 5.0);

    assert_eq!(project.audit("libm sin --count 5000 --jobs 1").exits(0).json["pairs"], json!([sin]));
    assert_ne!(project.audit("libm sin --count 5000 --seed 2").exits(0).json["pairs"], json!([sin]));
}

#[test]
fn the_linked_engine_answers_too() {
    let ran = Project::examples().audit("libm --count 1000 --without swift").exits(0).says("rust / node");
    assert_eq!(ran.json["pairs"].as_array().unwrap().len(), 22);
    for pair in ran.json["pairs"].as_array().unwrap() {
        // Rust works `atanh` out by a formula of its own, which loses digits near -1.
        let most = if pair["function"] == "atanh" { 1000 } else { 2 };
        assert!(pair["largest_ulps"].as_u64().unwrap() <= most, "{pair}");
    }
}

#[test]
fn engines_that_do_not_answer_the_op_are_named() {
    let config = "engines:\n  once: { exec: echo }\n  filter: { batch: cat, stdin: x }\n  own: { serve: ./own.sh }";
    let project = Project::new(config, SUITE);
    project.script("own.sh", r"printf '\036ready 1\n'; while read -r _; do printf 'hello\n\0361 ok\n'; done");
    let ran = project.audit("libm").exits(0).says("Nothing was compared");
    let ran = ran.says("Skipped own: it printed something other than a line of results");
    ran.says("Skipped once, filter: an `exec` or `batch` engine can't be asked");
}

#[test]
fn an_engine_that_fails_is_never_the_same_as_another() {
    let project = patched("", "Math.exp = (x) => process.exit(3);");
    project.audit("libm exp sin --count 100").exits(1).says("sin same").says("exp failed").says("when asked for exp");
    project.write("b.cjs", "process.exit(3);");
    project.audit("libm --count 100").exits(1).says("before its ready line").never_says("No answer");
}
