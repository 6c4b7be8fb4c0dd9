//! A slip in a YAML file gets its own message and an excerpt, and touches no golden.

use super::mirror;

/// Checks the refusal of `text` as `file`, by `run` and by `bless`. The slip is on the last line.
#[track_caller]
fn refused(file: &str, text: &str, message: &str) {
    let project = mirror("cases: [{ name: old }]");
    project.parity("bless").exits(0);
    let golden = project.read("golden/s.txt");
    let (line, source) = (text.lines().count(), text.lines().last().unwrap().trim());
    for command in ["run", "bless --prune"] {
        project.write(file, text).parity(command).exits(2).says(message).says(&format!("{file}:{line}:")).says(source);
    }
    assert_eq!(project.read("golden/s.txt"), golden);
}

#[test]
fn a_slip_in_a_suite_is_named() {
    for (last_lines, message) in [
        ("\tinput: 1", "can't be indented with a tab"),
        ("  input:\n    a: 1\n\tb: 2", "can't be indented with a tab"),
        ("- name: {n}", "YAML reads an unquoted `{n}` as a map"),
        ("- { name: day-{n} }", "YAML reads an unquoted `{n}` as a map"),
        ("  expect: [{n}]", "YAML reads an unquoted `{n}` as a map"),
        ("  input: { x: {n} }", "YAML reads an unquoted `{n}` as a map"),
        ("- name: 'day-{n}'", "the placeholder `{n}` has no input"),
        ("- name: c", "the case name `s/c` is repeated"),
        ("- { name: d, matrix: { n: [1, 2] } }", "put placeholders in the name"),
        ("  input: { a: 1, a: 2 }", "the key `a` is repeated"),
        ("  name: d", "the key `name` is repeated"),
        ("  inptu: {}", "did you mean `input`?"),
        ("- input: {}", "the key `name` is missing"),
        ("  input: { aim:1 }", "put a space after its `:`"),
        ("  input: { aim: 1,5 }", "quote text that holds a comma"),
        ("  input: { text: hello, world, n: 1 }", "quote text that holds a comma"),
        ("  input:\n    colour: #fff", "`#` starts a comment"),
        ("  input: { rule: !important }", "`!` starts a tag"),
        ("  files: *.txt", "put a glob in quotes"),
        ("  expect: result: wide", "quote text that holds `: `"),
        ("  expect:\n  - result: wide", "text that holds `: ` needs quotes"),
        ("  input: 5", "expected a map"),
        ("  engines: a", "expected a list"),
        ("  engines: [b]", "has no engine `b`"),
        ("  exit: 256", "from 0 to 255"),
        ("  timeout: soon", "`soon` is no timeout"),
        ("  matrix: { n: { from: 1, to: 2, step: 0 } }", "can't be zero"),
        ("  matrix: { n: { from: 2027-02-29, to: 2028-01-01 } }", "neither a number nor a date"),
        ("golden: yes", "true or false"),
        ("---\ncases: []", "more than one YAML document"),
        ("compare: { rules: [{ match: '(', ignore: true }] }", "bad regular expression"),
        ("known_failures: [{ case: d, engine: a }]", "matches no case"),
    ] {
        refused("suites/s.yaml", &format!("# Café\ncases:\n- name: c\n{last_lines}\n"), message);
    }
}

#[test]
fn a_slip_in_parity_yaml_is_named() {
    for (last_lines, message) in [
        ("    serve: {out}", "YAML reads an unquoted `{out}` as a map"),
        ("    exec: {out} --fast", "YAML reads an unquoted `{out}` as a map"),
        ("    exec: {out}", "YAML reads an unquoted `{out}` as a map"),
        ("    exec: [{out}, x]", "YAML reads an unquoted `{out}` as a map"),
        ("    { exec: echo {n} }", "YAML reads an unquoted `{n}` as a map"),
        ("    exec: echo {n}", "the placeholder `{n}` has no input"),
        ("    exec: { other: pwd }", "has nothing for the op `s`"),
        ("    exec: echo 'x", "a quote that is never closed"),
        ("    exec: echo ${PARITY_UNSET}", "PARITY_UNSET is not set"),
        ("    exec: echo ${PARITY_UNSET:-a b}", "quote a default that holds a space"),
        ("    exec: pwd\n    env: { TMPDIR: '{tmp}' }", "`env` is the same for every case"),
        ("    serve: cat {tmp}", "are for `exec` and `batch`"),
        ("    { exec: pwd, serve: pwd }", "needs exactly one of"),
        ("    exec: pwd\n    cwd: nowhere", "can't use `nowhere` as `cwd`"),
        ("    exec: pwd\n    env: { A=1: x }", "no variable's name"),
        ("    exce: pwd", "did you mean `exec`?"),
        ("    exec: pwd\n  a: { exec: pwd }", "the key `a` is repeated"),
        ("    exec: pwd\nreference: b", "has no engine `b`"),
    ] {
        refused("parity.yaml", &format!("engines:\n  a:\n{last_lines}\n"), message);
    }
}

#[test]
fn a_file_that_is_empty_or_not_utf_8_is_named() {
    let utf_16: Vec<u8> = "cases: []".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = mirror("# Nothing yet.\n");
    project.run("").exits(2).says("the file is empty").says("suites/s.yaml");
    project.write("suites/s.yaml", utf_16).run("").exits(2).says("not UTF-8");
    project.write("suites/s.yaml", b"cases:\n- name: caf\xe9").run("").exits(2).says("not UTF-8").says("s.yaml:2:");
}
