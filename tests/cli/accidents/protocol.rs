//! `serve` engines that break the protocol, crash or hang.

use super::{ONE_CASE, all_end, capped, count, numbered, server};
use crate::support::Project;

/// A sound engine `a` that prints `n`, and `script` as `b`.
fn beside_a_sound_one(script: &str, suite: &str) -> Project {
    let project = Project::new("engines:\n  a: { serve: sh a.sh }\n  b: { serve: sh b.sh, timeout: 2s }\n", suite);
    project.write("a.sh", server("echo $n; ok", "")).write("b.sh", format!("echo $$ >> pids\n{script}"));
    project
}

#[test]
fn a_breach_of_the_protocol_fails_and_is_not_recorded() {
    for (answer, at_the_end, message) in [
        ("echo $n; id=9; ok", "", "answered with the wrong id"),
        (r"echo $n; printf '\036ready 1\n'", "", "a second ready line"),
        ("echo $n; exit 0", "", "exited with code 0 before it answered"),
        ("echo $n; ok", "echo more", "printed more after its last answer"),
        ("echo $n; ok", r"printf '\036'", "printed more after its last answer"),
        ("echo $n; ok; ok", "", "a closing line after its last answer"),
        ("echo $n; ok", "exit 3", "exited with code 3 after its last answer"),
        ("echo $n; ok", "sleep 600", "didn't exit within 2s"),
    ] {
        let project = beside_a_sound_one(&server(answer, at_the_end), ONE_CASE);
        project.run("").exits(1).says(message);
        project.parity("bless").exits(1).says(message);
        assert!(!project.path("golden").exists());
        all_end(&project);
    }
}

#[test]
fn large_requests_answers_and_stderr_flow_together() {
    let suite = format!("defaults: {{ text: {} }}\n{}", "x".repeat(4000), numbered(4000));
    let body = "console.error(input.text); out.line(input.n + input.text);";
    Project::node(&[("a", body), ("b", body)], &suite).run("").exits(0).says("4,000 cases");
}

#[test]
fn a_crash_or_a_hang_on_one_case_in_a_thousand_is_blamed_on_it_alone() {
    for (accident, message) in [("kill -SEGV $$", "was killed by SIGSEGV"), ("sleep 600", "timed out after 2s")] {
        let script = server(&format!("echo $n; [ $n != 500 ] || {accident}; ok"), "");
        let project = beside_a_sound_one(&script, &numbered(1000));
        let ran = project.run("").exits(1).fails_on(&["s/500 error b"]).says(message);
        assert_eq!(ran.cases().len(), 1000);
        all_end(&project);
    }
}

#[test]
fn an_engine_that_crashes_or_hangs_on_every_case_is_given_up() {
    for accident in ["exit 3", "sleep 600"] {
        let project = beside_a_sound_one(&server(accident, ""), &numbered(1000));
        project.edit("parity.yaml", "2s", "100ms");
        let ran = project.run("--jobs 2").exits(1);
        assert_eq!(ran.failures().len(), 1000);
        assert_eq!(ran.stdout.matches("cases were skipped").count(), 1, "{}", ran.stdout);
        assert!(count(&project, "pids") <= 6);
    }
}

#[test]
fn an_engine_that_cannot_start_is_tried_once_even_as_a_known_failure() {
    let suite = numbered(1000) + "known_failures: [{ case: '*', engine: b, error: true }]";
    let project = beside_a_sound_one("exit 3", &suite);
    project.edit("parity.yaml", "  a:", "  c: { serve: sh a.sh }\n  a:");
    project.run("--jobs 1").exits(0);
    assert_eq!(count(&project, "pids"), 1);
}

#[test]
fn an_engine_that_never_flushes_or_never_says_ready_is_told_so() {
    let python = |flush: &str| {
        let program = format!(
            "import sys\nprint('\\x1eready 1', flush={flush})\nfor line in sys.stdin: print('1\\n\\x1e1 ok')\n"
        );
        let project = beside_a_sound_one("exec python3 b.py", ONE_CASE);
        project.write("b.py", program);
        project
    };
    let engines = [
        (python("True"), "it must flush stdout after each closing line"),
        (python("False"), "but never flushed stdout"),
        (beside_a_sound_one("cat", ONE_CASE), "never printed and flushed its ready line"),
        (beside_a_sound_one("echo usage: b FILE", ONE_CASE), "exited with code 0 before its ready line"),
        (beside_a_sound_one(r"printf '\036ready 2\n'; cat", ONE_CASE), "speaks version 2 of the protocol"),
    ];
    std::thread::scope(|scope| {
        for (project, message) in &engines {
            scope.spawn(move || project.run("").exits(1).fails_on(&["s/c error b"]).says(message));
        }
    });
}

#[test]
fn a_cases_clock_starts_when_the_one_before_it_closes() {
    let slow = "if (input.n > 200) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);";
    let fast = "out.line(String(input.n).repeat(30_000));";
    let project = Project::node(&[("a", fast), ("b", &format!("{slow} {fast}"))], &numbered(205));
    project.append("suites/s.yaml", "timeout: 2500ms").run("--jobs 1").exits(0);
}

#[test]
fn a_closing_line_after_text_is_a_missing_last_newline() {
    let project = beside_a_sound_one(&server("printf $n; ok", ""), ONE_CASE);
    project.run("").exits(1).fails_on(&["s/c differ b"]).says("newline");
    assert_eq!(project.parity("show s/c --engine b --raw").exits(0).stdout, "1");
}

#[test]
fn an_engine_that_prints_without_end_is_stopped_in_bounded_memory() {
    for (flood, stream) in [("cat /dev/zero", "output"), ("cat /dev/zero >&2", "stderr")] {
        let project = beside_a_sound_one(&server(flood, ""), &format!("{ONE_CASE}timeout: 100s"));
        capped(&project, "run").exits(1).says(&format!("its {stream} is past the limit of 1,024 MiB"));
        all_end(&project);
    }
}
