//! Inputs reach engines as they were written.

use super::{inputs_in, mirror};

/// Each bare scalar, and its JSON.
const SCALARS: [(&str, &str); 22] = [
    ("1.10", "1.10"),
    ("-0", "-0"),
    ("-0.0", "-0.0"),
    ("1E5", "1E5"),
    ("1e400", "1e400"),
    ("0.1000000000000000055511151231257827", "0.1000000000000000055511151231257827"),
    ("9007199254740992", "9007199254740992"),
    ("9007199254740993", r#""9007199254740993""#),
    ("-1234567890123456789012345678901234567890", r#""-1234567890123456789012345678901234567890""#),
    ("007", r#""007""#),
    ("0x1F", r#""0x1F""#),
    ("1_000", r#""1_000""#),
    ("+1", r#""+1""#),
    (".inf", r#"".inf""#),
    ("no", r#""no""#),
    ("True", "true"),
    ("FALSE", "false"),
    ("Null", "null"),
    ("tRUE", r#""tRUE""#),
    ("true", "true"),
    ("2028-02-29", r#""2028-02-29""#),
    ("12:30", r#""12:30""#),
];

#[test]
fn a_scalar_keeps_its_text_wherever_it_is_written() {
    let [written, json] = [0, 1].map(|side| SCALARS.map(|pair| [pair.0, pair.1][side]));
    let list = written.join(", ");
    let suite = format!(
        "\u{feff}# Ünïcödé 日本語 🎲\r
cases:\r
- {{ name: é, input: &first {{ x: &list [{list}] }} }}\r
- {{ name: alias, input: {{ x: *list }} }}\r
- {{ name: merge, input: {{ <<: *first }} }}\r
- {{ name: 'matrix {{x}}', matrix: {{ x: *list }} }}\r
- {{ name: 'table {{x}}', rows: t.csv }}\r\n"
    );
    let project = mirror(&suite);
    project.write("suites/t.csv", format!("x\n{}\n", written.join("\n")));
    let (whole, each) = (format!(r#"{{"x":[{}]}}"#, json.join(",")), json.map(|json| format!(r#"{{"x":{json}}}"#)));
    assert_eq!(inputs_in(&project), [&[whole.clone(), whole.clone(), whole][..], &each, &each].concat());

    project.write("parity.yaml", "engines: { a: { exec: [printf, '%s\\n', '{x}'] } }");
    assert_eq!(project.parity("show s/merge --engine a --raw").exits(0).stdout, written.join("\n") + "\n");
}

#[test]
fn quotes_tags_and_blocks_say_what_a_scalar_is() {
    let suite = "cases:
- name: c
  input:
    quoted: ['1.10', \"null\", 'True', '']
    tagged: [!!str 1.10, !!int '5', !!bool True]
    block: |
      1.0
    empty: # on purpose
    flow: { a: , b: ~, c: }
    007: key";
    let json = r#"{"quoted":["1.10","null","True",""],"tagged":["1.10",5,true],"block":"1.0\n","empty":null,"#
        .to_owned()
        + r#""flow":{"a":null,"b":null,"c":null},"007":"key"}"#;
    assert_eq!(inputs_in(&mirror(suite)), [json]);
}

#[test]
fn a_cases_own_input_wins_over_merged_keys_and_defaults() {
    let suite =
        "defaults: &d { a: 1.0, b: 2.0, c: 3.0 }\ncases: [{ name: c, input: { b: 5.0, <<: [{ c: 6.0 }, *d] } }]";
    assert_eq!(inputs_in(&mirror(suite)), [r#"{"a":1.0,"b":5.0,"c":6.0}"#]);
}

#[test]
fn a_matrix_wins_over_the_defaults_and_set_over_all() {
    let project = mirror("defaults: { a: 1, b: 1 }\ncases: [{ name: c, matrix: { a: [3], b: [3] } }]");
    assert_eq!(project.parity("show s/c --engine a --raw --set b=4.0").exits(0).stdout, "{\"a\":3,\"b\":4.0}\n");
}

#[test]
fn the_steps_of_a_range_are_exact() {
    for (range, values) in [
        ("from: -0.2, to: 0.3, step: 0.1", "-0.2 -0.1 0.0 0.1 0.2 0.3"),
        ("from: 1.00, to: 0.4, step: -0.25", "1.00 0.75 0.50"),
        ("from: 9007199254740992, to: 9007199254740993", "9007199254740992 9007199254740993"),
        ("from: 2028-02-28, to: 2028-03-01", "2028-02-28 2028-02-29 2028-03-01"),
    ] {
        let project = mirror(&format!("cases: [{{ name: '{{x}}', matrix: {{ x: {{ {range} }} }} }}]"));
        assert_eq!(project.parity("list").exits(0).stdout.replace("s/", "").trim().replace('\n', " "), values);
    }
}
