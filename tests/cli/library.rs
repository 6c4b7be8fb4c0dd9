//! A user's crate that links its engine and runs the suites under `cargo test`.

use parity_runner::{Parity, Printer, Request, Result, exact};

use crate::support::Project;

fn half(request: &Request, out: &mut Printer) -> Result<()> {
    match request.get::<f64>("n")? {
        13.0 => panic!("unlucky"),
        n => Ok(writeln!(out, "{}", exact(n / 2.0, 1))?),
    }
}

/// The linked command can't work, so a pass shows that the engine was called in-process.
fn project() -> Project {
    let config = "engines: { rust: { linked: 'false' }, shell: { exec: 'expr {n} / 2' } }
compare: { rules: [{ round: 1 }] }";
    Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: [2, 4, 5, 13] } }]")
}

fn test(filters: &[&str]) {
    Parity::new().engine("rust", half).test(project().path("suites"), filters);
}

#[test]
fn a_test_passes_while_parity_holds() {
    test(&["s/n2", "s/n4"]);
}

#[test]
#[should_panic(expected = "shell differs from rust at line 1")]
fn a_difference_fails_the_test_with_the_report() {
    test(&["s/n5"]);
}

#[test]
#[should_panic(expected = "ERROR s/n13")]
fn an_engines_panic_names_its_case() {
    test(&["s/n13"]);
}

#[test]
#[should_panic(expected = "`nothing` matches no case")]
fn no_verdict_fails_the_test_too() {
    test(&["nothing"]);
}

#[test]
#[should_panic(expected = "linked engine `rust`")]
fn an_engine_linked_under_another_name_is_not_passed_over() {
    Parity::new().engine("rsut", half).test(project().path(""), &["s/n2"]);
}
