//! The fuzzer on the kinds of mistake that real ports have had, each in the languages that have it.

use serde_json::Value;

use crate::support::Project;

/// With a process per input, a search may get no further.
const FEW_INPUTS: &str = "--cases 60 --without node --without python";

fn ports() -> Project {
    let project = Project::empty();
    project.copy("tests/fixtures/ports", "");
    project
}

/// The input that is found, which no example is like.
fn found(project: &Project, arguments: &str) -> Value {
    let ran = project.fuzz(&format!("{arguments} --seed 1")).exits(1).says("It lies outside the examples");
    assert_eq!(ran.json["finding"]["kind"], "difference", "{}", ran.all());
    ran.json["finding"]["input"].clone()
}

fn found_with_exec(project: &Project, suite: &str) -> Value {
    found(project, &format!("{suite} {FEW_INPUTS}"))
}

#[test]
fn java_saturates_and_swift_counts_graphemes() {
    let project = ports();
    assert_eq!(found_with_exec(&project, "saturation")["x"], 1e16);
    assert_eq!(found_with_exec(&project, "graphemes")["text"], "🚲");
}

#[test]
fn c_has_an_unsigned_char_and_a_minimum_that_ignores_nan() {
    let project = ports();
    assert_eq!(found_with_exec(&project, "char")["level"], 9);
    assert_eq!(found_with_exec(&project, "nan").to_string(), r#"{"hits":0,"shots":0}"#);
}

#[test]
fn cpp_sorts_long_lists_unstably() {
    assert!(found_with_exec(&ports(), "ties")["scores"].as_array().unwrap().len() > 8);
}

#[test]
fn javascript_parts_from_python_in_five_ways() {
    let project = ports();
    let found = |suite| found(&project, &format!("{suite} --engine node-library --engine python-library"));
    let shifted = found("shift");
    assert!(shifted["tag"].as_i64().unwrap() << shifted["by"].as_i64().unwrap() >= 1 << 31, "{shifted}");
    assert_eq!(found("utf16")["text"], "🚲");
    assert!(
        found("collation")["words"].to_string().contains(|letter: char| letter.is_uppercase() || !letter.is_ascii())
    );
    assert!(found("sort")["items"].as_array().unwrap().contains(&10.into()));
    assert_eq!(found("zero")["seed"], 0);
}
