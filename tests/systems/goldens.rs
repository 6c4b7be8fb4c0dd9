//! A golden carries over from one system, and one checkout, to another.

use crate::support::Project;

const GOLDEN: &str = "golden/nested/words.txt";
const INPUTS: [&str; 2] = ["suites/levels/a.txt", "suites/levels/é/b.txt"];

fn recorded_on_linux() -> Project {
    let project = Project::empty();
    project.copy("tests/fixtures/golden-from-linux", "");
    project
}

fn replace_in(project: &Project, files: &[&str], old: &str, new: &str) {
    for file in files {
        project.write(file, project.read(file).replace(old, new));
    }
}

#[test]
fn this_system_records_the_same_ids_hashes_and_file_names_as_linux() {
    let project = recorded_on_linux();
    let records = || Vec::from_iter(project.read(GOLDEN).lines().skip(4).map(String::from));
    let from_linux = records();
    assert!(from_linux.contains(&"case ../levels/é/b.txt".into()), "{from_linux:?}");
    project.run("").exits(0).says("2 cases");
    std::fs::remove_file(project.path(GOLDEN)).unwrap();
    project.parity("bless").exits(0);
    assert_eq!(records(), from_linux);
}

#[test]
fn a_golden_passes_in_a_checkout_with_crlf_until_an_input_changes() {
    let project = recorded_on_linux();
    replace_in(&project, &["parity.yaml", "suites/nested/words.yaml", GOLDEN, INPUTS[0], INPUTS[1]], "\n", "\r\n");
    project.run("--engine node").exits(0);
    project.append(INPUTS[0], "\r\n").run("--engine node").exits(1).says("stale");
}

#[test]
fn a_golden_from_a_checkout_with_crlf_passes_in_one_without() {
    let project = recorded_on_linux();
    std::fs::remove_file(project.path(GOLDEN)).unwrap();
    replace_in(&project, &INPUTS, "\n", "\r\n");
    project.parity("bless --from node").exits(0);
    replace_in(&project, &INPUTS, "\r\n", "\n");
    project.run("--engine node").exits(0);
}

#[test]
fn shards_from_checkouts_with_other_line_ends_merge_by_a_pattern_that_no_shell_expands() {
    let project = recorded_on_linux();
    project.write("lib.js", "// one\n// two\n").parity("run --engine node --shard 1/2 --json shard-1.json").exits(0);
    let files = ["parity.yaml", "suites/nested/words.yaml", "lib.js", GOLDEN, INPUTS[0], INPUTS[1]];
    replace_in(&project, &files, "\n", "\r\n");
    project.parity("run --engine node --shard 2/2 --json shard-2.json").exits(0);
    project.parity("merge shard-*.json").exits(0).says("2 cases");
    project.parity("merge shard-*.json --json shard-1.json").exits(2).says("a file that this command reads");
    project.parity("merge none-*.json").exits(2).says("can't read none-*.json");
}

#[test]
fn a_golden_that_is_read_from_disk_can_be_replaced() {
    let project = Project::new("engines: { a: { exec: node a.js } }", "cases: [{ name: a }]");
    project.write("a.js", "console.log(('x'.repeat(999) + '\\n').repeat(1200) + 'old')").parity("bless").exits(0);
    project.edit("a.js", "old", "new").parity("bless").exits(0).says("1 changed");
    assert!(project.read("golden/s.txt").ends_with("| new\n"));
}

#[test]
fn the_node_port_of_the_games_matches_swifts_goldens() {
    let project = Project::empty();
    for part in ["parity.yaml", "suites", "golden", "adapters/kits", "adapters/node"] {
        project.copy(part, part);
    }
    project.run("--engine node kicks").exits(0);
}
