//! `parity init`: a project that passes at once, and harms nothing.

use crate::support::{Project, Ran};

fn started(languages: &str) -> Project {
    let project = Project::empty();
    project.parity(&format!("init {languages}")).exits(0).suggests("run");
    project
}

fn files(project: &Project) -> Vec<std::path::PathBuf> {
    walkdir::WalkDir::new(project.path(""))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .collect()
}

#[test]
fn each_kit_names_its_licence_in_its_first_line() {
    let kits = std::fs::read_dir(format!("{}/adapters/kits", crate::support::REPOSITORY)).unwrap();
    for kit in kits.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&kit).unwrap();
        assert!(text.lines().next().unwrap().ends_with(env!("CARGO_PKG_LICENSE")), "{}", kit.display());
    }
}

#[test]
fn every_installed_language_passes_traces_alike_and_can_fail() {
    let project = started("");
    let engines = ["node", "python", "rust", "swift"];
    assert_eq!(project.run("").exits(0).json["engines"], serde_json::json!(engines));
    for engine in engines {
        let traced = project.parity(&format!("show savings/two-years --trace --engine {engine}")).exits(0);
        traced.says("step=2 balance=110.25 balance 110.25");
    }
    project.edit("adapters/python/engine.py", r#"account["years"] + 1"#, r#"min(account["years"], 9) + 1"#);
    project.run("").exits(1).fails_on(&["savings/ten-years differ python"]);
}

#[test]
fn one_language_is_enough() {
    started("javascript").run("").exits(0).says("1 engine");
}

#[test]
fn the_first_language_is_the_reference_and_a_repeat_counts_once() {
    let config = started("--lang python,node,js").read("parity.yaml");
    assert!(config.contains("reference: python\n") && config.contains("version: python3 --version\n"), "{config}");
    assert_eq!(config.matches("serve:").count(), 2);
}

#[test]
fn by_default_a_language_whose_tool_does_not_work_is_left_out() {
    let project = Project::empty();
    project.script("bin/node", "exit 0").script("bin/swiftc", "exit 1");
    Ran::of(project.command("init").env("PATH", project.path("bin"))).exits(0).says("node").never_says("swift");
}

#[test]
fn a_missing_tool_is_pointed_out() {
    let project = Project::empty();
    Ran::of(project.command("init").env("PATH", "")).exits(2).suggests("init node python");
    Ran::of(project.command("init swift").env("PATH", "")).exits(0).says("swiftc is not installed");
}

#[test]
fn an_unknown_language_lists_the_known_ones() {
    Project::empty().parity("init cobol").exits(2).says("node, python, rust, swift");
}

#[test]
fn it_makes_the_folder_that_is_named() {
    let project = Project::empty();
    project.parity("init node -C 'a b/c'").exits(0).suggests("run -C 'a b/c'");
    project.parity("run -C 'a b/c'").exits(0);
    assert!(!project.path("parity.yaml").exists());
}

#[test]
fn nothing_is_written_if_anything_is_in_the_way() {
    for name in ["parity.yaml", "adapters/node/parity-kit.mjs", "schemas/suite.schema.json", "adapters"] {
        let project = Project::empty();
        let before = files(project.write(name, "mine"));
        project.parity("init node").exits(2).says(&format!("{name} already exists"));
        assert_eq!((files(&project), project.read(name)), (before, "mine".into()));
    }
    let project = Project::empty();
    project.write("parity.yaml", "").write("suites/savings.yaml", "");
    project.parity("init node").exits(2).says("parity.yaml already exists (and suites/savings.yaml)");
}

#[test]
fn a_dangling_link_is_in_the_way_too() {
    let project = Project::empty();
    std::os::unix::fs::symlink("elsewhere.yaml", project.path("parity.yaml")).unwrap();
    project.parity("init node").exits(2);
    assert!(!project.path("elsewhere.yaml").exists());
}

#[test]
fn gitignore_gains_one_line_and_loses_none() {
    assert_eq!(started("node").read(".gitignore"), ".parity/\n");
    for (before, after) in [
        ("target\n", "target\n.parity/\n"),
        ("target", "target\n.parity/\n"),
        ("a\r\nb", "a\r\nb\r\n.parity/\r\n"),
        ("/.parity\nb", "/.parity\nb"),
        ("# .parity/\n", "# .parity/\n.parity/\n"),
    ] {
        let project = Project::empty();
        project.write(".gitignore", before).parity("init node").exits(0);
        assert_eq!(project.read(".gitignore"), after);
    }
}

#[test]
fn git_ignores_what_a_run_leaves_even_in_a_project_written_by_hand() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 2")], "cases: [{ name: one, input: { n: 1 } }]");
    project.parity("run").exits(1);
    assert!(project.path(".parity").exists());
    Ran::of(&mut project.bash("git init -q && git status --short")).exits(0).says("parity.yaml").never_says(".parity");
}

#[test]
fn each_yaml_file_points_at_its_schema() {
    let project = started("node");
    project.parity("new deep/er").exits(0);
    for (file, kind) in [("parity.yaml", "parity"), ("suites/savings.yaml", "suite"), ("suites/deep/er.yaml", "suite")]
    {
        let text = project.read(file);
        let link = text.lines().next().unwrap().strip_prefix("# yaml-language-server: $schema=").unwrap();
        let schema = std::fs::read_to_string(project.path(file).with_file_name(link)).unwrap();
        assert_eq!(schema, project.parity(&format!("schema {kind}")).stdout);
    }
}

#[test]
fn a_green_start_reports_no_normalisation() {
    let project = Project::empty();
    project.parity("init node python").exits(0);
    project.run("").exits(0).never_says("matched only by");
}
