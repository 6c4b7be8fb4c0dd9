//! What `parity diff` makes of traces.

use crate::support::{Project, Ran};

const ONE: &str = "cases: [{ name: one, input: { n: 1 } }]";

/// `exec` engines, each a name and a script that prints its trace. Without its steps, that is its output.
pub fn tracing(engines: &[(&str, &str)], suite: &str) -> Project {
    let engine = |(name, _): &(&str, &str)| {
        format!("  {name}: {{ exec: [sh, -c, 'sh {name}.sh {{n}} | grep -v ^step='], trace: 'sh {name}.sh {{n}}' }}\n")
    };
    let project = Project::new(&format!("engines:\n{}", engines.iter().map(engine).collect::<String>()), suite);
    engines.iter().for_each(|(name, script)| _ = project.write(&format!("{name}.sh"), script));
    project
}

/// The diff of engines `a`, `b`, ... with these traces, in which `;` ends a line.
fn diff(traces: &[&str]) -> Ran {
    let scripts: Vec<String> = traces.iter().map(|trace| format!("echo '{}'", trace.replace("; ", "\n"))).collect();
    let engines: Vec<(&str, &str)> =
        ["a", "b", "c"].into_iter().zip(&scripts).map(|(name, one)| (name, &**one)).collect();
    tracing(&engines, ONE).parity("diff s/one")
}

#[test]
fn the_first_differing_step_is_shown_with_its_fields_and_the_step_before() {
    let ran = diff(&[
        "step=1 x=4 y=1; step=2 x=5 y=2; step=3 x=6 y=3; end 6",
        "step=1 x=4 y=1; step=2 x=7 y=2; step=3 x=9 y=0; end 9",
    ]);
    let ran = ran.exits(1).says("State first differs at step 2: field a b gap x 5 7 2 step 1 4 4 It first shows");
    ran.says("in print after the last step, 3, in line 1.");
}

#[test]
fn last_bits_the_material_difference_and_print_each_have_their_step() {
    let ran = diff(&[
        "go; step=1 x=0.3; step=2 x=0.3; step=3 x=0.3; step=4 x=0.3; hit 0.3; step=5 x=0.3",
        "go; step=1 x=0.3; step=2 x=0.30000000000000004; step=3 x=0.31; step=4 x=0.4; hit 0.5; step=5 x=0.5",
    ]);
    let ran = ran.exits(1).says("at step 2, in last bits only").says("x 0.3 0.30000000000000004 1 ulp");
    ran.says("first differs materially at step 3").says("first shows in print at step 5, in line 2");
}

#[test]
fn an_engine_that_prints_the_same_is_shown_too_if_its_state_parts() {
    let traces = |of_third: &str| diff(&["step=1 x=1; step=2 x=2; end", "step=1 x=1; step=2 x=3; other", of_third]);
    traces("step=1 x=5; step=2 x=2; end").exits(1).says("Trace of b against a").says("Trace of c against a");
    traces("step=1 x=1.0000000000000002; step=2 x=2; end").exits(1).never_says("Trace of c");
}

#[test]
fn a_drift_does_not_become_material_by_passing_through_zero() {
    let ran = diff(&["step=1 x=100; step=2 x=0; ok", "step=1 x=100.00000000001; step=2 x=0.00000000001; ok"]);
    ran.exits(0).says("It never differs by more than last bits.");
}

#[test]
fn spelling_and_the_order_of_fields_do_not_count() {
    let ran = diff(&["step=1 x=1.0 y=1e-07 z=nan w={2.50:.0}; ok", "step=1 w=2.5 z=NaN y=0.0000001 x=1; ok"]);
    ran.exits(0).says("State is the same at every step.");
}

#[test]
fn integers_count_digit_for_digit_and_never_change_the_verdict() {
    let ran = diff(&["step=1 random=18446744073709551615; ok", "step=1 random=18446744073709551614; ok"]);
    ran.exits(0).says("State first differs at step 1:").says("It never shows in print.");
}

#[test]
fn a_field_that_one_trace_lacks_is_a_difference() {
    diff(&["step=1 x=1 y=2; ok", "step=1 y=2; ok"]).exits(0).says("x 1 (no such field)");
}

#[test]
fn a_trace_that_ends_early_is_named() {
    let ran = diff(&["step=1 x=1; step=2 x=2; step=3 x=3; late", "step=1 x=1; early"]);
    ran.exits(1).says("The trace of b ends after step 1; a has 2 more steps.");
}

#[test]
fn lines_that_differ_before_any_state_does_point_at_the_printing() {
    diff(&["step=1 x=1; up", "step=1 x=1; down"]).exits(1).says("the cause is in the printing");
    let ran = diff(&["up; step=1 x=1; step=2 x=1", "down; step=1 x=1; step=2 x=2"]);
    ran.exits(1).says("Line 1 differs before that, at step 1, so the cause is in the printing");
}

#[test]
fn the_odd_engine_is_held_against_the_closest_that_agrees() {
    let trace = |first, second, end| format!("step=1 x={first}; step=2 x={second}; {end}");
    let ran = diff(&[&trace("0.30000000000000004", 1, "up"), &trace("0.3", 1, "up"), &trace("0.3", 2, "down")]);
    ran.exits(1).says("Trace of c against b, 2 steps State first differs at step 2:").never_says("last bits");
}

#[test]
fn engines_that_cannot_trace_run_once_and_are_named() {
    let project = Project::shell(&[("a", "echo >>runs; echo 1"), ("b", "echo >>runs; echo 5")], ONE);
    project.parity("diff s/one").exits(1).says("No trace from a, b.");
    project.parity("run --html page.html").exits(1);
    assert_eq!(project.read("runs").len(), 4);
}

#[test]
fn an_engine_that_ignores_the_request_for_a_trace_is_named() {
    let engines = [("a", "if (out.trace) out.line('step=1 x=1'); out.line('x')"), ("b", "out.line('x')")];
    Project::node(&engines, ONE).parity("diff s/one").exits(0).says("No trace from b.");
}

#[test]
fn a_trace_that_fails_hides_nothing_and_changes_no_verdict() {
    let project = tracing(&[("a", "echo step=1; echo 1"), ("b", "echo 1; echo broken >&2; exit 3")], ONE);
    project.parity("diff s/one").exits(0).says("Asked for a trace, b exited").says("| broken");
    project.write("a.sh", "echo step=1; echo 5").parity("diff s/one").exits(1).says("- 1 | 5 + 1 | 1");
    project.edit("parity.yaml", "trace: 'sh b.sh {n}'", "trace: 'no-such-program'");
    project.parity("diff s/one").exits(1).says("- 1 | 5 + 1 | 1").says("no-such-program");
}

#[test]
fn setup_runs_once() {
    let suite = format!("setup: sh -c 'echo >>setups'\n{ONE}");
    let project = tracing(&[("a", "echo step=1; echo 1"), ("b", "echo step=1; echo 1")], &suite);
    project.parity("diff s/one").exits(0).says("Trace of b against a");
    assert_eq!(project.read("setups"), "\n");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn a_million_steps_take_the_memory_of_a_thousand() {
    let steps =
        |x| format!("awk -v n=$1 'BEGIN {{ for (i = 1; i <= n; i++) print \"step=\" i, \"x=\" ({x}) }}'; echo ok");
    let project = tracing(&[("a", &steps("i")), ("b", &steps("i + (i == n - 7)"))], ONE);
    let [few, many] = [1000, 1_000_000].map(|steps| {
        let (ran, mebibytes) = project.measured(&format!("diff s/one --set n={steps} --html page.html"));
        ran.exits(0).says(&format!("State first differs at step {}:", steps - 7));
        mebibytes
    });
    assert!(many <= few + 4, "{few} MiB, then {many} MiB");
    assert!(project.read("page.html").len() < 200_000);
}
