//! `diff` tells a maths library's last bits from a port's.

use super::{ONE, add_c};
use crate::support::Project;

/// Node goes through 200 results of `exp`, on some of which its library differs from C's.
fn exponentials(factors: &str, output: &str) -> Project {
    let node = format!(
        "for (let at = 1; at <= 200; at++) {{ const y = Math.exp(at / 77) {factors}; {output} }} out.line('end');"
    );
    Project::node(&[("node", &node)], ONE)
}

fn printed_in_full(factors: &str) -> Project {
    let project = exponentials(factors, "out.line(y.toFixed(20));");
    add_c(
        &project,
        r#"for (int at = 1; at <= 200; at++) printf("%.20f\n", exp(at * x / 77) * 0.1 * 0.7); puts("end");"#,
        "",
    );
    project
}

fn traced(factors: &str) -> Project {
    let project = exponentials(factors, "out.step({ step: at, y });");
    let steps =
        r#"for (int at = 1; at <= 200 && n > 2; at++) printf("step=%d y=%.17g\n", at, exp(at * x / 77) * 0.1 * 0.7);"#;
    add_c(&project, &format!(r#"{steps} puts("end");"#), "");
    project.edit("parity.yaml", "exec:", "trace: '{out} {n} trace', exec:");
    project
}

#[test]
fn the_maths_library_is_told_from_the_port_in_lines_and_in_traces() {
    for (project, code) in [(printed_in_full as fn(&str) -> Project, 1), (traced, 0)] {
        let ran = project("* 0.1 * 0.7").parity("diff s/one").exits(code);
        ran.says("The cause is only the maths library.").never_says("the port").never_says("hint[last-bits]");
        let ran = project("* (0.1 * 0.7)").parity("diff s/one --html page.html").exits(code);
        ran.says("the cause is the port").never_says("only the maths library");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn of_an_engine_out_of_reach_it_claims_neither() {
    let project = traced("* (0.1 * 0.7)");
    project.edit("parity.yaml", "-O2", "-O2 -static");
    let ran = project.parity("diff s/one").exits(0).says("c can't be reached").says("can't tell");
    ran.never_says("the cause is the port").never_says("only the maths library");
}

#[test]
fn the_last_line_of_a_pass_says_that_a_trace_differs_materially() {
    let project = Project::examples();
    project.edit("adapters/node/kick/ball.mjs", "9.81;", "9.8101;");
    let ran = project.parity("diff kicks/post --without swift").exits(0);
    let last = ran.stdout.lines().last().unwrap();
    assert!(last.ends_with("; but the trace of node differs materially from rust's at step 300"), "{last}");
}
