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
#[should_panic(expected = "the test links `rsut`, but parity.yaml has no `linked` engine")]
fn an_engine_linked_under_another_name_is_not_passed_over() {
    Parity::new().engine("rsut", half).test(project().path(""), &["s/n2"]);
}

#[test]
#[should_panic(expected = "the test links `rust`, but none of its cases runs on that engine")]
fn an_engine_that_gets_no_case_fails_the_test() {
    let project = project();
    project.write("suites/t.yaml", "cases: [{ name: c, input: { n: 2 }, engines: [shell], expect: [1] }]");
    Parity::new().engine("rust", half).test(project.path(""), &["t"]);
}

#[test]
#[should_panic(expected = "rust differs")]
fn a_command_that_selects_features_answers_in_place_of_the_tests_own_build() {
    let project = project();
    let serve =
        r"printf '\036ready 1\n'; while read -r request; do id=${request#*:}; printf '7\n\036%s ok\n' ${id%%,*}; done";
    project.write("link.sh", serve).edit("parity.yaml", "'false'", "sh link.sh --features fast");
    project.append("parity.yaml", "\nreference: shell");
    Parity::new().engine("rust", half).test(project.path(""), &["s/n2"]);
}

#[test]
fn a_test_may_call_parity_more_than_once() {
    let project = project();
    let holds = |filter| {
        std::panic::catch_unwind(|| Parity::new().engine("rust", half).test(project.path(""), &[filter])).is_ok()
    };
    assert_eq!(["s/n2", "s/n5", "s/n4"].map(holds), [true, false, true]);
}

#[derive(Debug, serde::Deserialize)]
#[expect(dead_code, reason = "it is read by printing it")]
struct Shapes<'a> {
    name: &'a str,
    points: Vec<(f64, f32)>,
    by_level: std::collections::BTreeMap<u8, Option<Shape>>,
    rest: serde_json::Value,
}

#[derive(Debug, serde::Deserialize)]
#[expect(dead_code, reason = "it is read by printing it")]
enum Shape {
    Dot,
    Circle { radius: f64 },
}

#[test]
fn an_input_of_any_shape_is_read_with_every_float_exact() {
    let suite = r#"cases:
  - name: c
    input:
      name: é
      points: [[2.2250738585072011e-308, 1.00000017881393432617187499], [-0, 7]]
      by_level: { 1: Dot, 2: { Circle: { radius: 0.30000000000000004 } }, 3: null }
      rest: [true, 9.109383701528e-31, "x\n"]
    expect_file: c.txt"#;
    let project = Project::new("engines: { rust: { linked: 'false' } }", suite);
    let shapes = Shapes {
        name: "é",
        points: vec![(2.225073858507201e-308, 1.0000001), (-0.0, 7.0)],
        by_level: [(1, Some(Shape::Dot)), (2, Some(Shape::Circle { radius: 0.30000000000000004 })), (3, None)].into(),
        rest: serde_json::json!([true, 9.109383701528e-31, "x\n"]),
    };
    project.write("suites/c.txt", format!("{shapes:?}\n"));
    let print = |request: &Request, out: &mut Printer| Ok(writeln!(out, "{:?}", request.input::<Shapes>()?)?);
    Parity::new().engine("rust", print).test(project.path(""), &[]);
}
