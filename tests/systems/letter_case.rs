//! Names count alike whether or not the disk ignores letter case.

use crate::support::Project;

/// Its engine writes each of `files`.
fn writing(files: &[&str], pattern: &str) -> Project {
    let config = format!("engines: {{ a: {{ exec: node a.js, outputs: '{pattern}' }} }}");
    let project = Project::new(&config, "cases: [{ name: a, expect: ['==> out/report.txt <==', new] }]");
    project.write("a.js", format!("for (const file of {files:?}) require('fs').writeFileSync(file, 'new\\n')"));
    project.write("out/other", "");
    project
}

#[test]
fn a_users_file_keeps_its_name_and_content_beside_an_output_in_another_letter_case() {
    for (pattern, own) in [("out/*.txt", "Report.TXT"), ("out/report.txt", "Report.txt"), ("*/r*.txt", "REPORT.txt")] {
        let project = writing(&["out/report.txt"], pattern);
        project.write(&format!("out/{own}"), "mine").run("").exits(0).says(".parity/removed/");
        let mut names = Vec::from_iter(project.path("out").read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
        names.sort();
        assert_eq!(names, [own, "other"]);
        assert_eq!(project.read(&format!("out/{own}")), "mine");
    }
}

#[test]
fn an_output_is_compared_only_in_the_patterns_letter_case() {
    writing(&["out/report.txt", "out/more.TXT"], "out/*.txt").run("").exits(0);
    writing(&["out/Report.txt"], "out/report.txt").run("").exits(1).fails_on(&["s/a error a"]);
}

#[test]
fn a_golden_in_another_letter_case_than_its_suite_is_refused_and_kept() {
    let project = Project::new("engines: { a: { exec: node -p 1 } }", "cases: [{ name: a }]");
    project.parity("bless").exits(0);
    let golden = project.read("golden/s.txt");
    std::fs::remove_file(project.path("golden/s.txt")).unwrap();
    project.write("golden/S.txt", &golden);
    for command in ["run", "bless"] {
        project.parity(command).exits(2).says("git mv golden/S.txt golden/s.txt");
    }
    assert_eq!(project.read("golden/S.txt"), golden);
}
