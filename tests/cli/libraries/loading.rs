//! Finding a library, and seeing each edit to it.

use super::both;
use crate::support::{Project, Ran};

const SUITE: &str = "cases: [{ name: '{n}', matrix: { n: [1, 2] } }]";
const SCRIPT: [&str; 2] = ["export const f = (n) => n + 1;", "f(n)"];
const MODULE: [&str; 2] = ["def f(n): return n + 1", "f(n)"];

#[test]
fn a_library_that_doesnt_load_is_no_verdict() {
    let suite = "cases: [{ name: a, input: { n: 1 }, refused: true }]";
    for (module, message) in
        [("\nimport nowhere", "lib.py:2"), ("def f(", "line 1"), ("import os; os._exit(3)", "code 3")]
    {
        both(SCRIPT, [module, "f(n)"], suite).parity("run").exits(2).says(message).says("parity.yaml:6");
    }
    let project = both(["import './nowhere.mjs';", "f(n)"], MODULE, suite);
    project.parity("run").exits(2).says("nowhere.mjs").says("parity.yaml:3");
    project
        .edit("parity.yaml", "lib.mjs", "lob.mjs")
        .parity("run")
        .exits(2)
        .says("no file or installed package `lob.mjs`");
}

#[test]
fn a_python_library_may_be_in_a_package_or_named_like_a_standard_module() {
    let config = "engines:
  file: { python: src/golf/engine.py, call: f(n) }
  name: { python: golf.engine, call: f(n), cwd: src }
  twin: { python: json.py, call: f(n) }
  built-in: { python: operator, call: 'add(n, 1)' }";
    let project = Project::new(config, SUITE);
    project.write("src/golf/__init__.py", "ONE = 1").write("json.py", MODULE[0]);
    project.write("src/golf/engine.py", "from . import ONE\ndef f(n): return n + ONE");
    project.run("").exits(0).says("4 engines");
}

#[test]
fn an_edit_of_the_same_size_and_time_is_seen() {
    let project = both(SCRIPT, MODULE, SUITE);
    let backdate = || Ran::of(&mut project.bash("touch -t 202001010000 lib.py")).exits(0);
    backdate();
    project.run("").exits(0);
    project.edit("lib.py", "+ 1", "+ 2");
    backdate();
    project.run("").exits(1);
}

#[test]
fn shards_from_before_and_after_an_edit_dont_merge() {
    let project = both(SCRIPT, MODULE, SUITE);
    project.parity("run --shard 1/2 --json 1.json").exits(0);
    project.append("lib.py", "\n# edited").parity("run --shard 2/2 --json 2.json").exits(0);
    project.parity("merge 1.json 2.json").exits(2).says("lib.py");
}
