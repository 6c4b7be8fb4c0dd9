//! The floating-point example: the mistakes that its suites catch, and the noise that they ignore.

use crate::support::{Project, mistakes};

/// The goldens stand in for Swift, which recorded them.
const GATE: &str = "kicks frames keepers --engine node";

#[test]
fn each_planted_mistake_is_caught_and_its_port_named() {
    for mistake in mistakes("kick").iter().filter(|mistake| mistake["caught"] == true) {
        let (project, name) = (Project::examples(), mistake["name"].as_str().unwrap());
        project.plant("kick", name);
        let failures = project.run("kicks frames --without swift").exits(1).failures();
        let blame = format!(" differ {}", mistake["engine"].as_str().unwrap());
        assert!(!failures.is_empty() && failures.iter().all(|one| one.ends_with(&blame)), "{name}: {failures:?}");
    }
}

#[test]
fn a_regrouped_drag_product_passes_the_gate_and_shows_in_the_trace() {
    let project = Project::examples();
    // A second, unchanged Node port has the same maths library, so only the mistake can part the two.
    project.copy("adapters/node", "adapters/before");
    project.append("parity.yaml", "  before:\n    serve: node adapters/before/serve.mjs\n");
    let diff = "diff kicks/post --engine node --engine before";
    project.parity(diff).exits(0).says("State is the same at every step.");
    project.plant("kick", "a regrouped drag product");
    project.run(GATE).exits(0);
    let ran = project.parity(diff).exits(0).says("in last bits only: field node before gap drag");
    ran.says("1 ulp").says("It never shows in print.");
}

#[test]
fn wide_left_prints_minus_zero_and_lands_on_a_tie() {
    let project = Project::examples();
    for engine in ["rust", "node"] {
        let raw = project.parity(&format!("show kicks/wide-left --raw --engine {engine}")).exits(0).stdout;
        let value = |before: &str, nth: usize| -> f64 {
            let number = raw.split_once(before).unwrap().1.split('{').nth(nth + 1).unwrap();
            number.split_once(':').unwrap().0.parse().unwrap()
        };
        assert_eq!(value("spin", 2).to_bits(), (-0.0_f64).to_bits(), "{raw}");
        assert!((value("DECIDED wide", 0) + 5.585).abs() < 1e-13, "{raw}");
    }
    assert!(project.read("golden/kicks.txt").contains("DECIDED wide at ({-5.585:.2}"));
}

#[test]
fn the_suites_pass_when_nodes_maths_moves_one_ulp_either_way() {
    let raw = |project: &Project| project.parity("show kicks/wide-left --raw --engine node").exits(0).stdout;
    let unmoved = raw(&Project::examples());
    for direction in [1, -1] {
        let nudge = format!(
            "const bits = new BigInt64Array(1), double = new Float64Array(bits.buffer);
            for (const name of ['exp', 'log', 'sin', 'cos', 'atan', 'atan2', 'asin', 'pow']) {{
              const own = Math[name];
              Math[name] = (x, y) => {{
                double[0] = own(x, y);
                if (x !== 0 && double[0] !== 0) bits[0] += BigInt({direction} * Math.sign(double[0]));
                return double[0];
              }};
            }}"
        );
        let project = Project::examples();
        project.write("nudge.cjs", nudge).edit("parity.yaml", "serve: node ", "serve: node --require ./nudge.cjs ");
        assert_ne!(raw(&project), unmoved);
        assert_eq!(project.run(GATE).exits(0).cases().len(), 79);
    }
}
