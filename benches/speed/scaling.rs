//! Uneven work, and projects with much of one thing.

use std::path::Path;
use std::time::Duration;

use crate::inputs::{write, write_lines};
use crate::measure::{Benchmark, Goal, Job, REPOSITORY, medians, print_goal, race};

const CATS: &str = "engines:\n  a: { batch: cat, stdin: '{n} {k}' }\n  b: { batch: cat, stdin: 'x{n} {k}' }\n";

type Row = fn(&str, &Path);

pub fn run(benchmark: &Benchmark) {
    let rows: [(&str, Row); 6] = [
        ("40 slow cases amid 6,000 fast ones, `-j 8`", slow_amid_fast),
        ("Two shards of a matrix whose last axis is `[small, huge]`", shards),
        ("2,000 known-failure globs", |work, folder| ten_times(work, folder, known_globs)),
        ("2,000 filters", |work, folder| ten_times(work, folder, filters)),
        ("2,000 suites, with goldens", |work, folder| ten_times(work, folder, suites)),
        ("Checking a cached build among 50,000 files", cached_build),
    ];
    for (work, row) in rows.into_iter().filter(|(work, _)| benchmark.wants(work)) {
        row(work, &benchmark.scratch());
    }
}

/// Node engines with these `names`, which sleep for the input `ms`.
fn sleepers(folder: &Path, names: &[&str]) {
    let engines = names.iter().map(|name| format!("  {name}: {{ serve: node sleep.mjs }}\n"));
    write(folder, "parity.yaml", &format!("engines:\n{}", engines.collect::<String>()));
    let kit = format!("import {{ serve }} from '{REPOSITORY}/adapters/kits/parity-kit.mjs';");
    let op = "const cell = new Int32Array(new SharedArrayBuffer(4));
              serve({ sleep({ ms }, out) { if (ms) Atomics.wait(cell, 0, 0, ms); out.line('ok'); } });";
    write(folder, "sleep.mjs", &(kit + op));
}

fn slow_amid_fast(work: &str, folder: &Path) {
    sleepers(folder, &["a"]);
    let ms = |n| if (3001..=3040).contains(&n) { 250 } else { 0 };
    write_lines(folder, "suites/rows.csv", "n,ms\n", 6040, |n| format!("{n},{}", ms(n)));
    write(folder, "suites/sleep.yaml", "cases: [{ name: 'n{n}', rows: rows.csv, expect: [ok] }]");
    let job = Job::parity(folder, "run -j 8");
    let [ours, start] = medians([&job, &Job::parity(folder, "run sleep/n1")]);
    let ideal = start.wall + 40.0 * 0.25 / 8.0;
    print_goal(work, ours.wall, "one start, and an eighth of the slow cases", ideal, Goal::Within(1.25), &job.memory());
}

fn shards(work: &str, folder: &Path) {
    sleepers(folder, &["a"]);
    let suite = "cases: [{ name: '{n}-{ms}', matrix: { n: { from: 1, to: 40 }, ms: [0, 25] }, expect: [ok] }]";
    write(folder, "suites/sleep.yaml", suite);
    let jobs = [1, 2].map(|shard| Job::parity(folder, &format!("run -j 1 --shard {shard}/2")));
    let [one, other] = medians(jobs.each_ref());
    print_goal(work, one.wall.max(other.wall), "the quicker shard", one.wall.min(other.wall), Goal::Within(1.2), "-");
}

fn ten_times(work: &str, folder: &Path, project: fn(&Path, u64) -> Job) {
    let small = project(&folder.join("small"), 200);
    race(
        work,
        &project(&folder.join("large"), 2000),
        "a tenth as many, of a tenth the cases",
        &small,
        Goal::Within(12.0),
    );
}

/// Forty cases for each of `count` values of `n`.
fn matrix(count: u64) -> String {
    format!(
        "cases: [{{ name: 'c-{{n}}-{{k}}', expect: ['{{n}} {{k}}'], matrix: {{ n: {{ from: 1, to: {count} }}, k: {{ from: 1, to: 40 }} }} }}]\n"
    )
}

fn known_globs(folder: &Path, count: u64) -> Job {
    write(folder, "parity.yaml", CATS);
    let start = matrix(count) + "known_failures:\n";
    write_lines(folder, "suites/s.yaml", &start, count, |n| format!("  - {{ case: 'c-{n}-*', engine: b }}"));
    Job::parity(folder, "run")
}

fn filters(folder: &Path, count: u64) -> Job {
    write(folder, "parity.yaml", CATS);
    write(folder, "suites/s.yaml", &matrix(count));
    let filters: String = (1..=count).map(|n| format!(" 's/c-{n}-1*'")).collect();
    Job::parity(folder, &format!("run --engine a{filters}"))
}

fn suites(folder: &Path, count: u64) -> Job {
    sleepers(folder, &["a", "b"]);
    for n in 0..count {
        let suite = "{ op: sleep, cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] } }] }";
        std::fs::create_dir_all(folder.join("suites")).unwrap();
        std::fs::write(folder.join(format!("suites/s{n}.yaml")), suite).unwrap();
    }
    Job::parity(folder, "bless").run();
    Job::parity(folder, "run")
}

fn cached_build(work: &str, folder: &Path) {
    for n in 0..50_000 {
        let inner = folder.join(format!("src/{}/{}", n % 20, n % 1000));
        std::fs::create_dir_all(&inner).unwrap();
        std::fs::write(inner.join(format!("{n}.txt")), n.to_string()).unwrap();
    }
    write(folder, "engine.sh", "echo ok");
    write(folder, ".gitignore", "*.o\ntarget/\n");
    write(
        folder,
        "parity.yaml",
        "engines: { a: { sources: [engine.sh], build: 'cp engine.sh {out}', exec: 'sh {out}' } }",
    );
    write(folder, "suites/s.yaml", "cases: [{ name: one, expect: [ok] }]");
    Job::script(folder, "git init --quiet; git add --all; sync").run();
    // A file that has just been written is always read.
    std::thread::sleep(Duration::from_secs(2));
    let job = Job::parity(folder, "run");
    let [ours] = medians([&job]);
    print_goal(work, ours.wall, "a fixed time, for the whole run", 0.15, Goal::Within(1.0), &job.memory());
}
