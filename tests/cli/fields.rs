//! Rules on fields, and how failures and summaries name them.

use serde_json::json;

use crate::support::{Project, Ran};

/// `parity compare` on the files `a`, `b` and so on.
pub fn compare(rules: &str, texts: &[&str]) -> Ran {
    let project = Project::empty();
    project.write("r.yaml", format!("compare:\n  rules: [{rules}]\n"));
    let names = &["a", "b", "c"][..texts.len()];
    for (name, text) in names.iter().zip(texts) {
        project.write(name, format!("{text}\n"));
    }
    project.parity(&format!("compare --rules r.yaml {}", names.join(" ")))
}

/// Engines that each print a file of their name.
pub fn printing(rules: &str, texts: &[(&str, &str)]) -> Project {
    let engines: String = texts.iter().map(|(name, _)| format!("  {name}: {{ exec: cat {name}.txt }}\n")).collect();
    let suite = format!("cases: [{{ name: c }}]\ncompare:\n  rules: [{rules}]\n");
    let project = Project::new(&format!("engines:\n{engines}"), &suite);
    for (name, text) in texts {
        project.write(&format!("{name}.txt"), format!("{text}\n"));
    }
    project
}

/// The text from the caret on, in the line above it.
fn at_caret(ran: &Ran) -> String {
    let lines: Vec<&str> = ran.stdout.lines().collect();
    let row = lines.iter().position(|line| line.contains("| ") && line.ends_with('^')).unwrap();
    lines[row - 1].chars().skip(lines[row].find('^').unwrap()).collect()
}

#[test]
fn the_caret_is_on_the_number_that_is_out_of_bounds_and_the_others_get_no_hint() {
    let ran = compare("{ tolerance: { abs: 1e-9 } }", &["x=1.5000000000000002 bad=7.25", "x=1.5 bad=9.75"]).exits(1);
    assert_eq!(at_caret(&ran), "9.75");
    ran.says("a 7.25, b 9.75, gap 2.5, bound abs 1e-9 (r.yaml:2)").never_says("ulp");
    let ran = compare("{ tolerance: { abs: 1e-9 } }", &["x=1.5000000000000002 left", "x=1.5 right"]).exits(1);
    assert_eq!(at_caret(&ran.never_says("ulp")), "right");
}

#[test]
fn diff_shows_and_marks_only_the_bad_number_of_a_long_line() {
    let [one, other] = [("1.5000000000000002 ", "7.25"), ("1.5 ", "9.75")]
        .map(|(near, bad)| format!("{}{bad} {}", near.repeat(300), near.repeat(300)));
    let ran = printing("{ tolerance: { abs: 1e-9 } }", &[("a", &one), ("b", &other)]).parity("diff s/c").exits(1);
    assert_eq!(ran.stdout.matches('^').count(), "7.25".len() + "9.75".len(), "{}", ran.stdout);
    ran.says("a 7.25, b 9.75, gap 2.5").never_says("ulp");
}

#[test]
fn every_report_names_the_file_and_the_field() {
    let config = "engines:\n  a: { exec: 'cp a.csv {tmp}/t.csv', outputs: '{tmp}' }\n  \
                  b: { exec: 'cp b.csv {tmp}/t.csv', outputs: '{tmp}' }";
    let rules = "[{ file: '*.csv', columns: header, delimiter: ',' }, { field: [x, <y>], tolerance: { abs: 0.1 } }]";
    let project = Project::new(config, &format!("cases: [{{ name: c }}]\ncompare: {{ rules: {rules} }}"));
    project.write("a.csv", "name,x,<y>\n\"p,q\",1,2\nr,3,4\n").write("b.csv", "name,x,<y>\n\"p,q\",1.05,2\nr,3.01,5\n");
    let mut run = project.command("run --json r.json --junit r.xml --html r.html");
    let ran = Ran::of(run.env("GITHUB_ACTIONS", "true")).exits(1);
    let annotation = ran.stdout.lines().find(|line| line.starts_with("::error")).unwrap();
    assert!(annotation.contains("in t.csv at line 3, field <y>"), "{annotation}");
    assert!(project.read("r.xml").contains("in t.csv at line 3, field &lt;y&gt;"));
    assert!(project.read("r.html").contains(r"in t.csv at line 3, field \u003cy>"));
    project
        .parity("diff s/c")
        .exits(1)
        .says("in t.csv at line 3, field <y>")
        .says("<y>: a 4, b 5, gap 1, bound abs 0.1");
    let report = project.json("r.json");
    let difference = &report["cases"][0]["differences"][0];
    assert_eq!(
        [&difference["file"], &difference["line"], &difference["field"]],
        [&json!("t.csv"), &json!(3), &json!("<y>")]
    );
    assert_eq!(difference["detail"]["kind"], "out-of-bounds");
    let worst = json!([{ "field": "x", "gap": 0.05, "bound": "abs 0.1", "case": "s/c", "file": "t.csv", "line": 2 }]);
    assert_eq!(report["excused"][0]["fields"], worst);
    ran.says("x 0.05 abs 0.1 s/c, t.csv, line 2");
}

#[test]
fn a_tolerance_sees_the_line_at_its_own_turn_also_against_a_golden() {
    let rules = r#"{ match: '"x": ([0-9.]+)', tolerance: { abs: 0.01 } }, { json: true }"#;
    let project = printing(rules, &[("a", r#"{"y": 2.5, "x": 1.001}"#), ("b", r#"{"x": 1.002, "y": 2.5}"#)]);
    project.parity("bless").exits(0);
    project.run("--engine b").exits(0);
    project.write("b.txt", "{\"x\": 1.002, \"y\": 2.501}\n").run("--engine b").exits(1).says("field y");
    project.write("b.txt", "{\"x\": 1.02, \"y\": 2.5}\n").run("--engine b").exits(1).says("bound abs 0.01");
    compare("{ match: '^b', tolerance: { abs: 1 } }, { replace: a, with: b }", &["a 1.5", "a 1.6"]).exits(1);
    compare("{ tolerance: { abs: 0.003 } }, { round: 2 }", &["1.004", "1.006"]).exits(0);
    compare("{ round: 2 }, { tolerance: { abs: 0.003 } }", &["1.004", "1.006"]).exits(1);
    compare(r"{ tolerance: { abs: 1 } }, { replace: 'x=(\S+)', with: 'x: $1' }", &["x=1.5", "x=1.6"]).exits(0);
}

#[test]
fn a_rule_for_one_engine_leaves_the_other_pairs_as_strict() {
    for rule in ["tolerance: { abs: 0.1 }", "replace: '5$', with: ''", "columns: [x], field: x, ignore: true"] {
        let project = printing(&format!("{{ engines: [c], {rule} }}"), &[("a", "1.2"), ("b", "1.2"), ("c", "1.25")]);
        project.run("").exits(0);
        project.write("b.txt", "1.25\n").run("").exits(1);
        project.run("--without a").exits(0);
        compare(&format!("{{ engines: c, {rule} }}"), &["1.2", "1.2", "1.25"]).exits(0);
        compare(&format!("{{ engines: c, {rule} }}"), &["1.2", "1.25", "1.25"]).exits(1);
    }
}

#[test]
fn a_golden_has_the_bounds_of_the_engine_that_it_was_recorded_from() {
    let project = printing("{ engines: [a], tolerance: { abs: 0.1 } }", &[("a", "1.25"), ("b", "1.2")]);
    project.parity("bless").exits(0);
    project.run("--engine b").exits(0);
    project.write("b.txt", "1.1\n").run("--engine b").exits(1);
}

#[test]
fn columns_follow_the_tables_that_programs_print() {
    let table = "{ columns: header, delimiter: ',' }, { field: t, ignore: true }";
    compare(table, &["\u{feff}t,x\r\n1,2\r", "\u{feff}t,x\r\n,2\r"]).exits(0);
    compare(table, &["t,x\n1,2", "T,x\n1,2"]).exits(1).says("line 1");
    compare(table, &["t,x\n1,2", "t,x\n1"]).exits(1);
    // The second line of a quoted cell doesn't start with the first column.
    compare(table, &["t,x\n1,\"a\nb\"\n2,c", "t,x\n3,\"a\nb\"\n4,c"]).exits(0);
    compare(table, &["t,x\n1,\"a\nb\"", "t,x\n1,\"a\nB\""]).exits(1).says("line 3");
    compare(table, &["t,x\n\"stray,1\n2,3", "t,x\n\"stray,1\n2,4"]).exits(1);
    compare(table, &["t,x\n\"stray,1", "t,x\n\"stray,2"]).exits(1);
    compare(table, &["t,x\n1,2\n\ny,t\n3,4\n\n5,6", "t,x\n0,2\n\ny,t\n3,0\n\n5,0"]).exits(0);
    compare(table, &["t,x\n1,2\n\ny,t\n3,4", "t,x\n1,2\n\ny,t\n0,4"]).exits(1).says("field y");
    compare(table, &["x,y,t\n-0,5,1", "x,y,t\n0,5,2"]).exits(0);
    compare(table, &["x,y,z\n-0,30,00", "x,y,z\n0,30,00"]).exits(1);
    let spaced = "{ columns: header }, { field: x, tolerance: { abs: 0.1 } }";
    compare(spaced, &["# t x y\n1  9.99 2", "# t x y\n1 10.01 2"]).exits(0);
    compare(spaced, &["# t x y\n1  9.99 2", "# t x y\n1 9.98 2"]).exits(1);
    let two = "{ columns: [x, y] }, { match: '^b', columns: [kind, x] }, { field: x, ignore: true }";
    compare(two, &["b1 2", "b2 2"]).exits(1).says("field kind");
}

#[test]
fn integers_may_differ_only_where_a_rule_names_them() {
    compare("{ columns: [id, n] }, { field: n, tolerance: { abs: 1 } }", &["7 10", "7 11"]).exits(0);
    compare("{ columns: [id, n] }, { tolerance: { abs: 1 } }", &["7 10", "8 10"]).exits(1).says("id: a 7, b 8");
}

#[test]
fn hexadecimal_is_shown_with_its_value() {
    let rule = r"{ match: 'h=(?<height>\S+)', tolerance: { ulps: 4, as: hex32 } }";
    compare(rule, &["h=40490009", "h=40490010"])
        .exits(1)
        .says("height: a 40490009 (3.1406271), b 40490010")
        .says("gap 7");
    compare(rule, &["h=0x1.8p+1", "h=0x1.8p+2"]).exits(1);
    compare(rule, &["h=0", "h=00000002"]).exits(0);
}

#[test]
fn a_rule_that_matches_nothing_is_named_though_all_bytes_are_equal() {
    let lines = "same\n".repeat(5000) + "late 1.5";
    let rules = "{ match: '^late', tolerance: { abs: 1 } },\n    { match: '^lat ', tolerance: { abs: 1 } }";
    let project = printing(rules, &[("a", &lines), ("b", &lines)]);
    let ran = project.run("").exits(0).says("this rule matched nothing: tolerance on `^lat ` (suites/s.yaml:4)");
    assert_eq!(ran.json["idle_rules"].as_array().unwrap().len(), 1);
    for shard in [1, 2] {
        project.parity(&format!("run --shard {shard}/2 --json {shard}.json")).exits(0);
    }
    project.parity("merge 1.json 2.json").exits(0).says("matched nothing: tolerance on `^lat `").never_says("^late");
}

#[test]
fn a_rule_that_could_not_work_is_refused_at_its_line() {
    for (rule, cause) in [
        ("{ columns: [height], field: heigth, ignore: true }", "did you mean `height`?"),
        ("{ field: x, ignore: true }, { json: true }", "no rule so far gives a field the name `x`"),
        ("{ json: true }, { field: 'a[x]', ignore: true }", "is no JSON path"),
        ("{ json: true, field: a }", "takes no `field`"),
        ("{ columns: [a], ignore: true }", "would drop the whole line"),
        ("{ columns: [a], field: [], ignore: true }", "`field` is empty"),
        ("{ columns: [a], field: a }", "exactly one of"),
        ("{ columns: heder }", "a list of names, or `header`"),
        ("{ delimiter: ',', round: 1 }", "goes with `columns`"),
        ("{ tolerance: { rel: 0.1, wrap: 360 } }", "needs `abs`"),
        ("{ tolerance: { abs: 180, wrap: 360 } }", "any two numbers would pass"),
        ("{ engines: [pyton], round: 1 }", "did you mean `python`?"),
    ] {
        printing(rule, &[("python", "1"), ("b", "1")]).run("").exits(2).says("suites/s.yaml:3").says(cause);
    }
}

#[test]
fn engines_that_agree_are_not_blamed_for_a_wrong_table_or_an_old_golden() {
    let project = printing("", &[("a", "1"), ("b", "1")]);
    project.parity("bless").exits(0);
    project.write("a.txt", "2\n").write("b.txt", "2\n");
    for command in ["run", "diff s/c"] {
        let ran = project.parity(command).exits(1).says("both engines agree with each other; only the golden differs");
        ran.never_says("fix a").suggests("bless s");
    }
    project.edit("suites/s.yaml", "name: c", "name: c, expect: ['1']");
    for command in ["run", "diff s/c"] {
        project.parity(command).exits(1).says("only `expect` differs").says("`engine: expect`").never_says("fix a");
    }
    project.write("b.txt", "3\n").parity("diff s/c").exits(1).never_says("agree with each other").says("fix a, b");
}

#[test]
fn among_unordered_lines_the_ones_with_no_partner_are_shown() {
    let rule = "{ unordered: true }";
    compare(rule, &["apple\nbanana\ncherry", "zpple\ncherry\nbanana"])
        .exits(1)
        .says("line 1, column 1 a | apple b | zpple");
    compare(rule, &["a\nb\nc", "c\na"]).exits(1).says("a | b b | (no such line");
    compare(rule, &["a\nc", "c\na\na"]).exits(1).says("at line 3").says("b | a");
}

#[test]
fn the_bless_that_is_suggested_has_the_reference_engine() {
    let project = printing("", &[("a", "1"), ("b", "1")]);
    project.append("parity.yaml", "reference: a\n").parity("bless").exits(0);
    project
        .write("a.txt", "2\n")
        .write("b.txt", "2\n")
        .run("--without a")
        .exits(1)
        .says("where a can run")
        .suggests("bless s");
    project.run("--without b").exits(1).suggests("bless s --without b");
}
