//! How `parity fuzz` keeps its time, with slow engines and with inputs that are too much work.

use std::time::{Duration, Instant};

use crate::fuzz::finding;
use crate::support::Project;

const SMALL: &str = "cases: [{ name: 'n{n}', matrix: { n: [1, 5] } }]";
const ECHO: &str = "echo $1";
/// Far more than any of these searches needs, and less than one default timeout.
const PATIENCE: Duration = Duration::from_secs(25);

#[test]
fn an_input_on_which_every_engine_hangs_is_no_finding_and_no_larger_one_is_tried() {
    let hang = "case $1 in -*) ;; ????*) echo $1 >> hung; sleep 60;; esac; echo $1";
    let project = Project::shell(&[("a", hang), ("b", hang)], SMALL);
    let started = Instant::now();
    let ran = project.fuzz("s --seed 1 --cases 100").exits(0).says("too slow for a, b, and so not compared: { n: ");
    assert!(started.elapsed() < PATIENCE);
    assert!(ran.json["slow"].as_u64().unwrap() > 10, "{}", ran.all());
    assert!(project.read("hung").lines().all(|n| n.parse::<u128>().unwrap() <= 1 << 31), "{}", project.read("hung"));
}

#[test]
fn engines_that_all_fill_memory_are_stopped_early() {
    let fill =
        "const all = []; for (let at = 0; at < input.n; at += 65536) all.push(Buffer.alloc(1 << 20, 1)); out.line('x')";
    let (ran, peak) = Project::node(&[("a", fill), ("b", fill)], SMALL).measured("fuzz s --seed 1 --cases 250");
    ran.exits(0).says("too slow");
    assert!(peak < 8000, "{peak} MiB, of the 32,768 that 2^31 would take");
}

#[test]
fn an_engine_that_is_only_slower_on_large_inputs_has_not_hung() {
    let slower =
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(input.n, 0) / 1000); out.line('x')";
    let project = Project::node(&[("a", "out.line('x')"), ("b", slower)], &format!("timeout: 2s\n{SMALL}"));
    project.fuzz("s --seed 1 --cases 250").exits(0).says("too slow for b, and so not compared");
}

#[test]
fn an_engine_that_stops_answering_at_an_edge_has_hung() {
    let suite = format!("timeout: 500ms\n{SMALL}");
    let project = Project::shell(&[("a", ECHO), ("b", "[ $1 != -1 ] || sleep 60; echo $1")], &suite);
    assert_eq!(finding(project.fuzz("s --seed 1 --cases 60")), r#"hang b {"n":-1}"#);
    project.write("b.sh", "[ $1 -lt 10 ] || sleep 60; echo $1");
    assert_eq!(finding(project.fuzz("s --seed 1 --cases 60")), r#"hang b {"n":10}"#);
}

#[test]
fn a_hang_is_given_its_whole_timeout_once() {
    // No other try lasts as long as this one sleeps.
    let b = "if [ $1 = 0 ]; then sleep 2; echo $1 >> waited; sleep 60; fi; echo $1";
    let project = Project::shell(&[("a", ECHO), ("b", b)], &format!("timeout: 3s\n{SMALL}"));
    let ran = project.fuzz("s --seed 1 --cases 20").says("waiting up to 3s for b, to confirm a hang");
    assert_eq!(finding(ran), r#"hang b {"n":0}"#);
    assert_eq!(project.read("waited"), "0\n");
}

const BATCHES: &str = "engines:\n  a: { batch: sh a.sh, stdin: '{n}' }\n  b: { batch: sh b.sh, stdin: '{n}' }";

#[test]
fn an_input_that_is_still_running_when_the_time_is_up_is_named() {
    let project = Project::new(BATCHES, &format!("fuzz: {{ n: [1, 5, 7] }}\n{SMALL}"));
    let stuck = "while read -r n; do [ $n != 7 ] || sleep 60; echo $n; done";
    let ran = project.write("a.sh", stuck).write("b.sh", stuck).fuzz("s --seed 1 --time 1s").exits(0);
    ran.says("the time ran out with no answer from a, b to { n: 7 }").says("1 too slow");
}

#[test]
fn every_kind_of_engine_soon_leaves_the_examples_or_the_summary_says_that_it_did_not() {
    let project = Project::new(BATCHES, "cases: [{ name: 'n{n}', matrix: { n: [10, 900] } }]");
    project.write("a.sh", "cat").write("b.sh", "sed 's/^0$/1/'");
    project.fuzz("s --seed 1 --cases 12").exits(0).says("no input outside the examples was tried");
    assert_eq!(finding(project.fuzz("s --seed 1 --cases 13")), r#"difference b {"n":0}"#);
}

#[test]
fn engines_that_are_slow_on_every_input_get_the_time_that_they_need() {
    let slow = "sleep 0.4; echo $1";
    Project::shell(&[("a", slow), ("b", slow)], SMALL).fuzz("s --cases 3").exits(0).says("3 inputs, 3 agreed");
}

#[test]
fn a_slow_batch_filter_is_stopped_on_time_and_a_log_shows_progress() {
    let config = "engines:\n  a: { batch: sh a.sh, stdin: '{n}' }\n  b: { batch: cat, stdin: '{n}' }";
    let project = Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: [1, 1000000] } }]");
    project.write("a.sh", "while read -r line; do sleep 0.1; echo $line; done");
    let started = Instant::now();
    let ran = project.fuzz("s --seed 1 --time 6s").exits(0).says("s of 6s");
    assert!(started.elapsed() < PATIENCE);
    assert!(ran.json["agreed"].as_u64().unwrap() > 5, "{}", ran.all());
}
