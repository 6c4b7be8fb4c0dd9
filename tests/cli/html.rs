//! `--html`, as headless Chromium shows it. `tests/runtimes/page/` goes further, in Firefox too.

use serde_json::{Value, json};

use crate::support::{Project, REPOSITORY, browser};
use crate::traces::tracing;

fn browse(project: &Project, script: &str) -> Value {
    browser::browse("chromium", &project.path("page.html"), script)
}

#[test]
fn a_run_shows_suites_by_engines_and_failures_that_can_be_filtered() {
    let engines =
        [("a", "echo cell 12$1"), ("b", "echo cell 12$1"), ("c", "[ $1 != 4 ] && echo cell 12$(($1 % 3 * $1))")];
    let project = Project::shell(&engines, "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3, 4] } }]");
    project.write("suites/t.yaml", "cases: [{ name: fine, input: { n: 1 } }]");
    project.parity("run --html page.html").exits(1);
    let script = "
        const ids = () => texts('.list .name');
        const seen = { verdict: await page.title(), failing: await texts('.suites .failing'), all: await ids() };
        seen.suites = await texts('.suites td:first-child');
        await page.click('.entries button:nth-child(2)');
        seen.sides = [await texts('.change td.expected:not(.number)'), await texts('.change td.actual:not(.number)')];
        seen.next = await texts('.next, .next + .command code');
        seen.marks = await texts('mark');
        await page.select('[name=status]', 'error');
        seen.errors = await ids();
        await page.select('[name=status]', '');
        await page.type('input', 'N2');
        seen.found = await ids();
        await page.type('input', 'nothing');
        seen.none = await texts('.case p');
        return seen;";
    let seen = browse(&project, script);
    assert!(seen["verdict"].as_str().unwrap().starts_with("Parity fails: 3 of 5 cases"), "{seen}");
    assert!(seen["failing"][0].as_str().unwrap().starts_with("2 differ, 1 error, "), "{seen}");
    assert_eq!(seen["suites"], json!(["s", "t"]));
    assert_eq!(seen["all"], json!(["s/n2", "s/n3", "s/n4"]));
    assert_eq!((&seen["sides"], &seen["marks"]), (&json!([["cell 123"], ["cell 120"]]), &json!(["3", "0"])));
    assert_eq!((&seen["errors"], &seen["found"]), (&json!(["s/n4"]), &json!(["s/n2"])));
    assert_eq!(seen["next"], json!(["Next: to see this case in full, run", "parity diff s/n3"]));
    assert_eq!(seen["none"], json!(["No case matches."]));
}

#[test]
fn each_group_of_like_failures_is_traced_and_the_others_say_how() {
    let script = |x: &str| format!("echo step=1 x={x}; [ $1 -le 7 ] && echo early {x} || echo late {x}");
    let suite = "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 8 } } }]";
    let project = tracing(&[("a", &script("100")), ("b", &script("357"))], suite);
    project.write("suites/t.yaml", "cases: [{ name: last, input: { n: 1 } }]");
    project.parity("run --html page.html").exits(1);
    let script = "
        const traced = await texts('.entries button:has(.tag) .name');
        await visit('#s/n7');
        return [traced, await texts('.case .command code'), await texts('mark')];";
    let traced = ["s/n1", "s/n2", "s/n3", "s/n4", "s/n5", "s/n8", "t/last"];
    let commands = ["parity diff s/n7", "parity diff s/n7 --html case.html"];
    assert_eq!(browse(&project, script), json!([traced, commands, ["100", "357"]]));
    project.parity("diff s/n7 --html case.html").exits(1);
    assert!(project.read("case.html").contains("State first differs at step 1"));
}

#[test]
fn a_shard_aligns_its_first_failures_and_the_page_says_what_the_others_lack() {
    let config = "engines: { a: { batch: cat, stdin: 'up {n}' }, b: { batch: sed s/up/down/, stdin: 'up {n}' } }";
    let project = Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 210 } } }]");
    project.parity("run --shard 1/1 --json 1.json").exits(1);
    project.parity("merge 1.json --html page.html").exits(1);
    let page = project.read("page.html");
    let counts =
        ["1 line changed", "later lines are not shown", r#"["input","n="#].map(|text| page.matches(text).count());
    assert_eq!(counts, [200, 10, 210]);
}

#[test]
fn a_page_changes_no_other_report() {
    let project = Project::shell(&[("a", "echo 1"), ("b", "echo 5")], "cases: [{ name: one, input: { n: 1 } }]");
    assert_eq!(project.run("--html page.html").exits(1).json, project.run("").exits(1).json);
}

#[test]
fn the_copy_of_uplot_is_the_version_in_package_json() {
    for (copy, original) in [
        ("LICENSE", "LICENSE"),
        ("uPlot.iife.min.js", "dist/uPlot.iife.min.js"),
        ("uPlot.min.css", "dist/uPlot.min.css"),
    ] {
        let read = |path: String| std::fs::read(format!("{REPOSITORY}/{path}")).unwrap();
        let is_same = read(format!("src/report/html/uplot/{copy}")) == read(format!("node_modules/uplot/{original}"));
        assert!(is_same, "copy node_modules/uplot/{original} to src/report/html/uplot/");
    }
}

#[test]
fn whatever_engines_print_is_only_text() {
    const MARKUP: &str = "</script><b>&amp;<!--<script>/*data*/";
    let script = |end: &str| format!("echo 'step=1 <i>x</i>={end}'; echo '{MARKUP} {end}'; echo '{MARKUP}' >&2");
    let suite = format!("cases: [{{ name: '<u>one</u>', input: {{ n: '{MARKUP}' }} }}]");
    let project = tracing(&[("a", &script("1")), ("b", &script("5"))], &suite);
    project.edit("parity.yaml", "'sh a.sh {n} |", "'sh a.sh |").edit("parity.yaml", "'sh b.sh {n} |", "'sh b.sh |");
    project.parity("diff s --html page.html").exits(1);
    let script = "return [
        (await texts('b, i, u')).length,
        await texts('.change td.actual:not(.number), .case pre, figcaption'),
        await page.$eval('meta[http-equiv]', (policy) => policy.content.split(';')[0]),
    ];";
    assert_eq!(browse(&project, script), json!([0, [format!("{MARKUP} 5"), MARKUP, "<i>x</i>"], "default-src 'none'"]));
}

#[test]
fn shards_merge_into_a_page_and_no_verdict_is_said() {
    let project =
        Project::shell(&[("a", "echo $1"), ("b", "echo 0")], "cases: [{ name: 'n{n}', matrix: { n: [4, 7] } }]");
    for shard in [1, 2] {
        project.parity(&format!("run --shard {shard}/2 --json {shard}.json")).exits(1);
    }
    project.parity("merge 1.json 2.json --html page.html").exits(1);
    let seen = browse(&project, "return [await texts('.list .name'), await texts('.case dd'), await texts('mark')]");
    assert_eq!(seen, json!([["s/n4", "s/n7"], ["s", "n=4", "b", "a"], ["4", "0"]]));
    for command in ["run nothing", "diff s/nothing", "merge 1.json"] {
        project.write("page.html", "").parity(&format!("{command} --html page.html")).exits(2);
        assert!(project.read("page.html").contains("No verdict"), "{command}");
    }
    let seen = browse(&project, "return [await page.title(), ...(await texts('.problem'))]");
    assert!(seen[0].as_str().unwrap().starts_with("No verdict"), "{seen}");
    assert_eq!(seen[1], "error: the report of shard 2/2 is missing");
}
