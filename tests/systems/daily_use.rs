//! The commands and the kinds of engine, each once.

use crate::portable;
use crate::support::Project;

#[test]
fn a_new_project_is_run_blessed_broken_and_inspected() {
    let project = Project::empty();
    project.parity("init node python").exits(0).says("wrote adapters/python/engine.py");
    project.parity("bless").exits(0).says("golden/savings.txt: 3 added");
    project.run("--html report.html").exits(0).says("2 engines");
    project.edit("adapters/python/engine.py", "range(1,", "range(2,");
    project.run("savings/ten-years").exits(1).fails_on(&["savings/ten-years differ python"]);
    project.parity("diff savings/ten-years").exits(1).says("balance 155.13");
}

#[test]
fn kits_print_lf_and_utf8_whichever_way_a_line_is_printed() {
    let config = "engines: { node: { serve: node a.mjs }, python: { serve: python3 a.py } }";
    let project = Project::new(config, "cases: [{ name: a, input: { text: é😀 }, expect: [é😀, é😀] }]");
    project.copy("adapters/kits/parity-kit.mjs", "parity-kit.mjs").copy("adapters/kits/parity_kit.py", "parity_kit.py");
    let node = "import { serve } from './parity-kit.mjs';
        serve({ s({ text }, out) { out.line(text); console.log(text); } });";
    let python =
        "from parity_kit import serve\nserve({'s': lambda it, out: (out.line(it['text']), print(it['text']))})";
    project.write("a.mjs", node).write("a.py", python).run("").exits(0);
}

#[test]
fn a_programs_crlf_counts_and_the_hints_setting_excuses_it() {
    let config = "engines: { unix: { exec: node a.js }, windows: { exec: python3 a.py } }\n";
    let project = Project::new(config, "cases: [{ name: a }]");
    project.write("a.js", "console.log('one\\ntwo')");
    project.write("a.py", "import sys\nsys.stdout.buffer.write(b'one\\r\\ntwo\\r\\n')");
    let setting = r"compare: { rules: [{ replace: '\r$', with: '' }] }";
    project.run("").exits(1).says(setting);
    project.append("parity.yaml", setting).parity("bless").exits(0);
    project.run("--engine windows").exits(0);
    project.edit("a.py", "two", "t\\rwo").run("").exits(1);
}

#[test]
fn a_javascript_library_loads() {
    portable::every_kind_of_library_loads("node");
}

#[test]
fn a_python_library_loads_from_a_file_or_a_package() {
    let config = "engines:
  file: { python: lib/game/rules.py, call: twice(n) }
  package: { python: lib/game/__init__.py, call: double(n) }";
    let project = Project::new(config, "cases: [{ name: a, input: { n: 21 }, expect: [42] }]");
    project.write("lib/game/__init__.py", "from .rules import twice as double");
    project.write("lib/game/rules.py", "def twice(n): return 2 * n").run("").exits(0);
}

#[test]
fn a_build_is_reused_until_its_source_changes() {
    let config =
        "engines: { a: { sources: [a.js], build: 'node copy.js {sources} {out}/a.js', exec: 'node {out}/a.js' } }";
    let project = Project::new(config, "cases: [{ name: a, expect: [1] }]");
    project.write("copy.js", "require('fs').copyFileSync(process.argv[2], process.argv[3])");
    project.write("a.js", "console.log(1)").parity("run").exits(0).says("building a");
    project.parity("run").exits(0).never_says("building");
    project.write("a.js", "console.log(2)").parity("run").exits(1).says("a.js");
}

#[test]
fn a_users_file_is_put_back_after_an_engine_has_written_in_its_place() {
    let project = Project::new("engines: { a: { exec: node a.js, outputs: out/*.txt } }", "cases: [{ name: a }]");
    project.write("a.js", "require('fs').writeFileSync('out/a.txt', 'new\\n')").write("out/a.txt", "mine");
    project.parity("bless").exits(0);
    assert!(project.read("golden/s.txt").ends_with("file out/a.txt\n| new\n"));
    assert_eq!(project.read("out/a.txt"), "mine");
}

#[test]
fn the_deepest_document_fits_the_stack() {
    let project = Project::empty();
    let nested = |inside: &str| format!("{}{inside}{}\n", "[".repeat(1000), "]".repeat(1000));
    project.write("a.json", nested("1")).write("b.json", nested(" 2"));
    project.write("rules.yaml", "compare: { rules: [{ json: true }] }");
    project.parity("compare --rules rules.yaml a.json b.json").exits(1).says("differ");
}
