//! A setting that would have no effect is exit 2, with its file, its line and its cause.

use std::os::unix::fs::symlink;

use crate::support::Project;

const SEEDS: &str = "cases: [{ name: '{seed}', matrix: { seed: [1, 2] } }]";

/// Two engines with the same `settings`, each of which is on a line of its own from line 3 on.
fn twins(settings: &[&str], suite: &str) -> Project {
    Project::new(&format!("engines:\n  a: &both\n    {}\n  b: *both\n", settings.join("\n    ")), suite)
}

#[test]
fn a_key_of_an_engine_that_would_do_nothing_is_refused() {
    for (setting, message) in [
        ("build: sh gen.sh v2; cp a b", "`;` won't work"),
        ("build: true&&false", "`&&` won't work"),
        ("build: echo 1>file", "`>` won't work"),
        ("build: echo $(date)", "`$(` won't work"),
        ("build: echo `date`", "won't work"),
        ("build: cc $CFLAGS a.c", "write `${CFLAGS}`"),
        ("build: [cd sub, make]", "`cd` won't work"),
        ("build: [cc, -o, x]", "write `[[cc, -o, x]]`"),
        ("build: [sh, gen.sh]", "write `[[sh, gen.sh]]`"),
        ("build: []", "there is no step"),
        ("build:", "there is no step"),
        ("version:", "the command is empty"),
        ("sources: []", "the list is empty"),
        ("sources: ['*.nothing']", "matches no file"),
        ("depends: []", "has `depends: []`, which is for `build`"),
        ("outputs:", "has no value"),
        ("outputs: []", "`outputs` is empty"),
        ("stdin: {}", "names no op"),
        ("stdin: { z: '{seed}' }", "has `stdin` for the op `z`, which it never runs"),
        ("trace: { z: echo }", "has `trace` for the op `z`"),
        ("env: { SEED: '{seed}' }", "`env` is the same for every case"),
        ("timeout:", "is no timeout"),
    ] {
        twins(&["exec: echo {seed}", setting], SEEDS).run("").exits(2).says(message).says("parity.yaml:4:");
    }
}

#[test]
fn every_step_of_a_list_runs() {
    let project = twins(&["build: [./gen.sh, 'cp a b']", "exec: cat b"], "cases: [{ name: c, expect: [new] }]");
    project.script("gen.sh", "echo new > a").write("b", "old\n").run("--engine a").exits(0);
}

#[test]
fn a_placeholder_that_would_reach_programs_as_text_is_refused() {
    for (command, message) in [
        ("[echo, '{frist name}']", "did you mean `{first name}`?"),
        ("[echo, '{first name}', '{family name}']", "`{family name}` has no input"),
        ("[echo, '{n}', '{weigth (kg)}']", "did you mean `{weight (kg)}`?"),
        ("[echo, '{{n}}']", "never gets the input `n`"),
        ("[echo, '{{ n }}']", "never gets the input `n`"),
        ("[echo, '{ n }']", "did you mean `{n}`?"),
        ("[echo, '{tmp}']", "hides the input `tmp`"),
        ("\"echo {n}\\necho again\"", "second line"),
    ] {
        let project = twins(&[&format!("exec: {command}")], "cases: [{ name: '{row}', rows: t.csv }]");
        project.write("suites/t.csv", "first name,weight (kg),n,tmp\nAda,50,1,20\nBo,60,2,37\n");
        project.run("").exits(2).says(message).says("parity.yaml:3:");
    }
    for (name, setting) in [("out", "build: 'true'"), ("sources", "sources: parity.yaml")] {
        let project = twins(&[&format!("exec: echo {{{name}}}"), setting], &SEEDS.replace("seed", name));
        project.run("").exits(2).says(&format!("hides the input `{name}`"));
    }
}

#[test]
fn an_input_that_was_meant_to_vary_the_call_and_reaches_no_engine_is_refused() {
    for (case, message) in [
        ("{ name: '{seeds}', matrix: { seeds: [1, 2] } }", "did you mean `seed`?"),
        ("{ name: '{seed}-{size}', matrix: { seed: [1, 2], size: [1, 2] } }", "`size` reaches no engine"),
        ("{ name: c, input: { sede: 2 } }", "did you mean `seed`?"),
        ("{ name: c, input: { start: 2 } }", "the same as the one on line 3"),
        ("{ name: '{row}', rows: other.csv }", "all of these 2 cases would be the same"),
        ("{ name: '{row}', rows: misspelt.csv }", "the column `Seeds` reaches no engine"),
        ("{ name: '{stem}', files: '*.csv' }", "`path` reaches no engine"),
        ("{ name: c, op: '{kind}' }", "`{kind}` has no input"),
        ("{ name: c, op: other }", "the op reaches no engine"),
        ("{ name: '{kind}', op: '{kind}', matrix: { kind: [x, y] } }", "`kind` reaches no engine"),
        ("{ name: '{seed}', op: 'op{seed}', matrix: { seed: [2, 3] } }", "the op reaches no engine"),
        ("{ name: c, input: { seed: 2, expect: [3] } }", "move it out of `input`"),
        ("{ name: '{seed}', input: { seed: 5 }, matrix: { seed: [2, 3] } }", "`seed` under `input` has no effect"),
        ("{ name: '{row}', rows: misspelt.jsonl }", "the column `Seed` reaches no engine"),
        ("{ name: c, engines: [a, a] }", "names `a` twice"),
        ("{ name: c, rows: { file: t.json, quotes: false } }", "has no `quotes`"),
    ] {
        let suite = format!("defaults: {{ seed: 1, level: 1 }}\ncases:\n- name: sound\n- {case}\n");
        let project = twins(&["exec: echo {seed} {level}"], &suite);
        project.write("suites/other.csv", "start\n1\n2\n").write("suites/misspelt.csv", "level,Seeds\n1,1\n2,2\n");
        project.write("suites/misspelt.jsonl", "{\"level\":1,\"seed\":2}\n{\"level\":2,\"Seed\":3}\n");
        project.write("suites/t.json", "[]").run("").exits(2).says(message).says("suites/s.yaml:4:");
    }
}

#[test]
fn other_keys_of_a_suite_that_would_do_nothing_are_refused() {
    for (setting, message) in [
        ("setup: []", "there is no step"),
        ("setup: sh a.sh; sh b.sh", "`;` won't work"),
        ("op:", "`op` is empty"),
        ("compare: { rules: [{ match: , ignore: true }] }", "the pattern is empty"),
    ] {
        twins(&["exec: echo {seed}"], &format!("{SEEDS}\n{setting}")).run("").exits(2).says(message).says("s.yaml:2:");
    }
    let misplaced = twins(&["exec: echo {seed}"], &format!("{SEEDS}\ndefaults: {{ golden: true }}"));
    misplaced.run("").exits(2).says("move it out of `defaults`");
    let project = twins(&["batch: cat", "stdin: '{seed}'"], &format!("{SEEDS}\nexit: 1"));
    project.run("").exits(2).says("`exit` is for `exec` engines").says("s.yaml:1:");
}

#[test]
fn an_engine_that_no_case_runs_is_refused() {
    let project = twins(&["exec: echo {seed}"], &format!("{SEEDS}\nengines: [a, b]"));
    project.append("parity.yaml", "  c: { exec: 'false' }").run("").exits(2).says("no case runs on the engine `c`");
    project.run("--without c").exits(0);
    project.write("suites/slow.yaml", format!("{SEEDS}\nmanual: true")).run("").exits(0);
}

#[test]
fn notes_and_programs_with_braces_keep_working() {
    let suite = "defaults: { level: 1 }
cases:
  - { name: one, input: { n: 1, note: the smallest } }
  - { name: '{row}', rows: t.csv }";
    for command in [
        "[awk, 'BEGIN {print ARGV[1] * 2} END {exit 0}', '{n}', '{level}']",
        r#"[node, -e, 'const { n } = {{ n: {n} }}; console.log({"a": n}, /a{2,3}/)']"#,
        "[bash, -c, 'n={n}; echo ${{n}} {a,b} {1..3}']",
        "\"printf '%s;%s|\\\\n' {n} a\\\\;b\\n  {level}\"",
    ] {
        let project = twins(&[&format!("exec: {}", command.replace("ARGV[1] * 2}", "ARGV[1] * 2; exit}"))], suite);
        project.write("suites/t.csv", "n,comment\n2,even\n3,odd\n").run("").exits(0).says("3 cases");
    }
}

#[test]
fn a_name_that_is_exactly_a_cases_is_no_glob() {
    let suite = "cases: [{ name: '{n}', matrix: { n: ['2*3', '2+3', '[1]', '1'] } }]\n";
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 2")], suite);
    assert_eq!(project.parity("list 's/2*3' 's/[1]'").exits(0).stdout, "s/2*3\ns/[1]\n");
    assert_eq!(project.parity("list 's/2?3'").exits(0).stdout, "s/2*3\ns/2+3\n");
    project.parity("bless --from a 's/2*3'").exits(0).says("1 added");
    std::fs::remove_dir_all(project.path("golden")).unwrap();
    project.append("suites/s.yaml", "known_failures: [{ case: '2*3', engine: b }]");
    project.append("parity.yaml", "known_failures: [{ case: 's/[1]', engine: b }]");
    project.run("").exits(1).fails_on(&["s/2*3 known b", "s/2+3 differ b", "s/[1] known b", "s/1 differ b"]);
}

#[test]
fn a_folder_that_is_not_checked_out_is_not_passed_over() {
    for link in ["suites/spec", "suites/spec.yaml", "golden", "golden/s.txt", "golden/spec"] {
        let project = twins(&["exec: echo {seed}"], SEEDS);
        std::fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
        symlink(project.path("spec/inside"), project.path(link)).unwrap();
        project.run("").exits(2).says("which doesn't exist").says("git submodule update");
    }
    let project = twins(&["exec: echo {seed}"], SEEDS);
    symlink("nowhere", project.path("suites/.#s.yaml")).unwrap();
    std::fs::create_dir(project.path("suites/spec")).unwrap();
    project.run("").exits(0);
    project
        .write(".gitmodules", "[submodule \"spec\"]\n\tpath = suites/spec\n")
        .run("")
        .exits(2)
        .says("isn't checked out");
}

#[test]
fn only_a_near_name_is_suggested() {
    let project = twins(&["exec: echo {seed}"], SEEDS);
    project.run("--engine '*'").exits(2).says("the choices are `a`, `b`").never_says("did you mean");
    project.append("suites/s.yaml", "\ncompare: { rules: [{ tolerance: { size: 1 } }] }");
    project.run("").exits(2).says("the choices are `abs`, `rel`").never_says("did you mean");
}

#[test]
fn a_variable_that_a_shell_script_sets_is_left_to_the_shell_or_refused() {
    let project = |script: &str| {
        let config = format!("engines: {{ a: {{ exec: [sh, -c, '{script}', '{{n}}', '{{n}}'] }} }}");
        crate::support::Project::new(&config, "cases: [{ name: c, input: { n: 1 }, expect: [1] }]")
    };
    for script in
        ["x=$0; echo ${x:-none}", "for x in $0; do echo ${x:-none}; done", "echo $0 | (read -r x; echo ${x:-none})"]
    {
        project(script).run("").exits(2).says("write `${{x:-none}}`").says("parity.yaml:1");
        project(&script.replace("${x:-none}", "${{x:-none}}")).run("").exits(0);
    }
    project("echo ${1:-none}").run("").exits(2).says("write `${{1:-none}}`");
    project("export PATH=\"/no where:${PATH}\"; x=${x:-$0}; echo $x").run("").exits(0);
    project("echo $0 | awk \"{{print}}\"").run("").exits(0);
}
