//! One library in several runtimes.

use crate::portable::{self, parity};
use crate::support::Project;

#[test]
fn every_kind_of_library_loads() {
    portable::every_kind_of_library_loads("node, bun");
}

#[test]
fn prints_come_first_and_text_is_whole() {
    portable::prints_come_first_and_text_is_whole("node, bun, chromium");
}

#[test]
fn only_the_librarys_throw_is_a_refusal() {
    portable::only_the_librarys_throw_is_a_refusal("node, bun, chromium");
}

#[test]
fn a_mistake_is_found_before_any_case_runs() {
    ["node", "bun", "chromium"].into_iter().for_each(portable::a_mistake_is_found_before_any_case_runs);
}

#[test]
fn a_hang_in_a_browser_fails_its_own_case_and_leaves_nothing() {
    portable::a_hang_fails_its_own_case_and_leaves_nothing("chromium");
}

#[test]
fn the_kit_passes_its_suites_under_bun() {
    portable::the_kit_passes_its_suites("bun");
}

#[test]
fn a_missing_runtime_says_how_to_get_it() {
    let config = "engines:\n  web:\n    javascript: a.js\n    call: '1'\n    env: { PATH: none }\n    runtimes: [deno]";
    let project = Project::new(config, "cases: [{ name: a, expect: [1] }]");
    project.parity("run").exits(2).says("npm install --global deno").says("--without web@deno").says("parity.yaml:6");
}

/// Both runtimes of `web` print 1.5, and `py` prints 1.25.
fn web_and_py(settings: &str, suite: &str) -> Project {
    let engines = "engines:
  py: { python: math, call: '1.25' }
  web: { javascript: a.js, call: '1.5', runtimes: [node, bun] }";
    let project = Project::new(&format!("{settings}\n{engines}"), &format!("{suite}\ncases: [{{ name: a }}]"));
    project.write("a.js", "");
    project
}

#[test]
fn the_plain_name_stands_for_every_runtime() {
    let project = web_and_py("", "");
    parity(&project, "run").exits(1);
    parity(&project, "run --engine web").exits(0).says("2 engines");
    parity(&project, "run --without web").exits(2).says("runs on one engine");
    parity(&web_and_py("", "engines: [web]"), "run --without py").exits(0).says("2 engines");
    parity(&web_and_py("compare: { rules: [{ engines: [web], tolerance: { abs: 0.3 } }] }", ""), "run").exits(0);
}

#[test]
fn a_known_failure_covers_every_runtime_and_the_reference_is_the_first() {
    let project = web_and_py("known_failures: [{ case: s/a, engine: web }]", "");
    project.edit("suites/s.yaml", "name: a", "name: a, expect: [1.25]");
    parity(&project, "run").exits(0).says("web@node").says("web@bun");
    let project = web_and_py("reference: web", "");
    parity(&project, "bless --engine web").exits(0);
    assert!(project.read("golden/s.txt").contains("web@node"));
}

#[test]
fn a_lost_rejection_fails_its_own_case() {
    ["node", "bun", "chromium"].into_iter().for_each(portable::a_lost_rejection_fails_its_own_case);
}
