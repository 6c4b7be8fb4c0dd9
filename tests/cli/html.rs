//! `--html`, as headless Chromium shows it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, REPOSITORY, Ran};
use crate::traces::tracing;

/// What `script` returns from `page.html`; see `browse.mjs`.
fn browse(project: &Project, script: &str) -> Value {
    let mut node = Command::new("node");
    node.arg(format!("{REPOSITORY}/tests/cli/support/browse.mjs"));
    node.arg(which::which("chromium").unwrap()).arg(project.path("page.html")).arg(script);
    serde_json::from_str(&Ran::of(&mut node).exits(0).stdout).unwrap()
}

#[test]
fn a_run_shows_suites_by_engines_and_failures_that_can_be_filtered() {
    let engines =
        [("a", "echo cell 12$1"), ("b", "echo cell 12$1"), ("c", "[ $1 != 4 ] && echo cell 12$(($1 % 3 * $1))")];
    let project = Project::shell(&engines, "cases: [{ name: 'n{n}', matrix: { n: [1, 2, 3, 4] } }]");
    project.write("suites/t.yaml", "cases: [{ name: fine, input: { n: 1 } }]");
    project.parity("run --html page.html").exits(1);
    let script = "
        const ids = () => texts('.list button > :first-child');
        const seen = { verdict: await page.title(), failing: await texts('.suites .failing'), all: await ids() };
        seen.suites = await texts('.suites td:first-child');
        await page.click('.list button:nth-child(2)');
        seen.sides = [await texts('.change td.expected:not(.number)'), await texts('.change td.actual:not(.number)')];
        seen.next = await texts('.next, .command');
        seen.marks = await texts('mark');
        await page.selectOption('[name=status]', 'error');
        seen.errors = await ids();
        await page.selectOption('[name=status]', '');
        await page.fill('input', 'N2');
        seen.found = await ids();
        await page.fill('input', 'nothing');
        seen.none = await texts('.case');
        return seen;";
    let seen = browse(&project, script);
    assert!(seen["verdict"].as_str().unwrap().starts_with("Parity fails: 3 of 5 cases"), "{seen}");
    assert!(seen["failing"][0].as_str().unwrap().starts_with("2 differ, 1 error, "), "{seen}");
    assert_eq!(seen["suites"], json!(["s", "t"]));
    assert_eq!(seen["all"], json!(["differs/n2", "differs/n3", "errors/n4"]));
    assert_eq!((&seen["sides"], &seen["marks"]), (&json!([["cell 123"], ["cell 120"]]), &json!(["3", "0"])));
    assert_eq!((&seen["errors"], &seen["found"]), (&json!(["errors/n4"]), &json!(["differs/n2"])));
    assert_eq!(seen["next"], json!(["Next: to see this case in full, run", "parity diff s/n3"]));
    assert_eq!(seen["none"], json!(["No case matches."]));
}

#[test]
fn a_failing_kick_has_its_two_flights_plotted() {
    let project = Project::examples();
    project.plant("kick", "two draws swapped");
    project.parity("run kicks --without swift --html page.html").exits(1);
    let script = "
        const height = page.locator('figure', { has: page.locator('figcaption', { hasText: /^z$/ }) });
        const outline = async (kind) => (await height.locator(`path.${kind}`).getAttribute('d')).split('L');
        const [one, other] = [await outline('expected'), await outline('actual')];
        const together = one.findIndex((point, at) => point !== other[at]) / one.length;
        return { together, headings: await texts('h3'), legend: await texts('.legend span') };";
    let seen = browse(&project, script);
    assert!((0.3..0.7).contains(&seen["together"].as_f64().unwrap()), "{seen}");
    assert!(seen["headings"][1].as_str().unwrap().starts_with("Trace of node against rust"), "{seen}");
    assert_eq!(seen["legend"].as_array().unwrap()[..2], [json!("rust"), json!("node")]);
}

#[test]
fn one_odd_step_in_many_stays_visible_in_its_plot() {
    let steps =
        |x| format!("awk 'BEGIN {{ for (i = 0; i < 30000; i++) print \"step=\" i, \"x=\" ({x}), \"y=1\" }}'; echo ok");
    let project =
        tracing(&[("a", &steps("0")), ("b", &steps("i == 12345"))], "cases: [{ name: one, input: { n: 1 } }]");
    project.parity("diff s/one --html page.html").exits(0);
    let script = "
        const tall = (kind) => page.locator(`figure path.${kind}`).evaluate((path) => path.getBBox().height > 50);
        return [await texts('figcaption'), await tall('expected'), await tall('actual')];";
    assert_eq!(browse(&project, script), json!([["x"], false, true]));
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
        await page.locator('b, i, u').count(),
        await texts('.change td.actual:not(.number), .case pre, figcaption'),
        await page.locator('meta[http-equiv]').getAttribute('content').then((policy) => policy.split(';')[0]),
    ];";
    assert_eq!(browse(&project, script), json!([0, [format!("{MARKUP} 5"), MARKUP, "<i>x</i>"], "default-src 'none'"]));
}

#[test]
fn a_hundred_thousand_failures_stay_usable() {
    let config =
        "engines:\n  a: { batch: cat, stdin: 'cell {n} up' }\n  b: { batch: sed s/up/down/, stdin: 'cell {n} up' }\n";
    let project = Project::new(config, "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 100000 } } }]");
    let (ran, mebibytes) = project.measured("run --html page.html --jobs 2");
    ran.exits(1);
    assert!(mebibytes < 150, "{mebibytes} MiB");
    let script = "
        const seen = [await texts('output'), (await page.locator('*').count()) < 1000];
        await page.locator('.list button').last().scrollIntoViewIfNeeded();
        await page.locator('.list button').nth(150).click();
        seen.push(await texts('.change td.actual:not(.number)'));
        await page.fill('input', 'n99999');
        return [...seen, await texts('output'), await texts('.change td.actual:not(.number)')];";
    let expected = json!([["100,000 of 100,000"], true, ["cell 151 down"], ["1 of 100,000"], ["cell 99999 down"]]);
    assert_eq!(browse(&project, script), expected);
}

#[test]
fn shards_merge_into_a_page_and_no_verdict_is_said() {
    let project =
        Project::shell(&[("a", "echo $1"), ("b", "echo 0")], "cases: [{ name: 'n{n}', matrix: { n: [4, 7] } }]");
    for shard in [1, 2] {
        project.parity(&format!("run --shard {shard}/2 --json {shard}.json")).exits(1);
    }
    project.parity("merge 1.json 2.json --html page.html").exits(1);
    assert_eq!(browse(&project, "return texts('.list button > :first-child')"), json!(["differs/n4", "differs/n7"]));
    for command in ["run nothing", "diff s/nothing", "merge 1.json"] {
        project.write("page.html", "").parity(&format!("{command} --html page.html")).exits(2);
        assert!(project.read("page.html").contains("No verdict"), "{command}");
    }
    let seen = browse(&project, "return [await page.title(), ...(await texts('.problem'))]");
    assert!(seen[0].as_str().unwrap().starts_with("No verdict"), "{seen}");
    assert_eq!(seen[1], "error: the report of shard 2/2 is missing");
}
