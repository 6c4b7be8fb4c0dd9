//! `--shard` and `merge`.

use crate::support::Project;

const SUITE: &str = "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 7 } } }]\n";

fn project(b: &str) -> Project {
    Project::shell(&[("a", "echo $1 -0"), ("b", b), ("c", "echo $1 0")], SUITE)
}

fn shard(project: &Project, shard: &str, code: i32) {
    project.parity(&format!("run --shard {shard} --json {}.json", &shard[..1])).exits(code);
}

#[test]
fn merged_reports_equal_the_unsharded_ones() {
    let project = project("case $1 in 2) echo two;; 5) exit 3;; 6) echo six;; *) echo $1 0;; esac");
    project.append("suites/s.yaml", "known_failures: [{ case: n6, engine: b }]").write("suites/t.yaml", SUITE);
    project.parity("run --json whole.json --junit whole.xml").exits(1);
    for (share, code) in [("1/3", 0), ("2/3", 1), ("3/3", 1)] {
        shard(&project, share, code);
    }
    project
        .parity("merge 3.json 1.json 2.json --json merged.json --junit merged.xml")
        .exits(1)
        .says("5 of 14 cases failed");
    assert_eq!(project.read("merged.json"), project.read("whole.json"));
    let timeless =
        |name| regex::Regex::new(r#" time="[0-9.]+""#).unwrap().replace_all(&project.read(name), "").into_owned();
    assert_eq!(timeless("merged.xml"), timeless("whole.xml"));
}

#[test]
fn an_empty_shard_passes_and_merges() {
    let project = project("echo $1 0");
    for index in 1..=2 {
        project.parity(&format!("run s/n1 --shard {index}/2 --json {index}.json")).exits(0);
    }
    assert_eq!(project.json("2.json")["cases"], serde_json::json!([]));
    project.parity("merge 1.json 2.json").exits(0).says("Parity holds: 1 case,");
    project.parity("run --shard 0/2").exits(2);
    project.parity("run --shard 3/2").exits(2);
}

#[test]
fn merge_decides_whether_a_known_failure_is_fixed() {
    let project = project("echo $1 0");
    project.append("suites/s.yaml", "known_failures: [{ case: 'n[12]', engine: b }]");
    shard(&project, "1/2", 0);
    shard(&project, "2/2", 0);
    project.parity("merge 1.json 2.json").exits(1).says("a known failure now passes").says("(2 fixed)");
}

#[test]
fn merge_refuses_a_report_that_is_missing_repeated_or_cut_short() {
    let project = project("echo $1 0");
    shard(&project, "1/2", 0);
    shard(&project, "2/2", 0);
    project.parity("merge 1.json").exits(2).says("shard 2/2 is missing");
    project.parity("merge 2.json").exits(2).says("shard 1/2 is missing");
    project.parity("merge 1.json 3.json").exits(2).says("can't read 3.json");
    project.parity("merge 1.json 2.json 1.json").exits(2).says("both shard 1/2");
    project.parity("run --json whole.json").exits(0);
    project.parity("merge 1.json whole.json").exits(2).says("not from a run with `--shard`");
    shard(&project, "3/3", 0);
    project.parity("merge 1.json 2.json 3.json").exits(2).says("different numbers of shards");
    let whole = project.read("2.json");
    project
        .write("2.json", &whole[..whole.len() / 2])
        .parity("merge 1.json 2.json")
        .exits(2)
        .says("not a whole parity report");
}

#[test]
fn a_killed_run_leaves_no_earlier_report_to_be_merged() {
    let project = project("[ -e die ] && kill -9 $PPID; echo $1 0");
    shard(&project, "1/1", 0);
    assert_eq!(project.write("die", "").parity("run --shard 1/1 --json 1.json").code, None);
    project.parity("merge 1.json").exits(2).says("may have been killed");
}

#[test]
fn merge_refuses_a_shard_that_stopped_early_or_gave_no_verdict() {
    let project = project("echo wrong");
    project.parity("run --shard 1/1 --json 1.json --fail-fast").exits(1);
    project.parity("merge 1.json").exits(2).says("has 1 of its shard's 7 cases");
    project.parity("run nothing --shard 1/1 --json 1.json").exits(2);
    project.parity("merge 1.json").exits(2).says("gave no verdict");
}

#[test]
fn merge_refuses_shards_of_other_suites_goldens_or_engines() {
    let changes: [fn(&Project) -> &'static str; 6] = [
        |project| (project.edit("suites/s.yaml", "name:", "input: { more: 1 }, name:"), "").1,
        |project| (project.write("suites/rows.csv", "n\n2\n"), "").1,
        |project| (project.parity("bless s").exits(0), "").1,
        |project| (project.append("b.sh", "\n# edited"), "").1,
        |project| (project.append("parity.yaml", "compare: { negative_zero: fold }"), "").1,
        |_| "--without b",
    ];
    for change in changes {
        let project = project("echo $1 0");
        project
            .write("suites/t.yaml", "cases: [{ name: 'r{row}', rows: rows.csv }]")
            .write("suites/rows.csv", "n\n1\n");
        shard(&project, "1/2", 0);
        let flags = change(&project);
        shard(&project, &format!("2/2 {flags}"), 0);
        project.parity("merge 1.json 2.json").exits(2).says("different suites, goldens or engines");
    }
}

#[test]
fn shards_from_checkouts_in_different_folders_merge() {
    let (one, other) = (project("echo $1 0"), project("echo $1 0"));
    shard(&one, "1/2", 0);
    shard(&other, "2/2", 0);
    Project::empty()
        .parity(&format!("merge {} {}", one.path("1.json").display(), other.path("2.json").display()))
        .exits(0);
}

#[test]
fn merge_refuses_shards_from_before_and_after_an_edit_to_an_imported_file() {
    for prepare in ["true", "git init -q && git add ."] {
        let project = project(". ./lib/rules.sh");
        crate::support::Ran::of(&mut project.write("lib/rules.sh", "echo $1 0").bash(prepare)).exits(0);
        shard(project.write("machine.log", "one"), "1/2", 0);
        shard(project.write("machine.log", "another"), "2/2", 0);
        project.parity("merge 1.json 2.json").exits(0);
        shard(project.append("lib/rules.sh", "\n# edited"), "2/2", 0);
        project.parity("merge 1.json 2.json").exits(2).says("lib/rules.sh differs");
    }
}

#[test]
fn each_value_of_a_matrixs_last_axis_is_shared_out_evenly() {
    let config = "engines: { a: { batch: cat, stdin: '{n} {size}' }, b: { batch: cat, stdin: '{n} {size}' } }";
    for (sizes, count) in [(2, 2), (3, 2), (8, 2), (2, 4), (6, 4), (7, 5)] {
        let matrix = format!("{{ n: {{ from: 1, to: 20 }}, size: {{ from: 1, to: {sizes} }} }}");
        let project = Project::new(config, &format!("cases: [{{ name: '{{n}}-size{{size}}', matrix: {matrix} }}]"));
        for index in 1..=count {
            let ran = project.run(&format!("--shard {index}/{count}")).exits(0);
            let of_first_size = ran.cases().iter().filter(|case| case["id"].as_str().unwrap().ends_with("size1"));
            assert_eq!(of_first_size.count(), 20 / count, "{sizes} sizes, shard {index}/{count}");
        }
    }
}
