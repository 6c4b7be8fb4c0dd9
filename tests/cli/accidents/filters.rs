//! A `batch` case's result doesn't depend on which others it is sent with.

use super::{count, numbered};
use crate::support::Project;

/// `cat` as the filter `a`, and `script` as `b`, which notes each of its processes.
fn project(script: &str, suite: &str) -> Project {
    let config = "engines:\n  a: { batch: cat, stdin: '{n}' }\n  b: { batch: sh b.sh, stdin: '{n}' }\n";
    let project = Project::new(config, suite);
    project.write("b.sh", format!("echo >> runs\n{script}"));
    project
}

#[test]
fn the_rows_that_fail_are_found_and_the_others_are_judged() {
    for (accident, message) in [
        ("exit 3", "exited with code 3"),
        ("next", "printed 0 lines for 1 case"),
        ("print \"more\"", "printed 2 lines for 1 case"),
        ("system(\"kill -SEGV $PPID\")", "was killed by SIGSEGV"),
    ] {
        let script =
            format!("exec awk '$1 == 37 || $1 == 38 || $1 == 900 {{ {accident} }} {{ print $1 == 500 ? 0 : $1 }}'");
        let project = project(&script, &numbered(1000));
        let ran = project.run("").exits(1).says(message);
        ran.fails_on(&["s/37 error b", "s/38 error b", "s/500 differ b", "s/900 error b"]);
        assert!(count(&project, "runs") < 70, "{}", count(&project, "runs"));
        project.parity("diff s/37").exits(1).says(message);
        project.parity("diff s/1").exits(0);
    }
}

#[test]
fn a_known_failure_excuses_a_row_that_stops_the_filter() {
    let suite = numbered(100) + "known_failures: [{ case: '3', engine: b, error: true }]";
    project("awk '$1 == 3 { exit 1 } { print }'", &suite).run("").exits(0).fails_on(&["s/3 known b"]);
}

#[test]
fn a_row_that_hangs_is_found_behind_a_buffer() {
    let script = "while read -r n; do [ $n = 6 ] && sleep 600; echo $n; done | sort -n";
    let ran = project(script, &(numbered(8) + "timeout: 1s")).run("").exits(1);
    ran.fails_on(&["s/6 error b"]).says("timed out after 1s");
}

#[test]
fn a_filter_that_holds_its_output_back_gets_each_cases_time() {
    let script = "while read -r n; do sleep 0.05; echo $n; done | sort -n";
    project(script, &(numbered(40) + "timeout: 1s")).run("").exits(0).says("40 cases");
}

#[test]
fn a_failure_that_no_half_repeats_is_not_retried_away() {
    for (script, message) in [
        ("cat; [ -e ran ] || { touch ran; exit 1; }", "exited with code 1 when given 8 cases together"),
        ("awk 'NR > 3 { exit 2 } { print }'", "exited with code 2 when given 4 cases together"),
        ("[ -e ran ] || { touch ran; sleep 600; }; cat", "timed out after 2s when given 8 cases together"),
    ] {
        project(script, &(numbered(8) + "timeout: 2s")).run("").exits(1).says(message);
    }
}

#[test]
fn a_filter_that_is_broken_is_not_started_for_every_row() {
    let project = project("exit 1", &numbered(30_000));
    assert_eq!(project.run("").exits(1).failures().len(), 30_000);
    assert!(count(&project, "runs") < 80);
}

#[test]
fn a_missing_last_newline_does_not_make_the_last_case_special() {
    let project = project(r#"printf %s "$(cat)""#, &numbered(4));
    project.parity("bless").exits(0);
    for arguments in ["", "--shard 1/2", "--shard 2/2", "s/1"] {
        project.run(arguments).exits(0);
    }
    // A golden of format 1 may have a last record that lacks the newline.
    project.append("golden/s.txt", "\\ no newline at the end\n").run("").exits(0);
    project.edit("golden/s.txt", "| 4", "| 5").run("").exits(1).fails_on(&["s/4 differ a,b"]);
}
