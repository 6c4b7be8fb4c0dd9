//! Everything else, each on a small input and a large one, to show where time or memory grows.

use std::path::Path;

use crate::goals::example_parity;
use crate::inputs::{self, timeline, write, write_lines};
use crate::measure::{Benchmark, Job, PARITY, REPOSITORY, medians, seconds};

const SMALL: u64 = 100;
const LARGE: u64 = 100_000;

/// Sets a folder up for a number of cases, and gives the command to time.
type Row = fn(&Path, u64) -> Job;

pub fn run(benchmark: &Benchmark) {
    let rows: [(&str, Row); 27] = [
        ("`list`, a matrix", |folder, cases| light(folder, cases, "", "list")),
        ("`list`, written cases", |folder, cases| {
            inputs::light_engines(folder);
            inputs::written_suite(folder, cases);
            Job::parity(folder, "list")
        }),
        ("`list`, a CSV table", |folder, cases| {
            table(folder, cases, "rows.csv", "n,label\n", |n| format!("{n},row {n}"))
        }),
        ("`list`, a JSONL table", |folder, cases| {
            table(folder, cases, "rows.jsonl", "", |n| format!("{{\"n\":{n},\"label\":\"row {n}\"}}"))
        }),
        ("`run`, two `serve` engines", |folder, cases| light(folder, cases, "", "run")),
        ("`run`, two `batch` engines", |folder, cases| {
            write(
                folder,
                "parity.yaml",
                "engines:\n  a: { batch: cat, stdin: '{n}' }\n  b: { batch: cat, stdin: '{n}' }\n",
            );
            inputs::matrix_suite(folder, cases, "");
            Job::parity(folder, "run")
        }),
        ("`run`, a linked engine and its golden", |folder, cases| {
            linked(folder, cases);
            Job::new(folder, example_parity(), "run")
        }),
        ("the same, handed over through cargo", |folder, cases| {
            linked(folder, cases);
            Job::parity(folder, "run")
        }),
        ("`bless`, all new", |folder, cases| {
            light(folder, cases, "", "");
            Job::script(folder, &format!("rm -rf golden; exec {PARITY} bless"))
        }),
        ("`run`, with a golden", |folder, cases| {
            light(folder, cases, "", "bless").run();
            Job::parity(folder, "run")
        }),
        ("`diff`, one case of a suite with a golden", |folder, cases| {
            light(folder, cases, "", "bless").run();
            Job::parity(folder, "diff light/n77")
        }),
        ("`run`, all failing", |folder, cases| failing(folder, cases, "")),
        ("the same, with `--json`", |folder, cases| failing(folder, cases, "--json report")),
        ("the same, with `--junit`", |folder, cases| failing(folder, cases, "--junit report")),
        ("the same, with `--html`", |folder, cases| failing(folder, cases, "--html report")),
        ("`run --bits`, two `serve` engines", |folder, cases| light(folder, cases, "", "run --bits")),
        ("`fuzz`, that many inputs", |folder, cases| {
            light(folder, 1_000_000, "", &format!("fuzz light --seed 1 --cases {cases}"))
        }),
        ("`audit ties`", |folder, cases| light(folder, cases, "", "audit ties")),
        ("`audit repeat`", |folder, cases| light(folder, cases, "", "audit repeat")),
        ("`merge`, two shards", |folder, cases| {
            for shard in 1..=2 {
                light(folder, cases, "", &format!("run --shard {shard}/2 --json {shard}.json")).run();
            }
            Job::parity(folder, "merge 1.json 2.json")
        }),
        ("`compare`, ten lines per case: `replace`", |folder, cases| {
            ruled(folder, cases, "{ replace: '0x[0-9a-f]+', with: ADDR }", |n, side| timeline(n, &format!("0x{side}f")))
        }),
        ("the same: `json`", |folder, cases| {
            ruled(folder, cases, "{ json: true }", |n, side| {
                format!("{{\"t\":{n},{:side$}\"at\":[1.5,2,3],\"ball\":\"in play\"}}", "")
            })
        }),
        ("the same: `round`", |folder, cases| {
            ruled(folder, cases, "{ round: 2 }", |n, side| timeline(n, &format!("1.2{side:03}")))
        }),
        ("the same: `tolerance`", |folder, cases| {
            ruled(folder, cases, "{ tolerance: { abs: 0.001 } }", |n, side| timeline(n, &format!("1.2{side:03}")))
        }),
        ("the same: `tolerance` on one of four `columns`", |folder, cases| {
            let rules = "{ columns: [kind, n, x, y] }, { field: x, tolerance: { abs: 0.001 } }";
            ruled(folder, cases, rules, |n, side| format!("ball {n} 1.2{side:03} 7.25"))
        }),
        ("the same: `tolerance` on a path of one JSON document", |folder, cases| {
            let rules = "{ json: true }, { field: '[*].x', tolerance: { abs: 0.001 } }";
            write(folder, "rules.yaml", &format!("compare: {{ rules: [{rules}] }}"));
            for (name, side) in [("a", 1), ("b", 2)] {
                let end = |n| if n == 10 * cases { "]" } else { "," };
                write_lines(folder, name, "[", 10 * cases, |n| {
                    format!("{{\"n\": {n}, \"x\": 1.2{side:03}}}{}", end(n))
                });
            }
            Job::parity(folder, "compare --rules rules.yaml a b")
        }),
        ("the same: `unordered`", |folder, cases| {
            ruled(folder, cases, "{ unordered: true }", |n, side| format!("pair {}", (n - 1) ^ side as u64))
        }),
    ];
    for (work, row) in rows.into_iter().filter(|(work, _)| benchmark.wants(work)) {
        let [small] = medians([&row(&benchmark.scratch(), SMALL)]);
        let job = row(&benchmark.scratch(), LARGE);
        let [large] = medians([&job]);
        println!("| {work} | {} | {} | {} |", seconds(small.wall), seconds(large.wall), job.memory());
    }
}

fn light(folder: &Path, cases: u64, settings: &str, arguments: &str) -> Job {
    inputs::light_engines(folder);
    inputs::matrix_suite(folder, cases, settings);
    Job::parity(folder, arguments)
}

fn failing(folder: &Path, cases: u64, reports: &str) -> Job {
    light(folder, cases, "defaults: { wrong: true }", &format!("run {reports}")).failing()
}

fn table(folder: &Path, cases: u64, file: &str, header: &str, row: fn(u64) -> String) -> Job {
    inputs::light_engines(folder);
    write_lines(folder, &format!("suites/{file}"), header, cases, row);
    write(folder, "suites/light.yaml", &format!("cases: [{{ name: 'n{{n}}', rows: {file} }}]"));
    Job::parity(folder, "list")
}

fn linked(folder: &Path, cases: u64) {
    let command = format!("cargo run --release --quiet --manifest-path {REPOSITORY}/Cargo.toml -p example-engines --");
    write(folder, "parity.yaml", &format!("engines: {{ rust: {{ linked: '{command}' }} }}"));
    inputs::matrix_suite(folder, cases, "op: splitmix64\ndefaults: { seed: 1 }");
    Job::new(folder, example_parity(), "bless").run();
}

/// Two files in which every line needs `rule` to match.
fn ruled(folder: &Path, cases: u64, rule: &str, line: fn(u64, usize) -> String) -> Job {
    write(folder, "rules.yaml", &format!("compare: {{ rules: [{rule}] }}"));
    for (name, side) in [("a", 1), ("b", 2)] {
        write_lines(folder, name, "", 10 * cases, |n| line(n, side));
    }
    Job::parity(folder, "compare --rules rules.yaml a b")
}
