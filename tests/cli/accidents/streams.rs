//! A program runs once, and parity sees the bytes that it would print into a pipe.

use fastrand::Rng;

use super::{ONE_CASE, all_end, count, numbered, send, server, start, wait_until};
use crate::support::{Project, Ran};

/// Shell commands that print the file `$1`, each in another way.
const WAYS: [&str; 9] = [
    r#"cat "$1""#,
    r#"cat "$1" > /dev/stdout"#,
    r#"cat "$1" >> /dev/stdout"#,
    r#"sh -c 'cat "$0"' "$1""#,
    r#"cat "$1" | tee /dev/null"#,
    r#"dd if="$1" of=/dev/stdout bs=777 2>/dev/null"#,
    r#"awk '{ print > "/dev/stdout" }' "$1""#,
    r#"node -e 'process.stdout.write(fs.readFileSync(process.argv[1])); process.exit(0)' "$1""#,
    r#"./buffered "$1""#,
];

/// What the last piece of a program's output may go through, after the program itself has ended.
const LATE_WAYS: [&str; 3] =
    [r#"(sleep 0.05; cat "$1") &"#, r#"exec > >(sleep 0.05; cat); cat "$1""#, r#"setsid sh -c 'cat "$0"' "$1" &"#];

const BUFFERED: &str = r#"#include <stdio.h>
#include <stdlib.h>
static char buffer[1 << 20];
int main(int count, char **words) {
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  FILE *file = fopen(words[1], "rb");
  for (int byte; (byte = getc(file)) != EOF;) putchar(byte);
  exit(0);
}"#;

/// Writes `NAME.sh`, which prints `lines` in a few pieces and notes each time that it runs.
fn write_program(project: &Project, name: &str, lines: &[String], rng: &mut Rng) {
    let mut cuts: Vec<usize> =
        (0..rng.usize(0..4)).map(|_| rng.usize(0..=lines.len())).chain([0, lines.len()]).collect();
    cuts.sort();
    let mut script = format!("echo >> {name}.runs\n");
    for (piece, ends) in cuts.windows(2).enumerate() {
        let file = format!("{name}.{piece}");
        project.write(&file, lines[ends[0]..ends[1]].concat());
        let is_last = piece + 2 == cuts.len();
        let way = if is_last && rng.bool() { rng.choice(LATE_WAYS) } else { rng.choice(WAYS) };
        script += &format!("set -- {file}\n{}\n", way.unwrap());
    }
    project.write(&format!("{name}.sh"), script);
}

/// Some are longer than a pipe holds.
fn random_lines(count: usize, rng: &mut Rng) -> Vec<String> {
    let mut line = |number| {
        let length = rng.choice([0, 3, 80, 5000, 70_000]).unwrap();
        format!("{number}é{}\n", rng.alphanumeric().to_string().repeat(length))
    };
    (0..count).map(&mut line).collect()
}

fn project_with_buffered_program(config: &str, suite: &str) -> Project {
    let project = Project::new(config, suite);
    Ran::of(&mut project.write("buffered.c", BUFFERED).bash("cc -o buffered buffered.c")).exits(0);
    project
}

#[test]
fn exec_gives_exactly_the_bytes_that_any_program_meant_to_print() {
    let suite = "cases: [{ name: '{n}', matrix: { n: { from: 1, to: 40 } }, expect_file: '../{n}.meant' }]";
    let project = project_with_buffered_program("engines: { a: { exec: 'bash {n}.sh' } }", suite);
    let mut rng = Rng::with_seed(11);
    for n in 1..=40 {
        let lines = random_lines(rng.usize(1..12), &mut rng);
        write_program(&project, &n.to_string(), &lines, &mut rng);
        project.write(&format!("{n}.meant"), lines.concat());
    }
    project.run("").exits(0).says("40 cases");
    for n in 1..=40 {
        assert_eq!(count(&project, &format!("{n}.runs")), 1, "{}", project.read(&format!("{n}.sh")));
    }
}

#[test]
fn batch_gives_each_case_exactly_the_line_that_any_filter_meant_to_print() {
    let suite = "cases:
  - name: '{n}-{line}'
    matrix: { n: { from: 1, to: 20 }, line: { from: 0, to: 9 } }
    expect_file: '../{n}-{line}.meant'";
    let project = project_with_buffered_program("engines: { a: { batch: 'bash {n}.sh', stdin: '{line}' } }", suite);
    let mut rng = Rng::with_seed(12);
    for n in 1..=20 {
        let lines = random_lines(10, &mut rng);
        write_program(&project, &n.to_string(), &lines, &mut rng);
        for (number, line) in lines.iter().enumerate() {
            project.write(&format!("{n}-{number}.meant"), line);
        }
    }
    project.run("").exits(0).says("200 cases");
    for n in 1..=20 {
        assert_eq!(count(&project, &format!("{n}.runs")), 1, "{}", project.read(&format!("{n}.sh")));
    }
}

#[test]
fn a_program_that_opens_dev_stdout_and_crashes_once_fails() {
    let script = "echo 1 > /dev/stdout; [ -e ran ] || { touch ran; exit 3; }";
    Project::shell(&[("a", "echo 1"), ("b", script)], ONE_CASE).run("").exits(1).says("exited with code 3");
}

#[test]
fn a_mark_that_a_program_prints_only_at_the_start_of_a_stream_is_seen() {
    let project = Project::new("engines: { a: { exec: python3 a.py } }", "cases: [{ name: c }]");
    project
        .write("a.py", "import io, sys\nprint('a', file=io.TextIOWrapper(sys.stdout.buffer, 'utf-8-sig'), flush=True)");
    assert_eq!(project.parity("show s/c --engine a --raw").exits(0).stdout, "\u{feff}a\n");
}

#[test]
fn a_child_that_keeps_stdout_open_is_named_and_stopped() {
    let scripts = ["sleep 600 & echo $! >> pids; echo 1", "setsid sleep 600 & echo $! >> pids; echo 1"];
    let project = Project::shell(&[("a", scripts[0]), ("b", scripts[1])], ONE_CASE);
    let ran = project.run("--jobs 2").exits(1).fails_on(&["s/c error a,b"]);
    ran.says("a ended, but leaked a child (`sleep`)").says("b ended, but leaked a child (`sleep`)");
    all_end(&project);
}

#[test]
fn a_timeout_lets_handlers_run_and_leaves_no_descendant() {
    let script = "trap 'echo >> handled; exit 1' TERM
timeout 600 sh -c 'echo $$ >> pids; exec sleep 600' &
setsid sh -c 'echo $$ >> pids; exec sleep 600' >/dev/null 2>&1 &
(setsid sh -c 'echo $$ >> pids; exec sleep 600' >/dev/null 2>&1 &)
sh -c 'trap \"\" TERM; echo $$ >> pids; exec sleep 600' &
wait";
    let project = Project::shell(&[("a", "echo 1"), ("b", script)], &format!("{ONE_CASE}timeout: 2s"));
    project.run("").exits(1).says("b timed out after 2s");
    assert_eq!((count(&project, "handled"), count(&project, "pids")), (1, 4));
    all_end(&project);
}

#[test]
fn an_interrupt_lets_handlers_run_and_leaves_no_descendant() {
    let waits = "trap 'sleep 0.1; echo >> handled; exit 1' TERM; setsid sleep 600 & echo $! >> pids; wait";
    let project = Project::new("engines: { a: { exec: 'sh a.sh {n}' }, b: { serve: sh b.sh } }", ONE_CASE);
    project.write("a.sh", waits).write("b.sh", server(waits, ""));
    let mut runner = start(&mut project.command("run --jobs 2"));
    wait_until(|| count(&project, "pids") == 2);
    send(runner.id() as i32, libc::SIGINT);
    runner.wait().unwrap();
    assert_eq!(count(&project, "handled"), 2);
    all_end(&project);
}

#[test]
fn time_in_which_parity_is_suspended_does_not_count() {
    let script = "echo >> started; until [ -e go ]; do sleep 0.02; done; head -c 999999 /dev/zero; echo";
    let project = Project::shell(&[("a", script), ("b", script)], &format!("{ONE_CASE}timeout: 3s"));
    let mut runner = start(&mut project.command("run --jobs 2"));
    wait_until(|| count(&project, "started") == 2);
    send(runner.id() as i32, libc::SIGSTOP);
    std::thread::sleep(std::time::Duration::from_millis(3200));
    project.write("go", "");
    send(runner.id() as i32, libc::SIGCONT);
    assert!(runner.wait().unwrap().success());
}

#[test]
fn null_unsets_a_variable() {
    let config = "engines: { a: { exec: [sh, -c, 'echo $A,$B,${{TZ-unset}}'], env: { A: null, B: 'null', TZ: ~ } } }";
    let project = Project::new(config, "cases: [{ name: c, expect: ',null,unset' }]");
    Ran::of(project.command("run").env("A", "of the caller")).exits(0);
}

#[test]
fn verbose_shows_commands_that_a_shell_can_repeat() {
    let config = r#"engines:
  a:
    exec: [sh, -c, 'cat; echo "$0|$WORD|$GONE|$TZ|${{PWD##*/}}"', "{text}"]
    stdin: "first\n{text}"
    cwd: my game
    env: { WORD: "it's", GONE: null }"#;
    let project = Project::new(config, r#"cases: [{ name: c, input: { text: "a 'b' $(c) *" } }]"#);
    project.write("my game/keep", "");
    let ran = Ran::of(project.command("show s/c --engine a --raw --verbose").env("GONE", "here")).exits(0);
    assert_eq!(ran.stdout, "first\na 'b' $(c) *\na 'b' $(c) *|it's||UTC|my game\n");
    let [line] = ran.stderr.lines().collect::<Vec<_>>()[..] else { panic!("{}", ran.stderr) };
    let by_hand = Ran::of(project.bash(line.strip_prefix("+ ").unwrap()).env("GONE", "here")).exits(0);
    assert_eq!(by_hand.stdout, ran.stdout);
}

#[test]
fn a_long_case_that_fails_counts_all_its_lines() {
    let project = Project::shell(&[("a", "seq 100000"), ("b", "seq 2 100001")], ONE_CASE);
    project.run("").exits(1).says("100,000 lines");
}

#[test]
fn a_step_summary_that_cannot_be_written_changes_no_verdict() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1")], &numbered(2));
    let mut command = project.command("run");
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("no/such/folder"));
    Ran::of(&mut command).exits(0).says("can't write the step summary");
}

#[test]
fn an_interrupt_leaves_the_last_page() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 2")], ONE_CASE);
    project.parity("run --html page.html").exits(1);
    let page = project.read("page.html");
    assert_eq!(project.write("b.sh", "kill -INT $PPID; sleep 60").parity("run --html page.html").code, None);
    assert_eq!(project.read("page.html"), page);
}
