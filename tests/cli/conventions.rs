//! What any command-line tool is expected to have: help, a version, completions and schemas.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Project, REPOSITORY, Ran};

/// The commands that `parity --help` lists.
fn commands() -> Vec<String> {
    let help = Project::empty().parity("--help").exits(0).stdout;
    let lines = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line[2..].split(' ').next()).filter(|name| !matches!(*name, "" | "help"));
    let names: Vec<String> = names.map(Into::into).collect();
    assert!(names.contains(&"run".into()), "{help}");
    names
}

#[test]
fn every_command_has_help_with_an_example_and_a_place_in_the_docs() {
    let reference = std::fs::read_to_string(format!("{REPOSITORY}/docs/commands.md")).unwrap();
    for name in commands() {
        let help = Project::empty().parity(&format!("{name} --help")).exits(0).stdout;
        assert!(help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("parity {name}"))), "{help}");
        assert!(reference.contains(&format!("`parity {name}")), "docs/commands.md lacks {name}");
    }
}

#[test]
fn the_version_is_the_packages() {
    assert_eq!(Project::empty().parity("--version").exits(0).stdout, format!("parity {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn bad_usage_is_no_verdict() {
    Project::empty().parity("").exits(2).says("Usage");
    Project::empty().parity("blss").exits(2).says("bless");
    Project::empty().parity("run").exits(2).says("parity init");
}

#[test]
fn bash_completes_a_command_and_an_option() {
    let script = r#"source <(parity completions bash)
        complete_line() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _parity parity "${!#}"; echo "${COMPREPLY[@]}"; }
        complete_line parity ble
        complete_line parity bless --pr"#;
    assert_eq!(Ran::of(&mut Project::empty().bash(script)).exits(0).stdout, "bless\n--prune\n");
    Project::empty().parity("completions zsh").exits(0).says("#compdef parity");
    Project::empty().parity("completions fish").exits(0).says("complete -c parity");
}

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
    let configs = ["{ engines: { a: { serve: a } }, referense: a }", "engines: { a: { serv: a } }"];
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
    let Some(parts) = schema.as_object() else { return Vec::new() };
    let own = parts.get("properties").and_then(Value::as_object).into_iter().flat_map(|keys| keys.keys().cloned());
    own.chain(parts.values().flat_map(keys)).collect()
}

#[test]
fn every_key_is_in_the_docs() {
    let read = |page| std::fs::read_to_string(format!("{REPOSITORY}/docs/{page}.md")).unwrap_or_default();
    let pages = ["files", "normalisation", "fields", "fuzzing"].map(read).concat();
    for kind in ["parity", "suite"] {
        let keys = keys(&serde_json::from_str(&Project::empty().parity(&format!("schema {kind}")).stdout).unwrap());
        assert!(keys.contains(&"ulps".into()));
        for key in keys {
            assert!(pages.contains(&format!("`{key}`")) || pages.contains(&format!("{key}: ")), "no word of `{key}`");
        }
    }
}

#[test]
fn engines_named_before_and_after_the_command_all_count() {
    let engines = [("a", "echo 2"), ("b", "echo 1"), ("c", "echo 1"), ("d", "echo 1")];
    let project = Project::shell(&engines, "cases: [{ name: one, input: { n: 1 } }]");
    project.parity("--engine a run --engine b --engine c").exits(1).says("diff s/one --engine a --engine b --engine c");
    project.parity("--without a run --without b").exits(0).says("left out: a, b");
}
