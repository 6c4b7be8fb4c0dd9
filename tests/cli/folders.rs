//! Outputs and folders, file by file.

use crate::support::Project;

/// Two engines whose scripts start in their own `{tmp}`.
fn writing(one: &str, other: &str, suite: &str) -> Project {
    let engines = ["a", "b"].map(|name| format!("  {name}: {{ exec: 'sh {name}.sh {{tmp}}', outputs: '{{tmp}}' }}\n"));
    let project = Project::new(&format!("engines:\n{}", engines.concat()), &format!("cases: [{{ name: c }}]\n{suite}"));
    project.write("a.sh", format!("cd $1; {one}")).write("b.sh", format!("cd $1; {other}"));
    project
}

fn fixture(name: &str) -> Project {
    let project = Project::empty();
    project.copy(&format!("tests/fixtures/{name}"), "");
    project
}

#[test]
fn text_cannot_pass_for_a_file_or_move_between_files() {
    writing("echo 1 > x; echo 2 > y", "printf '1\\n==> y <==\\n2\\n' > x", "")
        .run("")
        .exits(1)
        .says("y is missing from b");
    writing("echo 1 > x; : > y", ": > x; echo 1 > y", "")
        .run("")
        .exits(1)
        .says("in x at line 1")
        .says("in y at line 1");
    writing("echo 1 > x", "echo 1 > x; : > .empty", "").run("").exits(1).says("b has an extra file, .empty");
}

#[test]
fn no_rule_applies_to_a_binary_file_and_its_golden_keeps_every_byte() {
    let bytes = |middle: &str| format!(r"printf '\000\377 {middle} {{1.25:.1}}\r\n\n' > x.bin");
    let project = writing(&bytes("-0"), &bytes("-0"), "compare: { rules: [{ tolerance: { abs: 9 } }] }");
    project.parity("bless").exits(0);
    project.run("--engine b").exits(0);
    for middle in ["0", "-0.0"] {
        let ran = project.write("b.sh", format!("cd $1; {}", bytes(middle))).parity("diff s/c --engine b").exits(1);
        assert!(ran.says("b differs from golden in x.bin at byte offset").stdout.lines().count() < 24);
    }
}

#[test]
fn long_binary_stdout_gets_an_offset_too() {
    let print =
        |byte: &str| format!(r"head -c 9000 /dev/zero | tr '\0' '\377' | sed 's/^/\x01/'; printf {byte}; : > x");
    writing(&print("a"), &print("b"), "").run("").exits(1).says("b differs from a at byte offset 9001");
}

#[test]
fn a_rule_with_file_applies_to_those_files_alone() {
    let write = |near: &str, far: &str| format!("mkdir d; echo {near} > d/x.csv; echo {far} > x.txt; echo {far}");
    let rules = "compare: { rules: [{ file: '*.csv', tolerance: { abs: 1 } }, { file: logs, ignore: true }] }";
    let project = writing(&write("1.5", "1.5"), &(write("1.6", "1.5") + "; mkdir logs; date > logs/a"), rules);
    project.run("").exits(0).says("1 file dropped by ignore in logs");
    let ran = writing(&write("1.5", "1.5"), &write("1.5", "1.6"), rules).run("").exits(1);
    assert_eq!(ran.cases()[0]["differences"].as_array().unwrap().len(), 2);
}

#[test]
fn the_path_of_tmp_reads_as_tmp_wherever_it_is_printed() {
    let script = "echo in $1/x; head -c 131070 /dev/zero | tr '\\0' a > x; pwd -P >> x";
    let project = writing(script, script, "");
    project.edit("suites/s.yaml", "name: c", "name: c, expect: ['in {tmp}/x']").run("").exits(0);
    assert!(project.parity("show s/c --engine a").exits(0).stdout.ends_with("aa{tmp}\n"));
    project.write("b.sh", format!("cd $1; {}", script.replace("$1/x", "$1/y"))).run("").exits(1).says("in {tmp}/y");
}

#[test]
fn prints_to_stands_in_for_stdout() {
    for path in ["{tmp}/out.txt", "out.txt"] {
        let config =
            format!("engines:\n  a: {{ exec: echo 1 }}\n  b: {{ exec: 'sh b.sh {path}', prints_to: '{path}' }}");
        let project = Project::new(&config, "cases: [{ name: c }]");
        project.write("b.sh", "echo working; echo 1 > $1").run("").exits(0);
        project.write("b.sh", "echo 1; echo 2 > $1").run("").exits(1).says("b differs from a at line 1");
        project
            .write("out.txt", "1\n")
            .write("b.sh", "echo 1")
            .run("")
            .exits(1)
            .says("wrote no file that matches `out.txt`");
    }
    let project = Project::new("engines: { a: { serve: x, prints_to: y } }", "cases: [{ name: c }]");
    project.run("").exits(2).says("`prints_to`, which is for `exec`");
}

#[test]
fn expect_and_rules_may_spell_files_with_headings() {
    let project = writing("echo done; echo 1 > x", "echo done; echo 1 > x", "");
    project.edit("suites/s.yaml", "name: c", "name: c, expect: [done, '==> x <==', '1']").run("").exits(0);
    project.edit("suites/s.yaml", "'1'", "'2'").run("").exits(1).says("from expect in x at line 1");
    for rule in ["{ replace: '==> out-[ab]', with: '==> out' }", "{ match: '^==>', ignore: true }"] {
        let project = writing("echo 1 > out-a", "echo 1 > out-b", &format!("compare: {{ rules: [{rule}] }}"));
        project.parity("bless").exits(0);
        project.run("").exits(0);
        project.write("b.sh", "echo 2 > $1/out-b").run("--engine b").exits(1);
    }
}

#[test]
fn compare_takes_folders_and_sums_up_a_long_list() {
    let project = Project::empty();
    for number in 0..150 {
        for folder in ["a", "b", "c"] {
            project.write(&format!("{folder}/d/{number:03}.txt"), "same\n");
        }
    }
    project.parity("compare a b c").exits(0).says("3 folders of 150 files, 150 lines");
    project.write("a/d/007.txt", "same\nmore\n").write("c/.extra", "");
    project
        .parity("compare a b c")
        .exits(1)
        .says("a differs from b in d/007.txt at line 2")
        .says("c has an extra file, .extra");
    for number in 0..150 {
        project.write(&format!("b/d/{number:03}.txt"), "other\n");
    }
    assert!(project.parity("compare a b").exits(1).says("and 135 more files").stdout.lines().count() < 40);
    project.parity("compare a b/d/000.txt").exits(2).says("a is a folder, and b/d/000.txt is not");
    project.write("e/empty", "").write("f/empty", "").parity("compare e f").exits(1).says("hold nothing to compare");
}

#[test]
fn a_golden_of_format_1_with_files_or_json_still_passes_and_still_bites() {
    let project = fixture("golden-v1-outputs");
    project.run("").exits(0).says("5 cases");
    let goldens = || ["files", "json", "rewritten"].map(|suite| project.read(&format!("golden/{suite}.txt")));
    let recorded = goldens();
    project.parity("bless").exits(0);
    assert_eq!(goldens(), recorded);
    let script = project.read("engine.sh");
    for (old, new, failure, place) in [
        ("second", "2nd", "files/plain differ", "in b.txt at line 2"),
        (": > empty", ":", "files/plain differ", "empty is missing"),
        ("'\\001 -0 ", "'\\002 -0 ", "files/binary differ", "in c.bin at byte offset"),
        ("[3, 4]", "[3, 5]", "json/lines differ", "field a[1]"),
        ("\"pretty\": 1", "\"pretty\": 2", "json/pretty differ", "field pretty"),
        ("K\\u00f6ln", "Bonn", "rewritten/c differ", "Bonn"),
    ] {
        project.write("engine.sh", &script).edit("engine.sh", old, new);
        project.run("").exits(1).fails_on(&[&format!("{failure} sh")]).says(place);
    }
    // What only the new reading allows passes against the old record too.
    project.write("engine.sh", &script).edit("engine.sh", "\\u00e9", "é").edit("engine.sh", "'  \"pretty", "'\"pretty");
    project.run("").exits(0);
}

#[test]
fn a_golden_of_format_2_passes_and_bites() {
    let project = fixture("golden-v2");
    assert!(project.read("golden/all.txt").starts_with("parity golden 2\n"));
    project.run("").exits(0);
    project.edit("engine.sh", "2,7.5", "2,7.7").edit("engine.sh", "no newline", "no newline\\n");
    project.run("").exits(1).says("in t.csv at line 2, field x").says("in z.txt at line 1");
}

#[test]
fn a_golden_that_has_lost_a_rule_is_stale_without_the_engine_that_recorded_it() {
    let project = writing("echo 1 > x; echo took", "echo 1 > x", "compare: { rules: [{ match: took, ignore: true }] }");
    project.parity("bless").exits(0);
    project.edit("suites/s.yaml", "{ match: took, ignore: true }", "");
    project.run("--engine b").exits(1).fails_on(&["s/c stale"]).says("rules have changed");
    project.write("a.sh", "echo 1 > $1/x").run("").exits(0);
    project.parity("bless").exits(0);
    project.run("--engine b").exits(0);
}

#[test]
fn a_file_that_nothing_is_compared_with_is_no_pass() {
    let project = writing("echo done; echo 1 > x", "echo done; echo 1 > x", "");
    project.edit("suites/s.yaml", "name: c", "name: c, expect: [done]");
    project.run("--engine a").exits(1).says("there is no golden or second engine for x");
    project.parity("bless --from a").exits(0);
    project.run("--engine a").exits(0);
}
