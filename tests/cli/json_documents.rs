//! `json: true` on whole documents, and their paths.

use crate::fields::{compare, printing};
use crate::support::Project;

const JSON: &str = "{ json: true }";

#[test]
fn a_failure_names_the_path_and_the_line_on_which_it_was_printed() {
    let pretty = "{\n  \"z\": 1,\n  \"a.b\": [\n    {\"n\": 12},\n    {\"n\": 12}\n  ]\n}";
    let with = |list: &str| compare(JSON, &[&format!(r#"{{"a.b":{list},"z":1}}"#), pretty]);
    with(r#"[{"n":12},{"n":12}]"#).exits(0);
    with(r#"[{"n":12},{"n":123}]"#).exits(1).says(r#"at line 5, field ["a.b"][1].n"#).says("a 123, b 12");
    with(r#"[{"n":12}]"#).exits(1).says(r#"["a.b"][1]: missing from a; b has it"#);
    with(r#"[{"m":0,"n":12},{"n":12}]"#).exits(1).says(r#"["a.b"][0].m: missing from b; a has it"#);
    with(r#"[{},{"n":12}]"#).exits(1).says(r#"["a.b"][0].n: missing from a"#);
    with("null").exits(1).says(r#"at line 3, field ["a.b"]"#);
}

#[test]
fn diff_lists_the_paths_that_differ() {
    let project =
        printing(JSON, &[("a", r#"{"a":1,"b":2,"d":[1,2],"e":"x"}"#), ("b", r#"{"a":7,"c":2,"d":[1],"e":"y"}"#)]);
    let ran =
        project.parity("diff s/c").exits(1).says("a: a 1, b 7").says("b: missing from b").says("c: missing from a");
    ran.says("d[1]: missing from b").says(r#"e: a "x", b "y""#);
}

#[test]
fn a_numbers_spelling_counts_and_the_hint_says_how_to_free_it() {
    let texts = [r#"{"a": 4.0, "b": 1e+04, "v": "1.10"}"#, r#"{"a":4,"b":1e4,"v":"1.10"}"#];
    compare(JSON, &texts).exits(1).says("field a").says("hint[spelling]").says("{ numbers: value }");
    let by_value = "{ json: true }, { numbers: value }";
    compare(by_value, &texts).exits(0);
    compare(by_value, &[texts[0], &texts[1].replace("1.10", "1.1")])
        .exits(1)
        .says("field v")
        .never_says("numbers: value");
}

#[test]
fn a_path_selects_only_what_it_leads_to() {
    let ignoring = |path: &str, other: &str| {
        let one = r#"{"id":1,"list":[{"id":2,"x":3},4],"meta":{"took":5}}"#;
        compare(&format!("{{ json: true }}, {{ field: '{path}', ignore: true }}"), &[one, other]).code
    };
    let changed_ids = r#"{"id":7,"list":[{"id":8,"x":3},4],"meta":{"took":5}}"#;
    assert_eq!(["**.id", "id", "list[*].id"].map(|path| ignoring(path, changed_ids)), [Some(0), Some(1), Some(1)]);
    let no_took = r#"{"id":1,"list":[{"id":2,"x":3},4],"meta":{}}"#;
    assert_eq!(["$.meta.took", "meta.*", "took"].map(|path| ignoring(path, no_took)), [Some(0), Some(0), Some(1)]);
    assert_eq!(ignoring("list[1]", r#"{"id":1,"list":[{"id":2,"x":3}],"meta":{"took":5}}"#), Some(1));

    let near = "{ json: true }, { field: a, tolerance: { abs: 1 } }";
    compare(near, &[r#"{"a":{"1.5":[1,2]}}"#, r#"{"a":{"1.5":[2,3]}}"#]).exits(0);
    compare(near, &[r#"{"a":{"1.5":1}}"#, r#"{"a":{"1.6":1}}"#]).exits(1);
    compare(near, &[r#"{"a":["v 1.5"]}"#, r#"{"a":["v 1.6"]}"#]).exits(1);
    let any_order = "{ json: true }, { field: a, unordered: true }";
    compare(any_order, &[r#"{"a":[1,{"b":2},1],"c":[1,2]}"#, r#"{"a":[{"b":2},1,1],"c":[1,2]}"#]).exits(0);
    compare(any_order, &[r#"{"a":[1,2,1]}"#, r#"{"a":[2,2,1]}"#]).exits(1);
    compare(any_order, &[r#"{"a":[],"c":[1,2]}"#, r#"{"a":[],"c":[2,1]}"#]).exits(1);
}

#[test]
fn an_ignored_line_never_takes_its_whole_document_with_it() {
    let rules = "{ json: true }, { match: took, ignore: true }";
    let document = |took: u8, n: u8| format!("start\n{{\n  \"took\": {took},\n  \"n\": {n}\n}}");
    compare(rules, &[&document(1, 5), &document(2, 5)]).exits(0);
    compare(rules, &[&document(1, 5), &document(2, 6)]).exits(1).says("at line 4, field n");
}

#[test]
fn a_later_rule_that_finds_a_printed_line_reaches_no_further() {
    let document = |lat: &str, price: &str| format!("{{\n  \"lat\": {lat},\n  \"price\": {price}\n}}");
    for rule in [
        "match: lat, tolerance: { abs: 0.1 }",
        r#"match: '"lat": *(\S+)', tolerance: { abs: 0.1 }"#,
        "match: lat, round: 1",
        "replace: 'lat.*', with: L",
        r#"replace: '"lat": [0-9.]+', with: '"lat": 0'"#,
        r#"replace: '"lat": ?[0-9.]+', with: L"#,
    ] {
        let rules = format!("{{ json: true }}, {{ {rule} }}");
        compare(&rules, &[&document("1.0", "3.0"), &document("1.04", "3.0")]).exits(0);
        compare(&rules, &[&document("1.0", "3.0"), &document("1.0", "3.04")]).exits(1);
    }
    let rules = r#"{ json: true }, { replace: '"lat": ?[0-9.]+', with: L }"#;
    compare(rules, &[&document("1.0", "3.0"), r#"{"price":3.0,"lat":7}"#]).exits(0);
}

#[test]
fn a_list_is_sorted_after_the_rules_on_its_items() {
    let rules = "{ json: true }, { field: [xs, 'xs[*].ys'], unordered: true }, { field: 'xs[*].at', ignore: true }, \
                 { tolerance: { abs: 0.01 } }";
    let one = r#"{"xs":[{"at":1,"ys":[9.999,5.0]},{"at":2,"ys":[7.0,6.0]}]}"#;
    compare(rules, &[one, r#"{"xs":[{"at":1,"ys":[6.0,7.0]},{"at":2,"ys":[10.0,5.0]}]}"#]).exits(0);
    compare(rules, &[one, r#"{"xs":[{"at":1,"ys":[6.0,7.5]},{"at":2,"ys":[10.0,5.0]}]}"#]).exits(1).says("xs[*].ys[*]");
}

#[test]
fn what_turns_out_not_to_be_json_is_compared_as_text() {
    compare(JSON, &["[1,2]", "[\n  1,\n  2,\n]"]).exits(1).says("hint[broken-json]").says("at line 4");
    compare(JSON, &["{\"cut\":\n{\"b\":1, \"a\":2}\n[3]", "{\"cut\":\n{\"a\":2,\"b\":1}\n[ 3 ]"]).exits(0);
    compare(JSON, &["[\n  1,\n  2", "[\n  1,\n  3"]).exits(1).says("line 3");
}

#[test]
fn json_that_is_compared_as_text_gets_a_hint_only_where_the_rule_helps() {
    let as_text = |one: &str, other: &str| {
        let project = Project::empty();
        project.write("a", format!("{one}\n")).write("b", format!("{other}\n")).parity("compare a b").exits(1)
    };
    let compact = r#"{"a":1,"b":[2,3]}"#;
    for other in [r#"{"a": 1, "b": [2, 3]}"#, r#"{"b":[2,3],"\u0061":1}"#, "{\n \"a\": 1,\n \"b\": [2, 3]\n}"] {
        as_text(compact, other).says("hint[json-layout]");
        compare(JSON, &[compact, other]).exits(0);
    }
    for other in [r#"{"a":1,"b":[3,2]}"#, r#"{"a":1.0,"b":[2,3]}"#, r#"{"b":1,"a":[2,3]}"#, "["] {
        as_text(compact, other).never_says("json-layout");
    }
    as_text("[]", "[\n 1\n]").never_says("json-layout");
    let took_first_and_last = ["{\n \"took\": 1,\n \"a\": 1\n}", "{\n \"a\": 1,\n \"took\": 2\n}"];
    compare("{ json: true }, { match: took, ignore: true }", &took_first_and_last).exits(1).never_says("json-layout");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn a_document_past_a_limit_is_refused() {
    let project = Project::empty();
    project.write("r.yaml", "compare: { rules: [{ json: true }] }").write("a", "[1]\n").write("b", "[\n".repeat(1001));
    project.parity("compare --rules r.yaml a b").exits(2).says("b, line 1001").says("limit of 1000 levels");
    let endless = r#"parity compare --rules r.yaml a <(echo [; yes "$(printf '%100000s')")"#;
    crate::support::Ran::of(&mut project.bash(endless)).exits(2).says("line 1: the JSON document").says("256 MiB");
}
