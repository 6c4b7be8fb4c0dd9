use serde_json::{Value, json};

use crate::support::Project;

const ONE: &str = "cases: [{ name: one, input: { n: 1 } }]";

fn close(found: &Value, wanted: f64) -> bool {
    (found.as_f64().unwrap() / wanted - 1.0).abs() < 1e-3
}

#[test]
fn a_tie_and_a_near_miss_are_found_among_many_numbers() {
    let script =
        "echo {$1.1:.2}; case $1 in 7) echo x {-5.584999999999999:.2};; 23) echo; echo {nan:.1} {2.6750004:.2};; esac";
    let suite = "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 30 } } }]";
    let ran = Project::shell(&[("a", script), ("b", script)], suite).audit("ties").exits(0);
    let ran = ran.says("33 exact numbers: 1 on a tie, 0 with drift").says("s/n23 3 {2.6750004:.2} 4.0e-7");
    let (tie, near) = (&ran.json["nearest_ties"][0], &ran.json["nearest"][0]);
    assert_eq!([&tie["case"], &tie["line"], &near["case"]], [&json!("s/n7"), &json!(2), &json!("s/n23")]);
    assert!(close(&tie["distance"], 9.237e-16) && close(&tie["margin"], 5e-12), "{tie}");
    assert!(close(&near["distance"], 4e-7), "{near}");
    assert_eq!(ran.json["nearest"].as_array().unwrap().len(), 10);
}

#[test]
fn the_margin_is_to_the_boundary_that_lies_just_off_the_tie() {
    // 0.125 goes down to 0.12 and 0.135 up to 0.14, so the boundaries are at 0.125 + 5e-12 and 0.135 - 5e-12.
    let script = "echo {0.125000000004:.2} {0.135000000004:.2} {0.125000000007:.2} {0.135000000007:.2} {1.4e-30:.30}";
    let ran = Project::shell(&[("a", script)], ONE).audit("ties").exits(0);
    let (ties, others) = (&ran.json["nearest_ties"], &ran.json["nearest"]);
    for (found, margin) in
        [(&ties[0], 1e-12), (&ties[1], 9e-12), (&others[0], 1e-31), (&others[1], 2e-12), (&others[2], 12e-12)]
    {
        assert!(close(&found["margin"], margin), "{found}");
    }
}

#[test]
fn the_drift_that_rounding_hid_is_given_in_ulps_but_not_at_zero() {
    let a = "echo {1.0:.2} {0.0:.2}; echo {1000.0:.2}";
    let b = "echo {1.0000000000000007:.2} {1e-17:.2}; echo {1000.0000000000001:.2}";
    let ran = Project::shell(&[("a", a), ("b", b), ("c", a)], ONE).audit("ties").exits(0);
    let ran = ran.says("is 3 ulps, in s/one, line 1: a has 1.0 and b 1.0000000000000007");
    ran.says("in size is 1.1e-13, in s/one, line 2").says("3 exact numbers: 0 on a tie, 3 with drift");
}

#[test]
fn lines_that_do_not_match_up_are_not_taken_for_drift() {
    let project = Project::shell(&[("a", "echo {1.001:.1}; echo {1.002:.1}"), ("b", "echo {1.002:.1}")], ONE);
    let ran = project.audit("ties").exits(0).says("Drift wasn't measured in 1 case");
    assert!(ran.json["largest_drift"].is_null());
}

#[test]
fn the_suites_rules_decide_what_is_an_exact_number() {
    let project = Project::shell(&[("a", "echo 0.125; echo skip {0.5:.0}")], ONE);
    project.append("suites/s.yaml", "\ncompare: { rules: [{ match: ^skip, ignore: true }] }");
    project.audit("ties").exits(0).says("No exact number was printed");
    project.edit("suites/s.yaml", "true }", "true }, { round: 2 }");
    project.audit("ties").exits(0).says("1 exact number: 1 on a tie");
}

#[test]
fn an_engine_that_fails_leaves_the_audit_incomplete_unless_that_is_known() {
    let project = Project::shell(&[("a", "echo {1.5:.2}"), ("b", "exit 3")], ONE);
    let ran = project.audit("ties").exits(1);
    assert_eq!(ran.json["failures"][0]["engine"], "b");
    project.append("suites/s.yaml", "\nknown_failures: [{ case: one, engine: b, error: true }]");
    project.audit("ties").exits(0).says("1 exact number");
}

#[test]
fn a_filter_that_matches_nothing_is_no_verdict_in_the_json_too() {
    let ran = Project::shell(&[("a", "echo 1")], ONE).audit("ties nothing").exits(2);
    assert!(ran.json["error"].as_str().unwrap().contains("nothing"));
}
