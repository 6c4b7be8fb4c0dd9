//! Which inputs `parity fuzz` makes, and what it shrinks them to.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fuzz::finding;
use crate::support::Project;

const RECORD: &str =
    "process.getBuiltinModule('fs').appendFileSync('asked', JSON.stringify(input) + '\\n'); out.line('x')";

/// The inputs that an engine is asked for, in order.
pub fn inputs(project: &Project) -> Vec<Value> {
    project.fuzz("s --seed 1 --cases 2500 --jobs 1").exits(0);
    project.read("asked").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn recording(suite: &str) -> Project {
    Project::node(&[("a", RECORD), ("b", "out.line('x')")], suite)
}

/// The values at a JSON pointer, as text.
pub fn values(inputs: &[Value], pointer: &str) -> BTreeSet<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    inputs.iter().filter_map(|input| input.pointer(pointer)).map(text).collect()
}

pub fn set(words: &str) -> BTreeSet<String> {
    words.split(' ').map(Into::into).collect()
}

/// What is found when `b` goes wrong wherever `condition` holds.
fn shrunk(suite: &str, condition: &str) -> String {
    let b = format!("out.line(({condition}) ? 'odd' : 'fine')");
    let project = Project::node(&[("a", "out.line('fine')"), ("b", &b)], suite);
    finding(project.fuzz("s --seed 1")).strip_prefix("difference b ").unwrap().into()
}

#[test]
fn each_type_stays_itself_and_the_first_inputs_are_within_what_is_written() {
    let inputs = inputs(&recording(
        "cases:
  - { name: a, input: { i: -3, x: -10.1, wide: 1, day: 2027-11-05, flag: true, word: ab, at: [1, 50], m: { k: 2 } } }
  - { name: b, input: { i: 2, x: 9.7, wide: 18446744073709551615, day: 2028-04-09, flag: true, word: é1, at: [2, 51],
      m: { k: 4 } } }",
    ));
    let first = &inputs[..12];
    assert!(values(first, "/i").is_subset(&set("-3 -2 -1 0 1 2")) && values(first, "/i").len() > 2);
    assert!(values(first, "/m/k").is_subset(&set("2 3 4")));
    assert_eq!([values(first, "/at/0"), values(first, "/at/1")], [set("1 2"), set("50 51")]);
    assert!(values(first, "/x").iter().all(|x| (-10.1..=9.7).contains(&x.parse::<f64>().unwrap())));
    assert!(values(first, "/wide").iter().all(|wide| wide.parse::<u64>().is_ok()));
    assert!(values(first, "/day").iter().all(|day| ("2027-11-05"..="2028-04-09").contains(&day.as_str())));
    assert!(values(first, "/word").iter().all(|word| word.chars().all(|c| "abé1".contains(c))));

    assert_eq!(values(&inputs, "/flag"), set("false true"));
    assert!(inputs.iter().all(|input| input["i"].is_i64() && input["at"].as_array().unwrap().len() == 2));
    assert!(values(&inputs, "/x").is_superset(&set("0 0.5 -2.5 8 5 -10.1 9.7")));
    let is_wide_power = |wide: &String| wide.parse::<u64>().is_ok_and(|wide| wide > 1 << 53 && wide.is_power_of_two());
    assert!(values(&inputs, "/wide").iter().any(is_wide_power));
    assert!(values(&inputs, "/day").is_superset(&set("2027-12-31 2028-01-01 2028-02-29")));
    assert!(values(&inputs, "/word").len() > 100);
}

#[test]
fn an_input_with_one_written_value_is_varied_too() {
    let inputs = inputs(&recording("cases: [{ name: a, input: { n: 6, minus: -1, x: 0.25, list: [7] } }]"));
    assert!(values(&inputs, "/n").is_superset(&(0..=12).map(|n| n.to_string()).collect()));
    assert!(values(&inputs, "/minus").is_superset(&(-10..=10).map(|n| n.to_string()).collect()));
    assert!(values(&inputs, "/x").is_superset(&set("0 0.5 1")));
    assert!(values(&inputs, "/list/1").len() > 5);
}

#[test]
fn the_fuzz_block_replaces_what_is_inferred() {
    let inputs = inputs(&recording(
        "fuzz:
  n: { min: 100, max: 103 }
  x: { from: 1, to: 0.2, step: -0.25 }
  y: { from: 5, to: 6 }
  mode: [fast, '007']
  day: { from: 2030-01-01, to: 2030-01-20, step: 7 }
  list: { from: 8, to: 9 }
  none: { from: 2, to: 3 }
  m.k: [5]
cases: [{ name: a, input: { n: 1, x: 7, y: 0.5, mode: slow, day: 2028-01-01, list: [1, 2], none: [], m: { k: 1 } } }]",
    ));
    assert_eq!(values(&inputs, "/n"), set("100 101 102 103"));
    assert_eq!(values(&inputs, "/x"), set("0.25 0.5 0.75 1"));
    assert!(values(&inputs, "/y").is_superset(&set("5 5.5 6")));
    assert_eq!(values(&inputs, "/mode"), set("007 fast"));
    assert_eq!(values(&inputs, "/day"), set("2030-01-01 2030-01-08 2030-01-15"));
    assert_eq!(values(&inputs, "/list/0"), set("8 9"));
    assert_eq!(values(&inputs, "/none/0"), set("2 3"));
    assert_eq!(values(&inputs, "/m/k"), set("5"));
}

#[test]
fn a_bad_fuzz_block_is_an_error_on_its_line() {
    for (block, why) in [
        ("n: 5", "needs a list"),
        ("n: []", "needs a list"),
        ("n: { from: 5, to: 1 }", "the range is empty: `from` is greater than `to`"),
        ("n: { from: 1, to: 5, step: 0 }", "can't be zero"),
        ("n: { min: low, max: 5 }", "`low` is neither a number nor a date"),
        ("n: { from: 1, step: 2 }", "`step` needs both `from` and `to`"),
        ("n: { from: 1, too: 5 }", "did you mean `to`?"),
        ("n: { from: 0, to: 1e300 }", "36 digits at most"),
        ("nn: [1]", "did you mean `n`?"),
        ("n: {}", "needs a list"),
        ("n: { length: 3 }", "`length` needs a text or a list with items, and `n` is neither"),
        ("n: { characters: abc }", "`characters` needs text"),
        ("text: { length: -1 }", "a whole number from 0 to 100,000"),
        ("text: { length: [1, 2] }", "a number, or a range"),
        ("text: { length: { from: 3, to: 2 } }", "the range of `length` is empty"),
        ("text: { length: {} }", "a number, or a range"),
        ("text: { characters: '[a-z]' }", "not a regular expression: leave out the brackets"),
        (r"text: { characters: '\d' }", "a plain backslash goes last"),
        ("text: { characters: z-a }", "`z-a` in `characters` runs backwards"),
        ("text: { characters: '' }", "`characters` is empty"),
        ("text: { characters: [a] }", "`characters` is a text"),
        ("text: { charactres: a }", "did you mean `characters`?"),
        ("'text[]': { length: 1 }", "no case has an input `text[]`"),
    ] {
        let suite = format!("cases: [{{ name: a, input: {{ n: 1, text: a }} }}]\nfuzz:\n  {block}\n");
        Project::shell(&[("a", ""), ("b", "")], &suite).fuzz("s").exits(2).says("suites/s.yaml:3").says(why);
    }
}

#[test]
fn numbers_of_any_size_can_be_fuzzed() {
    let suite = "cases:
  - { name: a, input: { huge: 1e300, tiny: 1e-300, mixed: -1e34, long: 99999999999999999999999999999999999 } }
  - { name: b, input: { huge: 1e308, tiny: 5e-324, mixed: 1e-9, long: 99999999999999999999999999999999999 } }";
    assert_eq!(values(&inputs(&recording(suite)), "/huge").len(), 2);
    shrunk(suite, "true");
    let widest = "9".repeat(35);
    inputs(&recording(&format!("cases: [{{ name: 'n{{n}}', matrix: {{ n: [-{widest}.9, {widest}.9] }} }}]")));
}

#[test]
fn each_op_and_set_of_engines_and_inputs_has_its_own_domain() {
    let suite = "cases:
  - { name: 'small{n}', matrix: { n: [1, 3] } }
  - { name: 'large{n}', matrix: { n: [101, 103] }, engines: [a, b] }
  - { name: 'other{n}', matrix: { n: [11, 13] }, op: other }
  - { name: 'pair{n}-{m}', matrix: { n: [21, 23], m: [1, 2] } }
  - { name: alone, input: { n: 1 }, engines: [a], op: solo, expect: [1] }";
    let c = "echo $1 >> asked; [ $1 != 12 ] || echo odd; echo $1";
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1"), ("c", c)], suite);
    project.fuzz("s --seed 1").exits(1).says("- name: fuzz-1 op: other input: { n: 12 }");
    project.write("c.sh", "echo $1 >> asked; echo $1").write("asked", "");
    project.fuzz("s --cases 12").exits(0).says("12 inputs, 12 agreed").says("skipped: cases of op solo");
    let asked: BTreeSet<String> = project.read("asked").lines().map(Into::into).collect();
    assert!(asked.len() > 3 && asked.is_subset(&set("1 2 3 11 12 13 21 22 23")), "{asked:?}");
}

#[test]
fn files_are_only_picked_among_those_written() {
    let project = recording("cases: [{ name: '{stem}', files: '*.txt', input: { n: 3 } }]");
    project.write("suites/one.txt", "").write("suites/two.txt", "");
    let pairs: BTreeSet<_> =
        inputs(&project).iter().map(|input| format!("{}{}", input["stem"], input["path"])).collect();
    assert_eq!(pairs, set(r#""one""suites/one.txt" "two""suites/two.txt""#));
    project.node_engine("b", "out.line(input.stem === 'two' && input.n > 4 ? 'odd' : 'x')");
    project.fuzz("s --seed 1 --save").exits(1).says("files: two.txt input: { n: 5 }");
    project.run("").fails_on(&["s/fuzz-1 differ b"]);
}

#[test]
fn numbers_shrink_toward_zero_within_their_domain() {
    let suite = "cases:
  - { name: a, input: { x: -9.37, above: 40, below: -90, wide: 0 } }
  - { name: b, input: { x: 9.12, above: 90, below: -40, wide: 18446744073709551615 } }";
    assert_eq!(shrunk(suite, "Math.abs(input.x % 1) === 0.5"), r#"{"above":40,"below":-40,"wide":0,"x":0.5}"#);
    assert!(shrunk(suite, "integer(input.wide) > 2n ** 53n").contains(r#""wide":"9007199254740993""#));
}

#[test]
fn an_input_that_the_suite_holds_still_goes_back_to_its_written_value_if_it_can() {
    let suite = "defaults: { size: 6 }\ncases: [{ name: 'n{n}', matrix: { n: [0, 100] } }]";
    assert_eq!(shrunk(suite, "input.n === 50 || input.size === 0"), r#"{"n":50,"size":6}"#);
    assert_eq!(shrunk(suite, "input.size > 8"), r#"{"n":0,"size":9}"#);
    assert_eq!(shrunk("cases: [{ name: a, input: { n: 4, size: 6 } }]", "input.n > 7"), r#"{"n":8,"size":6}"#);
}

#[test]
fn a_glaring_difference_stays_glaring() {
    let suite = "cases: [{ name: a, input: { x: 0.001 } }, { name: b, input: { x: 900.5 } }]";
    let project = Project::node(
        &[
            ("a", "out.line(input.x.toFixed(2))"),
            ("b", "out.line((input.x * (input.x > 300 ? 2 : 1) + 0.004).toFixed(2))"),
        ],
        suite,
    );
    let mut glaring = 0;
    for seed in 1..=4 {
        let found = &project.fuzz(&format!("s --seed {seed}")).exits(1).json["finding"];
        if found["original"]["x"].as_f64().unwrap() > 300.0 {
            assert_eq!(found["input"]["x"], 301.0);
            glaring += 1;
        }
    }
    assert!(glaring > 0);
}

#[test]
fn text_and_lists_shrink_toward_short_and_dates_toward_early() {
    let suite = "cases:
  - { name: a, input: { text: quick brown, list: [], day: 2027-01-01, m: { on: true } } }
  - { name: b, input: { text: lazy dog, list: [3, 90, 14, 5], day: 2029-12-31, m: { on: false } } }";
    let condition = "input.text.includes('zz') && input.list.some((n) => n > 50) && input.day > '2028-02-28'";
    assert_eq!(shrunk(suite, condition), r#"{"day":"2028-02-29","list":[51],"m":{"on":false},"text":"zz"}"#);
}
