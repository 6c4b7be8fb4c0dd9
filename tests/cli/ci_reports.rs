//! JUnit XML, and what is printed on GitHub Actions.

use std::process::Command;

use crate::support::{Project, Ran};

const HOSTILE: &str = r"printf '::error::forged\033[2J\000\377 ]]> <b>&amp; ##[error]x\r```\n::set-output name=x::y\n'";

fn project() -> Project {
    let b = format!("case $1 in 2) {HOSTILE};; 3) {HOSTILE} >&2; exit 1;; 4) echo behind;; *) echo $1;; esac");
    let suite = "# A comment.\ncases:\n  - { name: 'n{n}, <x> 100%', matrix: { n: [1, 2, 3, 4] } }\nknown_failures: [{ case: 'n4*', engine: b }]";
    Project::shell(&[("a", "echo $1"), ("b", &b)], suite)
}

/// Each test case as `CLASS NAME RESULT`, read by a parser that isn't ours.
fn junit_cases(project: &Project) -> Vec<String> {
    let read = "import xml.etree.ElementTree as E\n\
                root = E.parse('report.xml').getroot()\n\
                assert int(root.get('tests')) == len(root.findall('*/testcase'))\n\
                for case in root.iter('testcase'): print(case.get('classname'), case.get('name'), *[child.tag for child in case])";
    Ran::of(Command::new("python3").args(["-c", read]).current_dir(project.path("")))
        .exits(0)
        .stdout
        .lines()
        .map(Into::into)
        .collect()
}

#[test]
fn junit_has_every_case_and_keeps_engine_output_as_text() {
    let project = project();
    project.parity("run --junit report.xml").exits(1);
    let expected = ["s n1, <x> 100%", "s n2, <x> 100% failure", "s n3, <x> 100% error", "s n4, <x> 100% skipped"];
    assert_eq!(junit_cases(&project), expected);
    assert!(project.read("report.xml").contains(r"\x1b[2J\x00\xff"));
}

#[test]
fn junit_is_red_whenever_the_run_is() {
    let project =
        Project::shell(&[("a", "echo $1"), ("b", "echo $1")], "cases: [{ name: 'n{n}', matrix: { n: [1, 2] } }]");
    project.parity("bless").exits(0);
    project.edit("suites/s.yaml", "[1, 2]", "[1]").parity("run --junit report.xml").exits(1);
    assert_eq!(junit_cases(&project), ["s n1", "parity orphans failure"]);
    project.write("parity.yaml", "engnes: {}").parity("run --junit report.xml").exits(2);
    assert_eq!(junit_cases(&project), ["parity no verdict error"]);
}

fn on_github(project: &Project, arguments: &str) -> Ran {
    let workspace = project.path("").parent().unwrap().to_owned();
    let mut command = project.command(arguments);
    Ran::of(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", workspace)
            .env("GITHUB_STEP_SUMMARY", project.path("summary.md")),
    )
}

/// The lines that GitHub would obey.
fn commands(ran: &Ran) -> Vec<String> {
    ran.all()
        .split(['\n', '\r'])
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .map(Into::into)
        .collect()
}

#[test]
fn annotations_point_at_the_case_and_engine_output_forges_none() {
    let project = project();
    let folder = project.path("").file_name().unwrap().to_str().unwrap().to_owned();
    let starts: Vec<String> = commands(&on_github(&project, "run").exits(1))
        .iter()
        .map(|line| line.split("::").nth(1).unwrap().into())
        .collect();
    assert_eq!(starts, [2, 3].map(|n| format!("error file={folder}/suites/s.yaml,line=3,title=s/n{n}%2C <x> 100%25")));
    let summary = project.read("summary.md");
    assert!(
        summary.starts_with("### Parity fails: 2 of 4 cases failed")
            && summary.contains("\n| s | 4 |")
            && summary.contains("\n````text\n"),
        "{summary}"
    );
    assert_eq!(commands(&project.parity("run").exits(1)), [""; 0]);
}

#[test]
fn a_failed_build_is_one_annotation_whatever_it_prints() {
    let project = project();
    project.write("build.sh", format!("{HOSTILE}; exit 1")).edit("parity.yaml", "a: {", "a: { build: sh build.sh,");
    let commands = commands(&on_github(&project, "run").exits(2));
    assert!(matches!(&commands[..], [only] if only.starts_with("::error title=parity::")), "{commands:?}");
}

#[test]
fn an_engine_on_another_machine_is_only_a_serve_command() {
    // Like ssh and docker, the wrapper greets, relays bytes through pipes of its own, and starts the engine elsewhere.
    let project = Project::node(
        &[("a", "out.line(`${input.n}`)"), ("b", "out.line(`${input.n}`)")],
        "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 500 } } }]",
    );
    project.script("remote", "echo 'Welcome to the build machine'; here=$PWD; cd /; cat | $1 \"$here/$2\" | cat");
    project.edit("parity.yaml", "node b.mjs", "./remote node b.mjs").run("").exits(0).says("500 cases");
}
