//! What counts as the same line.

use serde_json::{Value, json};

use crate::support::Project;

fn compare(a: &str, b: &str, rules: &Value) -> Option<i32> {
    let project = Project::empty();
    project
        .write("a", format!("{a}\n"))
        .write("b", format!("{b}\n"))
        .write("rules.yaml", json!({ "compare": rules }).to_string());
    project.parity("compare --rules rules.yaml a b").code
}

#[test]
fn every_example_holds_in_both_orders() {
    for line in include_str!("../fixtures/normalise.jsonl").lines() {
        let example: Value = serde_json::from_str(line).unwrap();
        let a = example["a"].as_str().unwrap();
        let b = example["b"].as_str().unwrap();
        let rules = example.get("compare").cloned().unwrap_or(json!({}));
        let code = Some(if example["same"] == true { 0 } else { 1 });
        assert_eq!([compare(a, b, &rules), compare(b, a, &rules)], [code, code], "{line}");
    }
}
