//! `exec` and `batch` engines that lose, garble or never finish their output.

use super::{ONE_CASE, all_end, capped, count, numbered};
use crate::support::{Project, REPOSITORY, Ran};

/// `cat` as the filter `a`, and `script` as `b`.
fn filters(script: &str, suite: &str) -> Project {
    let config = "engines:\n  a: { batch: cat, stdin: '{n}' }\n  b: { batch: sh b.sh, stdin: '{n}' }\n";
    let project = Project::new(config, suite);
    project.write("b.sh", format!("echo $$ >> pids\n{script}"));
    project
}

#[test]
fn a_filter_that_miscounts_or_fails_on_every_case_loses_them_all() {
    for (script, message) in [
        ("cat; echo", "printed 2 lines for 1 case"),
        ("sed d", "printed 0 lines for 1 case"),
        ("cat; exit 1", "exited with code 1"),
    ] {
        let project = filters(script, &numbered(3));
        project.run("").exits(1).fails_on(&["s/1 error b", "s/2 error b", "s/3 error b"]).says(message);
    }
}

#[test]
fn a_newline_in_a_filters_input_gives_no_verdict() {
    let project = filters("cat", r#"cases: [{ name: c, input: { n: "1\n2" } }]"#);
    project.run("").exits(2).says("the input holds a newline");
}

#[test]
fn a_filter_that_trickles_for_ever_is_stopped() {
    let project = filters("while :; do echo 1; sleep 0.05; done", &(numbered(3) + "timeout: 500ms"));
    project.run("").exits(1).says("printed 2 lines for 1 case");
    all_end(&project);
}

#[test]
fn a_program_that_hangs_on_every_case_is_given_up() {
    for kind in ["exec: 'sh b.sh {n}'", "batch: 'sh b.sh {n}', stdin: x"] {
        let project = filters("sleep 600", &numbered(1000));
        project.edit("parity.yaml", "batch: sh b.sh, stdin: '{n}'", &format!("{kind}, timeout: 200ms"));
        project.run("--jobs 2").exits(1).says("b timed out 3 times in a row, so its other 99");
        assert!(count(&project, "pids") <= 4 + 12, "three timeouts, and halving down to one case");
    }
}

#[test]
fn nothing_is_lost_when_javascript_exits_with_output_pending() {
    for runtime in ["node", &format!("{REPOSITORY}/node_modules/.bin/bun")] {
        let config = format!("engines: {{ a: {{ exec: {runtime} a.js }}, b: {{ batch: {runtime} a.js, stdin: x }} }}");
        let project = Project::empty();
        project.write("my game/parity.yaml", config).write("my game/suites/s.yaml", ONE_CASE);
        let source = "process.stdout.write('x'.repeat(2_000_000)); console.log('y'.repeat(999_999)); process.exit(0);";
        project.write("my game/a.js", source);
        for engine in ["a", "b"] {
            let shown = project.parity(&format!("show s/c -C 'my game' --raw --engine {engine}")).exits(0).stdout;
            assert!(shown == "x".repeat(2_000_000) + &"y".repeat(999_999) + "\n", "{runtime}: {} bytes", shown.len());
        }
    }
}

#[test]
fn a_difference_is_not_lost_to_a_program_that_opens_dev_stdout() {
    let suite = ONE_CASE.replace("name: c", "name: c, expect: [one, two]");
    for (first, second) in [("", ">"), (">", ">"), (">", ""), (">>", ">>"), (">>", "")] {
        let [first, second] =
            [first, second].map(|how| if how.is_empty() { how.into() } else { format!("{how} /dev/stdout") });
        let [a, b] = ["one", "uno"].map(|word| format!("echo {word} {first}; echo two {second}"));
        Project::shell(&[("a", &a), ("b", &b)], &suite).run("").exits(1).fails_on(&["s/c differ b"]);
    }
    let failing = "echo one > /dev/stdout; echo two; exit 3";
    Project::shell(&[("a", failing)], &suite).run("").exits(1).says("exited with code 3");
}

#[test]
fn an_outputs_pattern_that_matches_nothing_fails() {
    let engine = |name| format!("{name}: {{ exec: 'sh w.sh {name} {{tmp}}', outputs: '{{tmp}}/*.txt' }}");
    let project = Project::new(&format!("engines: {{ {}, {} }}", engine("a"), engine("b")), ONE_CASE);
    project.write("w.sh", "echo done; echo $1 > $2/result.csv");
    project.run("").exits(1).fails_on(&["s/c error a,b"]).says("wrote no file that matches `*.txt`");
    project.edit("w.sh", "csv", "txt").run("").exits(1).fails_on(&["s/c differ b"]);
    project.write("w.sh", "echo done").append("suites/s.yaml", "allow_empty: true");
    project.run("").exits(2).says("matched no file in any case");
}

#[test]
fn a_program_that_prints_without_end_is_stopped_in_bounded_memory() {
    for (flood, stream) in [("cat /dev/zero", "output"), ("cat /dev/zero >&2", "stderr")] {
        let project = Project::shell(&[("a", "echo 1"), ("b", flood)], &format!("{ONE_CASE}timeout: 100s"));
        capped(&project, "run").exits(1).says(&format!("its {stream} is past the limit of 1,024 MiB"));
    }
}

#[test]
fn a_difference_at_the_end_of_large_output_is_found() {
    let print = |last| format!("yes $(printf %0999d 1) | head -n 40000; echo {last}");
    let project = Project::shell(&[("a", &print(1)), ("b", &print(2))], ONE_CASE);
    capped(&project, "run").exits(1).says("line 40001");
}

#[test]
fn any_bytes_are_compared_as_bytes_and_shown_as_escapes() {
    let print = |byte| format!(r"printf '\033[2J\000\{byte}\n'; printf '\033[2J' >&2");
    let project = Project::shell(&[("a", &print(377)), ("b", &print(377))], ONE_CASE);
    project.run("").exits(0);
    project.write("b.sh", print(376));
    let ran = Ran::of(project.command("run --junit junit.xml --html page.html").env("GITHUB_ACTIONS", "true")).exits(1);
    let annotation = ran.all().lines().find(|line| line.starts_with("::error")).unwrap().to_owned();
    for shown in [ran.all(), annotation, project.read("junit.xml"), project.read("page.html")] {
        assert!(
            [r"\x1b", r"\x00", "xfe"].iter().all(|escape| shown.contains(escape))
                && !shown.contains(['\x1b', '\0', '\u{fffd}']),
            "{shown}"
        );
    }
}

#[test]
fn a_path_with_backslashes_is_told_to_be_for_windows() {
    for command in [r".\tools\e.sh", r"sh .\tools\e.sh", r"['.\tools\e.sh']"] {
        let project =
            Project::new(&format!("engines:\n  a:\n    exec: {command}"), "cases: [{ name: c, refused: true }]");
        project.script("tools/e.sh", "echo x").run("").exits(2).says("only on Windows; `./tools/e.sh` works");
    }
}
