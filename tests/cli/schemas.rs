//! The JSON Schemas, checked by a validator that isn't ours, and against what parity itself accepts.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, REPOSITORY, Ran};

fn validate(kind: &str, files: &[PathBuf]) -> Ran {
    let schema = format!("docs/schemas/{kind}.schema.json");
    Ran::of(Command::new("node").args(["tests/cli/support/validate.mjs", &schema]).args(files).current_dir(REPOSITORY))
}

#[test]
fn the_committed_schemas_are_current() {
    for kind in ["parity", "suite"] {
        let file = format!("docs/schemas/{kind}.schema.json");
        let committed = std::fs::read_to_string(format!("{REPOSITORY}/{file}")).unwrap();
        let generated = Project::empty().parity(&format!("schema {kind}")).exits(0).stdout;
        assert!(committed == generated, "run `cargo run -q -- schema {kind} > {file}`");
    }
}

#[test]
fn the_schemas_accept_this_repositorys_files_and_those_that_parity_writes() {
    let started = Project::empty();
    started.parity("init node python rust swift").exits(0);
    started.parity("new x").exits(0);
    let projects = [REPOSITORY.into(), PathBuf::from(REPOSITORY).join("examples/geohash"), started.path("")];
    validate("parity", &projects.each_ref().map(|project| project.join("parity.yaml"))).exits(0);
    let files = projects.iter().flat_map(|project| walkdir::WalkDir::new(project.join("suites")));
    let suites = files.map(|entry| entry.unwrap().into_path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    let suites: Vec<PathBuf> = suites.collect();
    assert!(suites.len() > 10);
    validate("suite", &suites).exits(0);
}

#[test]
fn the_schemas_refuse_a_misspelt_key_at_any_depth() {
    let configs = ["{ engines: { a: { serve: a } }, referense: a }", "engines: { a: { serve: a, biuld: a } }"];
    let suites = [
        "{ cases: [{ name: a }], goldn: true }",
        "cases: [{ name: a, inptu: {} }]",
        "cases: [{ name: a, rows: { file: a.csv, colums: [a] } }]",
        "cases: [{ name: a, matrix: { n: { from: 1, to: 2, stpe: 1 } } }]",
        "{ cases: [{ name: a }], compare: { rules: [{ tolerance: { absolute: 1 } }] } }",
    ];
    let project = Project::empty();
    for (kind, texts) in [("parity", &configs[..]), ("suite", &suites[..])] {
        let write = |(at, text)| project.write(&format!("{at}.yaml"), text).path(&format!("{at}.yaml"));
        let files: Vec<PathBuf> = texts.iter().enumerate().map(write).collect();
        let refused = validate(kind, &files).exits(1).stdout;
        assert_eq!(refused.matches("must NOT have additional properties").count(), texts.len(), "{refused}");
    }
}

/// The name of every property, at any depth of `schema`.
fn keys(schema: &Value) -> Vec<String> {
    if let Some(choices) = schema.as_array() {
        return choices.iter().flat_map(keys).collect();
    }
    let Some(parts) = schema.as_object() else { return Vec::new() };
    let own = parts.get("properties").and_then(Value::as_object).into_iter().flat_map(|keys| keys.keys().cloned());
    own.chain(parts.values().flat_map(keys)).collect()
}

#[test]
fn every_key_is_in_the_docs() {
    let read = |page| std::fs::read_to_string(format!("{REPOSITORY}/docs/{page}.md")).unwrap();
    let pages = ["files", "engines", "suites", "normalisation", "fields", "fuzzing", "libraries"].map(read).concat();
    for kind in ["parity", "suite"] {
        let keys = keys(&serde_json::from_str(&Project::empty().parity(&format!("schema {kind}")).stdout).unwrap());
        assert!(keys.contains(&"ulps".into()));
        for key in keys {
            assert!(pages.contains(&format!("`{key}`")) || pages.contains(&format!("{key}: ")), "no word of `{key}`");
        }
    }
}

/// Those of `texts` that the schema refuses.
fn refused_by_schema<'a>(kind: &str, texts: &'a [String]) -> Vec<&'a String> {
    let folder = Project::empty();
    let write = |(at, text)| folder.write(&format!("{at}.yaml"), text).path(&format!("{at}.yaml"));
    let files: Vec<PathBuf> = texts.iter().enumerate().map(write).collect();
    let ran = validate(kind, &files);
    assert_eq!(ran.stderr, "");
    let is_refused = |file: &PathBuf| ran.stdout.contains(&format!("{}: ", file.display()));
    texts.iter().zip(&files).filter(|(_, file)| is_refused(file)).map(|(text, _)| text).collect()
}

#[test]
fn an_engine_with_no_kind_or_two_is_flagged() {
    let kinds =
        ["linked: a", "serve: a", "exec: a", "batch: a, stdin: a", "javascript: a, call: a", "python: a, call: a"];
    let config = |keys: &str| format!("engines: {{ a: {{ {keys} }} }}");
    assert_eq!(refused_by_schema("parity", &kinds.map(config)), [""; 0]);

    let mut wrong = ["", "build: make", "serve: ", "exec: ", "batch: a", "python: a"].map(config).to_vec();
    wrong.extend(["engines: { a: }", "engines: {}", "engines:"].map(String::from));
    for (at, one) in kinds.iter().enumerate() {
        let second_keys = kinds[at + 1..].iter().map(|other| other.split(',').next().unwrap());
        wrong.extend(second_keys.map(|other| config(&format!("{one}, {other}"))));
    }
    assert_eq!(refused_by_schema("parity", &wrong), Vec::from_iter(&wrong));
    for text in &wrong {
        Project::new(text, "cases: [{ name: a }]").parity("list").exits(2);
    }
}

/// What users write in place of a value. The first is a key with nothing after it.
const FORMS: [&str; 13] =
    ["", "null", "7", "0.5", "true", "'7'", "'true'", "a", "[]", "{}", "[7, true, null]", "[[7]]", "{ a: 7 }"];

/// The JSON pointer of `value` and of everything in it.
fn pointers(value: &Value, own: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let mut found: Vec<_> = children.iter().flat_map(|(key, child)| pointers(child, format!("{own}/{key}"))).collect();
    found.push(own);
    found
}

/// Each sample as YAML, with each of [`FORMS`] in each place. Places that the samples share are tried once.
fn variants(samples: &[Value]) -> Vec<String> {
    let mut tried = std::collections::BTreeSet::new();
    let mut texts = Vec::new();
    for sample in samples {
        for pointer in pointers(sample, String::new()).into_iter().filter(|pointer| tried.insert(pointer.clone())) {
            let mut marked = sample.clone();
            *marked.pointer_mut(&pointer).unwrap() = "HERE".into();
            texts.extend(FORMS.map(|form| marked.to_string().replace("\"HERE\"", &format!(" {form} "))));
        }
    }
    texts
}

/// `samples` use every key of the schema. `file` is where parity reads that kind from.
fn check_against_parity(kind: &str, file: &str, samples: &[Value]) {
    let config = "engines: { a: { exec: a }, 7: { exec: a }, true: { exec: a }, null: { exec: a } }";
    let project = Project::new(config, "cases: [{ name: a }, { name: 7 }]");
    project.write("suites/t.csv", "n\n1\n").write("suites/t.json", r#"{ "a": [{ "n": 1 }] }"#).write("suites/7", "");
    let schema = serde_json::from_str(&project.parity(&format!("schema {kind}")).stdout).unwrap();
    let all_samples = Value::from(samples).to_string();
    // The rules are the same in both files.
    let config_keys = keys(&serde_json::from_str(&project.parity("schema parity").stdout).unwrap());
    for key in keys(&schema).into_iter().filter(|key| kind == "parity" || !config_keys.contains(key)) {
        assert!(all_samples.contains(&format!("\"{key}\":")), "no sample has `{key}`");
    }
    for sample in samples {
        project.write(file, sample.to_string()).parity("list s").exits(0);
    }

    let texts = variants(samples);
    let mut refused = refused_by_schema(kind, &texts);
    assert!(refused.len() > texts.len() / 4, "the schema refuses only {} of {}", refused.len(), texts.len());
    // Wherever a command is given as `null`, it was left out by mistake.
    let kind_is_null = regex::Regex::new(r#""(linked|serve|exec|batch|javascript|python)": (null)? "#).unwrap();
    refused.retain(|text| !kind_is_null.is_match(text));
    refused.retain(|text| project.write(file, text).parity("list s").code == Some(0));
    assert!(refused.is_empty(), "parity accepts these, and the schema doesn't:\n{refused:#?}");
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn the_schema_accepts_every_form_of_parity_yaml_that_parity_does() {
    let engine = |name: &str, keys: Value| json!({ "engines": { name: keys } });
    let rule = |rule: Value| json!({ "engines": { "a": { "exec": "a" } }, "compare": { "rules": [rule] } });
    let samples = [
        json!({
            "engines": { "a": { "exec": "a" }, "7": { "exec": { "s": ["a"] }, "prints_to": "a" } },
            "reference": "a",
            "known_failures": [{ "case": "s/a", "engine": ["7"], "reason": "a", "error": true }],
            "compare": { "negative_zero": "keep", "exact_numbers": false, "last_newline": "keep" }
        }),
        engine("b", json!({ "exec": "a", "stdin": "a", "trace": "a", "outputs": "a", "cwd": ".", "timeout": "1s" })),
        engine("c", json!({ "serve": "a", "build": ["a"], "sources": "a", "depends": "a", "version": "a" })),
        engine("d", json!({ "linked": "a", "env": { "A": "a" } })),
        engine("e", json!({ "batch": "a", "stdin": { "s": "a" } })),
        engine("file", json!({ "exec": "a", "stdin_file": "a" })),
        engine("f", json!({ "python": "a", "call": { "s": "a" } })),
        engine(
            "g",
            json!({ "javascript": "a", "call": "a", "runtimes": ["bun", { "name": "a", "browser": "a {url}" }] }),
        ),
        rule(json!({ "file": "a", "engines": "a", "match": "a", "ignore": true })),
        rule(json!({ "replace": "a", "with": "b" })),
        rule(json!({ "columns": ["a"], "delimiter": ",", "field": "a", "round": 1 })),
        rule(json!({ "tolerance": { "abs": 0.1, "rel": 0.1, "ulps": 1, "wrap": 360, "as": "f32" } })),
        rule(json!({ "json": true })),
        rule(json!({ "numbers": "value" })),
        rule(json!({ "unordered": true })),
    ];
    check_against_parity("parity", "parity.yaml", &samples);
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn the_schema_accepts_every_form_of_a_suite_that_parity_does() {
    let case = |case: Value| json!({ "cases": [case] });
    let fuzz = |block: Value| json!({ "cases": [{ "name": "a", "input": { "n": 1, "text": "a" } }], "fuzz": block });
    let samples = [
        json!({
            "cases": [{ "name": "a", "input": { "n": 1 }, "expect": "a" }, { "name": "7" }],
            "op": "a", "engines": ["a", "7"], "golden": false, "manual": false, "timeout": 1, "allow_empty": true,
            "exit": { "a": 1 }, "defaults": { "n": 1 }, "compare": {},
            "known_failures": [{ "case": "a", "engine": "a" }]
        }),
        json!({ "cases": [{ "name": "a" }], "setup": "true", "refused": true }),
        case(json!({ "name": "a", "op": "a", "engines": ["a"], "timeout": 1, "allow_empty": true, "exit": 1 })),
        case(json!({ "name": "a", "expect_file": "7" })),
        case(json!({ "name": "a", "refused": "a" })),
        case(json!({ "name": "{stem}", "files": "7" })),
        case(json!({ "name": "{m} {n}", "matrix": { "m": [1], "n": { "from": 0, "to": 7, "step": 1 } } })),
        case(json!({ "name": "{row}", "rows": { "file": "t.json", "at": "a", "where": { "n": 1 } } })),
        case(json!({ "name": "{row}", "rows": {
            "file": "t.csv", "columns": ["m"], "comment": "#", "delimiter": ",", "quotes": false, "strings": ["m"]
        } })),
        fuzz(json!({ "n": { "from": 0, "to": 7, "step": 1 } })),
        fuzz(json!({ "n": { "min": 0, "max": 7 } })),
        fuzz(json!({ "text": { "length": { "from": 0, "to": 7 }, "characters": "a-z" } })),
    ];
    check_against_parity("suite", "suites/s.yaml", &samples);
}
