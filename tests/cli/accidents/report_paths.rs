//! No report is written over a file that parity reads.

use std::os::unix::fs::symlink;

use crate::support::Project;

fn project() -> Project {
    let suite = "cases: [{ name: 'a{n}', rows: rows.csv }, { name: 'b{n}', rows: ../data.csv }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], suite);
    project.write("suites/rows.csv", "n\n1\n").write("data.csv", "n\n2\n");
    project
}

#[test]
fn no_command_writes_a_report_over_a_file_of_the_project() {
    let project = project();
    project.parity("bless").exits(0);
    symlink("golden/s.txt", project.path("link")).unwrap();
    for path in ["parity.yaml", "suites/s.yaml", "suites/rows.csv", "data.csv", "golden/s.txt", "link", "a.sh"] {
        let before = project.read(path);
        for command in ["run --json", "run --junit", "diff s/a1 --html", "fuzz s --json", "audit repeat --json"] {
            project.parity(&format!("{command} {path}")).exits(2).says("can't write a report to");
            assert_eq!(project.read(path), before, "{command} {path}");
        }
    }
    project.parity("run --json r --junit r").exits(2).says("another report");
}

#[test]
fn an_earlier_report_is_replaced_wherever_it_is() {
    let project = project();
    for _ in 0..2 {
        project.parity("run --json suites/r.json --junit suites/r.xml --html suites/r.html").exits(0);
    }
}

#[test]
fn merge_writes_over_no_shard() {
    let project = project();
    project.parity("run --shard 1/2 --json 1.json").exits(0);
    project.parity("run --shard 2/2 --json 2.json").exits(0);
    project.parity("merge --json 1.json 2.json").exits(2).says("the report of a shard");
    project.parity("merge 1.json 2.json --junit ./2.json").exits(2).says("a file that this command reads");
    for _ in 0..2 {
        project.parity("merge 1.json 2.json --json all.json").exits(0);
    }
}
