use crate::support::{Project, Ran};

const THREE: &str = "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] } }]";

/// Each finding, as `ENGINE CAUSE CASE,CASE`.
fn findings(ran: &Ran) -> Vec<String> {
    let line = |finding: &serde_json::Value| {
        let cases: Vec<_> = finding["cases"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect();
        format!("{} {} {}", finding["engine"], finding["depends_on"], cases.join(",")).replace('"', "")
    };
    ran.json["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_steady_engine_needs_no_other_to_be_compared_with() {
    Project::shell(&[("a", "echo $1")], THREE).audit("repeat").exits(0).says("a 3 same same same same");
    Project::examples().audit("repeat kicks --engine rust").exits(0).says("Every engine printed the same");
}

#[test]
fn node_is_caught_on_the_time_zone_and_on_the_locale() {
    let body = "out.line([0, new Date('2028-01-01').getDate(), (1234.5).toLocaleString(), 'steady'][input.n]);";
    let ran = Project::node(&[("a", body)], THREE).audit("repeat").exits(1);
    assert_eq!(findings(&ran), ["a time_zone s/n1", "a locale s/n2"]);
    ran.suggests("audit repeat s/n2");
}

#[test]
fn the_other_locale_is_still_utf8_whether_or_not_it_is_installed() {
    Project::shell(&[("a", "printf é | wc -m")], THREE).audit("repeat s/n1").exits(0);
}

#[test]
fn a_case_that_an_earlier_suite_spoils_depends_on_the_order() {
    let project = Project::new("engines: { a: { batch: awk -f a.awk, stdin: '{n}' } }", THREE);
    project.write("a.awk", "$1 == 2 { spoilt = 1 } { print ($1 == 9 && spoilt ? -1 : $1) }");
    project.audit("repeat").exits(0);
    project.edit("suites/s.yaml", "3]", "9]");
    assert_eq!(findings(&project.audit("repeat").exits(1).says("depends on the order")), ["a order s/n9"]);

    let project =
        Project::node(&[("a", "if (input.n === 2) Math.spoilt = 1; out.line(input.n === 9 && Math.spoilt);")], THREE);
    project.write("suites/t.yaml", "op: s\ncases: [{ name: late, input: { n: 9 } }]");
    assert_eq!(findings(&project.audit("repeat").exits(1)), ["a order t/late"]);
}

#[test]
fn a_random_answer_depends_on_nothing() {
    let project = Project::shell(&[("a", "echo $1"), ("b", "[ $1 = 1 ] && echo 1 || echo $$")], THREE);
    let ran = project.audit("repeat").exits(1).says("b is nondeterministic").says("and 1 more case: s/n3");
    assert_eq!(findings(&ran), ["b nothing s/n2,s/n3"]);
}

#[test]
fn a_slip_that_happens_once_is_not_blamed_on_the_variation_that_it_fell_in() {
    let script = "if [ $TZ = PST8PDT ] && mkdir slipped$1; then echo slip; else echo $1; fi";
    assert_eq!(findings(&Project::shell(&[("a", script)], THREE).audit("repeat s/n1").exits(1)), ["a nothing s/n1"]);
}

#[test]
fn a_crash_in_another_time_zone_depends_on_it_unless_the_engine_pins_it() {
    let project = Project::shell(&[("a", "[ $TZ = UTC ] && echo $1")], THREE);
    assert_eq!(findings(&project.audit("repeat s/n1").exits(1)), ["a time_zone s/n1"]);
    project.edit("parity.yaml", "{ exec", "{ env: { TZ: UTC }, exec");
    project.audit("repeat").exits(0).says("a 3 same same pinned same");
}

#[test]
fn the_suites_rules_apply_and_its_setup_runs_once() {
    let project = Project::shell(&[("a", "cat made; echo pid $$")], THREE);
    project.append(
        "suites/s.yaml",
        "\nsetup: sh -c 'echo x >> made'\ncompare: { rules: [{ match: ^pid, ignore: true }] }",
    );
    project.audit("repeat").exits(0);
    assert_eq!(project.read("made"), "x\n");
}

#[test]
fn an_engine_that_fails_alike_every_time_is_not_called_steady() {
    let ran = Project::shell(&[("a", "[ $1 != 2 ] && echo $1")], THREE).audit("repeat").exits(1);
    ran.says("ERROR s/n2").says("a 3 ? ? ? ?").never_says("Every engine printed the same");
}
