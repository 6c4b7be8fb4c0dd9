//! Hints for real programs' mistakes, and hints that a run's other failures refute.

use crate::support::{Project, Ran};

fn fifty() -> String {
    format!("cases: [{{ name: 'n{{n}}', matrix: {{ n: {:?} }} }}]", Vec::from_iter(1..=50))
}

/// Two `batch` engines, each of which prints an awk expression of `n`.
fn printing(one: &str, other: &str) -> Project {
    let config = "engines:\n  a: { batch: awk -f a.awk, stdin: '{n}' }\n  b: { batch: awk -f b.awk, stdin: '{n}' }";
    let project = Project::new(config, &fifty());
    project
        .write("a.awk", format!("{{ n = $1; print ({one}) }}"))
        .write("b.awk", format!("{{ n = $1; print ({other}) }}"));
    project
}

/// The kind of each hint in the JSON report.
fn hints(ran: &Ran) -> Vec<&str> {
    ran.cases().iter().filter_map(|case| case["differences"][0]["hint"]["kind"].as_str()).collect()
}

#[test]
fn two_counts_that_happen_to_be_one_apart_get_no_hint_in_any_report() {
    let project = printing("\"hits \" n", "\"hits \" (n <= 2 ? n + 1 : 3 * n)");
    project.parity("diff s/n1").exits(1).says("hint[off-by-one]");
    let mut command = project.command("run --json r.json --junit r.xml --html r.html");
    Ran::of(command.env("GITHUB_ACTIONS", "true")).exits(1).says("and 47 more like it").never_says("off-by-one");
    for file in ["r.json", "r.xml", "r.html"] {
        assert!(!project.read(file).contains("off-by-one"), "{file}");
    }
    project.parity("diff s/n1").exits(1).never_says("hint[");
}

#[test]
fn a_hint_stays_if_its_own_line_bears_it_out_or_chance_could_not_give_it() {
    let project = printing("(n <= 3 ? \"cell \" : \"hits \") n", "n <= 3 ? \"cell \" (n + 1) : \"hits \" 3 * n");
    assert_eq!(hints(&project.run("").exits(1)), ["off-by-one"; 3]);
    let project = printing("\"hits \" n", "\"hits \" (n == 9 ? \"NaN\" : 3 * n)");
    assert_eq!(hints(&project.run("").exits(1)), ["nan"]);
}

#[test]
fn a_hint_is_judged_against_lines_with_other_labels_if_its_own_is_rare() {
    let project =
        printing("sprintf(\"%c %d\", 97 + n % 26, n)", "sprintf(\"%c %d\", 97 + n % 26, n == 25 ? 26 : 3 * n)");
    assert_eq!(hints(&project.run("").exits(1)), [""; 0]);
}

#[test]
fn merge_judges_a_hint_against_all_shards() {
    let project = printing("\"hits \" n", "\"hits \" (n % 4 > 1 && n < 20 ? 3 * n : n + 1)");
    let whole = project.run("").exits(1);
    assert_eq!(hints(&whole).len(), 40);
    project.parity("run --shard 1/2 --json 1.json").exits(1).says("hint[off-by-one]");
    project.parity("run --shard 2/2 --json 2.json").exits(1).never_says("hint[");
    project.parity("merge 1.json 2.json --json merged.json").exits(1);
    assert_eq!(project.json("merged.json")["cases"], whole.json["cases"]);
}

#[test]
fn swapped_draws_are_not_blamed_on_a_map_and_a_set_is_not_blamed_on_draws() {
    let config = "engines:\n  c: { build: 'cc -o {out} {sources}', sources: [spawn.c], depends: [], batch: '{out}', stdin: '{n}' }
  py: { python: spawn.py, call: spawn(n) }";
    let project = Project::new(config, &fifty());
    // Compilers differ on the order of arguments, so the draws are written out as gcc makes them on x86-64.
    let c = r#"#include <stdio.h>
        static unsigned state;
        static int draw(void) { state = (state * 75 + 74) % 65537; return state % 100; }
        int main(void) {
            while (scanf("%u", &state) == 1) { int y = draw(); int x = draw(); printf("spawn %d %d\n", x, y); }
        }"#;
    let python =
        "def spawn(n):\n    x = (n * 75 + 74) % 65537\n    return f'spawn {x % 100} {(x * 75 + 74) % 65537 % 100}'\n";
    project.write("spawn.c", c).write("spawn.py", python);
    project.run("").exits(1).says("hint[swapped]").says("one argument list").never_says("a map");

    let project = printing("n <= 2 ? \"ids 10 20\" : \"ids 10 20 30\"", "n <= 2 ? \"ids 20 10\" : \"ids 20 30 10\"");
    assert_eq!(hints(&project.run("").exits(1)), ["reordered"; 48]);
    let project = printing("n > 2 ? \"ids 10 20\" : \"ids 10 20 30\"", "n > 2 ? \"ids 20 10\" : \"ids 20 30 10\"");
    assert_eq!(hints(&project.run("").exits(1)), ["swapped"; 48]);
}

#[test]
fn javascript_against_python_at_the_limits_of_their_types() {
    let pairs = [
        ("wrapped", "5 << 30", "5 << 30"),
        ("saturated", "3e9", "min(3 * 10 ** 9, 2 ** 31 - 1)"),
        ("signed", "new Int8Array([-1])[0]", "bytes([-1 & 255])[0]"),
        ("nan", "Math.min(0 / 0, 1)", "min(1, float('nan'))"),
        ("near-zero", "0.1 + 0.2 - 0.3", "(1 + 2 - 3) / 10"),
        (
            "hour",
            "Date.parse('2028-07-01T12:00+02:00') / 1000",
            "int(datetime.fromisoformat('2028-07-01T12:00+01:00').timestamp())",
        ),
    ];
    let config = "engines:\n  js: { javascript: e.mjs, call: 'all[n]' }\n  py: { python: e.py, call: 'every[n]' }";
    let project = Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: [0, 1, 2, 3, 4, 5] } }]");
    project.write("e.mjs", format!("export const all = [{}];", pairs.map(|pair| pair.1).join(", ")));
    project.write("e.py", format!("from datetime import datetime\nevery = [{}]", pairs.map(|pair| pair.2).join(", ")));
    assert_eq!(hints(&project.run("").exits(1)), pairs.map(|pair| pair.0));
}

#[test]
fn a_tie_that_only_a_third_engine_leaves_unexcused_points_at_that_engine() {
    let engines = [("plain", "echo 0.13"), ("exact", "echo '{0.125:.2}'"), ("wrong", "echo '{7.0:.2}'")];
    let project = Project::shell(&engines, "cases: [{ name: c, input: { n: 1 } }]");
    project.run("--without wrong").exits(0);
    project.run("").exits(1).says("hint[third-source]").never_says("print the exact number");
}
