//! What `bless` records, and what it says that it did.

use crate::support::Project;

fn cases(names: &str) -> String {
    format!("golden: true\ncases: [{{ name: 'n{{n}}', matrix: {{ n: [{names}] }} }}]")
}

fn blessed(names: &str) -> Project {
    let project = Project::shell(&[("a", "echo $1")], &cases(names));
    project.parity("bless").exits(0);
    project
}

#[test]
fn an_orphan_fails_the_run_until_it_is_pruned() {
    let project = blessed("1, 2, 3");
    project.write("suites/s.yaml", cases("1, 2, 4, 5")).write("a.sh", "echo $(($1 * $1))");
    project.parity("bless").exits(0);
    project.run("").exits(1).fails_on(&[]);
    project.parity("bless --prune").exits(0);
    project.run("").exits(0);
}

#[test]
fn blessing_again_changes_nothing_even_under_a_new_toolchain() {
    let project = blessed("1, 2");
    let before = project.read("golden/s.txt");
    project.edit("parity.yaml", "exec:", "version: echo 2.0, exec:");
    assert_eq!(project.parity("bless").exits(0).stdout, "golden/s.txt: 2 unchanged\n");
    assert_eq!(project.read("golden/s.txt"), before);
}

#[test]
fn a_filter_leaves_other_records_as_they_were_and_each_says_who_recorded_it() {
    let project = blessed("1, 2");
    project.edit("parity.yaml", "exec:", "version: echo tool 2.0, exec:").write("a.sh", "echo new");
    project.parity("bless s/n2").exits(0).says("1 changed");
    project.run("").exits(1).fails_on(&["s/n1 differ a"]);
    let golden = project.read("golden/s.txt");
    let origins: Vec<&str> = golden.lines().filter(|line| line.starts_with("recorded by a on ")).collect();
    assert!(matches!(origins[..], [old, new] if new == format!("{old} with tool 2.0")), "{golden}");
}

#[test]
fn it_will_not_record_against_expect() {
    let project = Project::shell(&[("a", "echo $1")], "cases: [{ name: one, input: { n: 1 }, expect: [2] }]");
    project.parity("bless").exits(1);
    project.parity("bless --from a").exits(1);
    assert!(!project.path("golden").exists());
}

#[test]
fn golden_false_is_never_recorded() {
    let project = blessed("1");
    project.write("suites/t.yaml", cases("1").replace("true", "false")).parity("bless").exits(0);
    project.parity("bless t").exits(2).says("golden: false");
    assert!(!project.path("golden/t.txt").exists());
}
