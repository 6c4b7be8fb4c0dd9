//! The rows that have a peer and a goal.

use std::path::{Path, PathBuf};

use crate::inputs::{self, timeline, write, write_lines};
use crate::measure::{Benchmark, Goal, Job, PARITY, REPOSITORY, medians, print_goal, race};

const LINES: u64 = 5_000_000;
const SWIFT_BUILD: &str =
    "swiftc -O -wmo -swift-version 6 -o engine adapters/kits/*.swift $(find adapters/swift -name '*.swift')";

type Row = fn(&str, &Path);

pub fn run(benchmark: &Benchmark) {
    let rows: [(&str, Row); 14] = [
        ("This repository's gate, by `scripts/parity.sh`", beside_a_script),
        ("The gate, without cargo's check", beside_its_own_cpu_time),
        ("The gate, with 30 copies of each suite", beside_the_engines),
        ("`run --bits` on ten cases of `keepers`, 330,000 steps", bits),
        ("1,000 light cases, two Node engines", thousand_cases),
        ("1,000,000 light matrix cases, two Node engines", million_cases),
        ("`compare`, 5M lines, equal", |work, folder| beside_diff(work, folder, |_| " 0.00", Goal::Faster(2.0))),
        ("`compare`, 5M lines, the last differs", |work, folder| {
            beside_diff(work, folder, |n| if n == LINES { " 0.01" } else { " 0.00" }, Goal::Faster(2.0))
        }),
        ("`compare`, 5M lines, all differ", |work, folder| beside_diff(work, folder, |_| " 0.01", Goal::Faster(10.0))),
        ("`compare`, 5M lines, each with a negative zero", negative_zeros),
        ("`compare`, 5M lines of exact numbers, the same doubles", |work, folder| exact_numbers(work, folder, 0)),
        ("`compare`, 5M lines of exact numbers, one in ten an ulp apart", |work, folder| {
            exact_numbers(work, folder, 1)
        }),
        ("`compare`, 5M lines of exact numbers, all an ulp apart", |work, folder| exact_numbers(work, folder, 10)),
        ("1,000 `exec` cases, two engines", exec_cases),
    ];
    for (work, row) in rows.into_iter().filter(|(work, _)| benchmark.wants(work)) {
        row(work, &benchmark.scratch());
    }
}

pub fn example_parity() -> PathBuf {
    Path::new(PARITY).with_file_name("example-engines")
}

/// This repository's project with `copies` of each suite and golden, and a script that feeds its engines in turn.
fn examples(folder: &Path, copies: u32) -> String {
    let copy = format!("mkdir -p $part/$n; cp {REPOSITORY}/$part/* $part/$n");
    Job::script(folder, &format!("for part in suites golden; do for n in $(seq {copies}); do {copy}; done; done"))
        .run();
    // The peers get the very requests that the gate sends.
    write(folder, "parity.yaml", "engines: { node: { serve: sh -c 'tee requests | node adapters/node/serve.mjs' } }");
    Job::script(
        folder,
        &format!("cp -R {REPOSITORY}/adapters .; {PARITY} run --jobs 1; cp {REPOSITORY}/parity.yaml ."),
    )
    .run();
    Job::script(folder, SWIFT_BUILD).run();
    let rust = format!("{} serve-linked rust {}", example_parity().display(), env!("CARGO_PKG_VERSION"));
    format!("./engine <requests >swift; node adapters/node/serve.mjs <requests >node; {rust} <requests >rust")
}

fn beside_a_script(work: &str, folder: &Path) {
    // The unrounded numbers differ in their last bits, so diff's exit code can't be used.
    let script = format!("{SWIFT_BUILD}; {}; diff swift node || true; diff swift rust || true", examples(folder, 1));
    let gate = Job::new(folder, format!("{REPOSITORY}/scripts/parity.sh"), "");
    race(work, &gate, "swiftc, each engine in turn, diff", &Job::script(folder, &script), Goal::Faster(4.0));
}

fn beside_its_own_cpu_time(work: &str, folder: &Path) {
    examples(folder, 1);
    let gate = Job::new(folder, example_parity(), "run");
    let [ours] = medians([&gate]);
    let ideal = ours.cpu / std::thread::available_parallelism().unwrap().get() as f64;
    print_goal(work, ours.wall, "its CPU time per core", ideal, Goal::Within(1.15), &gate.memory());
}

fn beside_the_engines(work: &str, folder: &Path) {
    let engines = Job::script(folder, &examples(folder, 30));
    let gate = Job::new(folder, example_parity(), "run");
    let [ours, alone] = medians([&gate, &engines]);
    let ideal = alone.cpu / std::thread::available_parallelism().unwrap().get() as f64;
    print_goal(work, ours.wall, "the engines' CPU time over the cores", ideal, Goal::Within(1.15), &gate.memory());
}

fn bits(work: &str, folder: &Path) {
    let engines = Job::script(folder, &examples(folder, 1).replace("; ", " & ").replace(">rust", ">rust; wait"));
    let traced = r#"grep '"keepers".*"keeper":50' requests | sed 's/}$/,"trace":true}/' >traced; mv traced requests"#;
    Job::script(folder, traced).run();
    let ours = Job::new(folder, example_parity(), "run --bits '1/keepers/rating-50-*'");
    race(work, &ours, "the three engines at once, tracing into files", &engines, Goal::Within(1.25));
}

fn thousand_cases(work: &str, folder: &Path) {
    inputs::light_engines(folder);
    inputs::written_suite(folder, 1000);
    inputs::requests(folder, 1000);
    let script = Job::script(folder, "node a.mjs <requests >a; node b.mjs <requests >b; diff a b");
    race(work, &Job::parity(folder, "run"), "each engine once, diff", &script, Goal::Faster(1.25));
}

fn million_cases(work: &str, folder: &Path) {
    inputs::light_engines(folder);
    inputs::matrix_suite(folder, 1_000_000, "");
    inputs::requests(folder, 1_000_000);
    let script = Job::script(folder, "node a.mjs <requests >a & node b.mjs <requests >b; wait");
    race(work, &Job::parity(folder, "run"), "both engines at once from a file", &script, Goal::Within(1.25));
}

fn beside_diff(work: &str, folder: &Path, x: fn(u64) -> &'static str, goal: Goal) {
    write_lines(folder, "a", "", LINES, |n| timeline(n, " 0.00"));
    write_lines(folder, "b", "", LINES, |n| timeline(n, x(n)));
    let mut ours = Job::parity(folder, "compare a b");
    let mut theirs = Job::new(folder, "diff", "a b");
    if x(LINES) != " 0.00" {
        ours = ours.failing();
        theirs = theirs.failing();
    }
    race(work, &ours, "GNU diff", &theirs, goal);
}

fn negative_zeros(work: &str, folder: &Path) {
    write_lines(folder, "a", "", LINES, |n| timeline(n, "0.00"));
    write_lines(folder, "b", "", LINES, |n| timeline(n, "-0.00"));
    race(
        work,
        &Job::parity(folder, "compare a b"),
        "GNU diff",
        &Job::new(folder, "diff", "a b").failing(),
        Goal::Faster(5.0),
    );
}

/// In `tenths` of the lines, the two files' doubles are neighbours.
fn exact_numbers(work: &str, folder: &Path, tenths: u64) {
    let value = |n: u64| 10.0 + (n as f64).sqrt() % 89.0;
    for (name, moved) in [("a", 0), ("b", tenths)] {
        write_lines(folder, name, "", LINES, |n| {
            timeline(n, &format!("{{{:?}:.2}}", if n % 10 < moved { value(n).next_up() } else { value(n) }))
        });
        write_lines(folder, &format!("plain-{name}"), "", LINES, |n| timeline(n, &format!("{:.2}", value(n))));
    }
    let plain = Job::parity(folder, "compare plain-a plain-b");
    race(work, &Job::parity(folder, "compare a b"), "the same lines, plain", &plain, Goal::Within(4.0));
}

fn exec_cases(work: &str, folder: &Path) {
    write(folder, "parity.yaml", "engines:\n  a: { exec: 'expr {n} + 1' }\n  b: { exec: 'expr 1 + {n}' }\n");
    inputs::matrix_suite(folder, 1000, "");
    write_lines(folder, "commands", "", 1000, |n| format!("{n} + 1\n1 + {n}"));
    let cores = std::thread::available_parallelism().unwrap();
    let xargs = Job::script(folder, &format!("xargs -P {cores} -L 1 expr <commands"));
    race(work, &Job::parity(folder, "run"), "`xargs -P`", &xargs, Goal::Within(1.1));
}
