//! Known failures: one engine is excused for a while, and the gate still guards the rest.

use crate::support::Project;

const OLD: &str = "echo $1";
/// The new behaviour changes the cases 2 and 3.
const NEW: &str = "echo $(($1 * $1))";
const SUITE: &str = "golden: true\ncases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] } }]\n";

fn blessed() -> Project {
    let project = Project::shell(&[("source", OLD), ("web", OLD), ("app", OLD)], SUITE);
    project.append("parity.yaml", "reference: source\n").parity("bless").exits(0);
    project
}

fn excuse<'a>(project: &'a Project, entries: &str) -> &'a Project {
    project.write("suites/s.yaml", format!("{SUITE}known_failures: [{entries}]"))
}

#[test]
fn a_team_changes_the_source_engine_and_brings_the_ports_along() {
    let project = blessed();
    project.write("source.sh", NEW).run("").exits(1).fails_on(&["s/n2 differ source", "s/n3 differ source"]);
    project.parity("bless").exits(1);
    project.parity("bless --from source").exits(0);
    project.run("").exits(1).fails_on(&["s/n2 differ web,app", "s/n3 differ web,app"]);

    let [web, app] = ["web", "app"].map(|engine| format!("{{ case: 'n[23]', engine: {engine}, reason: squares }}"));
    excuse(&project, &format!("{web}, {app}")).run("").exits(0);

    project.write("web.sh", NEW).run("").exits(1).says("a known failure now passes: web (suites/s.yaml:3)");
    excuse(&project, &app).run("").exits(0).fails_on(&["s/n2 known app", "s/n3 known app"]);
    project.write("app.sh", NEW).run("").exits(1).fails_on(&["s/n2 fixed", "s/n3 fixed"]);
    excuse(&project, "").run("").exits(0).fails_on(&[]);
}

#[test]
fn the_gate_still_guards_other_engines_and_other_cases() {
    let project = blessed();
    excuse(&project, "{ case: 'n[23]', engine: web }").write("web.sh", NEW).run("").exits(0);
    project.write("app.sh", NEW).run("").exits(1).fails_on(&["s/n2 differ web,app", "s/n3 differ web,app"]);
    project.write("app.sh", OLD).write("web.sh", "echo 0");
    project.run("").exits(1).fails_on(&["s/n1 differ web", "s/n2 known web", "s/n3 known web"]);
}

#[test]
fn an_entry_is_fixed_only_when_all_its_cases_ran_and_passed() {
    let project = blessed();
    excuse(&project, "{ case: '*', engine: web }").write("web.sh", NEW);
    project.run("").exits(0).fails_on(&["s/n2 known web", "s/n3 known web"]);
    project.write("web.sh", OLD).run("s/n1").exits(0);
    project.run("--without web").exits(0);
    project.run("").exits(1).fails_on(&["s/n1 fixed", "s/n2 fixed", "s/n3 fixed"]);
}

#[test]
fn a_crash_is_excused_only_by_error_true() {
    let project = blessed();
    project.write("web.sh", "[ $1 != 2 ] && echo $1");
    excuse(&project, "{ case: n2, engine: web }").run("").exits(1).fails_on(&["s/n2 error web"]);
    excuse(&project, "{ case: n2, engine: web, error: true }").run("").exits(0).fails_on(&["s/n2 known web"]);
}

#[test]
fn an_entry_that_matches_nothing_is_refused() {
    let project = blessed();
    excuse(&project, "{ case: n9, engine: web }").run("").exits(2).says("matches no case").says("suites/s.yaml:3");
    excuse(&project, "{ case: n1, engine: wbe }").run("").exits(2).says("did you mean `web`?");
}

#[test]
fn in_parity_yaml_an_entry_takes_whole_ids() {
    let project = blessed();
    project.write("web.sh", NEW).append("parity.yaml", "known_failures: [{ case: 'n[23]', engine: web }]");
    project.run("").exits(2).says("a whole id");
    project.edit("parity.yaml", "n[23]", "s/n[23]").run("").exits(0);
}

#[test]
fn an_excused_reference_is_neither_the_baseline_nor_recorded() {
    let project = blessed();
    excuse(&project, "{ case: 'n[23]', engine: source }").write("source.sh", NEW);
    std::fs::remove_file(project.path("golden/s.txt")).unwrap();
    project.parity("bless").exits(0);
    assert!(project.read("golden/s.txt").ends_with("| 3\n"));
    project.run("").exits(0).fails_on(&["s/n2 known source", "s/n3 known source"]);
}

#[test]
fn excusing_all_but_one_source_leaves_no_verdict() {
    let suite = "cases: [{ name: one, input: { n: 2 } }]\nknown_failures: [{ case: '*', engine: b }]";
    Project::shell(&[("a", OLD), ("b", NEW)], suite).run("").exits(2);
}

#[test]
fn a_crash_that_is_not_excused_says_what_would_excuse_it() {
    let suite = "cases: [{ name: c, input: { n: 1 }, expect: [1] }]\nknown_failures: [{ case: c, engine: b }]";
    Project::shell(&[("a", "echo 1"), ("b", "exit 3")], suite).run("").exits(1).says("add `error: true`");
}
