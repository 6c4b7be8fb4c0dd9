//! Rules in a run: what they excuse, and how the summary owns up to it.

use serde_json::json;

use crate::support::Project;

/// An engine for each of `outputs`, named from `a`, and a suite of one case under `rules`.
fn printing(outputs: &[&str], rules: &str) -> Project {
    let names = ["a", "b", "c"].into_iter().zip(outputs);
    let config: String = names.clone().map(|(name, _)| format!("  {name}: {{ exec: cat {name}.txt }}\n")).collect();
    let suite = format!("cases: [{{ name: one }}]\ncompare:\n  rules: [{rules}]");
    let project = Project::new(&format!("engines:\n{config}"), &suite);
    for (name, output) in names {
        project.write(&format!("{name}.txt"), format!("{output}\n"));
    }
    project
}

#[test]
fn each_rule_excuses_its_own_kind_of_difference_and_is_counted() {
    for (rule, [a, b, wrong], summary) in [
        (
            "{ match: ^took, ignore: true }",
            ["took 1\nx 1", "x 1", "took 1\nx 2"],
            "1 line dropped by ignore on `^took`",
        ),
        ("{ replace: '0x\\w+', with: ADDR }", ["0x1f a", "0x20 a", "0x1f b"], "1 line matched only by replace"),
        (
            "{ json: true }",
            [r#"{"a":1,"b":2}"#, r#"{ "b": 2, "a": 1 }"#, r#"{"a":2,"b":1}"#],
            "1 line matched only by json",
        ),
        ("{ round: 2 }", ["x 0.301", "x 0.3", "x 0.31"], "1 line matched only by round"),
        ("{ tolerance: { abs: 0.01 } }", ["1.01", "1.02", "1.021"], "1 line matched only by tolerance"),
        ("{ tolerance: { rel: 0.01 } }", ["990.0", "1000.0", "1001.0"], "worst gap 0.01"),
        ("{ tolerance: { ulps: 1 } }", ["0.3", "0.30000000000000004", "0.3000000000000001"], "worst gap 1"),
    ] {
        printing(&[a, b], "").run("").exits(1);
        printing(&[a, b], rule).run("").exits(0).says(summary).says("(suites/s.yaml:3)");
        printing(&[a, wrong], rule).run("").exits(1).fails_on(&["s/one differ b"]);
    }
}

#[test]
fn the_summary_adds_up_lines_and_keeps_the_worst_gap_of_all_cases() {
    let suite =
        "cases: [{ name: '{n}', matrix: { n: [2, 7, 0, 4] } }]\ncompare: { rules: [{ tolerance: { abs: 0.01 } }] }";
    let project = Project::shell(&[("a", "echo 1.000; echo same 2.5"), ("b", "echo 1.00$1; echo same 2.5")], suite);
    let ran = project.run("").exits(0).says("3 lines matched only by tolerance (suites/s.yaml:2); worst gap 0.007");
    assert_eq!(ran.json["excused"], json!([{ "by": "tolerance (suites/s.yaml:2)", "lines": 3, "worst_gap": 0.007 }]));
}

#[test]
fn a_rule_that_was_not_needed_is_not_counted() {
    let project = printing(&["0x1 0.123", "0x1 0.123"], "{ replace: '0x\\w+', with: ADDR }, { round: 1 }");
    project.run("").exits(0).never_says("matched only");
}

#[test]
fn a_golden_adds_no_count_to_engines_that_print_the_same() {
    let outputs = ["0x1 -0 {1.234:.2} {1:.1}", "0x1 -0 {1.234:.2} {1.0:.1}"];
    let project = printing(&outputs, "{ replace: '0x\\w+', with: ADDR }");
    project.parity("bless").exits(0);
    project.run("").exits(0).never_says("matched only");
    let ran = project.write("b.txt", "0x1 -0 {1.231:.2} {1.0:.1}\n").run("").exits(0);
    assert_eq!(ran.json["excused"].as_array().unwrap().len(), 1);
    ran.says("1 line matched only by exact numbers");
}

#[test]
fn a_tolerance_must_hold_between_every_two_sources() {
    let project = printing(&["1.00", "1.01", "0.99"], "{ tolerance: { abs: 0.01 } }");
    project.run("").exits(1).fails_on(&["s/one differ b,c"]);
    project.run("--without c").exits(0);
}

#[test]
fn capture_groups_choose_the_numbers_and_alone_let_integers_differ() {
    let rule = "{ match: 'ms=(\\d+)', tolerance: { abs: 5 } }";
    printing(&["x=1.0 ms=10", "x=1.0 ms=12"], rule).run("").exits(0);
    printing(&["x=1.0 ms=10", "x=1.1 ms=10"], rule).run("").exits(1);
    printing(&["ms=10", "ms=12"], "{ tolerance: { abs: 5 } }").run("").exits(1);
}

#[test]
fn a_suites_rules_follow_the_projects() {
    let project = printing(&["x 1\nnoise", "x 1"], "{ match: ^dropped, ignore: true }");
    project.run("").exits(1);
    project.append("parity.yaml", "compare: { rules: [{ replace: noise, with: dropped }] }").run("").exits(0);
}

#[test]
fn rules_hold_against_a_golden_too() {
    let project = printing(&["took 1\nx 1.00"], "{ match: ^took, ignore: true }, { tolerance: { abs: 0.01 } }");
    project.parity("bless").exits(0);
    assert!(!project.read("golden/s.txt").contains("took"));
    project.write("a.txt", "took 2\nx 1.01\n").run("").exits(0).says("worst gap 0.01");
    project.write("a.txt", "took 2\nx 1.02\n").run("").exits(1);
}

#[test]
fn a_rule_is_not_applied_twice_to_a_golden() {
    let project = printing(&["a"], "{ replace: a, with: aa }");
    project.parity("bless").exits(0);
    project.run("").exits(0);
}

#[test]
fn a_tie_that_no_double_holds_is_blessed_and_guards_its_last_place() {
    let project = printing(&["total 1000000000000000050.745"], "{ round: 2 }");
    project.parity("bless").exits(0);
    assert!(project.read("golden/s.txt").contains("total {1000000000000000050.745:.2}"));
    project.run("").exits(0);
    project.write("a.txt", "total 1000000000000000050.75\n").run("").exits(1);
}

#[test]
fn the_hint_for_a_kept_sign_gives_a_rule_that_folds_it() {
    let rule = r"{ replace: '\B-(0+\s)', with: $1 }";
    let list = ["velocity -0 10 20", "velocity 0 10 20"];
    printing(&list, "").run("").exits(1).says("hint[kept-sign]").says(rule).never_says("bless again");
    printing(&list, rule).run("").exits(0);
    printing(&["won 3-0 10 20", "won 30 10 20"], rule).run("").exits(1);
    printing(&["velocity {-0:.0} 10 20", list[1]], "").run("").exits(0);
}

#[test]
fn a_golden_that_lost_a_sign_is_to_be_blessed_again() {
    for rules in ["", "{ round: 2 }"] {
        let project = printing(&["dec 0 30 00"], rules);
        project.parity("bless").exits(0);
        project.write("a.txt", "dec -0 30 00\n").run("").exits(1).says("hint[kept-sign]").says("bless again");
        project.parity("bless").exits(0);
        project.run("").exits(0);
        project.write("a.txt", "dec 0 30 00\n").run("").exits(1).never_says("bless again");
    }
}
