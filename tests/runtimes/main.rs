//! The runtimes that are large to install. `scripts/test-runtimes.sh` installs them, and runs this.

#[cfg(unix)]
mod browsers;
mod page;
#[path = "../cli/support/portable.rs"]
mod portable;
#[allow(dead_code, reason = "tests/cli uses the rest")]
#[path = "../cli/support/mod.rs"]
mod support;

use support::Project;

const LARGE: &str = "deno, jsc, spidermonkey, firefox";

#[test]
fn every_kind_of_library_loads() {
    ["deno, jsc, spidermonkey", "chromium", "firefox"].into_iter().for_each(portable::every_kind_of_library_loads);
}

#[test]
fn prints_come_first_and_text_is_whole() {
    portable::prints_come_first_and_text_is_whole(LARGE);
}

#[test]
fn only_the_librarys_throw_is_a_refusal() {
    portable::only_the_librarys_throw_is_a_refusal(LARGE);
}

#[test]
fn a_mistake_is_found_before_any_case_runs() {
    LARGE.split(", ").for_each(portable::a_mistake_is_found_before_any_case_runs);
}

#[test]
fn a_hang_fails_its_own_case_and_leaves_nothing() {
    LARGE.split(", ").for_each(portable::a_hang_fails_its_own_case_and_leaves_nothing);
}

#[test]
fn a_lost_rejection_fails_its_own_case() {
    ["deno", "firefox"].into_iter().for_each(portable::a_lost_rejection_fails_its_own_case);
}

#[test]
fn the_kit_passes_its_suites() {
    ["deno run", "jsc -m", "js102 -m"].into_iter().for_each(portable::the_kit_passes_its_suites);
}

#[test]
fn rooms_and_kick_match_swifts_goldens_in_all_seven() {
    let project = Project::empty();
    project.copy("adapters/kits", "adapters/kits").copy("adapters/node", "adapters/node");
    project.copy("examples/runtimes/parity.yaml", "examples/runtimes/parity.yaml");
    project.copy("suites", "examples/runtimes/suites").copy("golden", "examples/runtimes/golden");
    portable::parity(&project, "-C examples/runtimes run").exits(0).says("1,137 cases").says("7 engines");
    project.edit("adapters/node/kick/play.mjs", "LINE = 0.17", "LINE = 0.27");
    portable::parity(&project, "-C examples/runtimes run kicks").exits(1).says("web@firefox");
}

#[test]
fn the_libm_audit_reaches_each_javascript_engine() {
    let config = "engines: { web: { javascript: a.js, call: '1', runtimes: [node, jsc, spidermonkey] } }";
    let project = Project::new(config, "cases: [{ name: a }]");
    let ran = project.write("a.js", "").audit("libm --count 1000");
    assert_eq!(ran.json["pairs"].as_array().unwrap().len(), 66, "{}", ran.all());
}

#[test]
fn bits_reaches_some_runtimes_and_names_the_others() {
    let library = "export const at = (x) => [Math.exp(x / 7), Math.pow(x, 0.3)].map((y) => `{${y}:.3}`).join(' ');";
    let config = format!("engines: {{ web: {{ javascript: a.mjs, call: at(n), runtimes: [node, {LARGE}] }} }}");
    let project = Project::new(&config, "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 100 } } }]");
    let ran = portable::parity(project.write("a.mjs", library), "run --bits").exits(0);
    let ran = ran.says("web@firefox, which can't be reached: it runs in a browser");
    let ran = ran.says("web@spidermonkey, part of which can't be reached: it has its own exp");
    ran.never_says("web@deno,").never_says("web@jsc,");
}

#[test]
fn the_libm_audit_skips_webassembly_in_a_shell() {
    let config = "engines: { web: { javascript: a.mjs, call: '1', runtimes: [jsc, spidermonkey] } }";
    let project = Project::new(config, "cases: [{ name: a }]");
    let empty_module = "Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)";
    project.write("a.mjs", format!("export default new WebAssembly.Instance(new WebAssembly.Module({empty_module}));"));
    project.audit("libm exp --count 10").exits(0).says("it runs WebAssembly").never_says("same");
}

#[test]
fn deno_without_permissions_is_out_of_reach_and_still_runs() {
    let config = "engines: { node: { exec: node a.mjs }, deno: { exec: deno run a.mjs } }";
    let project = Project::new(config, "cases: [{ name: a }]");
    project.write("a.mjs", "console.log(`{${Math.exp(0.3)}:.3}`);");
    portable::parity(&project, "run --bits").exits(0).says("Deno also needs `--allow-all`");
}
