//! Passes that prove nothing, because of a slip that parity can only point out.

use crate::support::Project;

const TWINS: &str = "so that program is compared with itself";
const SAME: &str = "Check that the engines read their inputs";

#[test]
fn two_engines_that_are_one_program_are_pointed_out() {
    let with = |other: &str| {
        let config = format!("engines:\n  a: {{ exec: 'sh a.sh {{n}}' }}\n  b: {other}\n");
        let project = Project::new(&config, "cases: [{ name: c, input: { n: 1 } }]");
        project.write("a.sh", "echo $1").write("b.sh", "echo $1").write("b/a.sh", "echo $1");
        project
    };
    for command in ["run", "diff s/c", "bless"] {
        let ran = with("{ exec: [sh, a.sh, '{n}'], timeout: 5s }").parity(command).exits(0);
        ran.says("`b` runs the same program as `a` (parity.yaml:3)");
    }
    let run = |other: &str| with(other).parity("run").exits(0);
    run("{ exec: 'sh b.sh {n}' }").never_says(TWINS);
    run("{ exec: 'sh a.sh {n}', cwd: b }").never_says(TWINS);
    run("{ exec: 'sh a.sh {n}', env: { MODE: fast } }").never_says(TWINS);
}

/// Two programs that count the words of their stdin, and three files for them. `stdin` is a key and its value.
fn word_counters(stdin: &str, more_of_case: &str) -> Project {
    let config = format!("engines:\n  a: {{ exec: wc -w, {stdin} }}\n  b: {{ exec: wc -w, cwd: texts, {stdin} }}\n");
    let suite = format!("cases: [{{ name: '{{stem}}', files: ../texts/*.txt, {more_of_case} }}]");
    let project = Project::new(&config, &suite);
    project.write("texts/a.txt", "one").write("texts/b.txt", "one two").write("texts/c.txt", "one two three");
    project
}

#[test]
fn a_suite_whose_cases_all_print_the_same_is_pointed_out() {
    let given_names = word_counters("stdin: '{path}'", "");
    for command in ["run", "bless"] {
        given_names.parity(command).exits(0).says("all 3 cases of suites/s.yaml come to the same, `1`").says(SAME);
    }
    given_names.parity("run --shard 1/2").exits(0).never_says(SAME).says("gives `a` the file's name");
    word_counters("stdin: '{path}'", "expect: '1'").parity("run").exits(0).never_says(SAME);
    word_counters("stdin_file: '{path}'", "").parity("run").exits(0).never_says(SAME).never_says("file's name");

    let script = r#"echo "{\"took\":$$,\"sum\":$1}"; echo done"#;
    let suite =
        "cases: [{ name: '{n}', matrix: { n: [1, 2, 3] } }]\ncompare: { rules: [{ match: took, ignore: true }] }";
    Project::shell(&[("a", script), ("b", script)], suite).parity("run").exits(0).says("come to the same, `done`");
}

#[test]
fn stdin_file_gives_a_program_the_bytes_of_a_file() {
    let config = "engines:\n  a: { exec: od -An -tx1, stdin_file: '{name}.bin' }";
    let project = Project::new(config, "cases: [{ name: c, input: { name: a b }, expect: ' 00 ff 0d' }]");
    let ran = project.write("a b.bin", b"\0\xff\r").parity("run --verbose").exits(0);
    let shown = ran.all().lines().find_map(|line| line.strip_prefix("+ ").map(String::from)).unwrap();
    assert_eq!(project.bash(&shown).output().unwrap().stdout, b" 00 ff 0d\n");

    project.write("suites/s.yaml", "cases: [{ name: c, input: { name: gone }, refused: true }]");
    project.parity("run").exits(2).says("there is no file `gone.bin` to read").says("parity.yaml:2:");
    project.edit("parity.yaml", "stdin_file", "stdin: x, stdin_file");
    project.parity("run").exits(2).says("has both `stdin` and `stdin_file`");
    project.edit("parity.yaml", "exec", "batch");
    project.parity("run").exits(2).says("has `stdin_file`, which is for `exec`");
}

#[test]
fn a_rule_that_drops_every_line_is_named() {
    let script = r#"echo '{"took":3,"sum":1}'"#;
    let suite = "cases: [{ name: c, input: { n: 1 } }]\ncompare: { rules: [{ match: took, ignore: true }] }";
    let ran = Project::shell(&[("a", script), ("b", script)], suite).run("").exits(1);
    let message = ran.cases()[0]["errors"][0]["message"].as_str().unwrap();
    assert!(message.contains("ignore on `took` (suites/s.yaml:2) drops"), "{message}");
}

#[test]
fn a_path_that_was_written_from_the_projects_folder_gets_the_right_one() {
    let project = word_counters("stdin_file: '{path}'", "");
    project.write("suites/s.yaml", "cases: [{ name: '{stem}', files: texts/*.txt }]");
    project.parity("run s").exits(2).says("did you mean `../texts/*.txt`?");
    project.write("suites/more/t.yaml", "cases: [{ name: '{row}', rows: t.csv }]").write("t.csv", "path\na");
    project.parity("run more/t").exits(2).says("did you mean `../../t.csv`?");
}

#[test]
fn a_slip_for_a_default_is_pointed_out_where_engines_get_every_input() {
    let run = |cases: &str| {
        let suite = format!("defaults: {{ people: 2, seed1: 1 }}\ncases: [{cases}]");
        Project::node(&[("a", "out.line(`${input.people}`)"), ("b", "out.line('2')")], &suite).parity("run").exits(0)
    };
    run("{ name: c, input: { peple: 3 } }").says("suites/s.yaml:2 has the input `peple`; did you mean `people`?");
    run("{ name: c, input: { peple: 3, people: 2, seed2: 2 } }").never_says("did you mean");
    run("{ name: c, input: { peple: 3 } }, { name: d, input: { peple: 4 } }").never_says("did you mean");
}
