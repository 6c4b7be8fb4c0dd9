//! A table as people and spreadsheets save it is read rightly, or refused with the cause.

use super::{inputs_in, mirror};
use crate::support::Project;

fn table(file: &str, options: &str, text: &str) -> Project {
    let project = mirror(&format!("cases: [{{ name: '{{row}}', rows: {{ file: {file}, {options} }} }}]"));
    project.write(&format!("suites/{file}"), text);
    project
}

#[test]
fn the_ordinary_forms_of_a_table_read_alike() {
    for (file, options, text) in [
        ("t.csv", "", "id,x\né,1.10\nb,-0"),
        ("t.csv", "", "\u{feff}id,x\r\né,1.10\r\nb,-0\r\n"),
        ("t.csv", "", "\n id , x \n\né,1.10\n,\n  \nb,-0\n\n"),
        ("t.csv", "", "\"id\",\"x\",\n\"é\",\"1.10\",\n\"b\",\"-0\",\n"),
        ("t.csv", "delimiter: ';'", "id;x\né;1.10\nb;-0\n"),
        ("t.csv", "comment: '//'", "// a \"title\nid,x\né,1.10\r\n// b,2\r\nb,-0\n// the end"),
        ("t.csv", "comment: '#'", "id,x\ré,1.10\r# one\rb,-0\r"),
        ("t.txt", "delimiter: '|', columns: [id, x]", "é|1.10\nb|-0\n"),
        ("t.csv", "", ",id,x\n0,é,1.10\n1,b,-0\n"),
        ("t.csv", "columns: [id, '', x, '']", "é,a,1.10,b\nb,c,-0,d\n"),
        ("t.ndjson", "", "{\"id\":\"é\",\"x\":1.10}\n{\"id\":\"b\",\"x\":-0}\n"),
        ("t.jsonl", "", "{\"id\":\"é\",\"x\":1.10}\r{\"id\":\"b\",\"x\":-0}\r"),
        ("t.TSV", "", "id\tx\né\t1.10\nb\t-0\n"),
        ("t.jsonl", "", "\u{feff}{\"id\":\"\\u00e9\",\"x\":1.10}\r\n\r\n { \"id\": \"b\", \"x\": -0 }"),
        ("t.json", "at: data.rows, columns: [id, x]", "{\"data\": {\"rows\": [[\"é\", 1.10],\n[\"b\", -0]]}}"),
    ] {
        assert_eq!(
            inputs_in(&table(file, options, text)),
            [r#"{"id":"é","x":1.10}"#, r#"{"id":"b","x":-0}"#],
            "{text}"
        );
    }
}

#[test]
fn spaces_and_empty_text_are_kept_where_they_are_meant() {
    let rows = inputs_in(&table("t.csv", "strings: [z]", "x,y,z\n a ,\" 1\", 2\n,,3\n"));
    assert_eq!(rows, [r#"{"x":" a ","y":" 1","z":" 2"}"#, r#"{"x":"","y":"","z":"3"}"#]);
    assert_eq!(inputs_in(&table("t.csv", "", "x\n\"\"\n\na\n")), [r#"{"x":""}"#, r#"{"x":"a"}"#]);
}

#[test]
fn quotes_can_be_plain_characters() {
    let text = "x\ty\n\"Hi,\" she said\t\"\n\"a\"\tb\n";
    table("t.tsv", "", text).parity("list").exits(2).says("`quotes: false`");
    let rows = inputs_in(&table("t.tsv", "quotes: false", text));
    assert_eq!(rows, [r#"{"x":"\"Hi,\" she said","y":"\""}"#, r#"{"x":"\"a\"","y":"b"}"#]);
}

#[test]
fn a_list_of_words_may_hold_its_own_heading() {
    assert_eq!(inputs_in(&table("t.csv", "", "word\nwood\nword\n")), [r#"{"word":"wood"}"#, r#"{"word":"word"}"#]);
    table("t.csv", "columns: [word]", "word\nwood\n").parity("list").exits(2).says("repeats the columns' names");
}

#[test]
fn a_table_that_could_be_misread_is_refused_with_its_line() {
    for (file, text, line, message) in [
        ("t.csv", "id;x\na;1,5\n", 1, "delimiter: \";\""),
        ("t.csv", "id\tx\na\t1\n", 1, "seems to be the separator"),
        ("t.csv", "Results\n\nid,x\na,1\n", 1, "looks like a title"),
        ("t.csv", "Saved,today\nid,x,y\na,1,2\n", 1, "looks like a title"),
        ("t.csv", "Results,\nid,x\na,1\n", 2, "delete the title"),
        ("t.csv", "1,2\n3,4\n", 1, "it is no header"),
        ("t.csv", "id,id\na,b\n", 1, "the column `id` is repeated"),
        ("t.csv", "id,x\na,1\nid,x\n", 3, "repeats the columns' names"),
        ("t.csv", "id,x\na,1\nb,1,5\n", 3, "this row has 3 cells"),
        ("t.csv", "id,x\na\n", 2, "this row has 1 cell,"),
        ("t.csv", "id,x\na,\"1\nb,2\n", 2, "a quote is never closed"),
        ("t.csv", "id,x\n\"a\"b,1\n", 2, "text follows a cell's closing quote"),
        ("t.csv", "id,x\na, 1\n", 2, "the value of `x` has spaces around it"),
        ("t.csv", "id ,x\na ,left\n", 2, "the value of `id` has spaces around it"),
        ("t.tsv", "x\tn\n\"\t1\nb\t2\n\"\t3\n", 2, "would be whole rows without it"),
        ("t.csv", "x,n\n\",1\nb,2\n\",3\n", 2, "would be whole rows without it"),
        ("t.jsonl", "{\"x\":1}\n{\"x\":1,}\n", 2, "bad JSON"),
        ("t.jsonl", "{\"x\":1}\n{\"x\":1,\"x\":2}\n", 2, "the key `x` is repeated"),
        ("t.jsonl", "[\n{\"x\":1}\n]\n", 1, "give it the ending .json"),
        ("t.json", "{\"rows\": []}", 1, "`at` names the key"),
        ("t.json", "[{\"x\":1},\n[1]]", 2, "a row must be an object"),
    ] {
        table(file, "", text).parity("list").exits(2).says(message).says(&format!("suites/{file}:{line}:"));
    }
    table("t.csv", "columns: [x, x]", "1,2\n").parity("list").exits(2).says("the column `x` is repeated");
}
