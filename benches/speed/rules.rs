//! `compare` on what users bring: dumps under many tolerances, a large JSON document, and folders.

use std::path::Path;

use crate::inputs::{timeline, write, write_lines};
use crate::measure::{Benchmark, Goal, Job, REPOSITORY, race};

const DUMP_LINES: u64 = 400_000;
const BODIES: [&str; 7] = ["Sun", "Moon", "Mercury", "Venus", "Mars", "Jupiter", "Saturn"];
const FIELDS: [&str; 6] = ["x", "y", "z", "vx", "vy", "vz"];

type Row = fn(&str, &Path);

pub fn run(benchmark: &Benchmark) {
    let rows: [(&str, Row); 5] = [
        ("`compare`, three dumps, 42 tolerances by `columns`", |work, folder| by_columns(work, folder, in_19_digits)),
        ("`compare`, such dumps in shortest spellings", |work, folder| {
            by_columns(work, folder, |value| format!("{value:?}"))
        }),
        ("`compare`, three dumps, 42 patterns with groups", by_groups),
        ("`compare`, a 40 MB JSON document, pretty against compact", json),
        ("`compare`, two folders of 20,000 files", folders),
    ];
    for (work, row) in rows.into_iter().filter(|(work, _)| benchmark.wants(work)) {
        row(work, &benchmark.scratch());
    }
}

/// As C's `%.18e`.
fn in_19_digits(value: f64) -> String {
    let text = format!("{value:.18e}");
    let (digits, exponent) = text.split_once('e').unwrap();
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap())
}

fn by_columns(work: &str, folder: &Path, spell: fn(f64) -> String) {
    let columns = format!("{{ match: '^v ', columns: [kind, body, {}] }}, ", FIELDS.join(", "));
    let rules = columns + &tolerances(|body, column| format!("match: '^v {body} ', field: {}", FIELDS[column]));
    dumps(work, folder, &rules, spell, Goal::Faster(4.0));
}

fn by_groups(work: &str, folder: &Path) {
    let rules = tolerances(|body, column| format!(r"match: '^v {body} (?:\S+ ){{{column}}}(\S+)'"));
    dumps(work, folder, &rules, in_19_digits, Goal::Faster(1.0));
}

/// One for each body and column.
fn tolerances(selector: impl Fn(&str, usize) -> String) -> String {
    let mut rules = Vec::new();
    for body in BODIES {
        for column in 0..FIELDS.len() {
            rules.push(format!("{{ {}, tolerance: {{ abs: 1e-9 }} }}", selector(body, column)));
        }
    }
    rules.join(", ")
}

/// Every number differs between every two dumps, by one or two ulps.
fn dumps(work: &str, folder: &Path, rules: &str, spell: fn(f64) -> String, goal: Goal) {
    write(folder, "rules.yaml", &format!("compare: {{ rules: [{rules}] }}"));
    for (name, ulps) in [("a", 0), ("b", 1), ("c", 2)] {
        let mut random = fastrand::Rng::with_seed(1);
        write_lines(folder, name, "", DUMP_LINES, |n| {
            let values = FIELDS.map(|_| (random.f64() - 0.5) * 10_f64.powf(random.f64() * 4.0 - 2.0));
            let numbers = values.map(|value| spell(f64::from_bits(value.to_bits() + ulps)));
            format!("v {} {}", BODIES[n as usize % BODIES.len()], numbers.join(" "))
        });
    }
    Job::script(folder, &format!("cc -O2 -o strtod {REPOSITORY}/benches/speed/strtod.c -lm")).run();
    let ours = Job::parity(folder, "compare --rules rules.yaml a b c");
    race(work, &ours, "a C `strtod` loop over the three pairs", &Job::script(folder, "./strtod"), goal);
}

fn json(work: &str, folder: &Path) {
    let mut random = fastrand::Rng::with_seed(1);
    let item = |n: u64| {
        let at = serde_json::json!({ "x": random.f64(), "y": random.f64() * 100.0 });
        serde_json::json!({ "id": n, "name": format!("user {n}"), "tags": ["a", "bb", n % 13], "at": at, "note": null })
    };
    let document = serde_json::json!({ "items": Vec::from_iter((0..175_000).map(item)) });
    write(folder, "pretty", &format!("{document:#}\n"));
    write(folder, "compact", &format!("{document}\n"));
    write(folder, "rules.yaml", "compare: { rules: [{ json: true }] }");
    let jq = Job::script(folder, "jq -S . pretty >a; jq -S . compact >b; cmp a b");
    let ours = Job::parity(folder, "compare --rules rules.yaml pretty compact");
    race(work, &ours, "`jq -S` on both, then `cmp`", &jq, Goal::Faster(10.0));
}

fn folders(work: &str, folder: &Path) {
    for name in ["a", "b"] {
        for n in 0..20_000 {
            let inner = folder.join(name).join((n % 100).to_string());
            std::fs::create_dir_all(&inner).unwrap();
            let text = (timeline(n, "1.25") + "\n").repeat(1 + n as usize % 20);
            std::fs::write(inner.join(format!("{n}.txt")), text).unwrap();
        }
    }
    Job::script(folder, "sync").run();
    race(
        work,
        &Job::parity(folder, "compare a b"),
        "`diff -r`",
        &Job::new(folder, "diff", "-r a b"),
        Goal::Faster(1.5),
    );
}
