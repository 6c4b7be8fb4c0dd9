//! A library under `javascript` or `python`, beside the other ways to attach it.

use std::path::Path;

use crate::inputs::write;
use crate::measure::{Benchmark, Goal, Job, REPOSITORY, race};

struct Language {
    key: &'static str,
    program: &'static str,
    ending: &'static str,
    kit: &'static str,
    library: &'static str,
    exec: &'static str,
    serve: &'static str,
}

const LANGUAGES: [Language; 2] = [
    Language {
        key: "javascript",
        program: "node",
        ending: "mjs",
        kit: "parity-kit.mjs",
        library: "export const light = (n) => `case ${n}`;",
        exec: "import { light } from './library.mjs'; console.log(light(Number(process.argv[2])));",
        serve: "import { light } from './library.mjs'; import { serve } from './parity-kit.mjs';
                serve({ light: ({ n }, out) => out.line(light(n)) });",
    },
    Language {
        key: "python",
        program: "python3",
        ending: "py",
        kit: "parity_kit.py",
        library: "def light(n): return f'case {n}'",
        exec: "import sys; from library import light; print(light(int(sys.argv[1])))",
        serve: "from library import light; from parity_kit import serve; \
                serve({'light': lambda input, out: out.line(light(input['n']))})",
    },
];

pub fn run(benchmark: &Benchmark) {
    for language in &LANGUAGES {
        let Language { key, program, ending, .. } = language;
        let work = format!("1,000 cases of a `{key}` library");
        if !benchmark.wants(&work) {
            continue;
        }
        let folder = benchmark.scratch();
        let ours = project(&folder.join("call"), language, &format!("{key}: library.{ending}, call: light(n)"));
        let kit = project(&folder.join("kit"), language, &format!("serve: {program} serve.{ending}"));
        let exec = project(&folder.join("exec"), language, &format!("exec: '{program} exec.{ending} {{n}}'"));
        race(&work, &ours, "a hand-written kit engine", &kit, Goal::Within(1.2));
        race(&work, &ours, "the same under `exec`", &exec, Goal::Faster(100.0));
    }
}

/// A run of one engine against each case's `expect`.
fn project(folder: &Path, language: &Language, engine: &str) -> Job {
    write(folder, "parity.yaml", &format!("engines:\n  a: {{ {engine} }}\n"));
    for (name, text) in [("library", language.library), ("exec", language.exec), ("serve", language.serve)] {
        write(folder, &format!("{name}.{}", language.ending), text);
    }
    std::fs::copy(format!("{REPOSITORY}/adapters/kits/{}", language.kit), folder.join(language.kit)).unwrap();
    let suite = "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 1000 } }, expect: ['case {n}'] }]";
    write(folder, "suites/light.yaml", suite);
    Job::parity(folder, "run")
}
