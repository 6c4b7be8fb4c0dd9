//! `parity diff`: its verdict, and how it shows lines.

use crate::support::Project;

const ONE: &str = "cases:\n  - { name: one, input: { n: 1 } }\n";

/// Engines `a`, `b`, ... that print these texts.
fn printing(texts: &[&str], suite: &str) -> Project {
    let names = ["a", "b", "c", "d"];
    let scripts = names.map(|name| format!("cat {name}.txt"));
    let engines: Vec<(&str, &str)> = names.into_iter().zip(&scripts).map(|(name, script)| (name, &**script)).collect();
    let project = Project::shell(&engines[..texts.len()], suite);
    names.iter().zip(texts).for_each(|(name, text)| _ = project.write(&format!("{name}.txt"), text));
    project
}

fn changes(project: &Project) -> Vec<String> {
    let stdout = project.parity("diff s/one").exits(1).stdout;
    let is_change = |line: &&str| (line.starts_with("  - ") || line.starts_with("  + ")) && line.contains(" | ");
    stdout.lines().filter(is_change).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn one_missing_event_is_one_change() {
    let project = printing(&["start\nbounce 1\nbounce 2\nbounce 3\nend\n", "start\nbounce 1\nbounce 3\nend\n"], ONE);
    assert_eq!(changes(&project), ["- 3 | bounce 2"]);
    project.parity("diff s/one").says(": 1 line missing");
}

#[test]
fn lines_that_differ_only_in_numbers_are_paired_across_an_extra_one() {
    let project = printing(&["post 1.5\nnet 2.5\n", "gloves 1.1\npost 1.6\nnet 2.9\n"], ONE);
    let expected = ["+ 1 | gloves 1.1", "- 1 | post 1.5", "+ 2 | post 1.6", "- 2 | net 2.5", "+ 3 | net 2.9"];
    assert_eq!(changes(&project), expected);
}

#[test]
fn lines_are_paired_in_order_unless_another_way_pairs_more_alike_ones() {
    let project = printing(&["a b\n  \nq-q\n", "a\tb\n\nq_q\n"], ONE);
    project.parity("diff s/one").exits(1).says(": 3 lines changed").never_says("missing");
}

#[test]
fn a_long_line_says_when_it_differs_in_what_is_cut_off() {
    let line = |first: &str, last: &str| format!("{first} {}{last}\n", "and ".repeat(300));
    let diff = |other: String| printing(&[&line("cat", "lion"), &other], ONE).parity("diff s/one").exits(1);
    diff(line("dog", "tiger")).says("[more differs]");
    diff(line("hamster", "lion")).never_says("[more differs]");
}

#[test]
fn what_the_comparison_excuses_is_no_change() {
    let rules = "compare: { rules: [{ match: ^took, ignore: true }, { match: ^moon, tolerance: { abs: 0.01 } }] }\n";
    let exact = "tie {0.125:.2}\nlost\ntook 1\nmoon 1.001\nzero 0.0\ntie {0.125:.2}\nmoon 2.0\n";
    let plain = "tie 0.13\ntook 2\nmoon 1.002\nzero -0.0\ntook 3\ntie 0.13\nmoon 2.5\n";
    let expected = ["- 2 | lost", "- 7 | moon 2.0", "+ 7 | moon 2.5"];
    assert_eq!(changes(&printing(&[exact, plain], &format!("{ONE}{rules}"))), expected);
}

#[test]
fn a_third_engine_witnesses_for_two_plain_ones() {
    let project = printing(&["x\nlost\ntie 0.12\n", "x\ntie 0.13\n", "x\nlost\ntie {0.125:.2}\n"], ONE);
    assert_eq!(changes(&project), ["- 2 | lost"]);
}

#[test]
fn a_witnessed_tie_is_not_marked_in_a_line_that_differs_elsewhere() {
    assert_eq!(changes(&printing(&["{0.125:.2} up\n", "0.13 down\n"], ONE)), ["- 1 | 0.12 up", "+ 1 | 0.12 down"]);
}

#[test]
fn a_tie_that_another_exact_number_denies_is_a_change() {
    let project = printing(&["{0.125:.2}\n", "0.13\n", "{0.121:.2}\n"], ONE);
    assert_eq!(changes(&project), ["- 1 | 0.12", "+ 1 | 0.13"]);
}

#[test]
fn invisible_characters_are_made_visible() {
    let project = printing(&["a\nb\nc d\ne\nf\n", "a \nb\r\nc\u{a0}d\n\x1b[2Je\nf"], ONE);
    let ran = project.parity("diff s/one").exits(1).says("1 | a·").says(r"2 | b\r").says(r"3 | c\u{a0}d");
    ran.says(r"4 | \x1b[2Je").says("5 | f[no newline]").says("hint[invisible]:").never_says("\x1b");
}

#[test]
fn the_exact_values_behind_a_number_are_shown_even_against_a_golden() {
    let project = printing(&["x {0.1:.17}\n"; 2], ONE);
    project.parity("bless --from a").exits(0);
    project.write("b.txt", "x {0.10000000000000003:.17}\n");
    let ran = project.parity("diff s/one").exits(1).says("b differs from golden");
    ran.says("exact: a 0.1, b 0.10000000000000003, gap 2 ulps");
}

#[test]
fn long_lines_fit_eighty_columns_and_keep_their_difference() {
    let line = |middle: &str| format!("{}{middle} {}\n", "wide 漢字 ".repeat(500), "0123456789".repeat(500));
    let project = printing(&[&line("left"), &line("a longer right")], ONE);
    project.edit("suites/s.yaml", "n: 1", &format!("n: 1, link: {}", "x".repeat(200)));
    let ran = project.parity("diff s/one").exits(1);
    assert!(ran.stdout.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80), "{}", ran.stdout);
    assert!(ran.stdout.lines().count() < 40, "{}", ran.stdout);
    assert_eq!(ran.stdout.matches('^').count(), "left".len() + "a longer right".len(), "{}", ran.stdout);
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn huge_outputs_are_aligned_in_little_memory() {
    let lines = |skipped: &str| {
        format!("awk 'BEGIN {{ for (i = 1; i <= 300000; i++) if ({skipped}) printf \"%0200d\\n\", i }}'")
    };
    let project = Project::shell(&[("a", &lines("1")), ("b", &lines("i != 7 && i != 299000"))], ONE);
    let (ran, mebibytes) = project.measured("diff s/one");
    ran.exits(1).says(": 2 lines missing").says("- 299000 |");
    assert!(mebibytes < 50, "{mebibytes} MiB for two outputs of 57 MiB");
}

#[test]
fn outputs_with_nothing_in_common_give_a_short_report() {
    let project = Project::shell(&[("a", "seq 50000"), ("b", "seq 50001 100000")], ONE);
    let ran = project.parity("diff s/one").exits(1).says("200 lines changed, and more").says("more changes follow");
    assert!(ran.stdout.lines().count() < 50, "{}", ran.stdout);
}

#[test]
fn its_verdict_is_the_gates() {
    let known = |engine| format!("{ONE}known_failures: [{{ case: one, engine: {engine} }}]\n");
    let expect = "cases: [{ name: one, input: { n: 1 }, expect: [y] }]";
    for (texts, suite, code, word) in [
        (&["x\n", "x\n"][..], ONE, 0, "PASS"),
        (&["x\n", "x\n"], expect, 1, "a, b differ from expect"),
        (&["x\n", "x\n", "y\n"], &known("c"), 0, "KNOWN"),
        (&["x\n", "x\n", "x\n"], &known("c"), 1, "FIXED"),
        (&["x\n", "x\n"], &format!("{ONE}golden: true"), 1, "UNRECORDED"),
        (&["", ""], ONE, 1, "printed nothing to compare"),
        (&["x\n"], ONE, 2, "nothing to be compared with"),
    ] {
        let project = printing(texts, suite);
        project.parity("diff s/one --json diff.json").exits(code).says(word);
        assert_eq!(project.json("diff.json"), project.run("s/one").exits(code).json, "{word}");
    }
}

#[test]
fn a_crash_is_shown_beside_the_difference_of_the_others() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 5"), ("c", "echo broken >&2; exit 3")], ONE);
    project.parity("diff s/one").exits(1).says("failed c").says("| broken").says("+ 1 | 5");
}

#[test]
fn an_engine_that_fails_on_closing_fails_the_case() {
    let project = Project::node(
        &[("a", "out.line('x')"), ("b", "out.line('x'); process.on('exit', () => process.exit(3))")],
        ONE,
    );
    project.parity("diff s/one").exits(1).says("ERROR after the last case");
}

#[test]
fn set_tries_another_input_without_the_golden_or_expect() {
    let suite = "cases: [{ name: one, input: { n: 1 }, expect: [1] }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $(($1 % 5))")], suite);
    project.parity("bless").exits(0);
    project.parity("diff s/one --set n=2").exits(0);
    project.parity("diff s/one --set n=7").exits(1);
}

#[test]
fn it_takes_exactly_one_case() {
    let project = printing(&["x\n"; 2], "cases: [{ name: 'c{n}', matrix: { n: [1, 2] } }]");
    project.parity("diff s").exits(2).says("such as `s/c1`");
    project.parity("diff s/c3").exits(2);
}

#[test]
fn diff_run_and_compare_give_the_same_hint() {
    let project = printing(&["speed 28.3\n", "speed 28,3\n"], ONE);
    for command in ["diff s/one", "run", "compare a.txt b.txt"] {
        project.parity(command).exits(1).says("hint[decimal-comma]:");
    }
    project.write("b.txt", "goal\n").parity("diff s/one").exits(1).never_says("hint[");
}

#[test]
fn five_hundred_and_sixty_three_failures_fit_on_two_screens() {
    let project = Project::examples();
    project.plant("rooms", "floor for truncation");
    let ran = project.parity("run solutions --engine node").exits(1).says("563 of 563 cases failed");
    assert!(ran.stdout.lines().count() < 100, "{}", ran.stdout);
    project.parity(&ran.suggestions()[0]).exits(1).says("node differs from");
}

#[test]
fn a_name_without_its_suite_is_pointed_to_its_id() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 1")], "cases: [{ name: car, input: { n: 1 } }]");
    project.parity("diff car").exits(2).says("did you mean `s/car`?");
}

#[test]
fn show_says_when_the_trace_that_was_asked_for_is_missing() {
    let project = Project::new(
        "engines: { plain: { exec: echo 1 }, traced: { exec: echo 1, trace: echo step=1 } }",
        "cases: [{ name: c }]",
    );
    let ran = project.parity("show s/c --engine plain --trace").exits(0).says("needs a `trace:` command");
    assert_eq!(ran.stdout, "1\n");
    project.parity("show s/c --engine traced --trace").exits(0).says("step=1").never_says("needs");
}
