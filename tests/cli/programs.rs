//! Programs that know nothing of parity, attached with `exec` and `batch`.

use crate::support::{Project, Ran};

/// One program in each language: with arguments it prints their greatest common divisor, and with none it filters.
const GCD: [(&str, &str); 4] = [
    (
        "gcd.py",
        "import math, sys
for words in [sys.argv[1:]] if sys.argv[1:] else map(str.split, sys.stdin):
    print(math.gcd(*map(int, words)))",
    ),
    ("c/gcd.c", "long gcd(long a, long b) { return b ? gcd(b, a % b) : a; }"),
    (
        "c/main.c",
        r#"#include <stdio.h>
#include <stdlib.h>
long gcd(long, long);
int main(int count, char **words) {
  if (count > 1) printf("%ld\n", gcd(atol(words[1]), atol(words[2])));
  else for (long a, b; scanf("%ld %ld", &a, &b) == 2;) printf("%ld\n", gcd(a, b));
}"#,
    ),
    (
        "Gcd.java",
        "import java.util.Scanner;
class Gcd {
  public static void main(String[] words) {
    Scanner in = words.length > 0 ? new Scanner(String.join(\" \", words)) : new Scanner(System.in);
    while (in.hasNext()) System.out.println(in.nextBigInteger().gcd(in.nextBigInteger()));
  }
}",
    ),
];

/// The three programs, each attached as `kind`, with `arguments` after its command and then `more` settings.
fn gcd_project(kind: &str, arguments: &str, more: &str, suite: &str) -> Project {
    let config = format!(
        "engines:
  python:
    {kind}: python3 gcd.py {arguments}
    {more}
  c:
    sources: [c/*.c]
    build: |
      cc -c -o {{out}}/gcd.o c/gcd.c
      cc -o {{out}}/gcd c/main.c {{out}}/gcd.o
    {kind}: '{{out}}/gcd {arguments}'
    {more}
  java:
    sources: ['*.java']
    build: javac -d {{out}} {{sources}}
    {kind}: java -cp {{out}} Gcd {arguments}
    {more}
"
    );
    let project = Project::new(&config, suite);
    GCD.iter().for_each(|(name, source)| _ = project.write(name, source));
    project
}

/// Two engines with the same `settings`.
fn twins(settings: &str, suite: &str) -> Project {
    Project::new(&format!("engines:\n  a: &both {{ {settings} }}\n  b: *both\n"), suite)
}

fn shown(project: &Project, arguments: &str) -> String {
    project.parity(&format!("show --engine a {arguments}")).exits(0).stdout
}

#[test]
fn python_c_and_java_run_once_a_case_and_only_the_edited_one_is_rebuilt() {
    let suite = "cases: [{ name: small, input: { a: 12, b: 18 }, expect: [6] }]";
    let project = gcd_project("exec", "{a} {b}", "", suite);
    project.write("parity.yaml", project.read("parity.yaml").replace("    sources:", "    depends: []\n    sources:"));
    project.run("").exits(0).says("building c").says("building java");
    project.edit("c/gcd.c", ": a;", ": -a;");
    project.run("").exits(1).fails_on(&["s/small differ c"]).says("building c").never_says("building java");
}

#[test]
fn python_c_and_java_filter_many_cases_and_each_line_finds_its_own() {
    let suite = "cases: [{ name: '{a},{b}', matrix: { a: { from: -1, to: 500 }, b: [0, 6] } }]";
    // Euclid's method in C keeps the sign that the two libraries drop.
    let ran = gcd_project("batch", "", "stdin: '{a} {b}'", suite).run("").exits(1);
    ran.says("1,004 cases").fails_on(&["s/-1,0 differ c", "s/-1,6 differ c"]);
}

#[test]
fn an_input_stays_one_argument_as_written_and_a_list_becomes_many() {
    let suite = r#"cases: [{ name: one, input: { text: "a 'b' $(c) ${HOME} *", n: 1.10, list: [007, "x y"] } }]"#;
    let project = twins(r#"exec: "printf '[%s]\\n' {text} n={n} {list} {op} {{n}}""#, suite);
    assert_eq!(shown(&project, "s/one"), "[a 'b' $(c) ${HOME} *]\n[n=1.10]\n[007]\n[x y]\n[s]\n[{n}]\n");
}

#[test]
fn each_op_can_have_its_own_command_and_stdin() {
    let suite = r#"cases:
  - { name: shout, op: shout, input: { text: "one\ntwo" }, expect: [ONE, TWO] }
  - { name: count, op: count, input: { text: unread }, expect: [0] }"#;
    let project =
        twins("exec: { shout: tr a-z A-Z, count: \"awk 'END { print NR }'\" }, stdin: { shout: '{text}' }", suite);
    project.run("").exits(0);
    project.edit("suites/s.yaml", "op: count", "op: other").run("").exits(2).says("other").says("parity.yaml:2");
}

#[test]
fn a_placeholder_with_no_input_is_refused_before_anything_runs() {
    let project = twins("exec: 'touch {file}'", "cases: [{ name: one, input: { file: ran } }, { name: two }]");
    project.run("").exits(2).says("`{file}`").says("s/two");
    assert!(!project.path("ran").exists());
}

#[test]
fn the_trace_command_runs_only_for_a_trace() {
    let project = twins("exec: 'echo {n}', trace: 'echo step=1 n={n}'", "cases: [{ name: one, input: { n: 4 } }]");
    assert_eq!([shown(&project, "s/one"), shown(&project, "s/one --trace")], ["4\n", "step=1 n=4\n"]);
}

#[test]
fn files_written_to_a_fresh_folder_are_compared_under_their_names() {
    let config = "engines:
  a: { exec: 'python3 write.py {tmp} {n}', outputs: ['{tmp}/*.txt'] }
  b: { exec: 'sh write.sh {tmp} {n}', outputs: ['{tmp}/*.txt'] }";
    let project = Project::new(config, "cases: [{ name: '{n}', matrix: { n: [1, 2] } }]");
    project.write("write.py", "import sys\nprint(sys.argv[2], file=open(sys.argv[1] + '/n.txt', 'a'))\nprint('done')");
    project.write("write.sh", "echo $2 >> $1/n.txt; echo $1 > $1/ignored.log; echo done");
    project.run("").exits(0);
    assert_eq!(shown(&project, "s/2"), "done\n==> n.txt <==\n2\n");
    project.append("write.sh", "\n[ $2 = 1 ] || : > $1/empty.txt").run("").exits(1).fails_on(&["s/2 differ b"]);
}

#[test]
fn a_file_that_another_engine_left_is_not_taken_for_output() {
    let config = "engines:
  a: { exec: \"sh -c 'echo 1 > result.txt'\", outputs: [result.txt] }
  b: { exec: 'true', outputs: [result.txt] }";
    let project = Project::new(config, "cases: [{ name: one }]");
    project
        .write("result.txt", "1\n")
        .run("")
        .exits(1)
        .fails_on(&["s/one error b"])
        .says("wrote no file that matches `result.txt`");
}

#[test]
fn a_program_must_end_with_the_code_that_its_case_names() {
    let suite = "exit: 3
cases:
  - { name: as-the-suite-says, input: { n: 3 } }
  - { name: as-the-case-says, input: { n: 0 }, exit: 0 }
  - { name: otherwise, input: { n: 0 } }";
    let project = Project::shell(&[("a", "echo bye; exit $1"), ("b", "echo bye; exit $1")], suite);
    project.run("").exits(1).fails_on(&["s/otherwise error a,b"]);
}

#[test]
fn variables_work_in_commands_cwd_and_env() {
    let settings =
        r#"exec: '${SHELL_TO_USE} ../say.sh ${UNSET:-default}', cwd: '${FOLDER}', env: { WORD: '${FOLDER}!' }"#;
    let project = twins(settings, "cases: [{ name: one, expect: ['default my game! my game'] }]");
    project.write("say.sh", r#"echo "$1 $WORD ${PWD##*/}""#).write("my game/keep", "");
    Ran::of(project.command("run").env("SHELL_TO_USE", "sh").env("FOLDER", "my game")).exits(0);
    Ran::of(project.command("run").env("FOLDER", "my game")).exits(2).says("SHELL_TO_USE is not set");
}

#[test]
fn a_build_stops_at_the_step_that_fails() {
    let config = "engines:\n  c:\n    build: |\n      cc -o {out} main.c\n      touch later\n    exec: '{out}'";
    let project = Project::new(config, "cases: [{ name: one, expect: [1] }]");
    project.write("main.c", "int main(void) { return undeclared; }");
    project.run("").exits(2).says("the build failed").says("undeclared");
    assert!(!project.path("later").exists());
}

#[test]
fn setup_runs_once_before_its_suite_and_only_if_that_is_selected() {
    let suite =
        "setup: sh -c 'echo ready >> made.txt'\ncases: [{ name: '{n}', matrix: { n: [1, 2] }, expect: [ready] }]";
    let project = twins("exec: cat made.txt, stdin: '{n}'", suite);
    project.write("suites/bad.yaml", "setup: sh -c 'echo no disk; exit 1'\ncases: [{ name: one, input: { n: 1 } }]");
    project.parity("list").exits(0);
    project.run("s").exits(0);
    project.run("bad").exits(2).says("no disk").says("suites/bad.yaml:1");
}

#[test]
fn a_manual_suite_runs_only_when_it_is_named_and_its_golden_is_no_orphan() {
    let project = twins("exec: echo hello", "cases: [{ name: one }]");
    project.write("suites/slow.yaml", "manual: true\ncases: [{ name: one }]").parity("bless slow").exits(0);
    for (filter, cases) in [("", 1), ("'*'", 1), ("s slow", 2)] {
        assert_eq!(project.run(filter).exits(0).cases().len(), cases, "{filter}");
    }
    project.parity("bless --prune").exits(0);
    assert!(project.path("golden/slow.txt").exists());
}

#[test]
fn a_default_may_hold_placeholders_and_variables() {
    let config = "engines:\n  c#@8:\n    exec: echo ${UNSET:-{n}} ${UNSET:-${SET}/bin} ${SET:-${UNSET}/bin}";
    let project = Project::new(config, "cases: [{ name: c, input: { n: 1 }, expect: 1 here/bin here }]");
    for command in ["bless", "run"] {
        Ran::of(project.command(command).env("SET", "here")).exits(0);
    }
}

#[test]
fn an_input_in_env_is_refused_and_other_braces_stay() {
    let config = "engines:\n  a:\n    exec: printenv FORMAT\n    env: { FORMAT: '{level}' }";
    let project = Project::new(config, "cases: [{ name: c, input: { n: 1 }, expect: '{{level}}' }]");
    project.run("").exits(0);
    project.edit("suites/s.yaml", "n: 1", "level: 1").run("").exits(2).says("`env NAME={level}`");
}

#[test]
fn a_list_in_build_is_a_list_of_steps() {
    for build in [
        "[[cp, a.txt, '{out}']]",
        "['true', 'cp a.txt {out}']",
        "[['my tools/copy', -f, a.txt, '{out}']]",
        "['/bin/cp a.txt b.txt', 'cp b.txt {out}']",
        "['${UNSET:-cp} a.txt b.txt', [cp, b.txt, '{out}']]",
    ] {
        let config = format!("engines:\n  a:\n    build: {build}\n    exec: cat {{out}}");
        let project = Project::new(&config, "cases: [{ name: c, expect: built }]");
        project.write("a.txt", "built\n").script("my tools/copy", "cp \"$@\"").run("").exits(0);
    }
}

#[test]
fn a_command_may_go_on_over_lines_and_quote_what_a_shell_would_act_on() {
    let config = "engines:\n  a:\n    exec: |\n      printf '[%s]' '|' \\\n        'a | b >{{c}}'\n";
    let project = Project::new(config, "cases: [{ name: c }]");
    assert_eq!(project.parity("show s/c --engine a --raw").exits(0).all(), "[|][a | b >{c}]");
}
