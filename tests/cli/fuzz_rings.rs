//! How `parity fuzz` widens beyond the examples, and how a `fuzz:` block holds it back.

use serde_json::Value;

use crate::fuzz_domains::{inputs, recording, set, values};
use crate::support::Project;

const EXAMPLES: &str = "cases:
  - name: a
    input: { n: 3, x: 0.5, day: 2028-01-10, text: user-42, list: [1, 2], at: [1, 50], words: [ab], people: [{ age: 30 }] }
  - name: b
    input:
      { n: 9, x: 7.25, day: 2028-02-10, text: v1.2, list: [4, 5, 6], at: [2, 60], words: [cd, e], people: [{ age: 40 }, { age: 50 }] }
";

fn length(value: &Value) -> usize {
    value.as_array().map_or_else(|| value.as_str().unwrap().chars().count(), Vec::len)
}

#[test]
fn it_goes_just_outside_the_examples_and_then_far() {
    let inputs = inputs(&recording(EXAMPLES));
    assert!(values(&inputs, "/n").is_superset(&set("0 2 10 -1 128 256 2147483648 -2147483649 9007199254740991")));
    let doubles: Vec<f64> = inputs.iter().map(|input| input["x"].as_f64().unwrap()).collect();
    assert!([0.0, -0.5, 1e19, 1e-7].iter().all(|wanted| doubles.contains(wanted)));
    assert!(doubles.iter().any(|x| *x > 1e299) && doubles.iter().any(|x| *x > 0.0 && *x < 1e-299));
    assert!(values(&inputs, "/day").is_superset(&set("2028-01-09 2028-02-11 1969-12-31 2100-03-01")));
    let texts = values(&inputs, "/text");
    assert!(texts.contains("") && (texts.contains("User-42") || texts.contains("V1.2")));
    assert!(["é", "\u{301}", "🚲", "ß", "İ"].iter().all(|part| texts.iter().any(|text| text.contains(part))));
    for wanted in [0, 4, 24, 70] {
        assert!(inputs.iter().any(|input| length(&input["list"]) == wanted), "{wanted}");
    }
}

#[test]
fn text_never_gains_what_a_shell_or_a_path_would_act_on() {
    for text in values(&inputs(&recording(EXAMPLES)), "/text") {
        assert!(!text.starts_with(['-', '.']) && !text.contains(".."), "{text:?}");
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-.".contains(c) || (c > '\u{a0}' && !c.is_whitespace());
        assert!(text.chars().all(is_safe), "{text:?}");
    }
}

#[test]
fn an_integer_beyond_53_bits_goes_only_to_engines_that_are_ready_for_it() {
    assert!(inputs(&recording(EXAMPLES)).iter().all(|input| input["n"].is_i64() && input["at"][0].is_i64()));
    let b = "[ $1 != 9223372036854775808 ] || echo odd; echo $1";
    let project = Project::shell(&[("a", "echo $1"), ("b", b)], "cases: [{ name: 'n{n}', matrix: { n: [1, 2] } }]");
    project.fuzz("s --seed 1 --cases 100").exits(1).says("input: { n: 9223372036854775808 }");
}

#[test]
fn the_fuzz_block_is_never_crossed_in_the_search_or_in_shrinking() {
    let block = "fuzz:
  n: { from: 5, to: 7 }
  x: { from: -1, to: -0.55, step: 0.1 }
  text: { length: { from: 3, to: 5 }, characters: 'x-zé' }
  list: { from: 2, to: 4, length: { min: 4, max: 6 } }
  'at[1]': { from: 70, to: 80 }
  words: { length: 2, characters: ab }
  'words[]': { length: { from: 1, to: 2 } }
  people.age: [18, 21]
";
    let project = recording(&format!("{block}{EXAMPLES}"));
    inputs(&project);
    project.node_engine("b", "out.line(input.text.includes('z') && input.list.includes(4) ? 'odd' : 'x')");
    let ran = project.fuzz("s --seed 1 --jobs 1").exits(1).never_says("outside the examples");
    assert_eq!([length(&ran.json["finding"]["input"]["text"]), length(&ran.json["finding"]["input"]["list"])], [3, 4]);

    for line in project.read("asked").lines() {
        let input: Value = serde_json::from_str(line).unwrap();
        let is_in = |value: &Value, low, high| (low..=high).contains(&value.as_f64().unwrap());
        let is_of = |value: &Value, letters: &str| value.as_str().unwrap().chars().all(|c| letters.contains(c));
        let items = |key: &str| input[key].as_array().unwrap().iter();
        assert!(is_in(&input["n"], 5.0, 7.0) && is_in(&input["x"], -1.0, -0.55), "{line}");
        assert!((3..=5).contains(&length(&input["text"])) && is_of(&input["text"], "xyzé"), "{line}");
        assert!((4..=6).contains(&items("list").len()) && items("list").all(|n| is_in(n, 2.0, 4.0)), "{line}");
        assert!(is_in(&input["at"][1], 70.0, 80.0), "{line}");
        assert!(items("words").len() == 2 && items("words").all(|word| is_of(word, "ab")), "{line}");
        assert!(items("words").all(|word| (1..=2).contains(&length(word))), "{line}");
        assert!(items("people").all(|person| person["age"] == 18 || person["age"] == 21), "{line}");
    }
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn each_finding_outside_the_examples_is_ruled_out_by_the_block_that_it_prints() {
    let conditions = [
        "input.n > 9",
        "input.x > 0 && input.x < 0.5",
        "input.day < '2028-01-10'",
        "/[A-Z]/.test(input.text)",
        "input.text === ''",
        "input.list.length > 3",
        "input.list.includes(0)",
        "input.at[0] > 2",
        "input.words.some((word) => [...word].length > 2)",
        "input.people.some(({ age }) => age < 0)",
    ];
    let b = format!("out.line(({}) ? 'odd' : 'fine')", conditions.join(") || ("));
    let project = Project::node(&[("a", "out.line('fine')"), ("b", &b)], EXAMPLES);
    for _ in &conditions {
        let ran = project.fuzz("s --seed 1 --cases 1500").exits(1).says("It lies outside the examples");
        let block = ran.json["finding"]["outside"]["rule_out"].as_str().unwrap();
        assert!(ran.stdout.contains(&format!("\n{block}\n")));
        project.write("suites/s.yaml", format!("{block}\n{EXAMPLES}"));
    }
    project.fuzz("s --seed 1 --cases 1500").exits(0);
}

#[test]
fn a_finding_names_the_input_that_lies_outside_the_examples() {
    let b = "out.line(input.n === 0 ? 'odd' : 'fine')";
    let ran = Project::node(&[("a", "out.line('fine')"), ("b", b)], EXAMPLES).fuzz("s --seed 1").exits(1);
    ran.says("It lies outside the examples: `n` is zero.").says("fuzz: { n: { from: 3, to: 9 } }");
}

#[test]
fn outside_the_examples_a_crash_is_no_finding_unless_another_engine_answers() {
    let suite = "cases: [{ name: 'n{n}', matrix: { n: [1, 5] } }]";
    let crash = "case $1 in -*) kill -9 $$;; esac; echo $1";
    let project = Project::shell(&[("a", "case $1 in -*) exit 1;; esac; echo $1"), ("b", crash)], suite);
    project.fuzz("s --seed 1 --cases 30").exits(0).says("refused by all");
    project.write("a.sh", "echo $1");
    project.fuzz("s --seed 1 --cases 30").exits(1).says("crashes an engine").says("input: { n: -1 }");
}

const TABLE: &str = "cases: [{ name: '{id}', rows: table.csv, expect: ['{n} makes {twice}'] }]";

#[test]
fn columns_that_reach_no_engine_are_left_alone() {
    let twice = "echo $1 >> asked; echo $1 makes $(($1 * 2))";
    let project = Project::shell(
        &[("a", twice), ("b", "echo $1 makes $(($1 * 2))")],
        &format!("fuzz: {{ n: [1, 2, 3] }}\n{TABLE}"),
    );
    project.write("suites/table.csv", "id,n,twice\none,1,2\nthree,3,6\n");
    project.fuzz("s").exits(0).says("3 inputs, 3 agreed").says("twice as written, since no engine reads it");
    project.write("b.sh", "[ $1 != 2 ] || echo odd; echo $1 makes $(($1 * 2))");
    project.fuzz("s").exits(1).says("input: { n: 2 }");
}

#[test]
fn a_column_of_answers_is_left_alone_even_if_the_engines_are_sent_it() {
    let twice = "out.line(`${input.n} makes ${input.n * 2}`)";
    let record =
        format!("process.getBuiltinModule('fs').appendFileSync('asked', JSON.stringify(input) + '\\n'); {twice}");
    let project = Project::node(&[("a", &record), ("b", twice)], TABLE);
    project.write("suites/table.csv", "id,n,twice\none,1,2\nthree,30,60\n");
    let inputs = inputs(&project);
    assert_eq!(values(&inputs, "/twice"), set("2 60"));
    assert!(values(&inputs, "/n").len() > 30);
}
