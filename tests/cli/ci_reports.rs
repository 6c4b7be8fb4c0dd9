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

/// What Python prints for `expression`, in which `root` is the report and `cases` its test cases.
fn from_junit(project: &Project, expression: &str) -> String {
    let read = "import xml.etree.ElementTree as E\nroot = E.parse('report.xml').getroot()\ncases = list(root.iter('testcase'))";
    let mut python = Command::new("python3");
    python.args(["-c", &format!("{read}\nprint({expression})")]).current_dir(project.path(""));
    Ran::of(&mut python).exits(0).stdout.trim_end().into()
}

/// Moves the project into `games/golf` of a new repository.
fn into_subfolder(project: &Project) {
    Ran::of(&mut project.bash("files=$(ls); mkdir -p games/golf; mv $files games/golf; git init -q")).exits(0);
}

#[test]
fn junit_gives_each_case_its_own_time_file_and_line_through_merge_too() {
    let suite = "cases:\n  - { name: 'n{n}', matrix: { n: [0, 1] } }\n  - { name: slow, input: { n: 2 } }\n  - { name: last, input: { n: 3 } }";
    let wait = "if (input.n == 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300); out.line('a')";
    let project = Project::node(&[("node", wait)], suite);
    project.write("sh.sh", "[ $1 != 2 ] || sleep 0.3; echo a").append("parity.yaml", "  sh: { exec: 'sh sh.sh {n}' }");
    into_subfolder(&project);
    let places = "*[c.get('file') + ':' + c.get('line') for c in cases]";
    let expected = [2, 2, 3, 4].map(|line| format!("games/golf/suites/s.yaml:{line}")).join(" ");
    let check = || {
        assert_eq!(from_junit(&project, places), expected);
        assert_eq!(
            from_junit(&project, "float(cases[2].get('time')) >= 0.35"),
            "True",
            "{}",
            project.read("report.xml")
        );
    };
    project.parity("-C games/golf run --junit report.xml").exits(0);
    check();
    for shard in [1, 2] {
        project.parity(&format!("-C games/golf run --shard {shard}/2 --json {shard}.json")).exits(0);
    }
    project.parity("merge 1.json 2.json --junit report.xml").exits(0);
    check();
    let saved = project.json("2.json")["cases"][1]["microseconds"].as_u64().unwrap();
    assert_eq!(from_junit(&project, "round(float(cases[3].get('time')) * 1000)"), (saved / 1000).to_string());
}

#[test]
fn junit_of_a_shard_with_nothing_to_pass_or_fail_has_one_passed_test() {
    let project = project();
    project.parity("run --shard 5/5 --junit report.xml").exits(0);
    assert_eq!(junit_cases(&project), ["parity shard 5/5 ran"]);
    project.parity("run --shard 4/5 --junit report.xml").exits(0);
    assert_eq!(junit_cases(&project), ["s n4, <x> 100% skipped", "parity shard 4/5 ran"]);
}

/// 12,000 cases whose names alone would take 36 MB. The second engine is wrong where `wrong` holds for `$1`.
fn too_large_for_gitlab(wrong: &str) -> Project {
    let config = format!(
        "engines:\n  a: {{ batch: cat, stdin: '{{n}}' }}\n  b: {{ batch: [awk, '{{ print ({wrong}) ? -1 : $1 }}'], stdin: '{{n}}' }}"
    );
    let suite = format!("cases: [{{ name: '{{n}} {}', matrix: {{ n: {{ from: 1, to: 12000 }} }} }}]", "\"".repeat(500));
    let project = Project::new(&config, &suite);
    project.write("suites/t.yaml", "cases: [{ name: small, input: { n: 0 } }]");
    project.parity("run --junit report.xml").exits(1);
    assert!(project.path("report.xml").metadata().unwrap().len() < 30_000_000);
    project
}

#[test]
fn junit_stays_within_gitlabs_size_by_summing_up_the_passes_of_large_suites() {
    let project = too_large_for_gitlab("$1 == 7 || $1 == 12000");
    let names = from_junit(&project, r#"[c.get('name').strip('" ') for c in cases]"#);
    assert_eq!(names, "['7', '12000', '(11,998 cases passed)', 'small']");
    let counts = "root.get('tests'), root.get('failures'), all('next:' in f.text for f in root.iter('failure'))";
    assert_eq!(from_junit(&project, counts), "12001 2 True");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn junit_counts_the_failures_that_it_has_no_room_to_list() {
    let project = too_large_for_gitlab("$1 > 0");
    let listed_and_summed = "len(cases) - 2 + int(cases[-2].get('name').split()[0][1:].replace(',', ''))";
    let facts = format!("root.get('failures'), {listed_and_summed}, cases[-2][0].tag, 'next:' in cases[0][0].text");
    assert_eq!(from_junit(&project, &facts), "12000 12000 failure True");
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
fn annotations_are_relative_to_the_repository_wherever_it_and_the_project_are() {
    let project = project();
    into_subfolder(&project);
    // The workspace is the folder above the repository, and `merge` runs outside the project.
    for arguments in ["-C games/golf run --shard 1/1 --json 1.json", "merge 1.json"] {
        let commands = commands(&on_github(&project, arguments).exits(1));
        assert!(commands[0].starts_with("::error file=games/golf/suites/s.yaml,line=3,"), "{commands:?}");
    }
}

#[test]
fn an_error_is_reported_at_its_own_file_and_line() {
    let project = project();
    into_subfolder(project.append("suites/s.yaml", "\ngoldn: true"));
    let commands = commands(&on_github(&project, "-C games/golf run --junit report.xml").exits(2));
    assert!(commands[0].starts_with("::error file=games/golf/suites/s.yaml,line=5,"), "{commands:?}");
    let place = || from_junit(&project, "cases[0].get('file'), cases[0].get('line')");
    assert_eq!(place(), "games/golf/suites/s.yaml 5");
    project.parity("-C games/golf run --set n=[ --junit report.xml").exits(2);
    assert_eq!(place(), "games/golf/parity.yaml 1");
}

#[test]
fn a_project_in_a_subfolder_is_named_and_merge_keeps_its_folder_and_time_without_git() {
    let project = project();
    into_subfolder(&project);
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    project.parity("run").exits(2).says("add `-C games/golf`").never_says("parity init");
    let mut shard = project.command("-C games/golf run --shard 1/1 --json 1.json");
    Ran::of(shard.env("GITHUB_WORKSPACE", project.path(""))).exits(1);
    let mut saved = project.json("1.json");
    assert!(saved["microseconds"].as_u64().unwrap() > 0);
    saved["microseconds"] = 7_000_000.into();
    project.write("1.json", saved.to_string());

    let merged = project.parity("merge 1.json --junit report.xml").exits(1);
    assert!(merged.suggestions()[0].ends_with(" -C games/golf"), "{}", merged.all());
    assert_eq!(from_junit(&project, "cases[0].get('file'), root.get('time')"), "games/golf/suites/s.yaml 7.000");
    on_github(&project, "merge 1.json").says("::error file=games/golf/suites/s.yaml,line=3,");
    Ran::of(&mut project.bash("cd games/golf && parity merge ../../1.json")).exits(1).never_says("-C");
}

#[test]
fn a_long_annotation_loses_its_middle_and_keeps_its_command() {
    let noisy = "for line in $(seq 40); do printf '%0300d\\n' $line | tr 0 %; done >&2; exit 1";
    let engines = ["a", "b", "c", "d"].map(|name| (name, noisy));
    let project = Project::shell(&engines, &format!("cases: [{{ name: {}, input: {{ n: 1 }} }}]", "é".repeat(200)));
    let annotation = commands(&on_github(&project, "run").exits(1)).remove(0);
    let (properties, message) = annotation[2..].split_once("::").unwrap();
    assert!(annotation.len() <= 4096 && properties.split_once("title=").unwrap().1.len() <= 255, "{annotation}");
    assert!(
        message.starts_with("a exited") && message.contains("[...]") && message.contains("parity diff"),
        "{message}"
    );
    assert!(!message.replace("%25", "").replace("%0A", "").contains('%'), "{message}");

    project.write("build.sh", noisy).edit("parity.yaml", "a: {", "a: { build: sh build.sh,");
    assert!(commands(&on_github(&project, "run").exits(2))[0].len() <= 4096);
}

#[test]
fn a_failed_build_is_one_annotation_whatever_it_prints() {
    let project = project();
    project.write("build.sh", format!("{HOSTILE}; exit 1")).edit("parity.yaml", "a: {", "a: { build: sh build.sh,");
    let commands = commands(&on_github(&project, "run").exits(2));
    assert!(matches!(&commands[..], [only] if only.contains("/parity.yaml,line=2,title=parity::")), "{commands:?}");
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
