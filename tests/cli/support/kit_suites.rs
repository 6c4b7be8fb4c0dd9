//! What every kit must pass: the suites of `tests/fixtures/kits`, and the same bytes in a trace.

use std::process::Command;

use super::{Project, Ran};

const STATE_TRACE: &str = "\
step=0 a%20b%3D%25%09%0A%C2%A0%E2%80%A8é=a%20b%3D%25%09%0A%C2%A0%E2%80%A8é ball.v.0=1 ball.v.1=-0 ball.x=1.5 \
empty=\"\" list=[] map={} none=null odd.0=NaN odd.1=Infinity odd.2=-Infinity odd.3=0.10000000149011612 \
wide=18446744073709551615 ～=false 😀=true
step=7 cells.0=0 cells.1=1 cells.10=10 cells.2=2 cells.3=3 cells.4=4 cells.5=5 cells.6=6 cells.7=7 cells.8=8 cells.9=9
step=2 inner.step=1
done
";

/// Doubles of every size, and the awkward ones.
fn doubles() -> impl Iterator<Item = f64> {
    let mut random = fastrand::Rng::with_seed(1);
    let any = std::iter::repeat_with(move || f64::from_bits(random.u64(..))).filter(|x| x.is_finite()).take(2000);
    any.chain([0.0, -0.0, 5e-324, f64::MIN_POSITIVE, f64::MAX, 0.1, 9007199254740994.0, 2_f64.powi(63)])
}

/// Each with its bits as the answer.
fn doubles_table() -> String {
    let rows = doubles().map(|x| format!("{x:?},{}\n", x.to_bits()));
    format!("x,bits\n-0,{}\n{}", (-0.0_f64).to_bits(), rows.collect::<String>())
}

/// Those, and the ones on which languages disagree: in their digits, or in when to use an exponent.
fn doubles_to_spell() -> Vec<f64> {
    let powers_of_two = std::iter::successors(Some(5e-324_f64), |x| Some(x * 2.0)).take_while(|x| x.is_finite());
    let mantissas = ["1", "2", "-1.5", "1.2345678901234567"];
    let decimals = (-10..25).flat_map(|power| mantissas.map(|digits| format!("{digits}e{power}").parse().unwrap()));
    let ties = (1..40).map(|quarters| 2_f64.powi(50) + f64::from(quarters) / 4.0);
    doubles().chain(powers_of_two).chain(decimals).chain(ties).collect()
}

/// The kits, an engine on each, and the suites.
pub fn project() -> Project {
    let project = Project::empty();
    project.copy("tests/fixtures/kits", "").copy("adapters/kits", "");
    project.write("suites/doubles.csv", doubles_table());
    project.write("suites/numbers.json", format!(r#"[{{ "list": {:?} }}]"#, doubles_to_spell()));
    project
}

/// The same, with only Node and an engine that links the library.
pub fn project_with_library() -> Project {
    let project = Project { program: super::built("--example=kit-engine", "examples/kit-engine"), ..project() };
    project.write("parity.yaml", "engines: { rust: { linked: 'false' }, node: { serve: node engine.mjs } }");
    project
}

pub fn check_values_and_errors(project: &Project, engines: usize) {
    project.run("values").exits(0).says(&format!("{engines} engines"));
    let ran = project.run("errors").exits(1);
    let causes = ["two lines", "unknown op \"juggle\"", "not a 64-bit integer", "not a 64-bit integer"];
    for (case, cause) in ran.cases().iter().zip(causes) {
        let errors = case["errors"].as_array().unwrap();
        let with_cause = errors.iter().filter(|error| error["message"].as_str().unwrap().contains(cause));
        assert_eq!(with_cause.count(), engines, "{case}");
    }
    assert_eq!(ran.cases()[causes.len()]["status"], "pass");
}

/// Numbers must be spelt as JavaScript's own `String` spells them.
pub fn check_traces(project: &Project, engine: &str) {
    const SPELL: &str = "require('./suites/numbers.json')[0].list.forEach((x, step) =>
        console.log(`step=${step} x=${Object.is(x, -0) ? '-0' : String(x)}`)); console.log('done')";
    let trace = |case| project.parity(&format!("show traces/{case} --trace --raw --engine {engine}")).exits(0).stdout;
    assert_eq!(trace("state"), STATE_TRACE, "{engine}");

    let wanted = Ran::of(Command::new("node").args(["-e", SPELL]).current_dir(project.path(""))).exits(0).stdout;
    let printed = trace("numbers");
    assert_eq!(printed.lines().count(), wanted.lines().count(), "{engine}");
    let wrong: Vec<_> = printed.lines().zip(wanted.lines()).filter(|(printed, wanted)| printed != wanted).collect();
    assert_eq!(wrong, [], "{engine}");
}

pub fn check_state_that_contains_itself(project: &Project, engine: &str) {
    project.write("suites/ring.yaml", "cases: [{ name: one }]");
    project.parity(&format!("show ring/one --trace --engine {engine}")).exits(1).says("the state contains itself");
}

/// Its maths library must be within a few bits of Node's, which it isn't if it calls the wrong function.
pub fn check_libm(project: &Project, engine: &str) {
    let ran = project.audit(&format!("libm --count 500 --engine node --engine {engine}")).exits(0);
    let pairs = ran.json["pairs"].as_array().unwrap();
    // Java lacks four of the 22 functions, and .NET two.
    assert!(pairs.iter().filter(|pair| pair["compared"] == 500).count() >= 18, "{}", ran.all());
    assert!(pairs.iter().all(|pair| pair["largest_ulps"].as_u64().unwrap() < 1 << 20), "{}", ran.all());
}

/// The starter that `init` writes passes, is built once, and traces.
pub fn check_starter(project: &Project, engine: &str) {
    project.parity(&format!("init {engine}")).exits(0).never_says("not installed");
    project.run("").exits(0).says(&format!("building {engine}"));
    project.write("notes.txt", "No build reads this.");
    project.run("").exits(0).never_says("building");
    project.parity("show savings/two-years --trace").exits(0).says("step=2 balance=110.25 balance 110.25");
}
