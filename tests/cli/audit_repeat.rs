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
    Project::shell(&[("a", "echo $1")], THREE).audit("repeat").exits(0).says("a 3 same same same same same same");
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
    ran.says("ERROR s/n2").says("a 3 ? ? ? ? ? ?").never_says("Every engine printed the same");
}

fn audit_with(project: &Project, variables: &[(&str, &str)]) -> Ran {
    let ran = Ran::of(project.command("audit repeat --json .audit.json").envs(variables.iter().copied()));
    Ran { json: project.json(".audit.json"), ..ran }
}

#[test]
fn a_cached_map_that_play_changes_shows_when_a_case_runs_twice() {
    let project = Project::new("engines: { a: { python: game.py, call: play(n) } }", THREE);
    let game = "import functools\n@functools.cache\ndef board(n): return [n, 0]\ndef play(n): return board(n).pop()\n";
    let ran = project.write("game.py", game).audit("repeat").exits(1).says("when each case runs twice in a row");
    assert_eq!(findings(&ran.says("a 3 same same same same 3 changed same")), ["a twice s/n1,s/n2,s/n3"]);
}

/// A C filter that sorts two names by the locale's rules.
fn collating_in_c() -> Project {
    let config =
        "engines: { c: { build: 'cc -o {out} {sources}', sources: [a.c], depends: [], batch: '{out}', stdin: '{n}' } }";
    let source = r#"#include <locale.h>
        #include <stdio.h>
        #include <string.h>
        int main(void) {
            setlocale(LC_ALL, "");
            for (int n; scanf("%d", &n) == 1;) puts(n == 2 && strcoll("aa3f", "c07e") > 0 ? "c07e" : "aa3f");
        }"#;
    let project = Project::new(config, THREE);
    project.write("a.c", source);
    project
}

#[test]
fn node_is_caught_sorting_in_danish() {
    let body = "out.line(['c07e', 'aa3f'].sort((a, b) => input.n === 2 ? a.localeCompare(b) : 0).join());";
    let ran = Project::node(&[("a", body)], THREE).audit("repeat s/n2").exits(1).says("LC_ALL=da_DK.UTF-8 | c07e,aa3f");
    assert_eq!(findings(&ran), ["a locale s/n2"]);
}

#[cfg(target_os = "linux")]
#[test]
fn c_is_caught_sorting_in_danish_whether_or_not_that_is_installed() {
    assert_eq!(findings(&collating_in_c().audit("repeat").exits(1).says("LC_ALL=da_DK.UTF-8")), ["c locale s/n2"]);
}

#[test]
fn what_could_not_be_varied_is_never_called_the_same() {
    let project = collating_in_c();
    // A machine that has no other locale, and can't compile one.
    project.script("bin/locale", "echo .").script("bin/localedef", "exit 1").write("tmp/empty", "");
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let ran = audit_with(&project, &[("PATH", &path), ("TMPDIR", project.path("tmp").to_str().unwrap())]);
    let ran = ran.says("doesn't have tr_TR.UTF-8 or da_DK.UTF-8").never_says("c 3 same same same same");
    assert_eq!(ran.json["engines"][0]["not_varied"], serde_json::json!({ "locale": "missing_locale" }));

    let project = Project::shell(&[("a", "echo $1")], THREE);
    project.audit("repeat s/n1").exits(0).says("a 1 same not varied same").says("no process had two cases");
    let mut bare = project.command("audit repeat");
    Ran::of(bare.env_clear().env("PATH", std::env::var("PATH").unwrap())).exits(0).says("same same not varied");
}

#[test]
fn a_variable_of_the_shell_is_named_without_its_value() {
    let project = Project::shell(&[("a", "[ $1 = 2 ] && [ -n \"$GOAL_MODE\" ] && echo wide || echo $1")], THREE);
    let ran = audit_with(&project, &[("GOAL_MODE", "s3cret")]).exits(1).says("a depends on the variable GOAL_MODE");
    assert_eq!(findings(&ran), ["a variable s/n2"]);
    assert!(!ran.all().contains("s3cret") && !ran.json.to_string().contains("s3cret"));
    project.edit("parity.yaml", "{ exec", "{ env: { GOAL_MODE: wide }, exec");
    audit_with(&project, &[("GOAL_MODE", "s3cret")]).exits(0);
}

#[test]
fn a_variable_that_the_engine_needs_is_no_finding_and_hides_none() {
    let script = "[ -n \"$LICENCE\" ] || exit 1; echo ${A_PLAYER:-${Z_PLAYER:-nobody}}";
    let project = Project::shell(&[("a", script)], "cases: [{ name: one, input: { n: 1 } }]");
    audit_with(&project, &[("LICENCE", "x")]).exits(0).says("a answers no case without LICENCE");
    let ran = audit_with(&project, &[("LICENCE", "x"), ("A_PLAYER", "me"), ("Z_PLAYER", "me")]).exits(1);
    assert_eq!(ran.json["findings"][0]["variables"], serde_json::json!(["A_PLAYER", "Z_PLAYER"]));
}

#[test]
fn a_program_that_uses_foundation_is_never_called_the_same_in_another_locale() {
    let project = Project::new("engines: { a: { exec: ./built } }", "cases: [{ name: a }]");
    let main = "import Foundation\nprint(NumberFormatter.localizedString(from: 1234.5, number: .decimal))";
    Ran::of(&mut project.write("main.swift", main).bash("swiftc -o built main.swift")).exits(0);
    let ran = project.audit("repeat").exits(0).says("couldn't vary its locale");
    assert_eq!(ran.json["engines"][0]["not_varied"]["locale"], "foundation");
}
