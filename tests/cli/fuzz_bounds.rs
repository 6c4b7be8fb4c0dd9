//! What a `fuzz:` block leaves open, what it must fit, and the block that a finding prints.

use crate::fuzz::finding;
use crate::fuzz_domains::{inputs, recording, set, values};
use crate::support::Project;

/// `b` goes wrong wherever `condition` holds.
fn wrong_if(condition: &str, suite: &str) -> Project {
    let b = format!("out.line(({condition}) ? 'odd' : 'fine')");
    Project::node(&[("a", "out.line('fine')"), ("b", &b)], suite)
}

/// The block that the finding prints, which must leave nothing to find.
#[track_caller]
fn rule_out(condition: &str, block: &str, cases: &str, words: &str) -> String {
    let project = wrong_if(condition, &format!("{block}\n{cases}"));
    let ran = project.fuzz("s --seed 1 --cases 400").exits(1).says(words);
    let block = ran.json["finding"]["outside"]["rule_out"].as_str().unwrap();
    project.write("suites/s.yaml", format!("{block}\n{cases}")).fuzz("s --seed 1 --cases 400").exits(0);
    block.into()
}

#[test]
fn decimals_get_more_places_inside_a_range_and_never_cross_it() {
    let inputs = inputs(&recording(
        "fuzz: { x: { from: 0, to: 1 }, y: { from: -60, to: -50.5 } }\ncases: [{ name: a, input: { x: 0.5, y: -55 } }]",
    ));
    let numbers = |key: &str| -> Vec<f64> { inputs.iter().map(|input| input[key].as_f64().unwrap()).collect() };
    assert!(numbers("x").iter().all(|x| x.is_sign_positive() && *x <= 1.0));
    assert!(numbers("x").iter().any(|x| *x > 0.0 && *x < 1e-100));
    assert!(numbers("y").iter().all(|y| (-60.0..=-50.5).contains(y)));
    for places in [5, 14] {
        assert!(values(&inputs, "/y").iter().any(|y| y.len() == "-55.".len() + places), "{places}");
    }
}

#[test]
fn a_finding_with_more_places_is_ruled_out_by_a_step() {
    let rounds = "Math.abs(input.x) < 30 && Number(input.x.toFixed(4)) !== input.x";
    let cases = "cases: [{ name: a, input: { x: 51.5 } }, { name: b, input: { x: -33.9 } }]";
    let free = rule_out(rounds, "", cases, "`x` has more places");
    assert_eq!(free, "fuzz: { x: { from: -33.9, to: 51.5, step: 0.001 } }");
    let bounded = rule_out(rounds, "fuzz: { x: { from: 0, to: 1 } }", cases, "input: { x: 0.00001 }");
    assert_eq!(bounded, "fuzz: { x: { from: 0.0, to: 1.0, step: 0.001 } }");
}

#[test]
fn a_list_that_keeps_its_length_says_so_and_one_block_bounds_all_its_places() {
    let cases = "cases: [{ name: a, input: { xs: [1, 2, 3] } }, { name: b, input: { xs: [4, 5, 9] } }]";
    let project = wrong_if("input.xs.length === 0", cases);
    project.fuzz("s --seed 1 --cases 100").exits(0).says("always 3 items").says("`length: { from: 0 }` in `fuzz`");
    project.write("suites/s.yaml", format!("fuzz: {{ xs: {{ length: {{ from: 0 }} }} }}\n{cases}"));
    assert_eq!(finding(project.fuzz("s --seed 1")), r#"difference b {"xs":[]}"#);

    rule_out("input.xs.some((x) => x < 0)", "", cases, "is negative");
    let block = rule_out("input.xs.some((x) => x > 99)", "fuzz: { xs: { from: 0 } }", cases, "is larger");
    assert!(block.contains(r#""xs[2]": { from: 0, to: 9 }"#) && !block.contains("xs:"), "{block}");
}

#[test]
fn a_bound_with_one_end_leaves_the_other_open() {
    let inputs = inputs(&recording(
        "fuzz:
  n: { from: 0 }
  x: { max: 2 }
  day: { from: 2028-01-01 }
  text: { length: { to: 3 } }
  list: { length: { from: 2 } }
cases:
  - { name: a, input: { n: 3, x: 0.5, day: 2027-01-10, text: abcd, list: [1] } }
  - { name: b, input: { n: 9, x: 7.5, day: 2028-02-10, text: ab, list: [1, 2, 3] } }",
    ));
    assert!(inputs.iter().all(|input| input["n"].is_u64() && input["x"].as_f64().unwrap() <= 2.0));
    assert!(values(&inputs, "/n").is_superset(&set("0 10 2147483648")));
    assert!(inputs.iter().any(|input| input["x"] == -3e9));
    let days = values(&inputs, "/day");
    assert_eq!([days.first().unwrap(), days.last().unwrap()], ["2028-01-01", "9999-12-31"]);
    let texts = values(&inputs, "/text");
    assert!(texts.contains("") && texts.iter().all(|text| text.chars().count() <= 3));
    let lengths = || inputs.iter().map(|input| input["list"].as_array().unwrap().len());
    assert_eq!([lengths().min(), lengths().max()], [Some(2), Some(300)]);
}

#[test]
fn a_whole_number_with_an_exponent_is_an_integer() {
    let suite = "fuzz: { n: { from: 1.5e1, to: 1e6 }, text: { length: 1e1 } }
cases: [{ name: a, input: { n: 30, m: 2, text: a } }, { name: b, input: { n: 50, m: 1e3, text: b } }]";
    let ran = wrong_if("!Number.isInteger(input.n + input.m)", suite).fuzz("s --seed 1 --cases 100").exits(0);
    ran.says("only integers from 15 to 1000000").says("integers from 2 to 1000").says("text only 10 long");
}

#[test]
fn a_bound_that_does_not_fit_its_input_is_an_error() {
    let cases = "cases: [{ name: a, input: { n: 1, s: a, d: 2020-01-05, b: true, m: { k: 1 }, xs: [1], ws: [a] } }]";
    for (block, why) in [
        ("s: { from: 0, to: 9 }", "a range of numbers, and `s` has none"),
        ("d: { from: 0, to: 9 }", "a range of numbers, and `d` has none"),
        ("b: { from: 0 }", "a range of numbers, and `b` has none"),
        ("m: { from: 0, to: 9 }", "a range of numbers, and `m` has none"),
        ("ws: { from: 0, to: 9 }", "a range of numbers, and `ws` has none"),
        ("n: { from: 2020-01-01, to: 2021-01-01 }", "a range of dates, and `n` has none"),
        ("xs: [1, 2, 3]", r#"use a key such as "xs[]""#),
        ("m: [1]", "none has its type"),
        ("xs: { from: 0, to: 9 }, 'xs[]': { from: 1, to: 2 }", "`xs` has no effect, since `xs[]` takes its place"),
        ("xs: { from: 0, to: 9 }, 'xs[]': [1]", "`xs` has no effect, since `xs[]` takes its place"),
    ] {
        let suite = format!("{cases}\nfuzz: {{ {block} }}");
        Project::shell(&[("a", ""), ("b", "")], &suite).fuzz("s").exits(2).says("suites/s.yaml:2").says(why);
    }
}
