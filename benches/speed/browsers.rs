//! A library in a browser, less the browser's start, beside the same library in that engine's shell.

use std::path::Path;

use crate::inputs::write;
use crate::measure::{Benchmark, Goal, Job, medians, print_goal, seconds};

const CASES: usize = 3000;
const BROWSERS_AND_SHELLS: [(&str, &str); 2] = [("chromium", "node"), ("firefox", "spidermonkey")];
/// Each kind of case, and its turns of the library's loop.
const WEIGHTS: [(&str, usize); 2] = [("light cases", 0), ("cases of about 0.3 ms", 200_000)];
const LIBRARY: &str = "export let state = 0;
export function work(n, turns) {
  let x = n;
  for (let turn = 0; turn < turns; turn += 1) x = (Math.imul(x, 1103515245) + 12345) | 0;
  state = x;
  return `case ${n}`;
}";

pub fn run(benchmark: &Benchmark) {
    for (browser, shell) in BROWSERS_AND_SHELLS {
        for (weight, turns) in WEIGHTS {
            let work = format!("3,000 {weight} in `{browser}`");
            if !benchmark.wants(&work) {
                continue;
            }
            let folder = benchmark.scratch();
            let one = project(&folder.join("one"), browser, 1, turns);
            let all = project(&folder.join("all"), browser, CASES, turns);
            let peer = project(&folder.join("shell"), shell, CASES, turns);
            let [start, ours, theirs] = medians([&one, &all, &peer]);
            let work = format!("{work}, less its start of {}", seconds(start.wall));
            let peer = format!("the same in `{shell}`");
            print_goal(&work, ours.wall - start.wall, &peer, theirs.wall, Goal::Within(1.5), &all.memory());
        }
    }
}

/// A run of one engine against each case's `expect`.
fn project(folder: &Path, runtime: &str, cases: usize, turns: usize) -> Job {
    let engine = format!("javascript: library.mjs, call: 'work(n, {turns})', runtimes: [{runtime}]");
    write(folder, "parity.yaml", &format!("engines:\n  a: {{ {engine} }}\n"));
    write(folder, "library.mjs", LIBRARY);
    let matrix = format!("{{ n: {{ from: 1, to: {cases} }} }}");
    write(
        folder,
        "suites/work.yaml",
        &format!("cases: [{{ name: 'n{{n}}', matrix: {matrix}, expect: ['case {{n}}'] }}]"),
    );
    Job::parity(folder, "run")
}
