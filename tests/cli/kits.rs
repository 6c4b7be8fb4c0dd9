//! The Node, Python and Swift kits, and the library, on the suites of `tests/fixtures/kits`.

use parity_runner::{Parity, Printer, Request, Result, exact};

use crate::support::Project;

/// Doubles of every size and the awkward ones, each with its bits as the answer.
fn doubles() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let any = std::iter::repeat_with(|| f64::from_bits(random.u64(..))).filter(|x| x.is_finite()).take(2000);
    let awkward = [0.0, -0.0, 5e-324, f64::MIN_POSITIVE, f64::MAX, 0.1, 9007199254740994.0, 2_f64.powi(63)];
    let rows = any.chain(awkward).map(|x| format!("{x:?},{}\n", x.to_bits()));
    format!("x,bits\n-0,{}\n{}", (-0.0_f64).to_bits(), rows.collect::<String>())
}

fn project() -> Project {
    let project = Project::empty();
    project.copy("tests/fixtures/kits", "").copy("adapters/kits", "").write("suites/doubles.csv", doubles());
    project
}

/// One test, so that Swift is built once.
#[test]
fn every_kit_hands_values_over_exactly_and_survives_errors() {
    let project = project();
    project.run("values").exits(0).says("3 engines");
    project.write("suites/odd-nans.yaml", "engines: [swift]\ncases: [{ name: c, expect: nan nan }]");
    project.run("odd-nans").exits(0);

    let ran = project.run("errors").exits(1);
    let causes = ["two lines", "unknown op \"juggle\"", "not a 64-bit integer", "not a 64-bit integer"];
    for (case, cause) in ran.cases().iter().zip(causes) {
        let errors = case["errors"].as_array().unwrap();
        assert_eq!(
            errors.iter().filter(|error| error["message"].as_str().unwrap().contains(cause)).count(),
            3,
            "{case}"
        );
    }
    assert_eq!(ran.cases()[causes.len()]["status"], "pass");
}

fn answer(request: &Request, out: &mut Printer) -> Result<()> {
    let number = |key| request.get::<f64>(key);
    Ok(match request.op() {
        "bits" => writeln!(out, "{}", number("x")?.to_bits()),
        "round" => writeln!(out, "{}", exact(number("x")?, request.integer("places")?)),
        "divide" => writeln!(out, "{}", exact(number("x")? / number("y")?, 2)),
        "wide" => writeln!(out, "{}", request.integer::<i128>("n")?),
        _ => writeln!(out, "before\n{}\nafter", request.get::<String>("text")?),
    }?)
}

#[test]
fn the_library_hands_them_over_as_the_kits_do() {
    let project = project();
    project.write("parity.yaml", "engines: { rust: { linked: 'false' }, node: { serve: node engine.mjs } }");
    Parity::new().engine("rust", answer).test(project.path(""), &["values"]);
}
