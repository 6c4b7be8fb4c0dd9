//! The suite's placeholders say which columns a table has, so its ordinary forms all load.

use crate::support::Project;

/// Its engine prints each case's input as JSON.
fn table(file: &str, options: &str, text: &str) -> Project {
    let suite = format!("cases: [{{ name: '{{name}}', rows: {{ file: {file}, {options} }} }}]");
    let project = Project::node(&[("a", "out.line(JSON.stringify(input))")], &suite);
    project.write(&format!("suites/{file}"), text);
    project
}

#[test]
fn every_form_passes_the_golden_of_the_clean_table() {
    let project = table("t.csv", "", "name,x,note\nab,1.5,\"c, d\"\ne,-2,f\n");
    project.parity("bless").exits(0);
    for text in [
        "name;x;note\nab;1.5;c, d\ne;-2;f\n",
        "\"name\";\"x\";\"note\"\r\n\"ab\";1.5;\"c, d\"\r\ne;-2;f\r\n",
        "name\tx\tnote\nab\t1.5\tc, d\ne\t-2\tf\n",
        "name, x, note\nab, 1.5, \"c, d\"\ne, -2, f",
        "Name; x; note\nab; 1.5; c, d\ne; -2; f\n",
        "\u{feff}sep=;\r\nname;x;note\r\nab;1.5;c, d\r\ne;-2;f\r\n",
        "sep=,\nNAME,x,note\nab,1.5,\"c, d\"\ne,-2,f\n",
    ] {
        project.write("suites/t.csv", text).run("").exits(0).says("2 cases");
        project.write("suites/t.csv", text.replace("1.5", "1.6")).run("").exits(1).fails_on(&["s/ab stale"]);
    }
}

#[test]
fn a_commands_placeholders_name_columns_too() {
    let suite = "cases: [{ name: '{row}', rows: t.csv, expect: ['Ada 36'] }]";
    let project = Project::new("engines: { a: { exec: 'echo {first_name} {age}' } }", suite);
    project.write("suites/t.csv", "First Name;AGE\nAda;36\n").run("").exits(0);
}

#[test]
fn a_column_keeps_its_spelling_and_spaces_where_the_table_loads_as_it_is() {
    let project = table("t.csv", "strings: [X]", "name, X\na, 1\n");
    assert_eq!(project.parity("show s/a --raw").exits(0).stdout, "{\"name\":\"a\",\"X\":\" 1\"}\n");
    project.write("suites/t.csv", "Name,X\na,1\n").append("suites/s.yaml", "\ndefaults: { name: b }");
    project.parity("show s/b --raw").exits(0).says(r#""Name":"a""#);
}

#[test]
fn what_is_still_ambiguous_is_refused_with_its_cause() {
    for (options, text, message) in [
        ("", "name;x\na;1,5\n", "decimal comma"),
        ("", "name;x|name\na;1|b\n", "could be `;` or `|`"),
        ("", "Name,NAME\na,b\n", "`{name}` has no input"),
        ("delimiter: ','", "sep=;\nname;x\na;1\n", "another separator than `delimiter`"),
    ] {
        table("t.csv", options, text).parity("list").exits(2).says(message);
    }
}

#[test]
fn a_tsv_cell_may_span_lines_once_quotes_are_asked_for() {
    let text = "name\tx\na\t\"1\n2\t3\"\n";
    table("t.tsv", "", text).parity("list").exits(2).says("`quotes: true`").says("t.tsv:2");
    assert_eq!(table("t.tsv", "quotes: true", text).parity("list").exits(0).stdout, "s/a\n");
    assert_eq!(table("t.tsv", "quotes: false", text).parity("list").exits(0).stdout, "s/a\ns/2\n");
}
