//! `--html`, used in Chromium and in Firefox.

mod plots;

use serde_json::{Value, json};

use crate::support::{Project, browser};

/// `script` must give `expected` in both browsers; see `browse.mjs`.
#[track_caller]
fn assert_seen(project: &Project, script: &str, expected: Value) {
    for name in ["chromium", "firefox"] {
        assert_eq!(browser::browse(name, &project.path("page.html"), script), expected, "in {name}");
    }
}

const LONG_NAME: &str = "a-very-long-name-that-is-the-same-in-each-of-these-cases-until-its-end";

/// Fifty failures whose names differ only at their end.
fn fifty_failures() -> Project {
    let engines = [("a", "seq 30; echo word$1"), ("b", "seq 2 31; echo other$1; echo trouble$1. >&2")];
    let suite = format!("cases: [{{ name: '{LONG_NAME}-{{n}}', matrix: {{ n: {{ from: 1, to: 50 }} }} }}]");
    let project = Project::shell(&engines, &suite);
    project.write("suites/t.yaml", "cases: [{ name: 'is it 50% é?', input: { n: 77 } }]");
    project.parity("run --html page.html").exits(1);
    project
}

#[test]
fn the_address_holds_the_case_and_the_filters() {
    let script = "
        const state = async () => [...(await texts('h2 .name, output')), (await page.title()).split(' · ')[0]];
        const back = async () => {
            await page.evaluate(() => new Promise((done) => { onhashchange = done; history.back(); }));
            return state();
        };
        await page.click('.entries button:nth-child(3)');
        await page.select('[name=engine]', 'b');
        await page.type('input', 'trouble77');
        const sent = await page.evaluate(() => location.hash);
        const seen = [sent, await back(), (await back())[0]];
        await visit(sent);
        seen.push(await state(), await page.$eval('input', (input) => input.value));
        await visit('#t/is it 50% é?');
        seen.push(await state());
        await visit('#s/gone');
        return [...seen, await texts('.case p')];";
    let third = format!("s/{LONG_NAME}-3");
    let odd = "t/is it 50% é?";
    let expected = json!([
        "#t/is%20it%2050%25%20%C3%A9%3F?engine=b&q=trouble77",
        ["51 of 51", third, third],
        "51 of 51",
        ["1 of 51", odd, odd],
        "trouble77",
        ["51 of 51", odd, odd],
        ["s/gone is not on this page. It passed, or wasn't run."],
    ]);
    assert_seen(&fifty_failures(), script, expected);
}

#[test]
fn a_search_finds_lines_and_stderr_and_one_control_clears_it() {
    let script = "
        const counts = [];
        await page.select('[name=suite]', 's');
        for (const word of ['OTHER42', 'trouble4.', 'n=13']) {
            await page.type('input', word);
            counts.push(...(await texts('output')));
            await press('Clear filters');
        }
        return [counts, await texts('output'), await page.evaluate(() => location.hash.includes('?'))];";
    assert_seen(&fifty_failures(), script, json!([["1 of 51", "1 of 51", "1 of 51"], ["51 of 51"], false]));
}

#[test]
fn a_chosen_case_comes_into_view_at_any_width_and_arrows_move() {
    let script = "
        const seen = [];
        const isInView = async () => { const { top } = await box('h2'); return top >= 0 && top < 300; };
        const number = async () => (await texts('h2 .name'))[0].split('-').at(-1);
        for (const width of [1280, 375]) {
            await page.setViewport({ width, height: 500 });
            await visit('');
            await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
            await page.click('.entries button:nth-child(40)');
            const clicked = [await number(), await isInView()];
            for (const key of ['ArrowDown', 'ArrowDown', 'ArrowUp']) await page.keyboard.press(key);
            const isAnyCut = (all) => all.some((one) => one.scrollWidth > one.clientWidth);
            const isCut = await page.$$eval('html, .entries div', isAnyCut);
            const one = await box('.change .expected:not(.number)');
            const other = await box('.change .actual:not(.number)');
            seen.push([...clicked, await number(), await isInView(), isCut, one.left === other.left, one.width > 220]);
        }
        return seen;";
    let expected = json!([["40", true, "41", true, false, false, true], ["40", true, "41", true, false, true, true]]);
    assert_seen(&fifty_failures(), script, expected);
}

#[test]
fn every_changed_line_is_marked_and_missing_and_blank_lines_are_said() {
    let engines = [
        ("a", r"printf 'x 1.00 up\nsame\ngone\nsame again\nx 2.00 left\nend\n'"),
        ("b", r"printf 'x 1.01 down\nsame\nsame again\nx 2.01 right\nend\n\n'"),
    ];
    let suite = "cases: [{ name: one, input: { n: 1 } }]\ncompare: { rules: [{ tolerance: { abs: 0.1 } }] }";
    let project = Project::shell(&engines, suite);
    project.parity("run --html page.html").exits(1);
    let said = ["(no such line)", "(no such line)", "(blank line)"];
    let script = "return [await texts('mark'), await texts('.said')]";
    assert_seen(&project, script, json!([["up", "down", "left", "right"], said]));
}

#[test]
fn the_advice_is_the_terminals_and_can_be_copied() {
    let project = Project::node(&[("a", "out.line('old')"), ("b", "out.line('old')")], "cases: [{ name: one }]");
    project.parity("bless").exits(0);
    project.node_engine("a", "out.line('new')").node_engine("b", "out.line('new')");
    project.parity("run --html page.html").exits(1).suggests("diff s/one").suggests("bless s");
    let script = "
        await (await page.$$('.next + .command button'))[1].click();
        await page.waitForSelector('button::-p-text(Copied)');
        await page.evaluate(() => document.body.appendChild(document.createElement('textarea')).focus());
        await page.keyboard.down(process.platform === 'darwin' ? 'Meta' : 'Control');
        await page.keyboard.press('v');
        await page.waitForFunction(() => document.activeElement.value);
        return [await texts('.next, .next + .command code'), await page.$eval('textarea', (area) => area.value)];";
    let advice = [
        "Next: to see this case in full, run",
        "parity diff s/one",
        "Or: if the change is intended, run",
        "parity bless s",
    ];
    assert_seen(&project, script, json!([advice, "parity bless s"]));
}

#[test]
fn the_page_gives_its_command_project_and_time() {
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo $1")], "cases: [{ name: one, input: { n: 1 } }]");
    project.parity("run --set n=5 --html page.html").exits(0);
    let script = "
        const age = await page.$eval('time', (time) => Date.now() - Date.parse(time.dateTime));
        const folder = (await texts('header dd'))[1].split('/').at(-1);
        return [await texts('header code'), folder, age >= 0 && age < 3600e3, (await texts('.case dd'))[1]];";
    let folder = project.path("").file_name().unwrap().to_str().unwrap().to_owned();
    assert_seen(&project, script, json!([["parity run --set 'n=5' --html page.html"], folder, true, "n=5"]));
}

#[test]
fn failing_suites_come_first_and_known_failures_last() {
    let known = "cases: [{ name: old, input: { n: 2 } }]\nknown_failures: [{ case: old, engine: b, reason: rounding }]";
    let project = Project::shell(&[("a", "echo $1"), ("b", "echo 1")], known);
    for number in 1..=20 {
        let suite = format!("cases: [{{ name: one, input: {{ n: {} }} }}]", if number == 19 { 5 } else { 1 });
        project.write(&format!("suites/t{number:02}.yaml"), suite);
    }
    project.parity("run --html page.html").exits(1);
    let script = "
        const seen = [(await texts('.suites td:first-child')).slice(0, 3)];
        seen.push(await texts('.list :is(.name, h3), h2 .name'));
        await visit('#s/old');
        return [...seen, (await texts('.case p'))[0]];";
    let list = ["t19/one", "Known failures", "s/old", "t19/one"];
    assert_seen(&project, script, json!([["t19", "s", "t01"], list, "known failure of b (suites/s.yaml:2): rounding"]));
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
        const line = async () => (await texts('.change td.actual:not(.number)'))[0];
        const seen = await texts('output');
        await page.$eval('.entries button:last-child', (entry) => entry.scrollIntoView());
        await (await page.waitForSelector('.entries button:nth-child(151)')).click();
        seen.push(await line());
        await page.evaluate(() => (location.hash = '#s/n90000'));
        await page.waitForSelector('h2 ::-p-text(n90000)');
        await page.keyboard.press('ArrowUp');
        await press('Show earlier');
        seen.push(await line(), ...(await texts('[aria-current] .name')), (await texts('.list .name'))[0]);
        seen.push((await page.$$eval('body *', (all) => all.length)) < 2000);
        await page.type('input', 'down 99999');
        return [...seen, ...(await texts('output')), await line()];";
    let expected = json!([
        "100,000 of 100,000",
        "cell 151 down",
        "cell 89999 down",
        "s/n89999",
        "s/n89850",
        true,
        "1 of 100,000",
        "cell 99999 down",
    ]);
    assert_seen(&project, script, expected);
}
