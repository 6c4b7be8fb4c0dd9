//! Cases from the tables and files that a project already has.

use crate::support::{Project, Ran};

/// What an engine is sent for each row, when `rows` is the setting and `file` holds `content`.
fn sent(rows: &str, file: &str, content: &str) -> Vec<String> {
    let project = table(rows, file, content);
    project.parity("bless").exits(0);
    project.read("golden/s.txt").lines().filter_map(|line| line.strip_prefix("| ")).map(Into::into).collect()
}

fn table(rows: &str, file: &str, content: &str) -> Project {
    let project = Project::new(
        "engines: { a: { serve: sh echo.sh } }",
        &format!("compare: {{ negative_zero: keep }}\ncases: [{{ name: '{{row}}', rows: {rows} }}]"),
    );
    let echo = r#"printf '\036ready 1\n'
        while read -r request; do
          id=${request#*:} input=${request#*\"input\":}
          printf '%s\n\036%s ok\n' "${input%?}" "${id%%,*}"
        done"#;
    project.write("echo.sh", echo).write(&format!("suites/{file}"), content);
    project
}

fn refused(rows: &str, file: &str, content: &str) -> Ran {
    table(rows, file, content).parity("list").exits(2)
}

#[test]
fn a_cell_is_a_number_only_if_json_would_say_so_and_keeps_its_text() {
    let csv = "\u{feff}a,b,c\r\n1.10,007,\"x, \"\"y\"\"\"\r\n\r\n-0,18446744073709551615,\r\n";
    let rows = [r#"{"a":1.10,"b":"007","c":"x, \\"y\\""}"#, r#"{"a":-0,"b":"18446744073709551615","c":""}"#];
    assert_eq!(sent("t.csv", "t.csv", csv), rows);
}

#[test]
fn the_ending_chooses_the_format() {
    let row = [r#"{"a":1.50,"b":"x y"}"#];
    assert_eq!(sent("t.tsv", "t.tsv", "a\tb\n1.50\tx y\n"), row);
    assert_eq!(sent("t.jsonl", "t.jsonl", "{\"a\": 1.50, \"b\": \"x y\"}\n\n"), row);
    assert_eq!(sent("t.json", "t.json", r#"[{"a": 1.50, "b": "x y"}]"#), row);
    refused("t.txt", "t.txt", "a\n1\n").says("give `file` and `delimiter`");
}

#[test]
fn at_leads_to_the_rows_inside_a_json_file() {
    let json = r#"{"about": "x", "tests": {"easy": [{"n": [1, {"m": 2.0}]}]}}"#;
    assert_eq!(sent("{ file: t.json, at: tests.easy }", "t.json", json), [r#"{"n":[1,{"m":2.0}]}"#]);
    refused("{ file: t.json, at: test }", "t.json", json).says("did you mean `tests`?");
    refused("t.json", "t.json", json).says("`at`");
}

#[test]
fn columns_name_the_cells_of_a_table_with_no_header() {
    let rows = [r#"{"a":1,"b":2}"#, r#"{"a":3,"b":4}"#];
    assert_eq!(sent("{ file: t.csv, columns: [a, b] }", "t.csv", "1,2\n3,4"), rows);
    assert_eq!(sent("{ file: t.json, columns: [a, b] }", "t.json", "[[1, 2], [3, 4]]"), rows);
    refused("t.csv", "t.csv", "1,2\n3,4").says("`columns`");
}

#[test]
fn comment_delimiter_and_strings_fit_a_table_to_its_habits() {
    let rows = "{ file: t.dat, comment: '//', delimiter: ';', strings: [zip] }";
    let content = "// it's \"quoted\nzip;n\n// one\n12345;12345\n// two\n1e5;1,5\n// last";
    assert_eq!(sent(rows, "t.dat", content), [r#"{"zip":"12345","n":12345}"#, r#"{"zip":"1e5","n":"1,5"}"#]);
    assert_eq!(sent("{ file: t.jsonl, comment: '#' }", "t.jsonl", "# one\n{\"n\":1}"), [r#"{"n":1}"#]);
    refused("{ file: t.csv, strings: [zap] }", "t.csv", "zip\n1\n").says("did you mean `zip`?");
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    refused("t.csv", "t.csv", "a,b\n1,2\n3\n").says("suites/t.csv:3").says("1 cell");
    refused("t.jsonl", "t.jsonl", "{\"a\":1}\n{\"a\":}\n").says("suites/t.jsonl:2");
    refused("t.csv", "t.csv", "a,b\n").says("has no row");
}

#[test]
fn a_column_can_be_the_expected_answer_even_where_the_engines_agree() {
    let suite = "cases: [{ name: 'row-{row}', rows: t.csv, expect: ['{n} doubled', '{{{twice}}}'] }]";
    let script = "echo $1 doubled; echo {$(($1 * 2))}";
    let project = Project::shell(&[("a", script), ("b", script)], suite);
    project.write("suites/t.csv", "n,twice\n1,2\n2,5\n").run("").exits(1).fails_on(&["s/row-2 differ a,b"]);
}

#[test]
fn each_file_is_a_case_with_its_expected_output_beside_it() {
    let config = "engines: { top: { exec: 'sort {path}' }, inner: { exec: 'sort {path}', cwd: deep/er } }";
    let suite = "cases: [{ name: '{stem}', files: ../corpus/*.txt, expect_file: '{path}.out' }]";
    let project = Project::new(config, suite);
    project.write("deep/er/keep", "").write("corpus/a b.txt", "2\n1\n").write("corpus/a b.txt.out", "1\n2\n");
    project.run("").exits(0);
    project.write("corpus/c.txt", "3\n").run("").exits(2).says("c.txt.out");
    project.write("corpus/c.txt.out", "4\n").run("").exits(1).fails_on(&["s/c differ top,inner"]);
}

#[test]
fn editing_a_cases_file_makes_its_golden_stale() {
    let project =
        Project::new("engines: { a: { exec: 'basename {path}' } }", "cases: [{ name: '{stem}', files: '*.txt' }]");
    project.write("suites/a.txt", "1").write("suites/b.txt", "1").parity("bless").exits(0);
    project.write("suites/b.txt", "2").run("").exits(1).fails_on(&["s/b stale"]);
}

#[test]
fn files_rows_and_a_matrix_multiply() {
    let suite = "cases: [{ name: '{stem}{n}@{x}', files: '*.txt', rows: t.csv, matrix: { x: { from: 0.1, to: 0.3, step: 0.2 } } }]";
    let project = Project::shell(&[("a", "")], suite);
    project.write("suites/a.txt", "").write("suites/b.txt", "").write("suites/t.csv", "n\n1\n2\n");
    let ids = project.parity("list").exits(0).stdout.replace("s/", "").replace('\n', " ");
    assert_eq!(ids, "a1@0.1 a1@0.3 a2@0.1 a2@0.3 b1@0.1 b1@0.3 b2@0.1 b2@0.3 ");
}
