//! What any command-line tool is expected to have: help, a version and completions.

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

#[test]
fn engines_named_before_and_after_the_command_all_count() {
    let engines = [("a", "echo 2"), ("b", "echo 1"), ("c", "echo 1"), ("d", "echo 1")];
    let project = Project::shell(&engines, "cases: [{ name: one, input: { n: 1 } }]");
    project.parity("--engine a run --engine b --engine c").exits(1).says("diff s/one --engine a --engine b --engine c");
    project.parity("--without a run --without b").exits(0).says("left out: a, b");
}
