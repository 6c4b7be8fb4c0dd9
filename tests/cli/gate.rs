//! The gate on this repository's own games, and what `run`, `list` and `show` select and print.

use crate::support::{Project, mistakes};

const THREE_CASES: &str = "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3] } }]";

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn the_example_games_agree_in_three_languages_until_swift_is_edited() {
    let project = Project::examples();
    let ran = project.run("").exits(0).says("building swift").says("Parity holds: 1,137 cases");
    assert_eq!(ran.json["engines"], serde_json::json!(["rust", "swift", "node"]));
    project.run("vectors").exits(0).never_says("building");

    for mistake in mistakes("rooms").iter().filter(|mistake| mistake["engine"] == "swift") {
        project.plant("rooms", mistake["name"].as_str().unwrap());
    }
    let failures = project.run("games").exits(1).says("building swift").failures();
    assert!(failures.iter().all(|failure| failure.ends_with(" differ swift")), "{failures:?}");
}

#[test]
fn each_integer_mistake_is_caught_with_its_port_named() {
    let planted: Vec<_> = mistakes("rooms")
        .into_iter()
        .filter(|mistake| mistake["caught"] == true && mistake["engine"] == "node")
        .collect();
    assert!(planted.len() >= 5);
    for mistake in planted {
        let project = Project::examples();
        project.plant("rooms", mistake["name"].as_str().unwrap());
        let failures = project.run("games boards --without swift").exits(1).says("left out: swift").failures();
        assert!(failures.iter().all(|failure| failure.ends_with(" node")), "{}: {failures:?}", mistake["name"]);
    }
}

#[test]
fn one_character_is_named_by_case_engine_line_and_column() {
    let right = "echo first; echo \"é $1 ok\"";
    let project = Project::shell(
        &[("a", right), ("b", "echo first; echo \"é $1 ok\" | sed 's/2 ok/2 oK/'"), ("c", right)],
        THREE_CASES,
    );
    project.run("").exits(1).fails_on(&["s/n2 differ b"]).says("b differs from a at line 2, column 6");
}

#[test]
fn the_baseline_is_expect_then_the_golden_then_the_reference_then_the_largest_group() {
    let project = Project::shell(
        &[("a", "echo 1"), ("b", "echo 2"), ("c", "echo 2"), ("d", "echo 3")],
        "cases: [{ name: x, input: { n: 0 } }]",
    );
    project.run("--engine a --engine b").exits(1).fails_on(&["s/x differ b"]);
    project.run("").exits(1).fails_on(&["s/x differ a,d"]);
    project.append("parity.yaml", "reference: d\n").run("").exits(1).fails_on(&["s/x differ a,b,c"]);
    project.parity("bless --from a").exits(0);
    project.run("").exits(1).fails_on(&["s/x differ b,c,d"]);
    project.edit("suites/s.yaml", "name: x,", "name: x, expect: [2],").run("").exits(1).fails_on(&["s/x differ a,d"]);
}

#[test]
fn a_filter_is_a_suite_a_folder_a_case_or_a_glob() {
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], THREE_CASES);
    project
        .write("suites/deep/one.yaml", THREE_CASES)
        .write("suites/deep/two.yml", THREE_CASES)
        .write("suites/sun.yaml", THREE_CASES);
    let listed = |filters: &str| project.parity(&format!("list {filters}")).exits(0).stdout.replace('\n', " ");
    assert_eq!(listed("s"), "s/n1 s/n2 s/n3 ");
    assert_eq!(listed("deep/"), "deep/one/n1 deep/one/n2 deep/one/n3 deep/two/n1 deep/two/n2 deep/two/n3 ");
    assert_eq!(listed("sun/n3 s/n2"), "s/n2 sun/n3 ");
    assert_eq!(listed("'*/n1'"), "deep/one/n1 deep/two/n1 s/n1 sun/n1 ");
    assert_eq!(listed("'deep/t*'"), "deep/two/n1 deep/two/n2 deep/two/n3 ");
    project.run("s sunn").exits(2).says("`sunn` matches no case").says("did you mean `sun`?");
}

#[test]
fn a_run_with_nothing_to_compare_gives_no_verdict() {
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], THREE_CASES);
    project.run("--engine a").exits(2).says("nothing to be compared with");
    project.run("--without a --without b").exits(2).says("no engine is left");
    project.run("--engine bb").exits(2).says("did you mean `b`?");
    project.parity("bless").exits(0);
    project.run("--engine a").exits(0).says("left out: b");
}

#[test]
fn show_prints_one_engines_lines_and_nothing_else() {
    let project = Project::shell(&[("a", "echo \"{$1.125:.2} -0\"; echo noise >&2"), ("b", "exit 3")], THREE_CASES);
    assert_eq!(project.parity("show s/n2 --engine a").exits(0).all(), "2.12 0\n");
    assert_eq!(project.parity("show s/n2 --engine a --raw --set n=7").exits(0).all(), "{7.125:.2} -0\n");
    project.parity("show s/n2 --engine b").exits(1);
    project.parity("show s --engine a").exits(2).says("more than one case");
}

#[test]
fn the_project_is_found_above_the_current_folder_and_reports_go_where_the_user_is() {
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], THREE_CASES);
    crate::support::Ran::of(project.command("run --json here.json").current_dir(project.path("suites"))).exits(0);
    assert_eq!(project.json("suites/here.json")["exit"], 0);
    let elsewhere = Project::empty();
    elsewhere.parity("run").exits(2).says("there is no parity.yaml");
    elsewhere.run(&format!("-C {}", project.path("").display())).exits(0);
}

#[test]
fn colour_and_the_progress_bar_are_for_a_terminal_alone() {
    let project = Project::shell(&[("a", "sleep 0.1; echo $1"), ("b", "echo $1")], THREE_CASES);
    assert!(!project.parity("run").exits(0).all().contains('\x1b'));
    let on_terminal = |no_color: &str| {
        let mut python = std::process::Command::new("python3");
        python
            .args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", crate::support::PARITY, "run"])
            .current_dir(project.path(""));
        crate::support::Ran::of(
            python.env("TERM", "xterm").env("NO_COLOR", no_color).stdin(std::process::Stdio::null()),
        )
    };
    on_terminal("").says("/3 cases").says("\x1b[32;1mParity holds:");
    on_terminal("1").says("Parity holds:").never_says("\x1b[32");
}

#[test]
fn a_misspelt_set_is_pointed_out() {
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], THREE_CASES);
    project.run("--set m=1").exits(2).says("`--set m` reaches no engine");
    Project::node(&[("a", "out.line('1')"), ("b", "out.line('1')")], THREE_CASES)
        .run("--set m=1")
        .exits(0)
        .says("no selected case has an input `m`");
    project.run("--set n=1").exits(0).never_says("no selected case");
}
