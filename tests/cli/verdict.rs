//! Every mixture of what three engines can do gets the status that the manual gives it, however the run is arranged.

use serde_json::json;

use crate::support::{Project, Ran};

/// Each engine prints the file that the case names for it. There is no file `crash`.
fn project(order: &str, suite: &str) -> Project {
    let engines: String = order.chars().map(|name| format!("  {name}: {{ exec: 'cat {{{name}}}' }}\n")).collect();
    let project = Project::new(&format!("engines:\n{engines}"), suite);
    project.write("one", "0.12\n").write("two", "0.13\n").write("tie", "{0.125:.2}\n").write("blank", "\n");
    project
}

fn mixtures(deeds: &str) -> String {
    format!("cases: [{{ name: '{{a}}-{{b}}-{{c}}', matrix: {{ a: [{deeds}], b: [{deeds}], c: [{deeds}] }} }}]\n")
}

fn statuses(ran: &Ran) -> Vec<[&str; 2]> {
    ran.cases().iter().map(|case| ["id", "status"].map(|key| case[key].as_str().unwrap())).collect()
}

fn status_of(trusted: &[&str]) -> &'static str {
    if trusted.contains(&"crash") || trusted.iter().all(|deed| *deed == "blank") {
        "error"
    } else if trusted.iter().all(|deed| *deed == trusted[0]) {
        "pass"
    } else {
        "differ"
    }
}

#[test]
fn a_known_failure_excuses_its_own_engine_and_nothing_else() {
    for crash_is_known in [false, true] {
        let known = format!("known_failures: [{{ case: '*', engine: c, error: {crash_is_known} }}]");
        let ran = project("cab", &(mixtures("one, blank, crash") + &known)).run("").exits(1);
        assert_eq!(ran.cases().len(), 27);
        for [id, status] in statuses(&ran) {
            let deeds: Vec<&str> = id["s/".len()..].split('-').collect();
            let expected = match status_of(&deeds[..2]) {
                _ if deeds[2] == "crash" && !crash_is_known => "error",
                "pass" if deeds[2] != deeds[0] => "known",
                status => status,
            };
            assert_eq!(status, expected, "{id}");
        }
    }
}

#[test]
fn the_verdict_does_not_depend_on_engine_order_jobs_or_sharding() {
    let suite = mixtures("one, two, tie") + "known_failures: [{ case: 'tie-*', engine: a }]";
    let first = project("abc", &suite).run("--jobs 1").exits(1);
    for case in [["s/one-two-tie", "pass"], ["s/tie-one-two", "differ"], ["s/one-one-two", "differ"]] {
        assert!(statuses(&first).contains(&case), "{case:?}");
    }
    for (order, jobs) in [("bca", 2), ("cba", 7)] {
        assert_eq!(statuses(&project(order, &suite).run(&format!("--jobs {jobs}")).exits(1)), statuses(&first));
    }
    let sharded = project("abc", &suite);
    (1..=4).for_each(|shard| _ = sharded.parity(&format!("run --shard {shard}/4 --json {shard}.json")));
    sharded.parity("merge 4.json 2.json 1.json 3.json --json merged.json").exits(1);
    assert_eq!(sharded.json("merged.json")["cases"], first.json["cases"]);
}

#[test]
fn a_known_failure_is_fixed_only_when_all_its_cases_ran_and_passed() {
    let suite = "cases: [{ name: '{b}', input: { a: one, c: one }, matrix: { b: [one, tie, two] } }]\n\
        known_failures: [{ case: '*', engine: b }]";
    let project = project("abc", suite);
    project.run("").exits(0).fails_on(&["s/two known b"]);
    project.write("two", "0.12\n");
    project.run("s/one s/two").exits(0).fails_on(&[]);
    project.run("").exits(1).fails_on(&["s/one fixed", "s/tie fixed", "s/two fixed"]).says("3 of 3 cases failed");
}

#[test]
fn a_known_failure_is_not_fixed_by_agreeing_with_a_wrong_answer_or_with_nobody() {
    let suite = "cases: [{ name: x, input: { a: crash, b: one } }, { name: y, input: { a: blank, b: blank } },\n  \
        { name: z, input: { a: one, b: one } }]\n\
        known_failures: [{ case: x, engine: b }, { case: y, engine: b }]";
    let ran = project("ab", suite).run("").exits(1);
    ran.fails_on(&["s/x error a", "s/y error a"]).never_says("now passes");
}

#[test]
fn expect_and_the_golden_each_fail_engines_that_agree() {
    let project = project("ab", "golden: true\ncases: [{ name: x, input: { a: one, b: one } }]");
    project.run("").exits(1).fails_on(&["s/x unrecorded"]);
    project.parity("bless").exits(0);
    assert_eq!(project.run("").exits(0).cases()[0]["lines"], 1);
    project.write("one", "0.11\n").run("").exits(1).fails_on(&["s/x differ a,b"]);
    project.edit("suites/s.yaml", "a: one, b: one", "a: two, b: two").run("").exits(1).fails_on(&["s/x stale"]);
    project.edit("suites/s.yaml", "name: x", "name: y").parity("bless").exits(0);
    assert_eq!(project.run("").exits(1).fails_on(&[]).json["orphans"], json!(["s/x"]));
    project.edit("suites/s.yaml", "name: y", "name: y, expect: [0.14]").run("").fails_on(&["s/y differ a,b"]);
}

#[test]
fn lines_that_cannot_be_compared_are_an_error() {
    let project = project("ab", "cases: [{ name: x, input: { a: one, b: two } }]");
    project.write("two", "{1:.999}\n").run("").exits(1).fails_on(&["s/x error a,b"]).says("limit of 340");
}

#[test]
fn a_fault_after_the_last_case_fails_a_run_whose_cases_all_pass() {
    let project = project("a", "cases: [{ name: x, input: { a: one } }]");
    let serve = r#"printf '\036ready 1\n'
        while read -r request; do id=${request#*:}; printf '0.12\n\036%s ok\n' "${id%%,*}"; done; exit 3"#;
    project.write("b.sh", serve).append("parity.yaml", "  b: { serve: sh b.sh }\n").run("").exits(1).fails_on(&[]);
    project.parity("bless").exits(1).says("exited with code 3");
    assert!(!project.path("golden/s.txt").exists());
}

#[test]
fn the_reference_outweighs_the_majority_and_the_table_counts_who_differs() {
    let project = project("abc", "cases: [{ name: '{b}', input: { a: one, c: one }, matrix: { b: [one, tie, two] } }]");
    let ran = project.append("parity.yaml", "reference: b\n").run("--fail-fast").exits(1);
    ran.fails_on(&["s/two differ a,c"]).says("s 3 3 1 1 differ");
}

#[test]
fn an_excused_engine_is_named_once_beside_other_failures_and_never_passes_uncompared() {
    let suite = "known_failures: [{ case: '*', engine: c }]\ncases:\n\
        - { name: x, input: { a: one, b: two, c: blank } }\n\
        - { name: y, input: { a: one, b: one, c: deep } }";
    let ran =
        project("abc", suite).write("deep", "{1:.999}\n").run("").exits(1).fails_on(&["s/x differ b,c", "s/y known"]);
    assert_eq!(ran.cases()[0]["differences"].as_array().unwrap().len(), 2);
}

#[test]
fn excused_lines_are_added_up_over_cases() {
    let suite = "cases: [{ name: '{b}', input: { a: one }, matrix: { b: [far, two, near] } }]\n\
        compare: { rules: [{ tolerance: { abs: 0.5 } }] }";
    let project = project("ab", suite);
    let ran = project.write("far", "0.37\n").write("near", "{0.14:.2}\n").run("").exits(0);
    ran.says("3 lines matched only by tolerance").says("0.25").says("1 line matched only by exact numbers");
}
