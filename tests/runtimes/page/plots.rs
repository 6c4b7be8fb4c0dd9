//! The page's plots.

use serde_json::json;

use super::assert_seen;
use crate::support::Project;

/// The page of one case, whose engines `a`, `b`, ... have these fields at each step `i` from 1. They are JavaScript.
fn plotted(steps: u32, fields: &[&str]) -> Project {
    let body = |fields| {
        format!("if (out.trace) for (let i = 1; i <= {steps}; i++) out.line(`step=${{i}} {fields}`); out.line('ok');")
    };
    let bodies: Vec<String> = fields.iter().map(body).collect();
    let engines: Vec<(&str, &str)> = ["a", "b", "c"].into_iter().zip(bodies.iter().map(String::as_str)).collect();
    let project = Project::node(&engines, "cases: [{ name: one }]");
    project.parity("diff s/one --html page.html").exits(0);
    project
}

/// Gives scripts the ticks of the first plot, and a point on it by its share of the width.
const PLOT_HELPERS: &str = "
    const ticks = () => page.$eval('.chart', (chart) => chart.ariaLabel.split(' at ')[1]);
    const point = async (share) => {
        await page.$eval('.u-over', (area) => area.scrollIntoView({ block: 'center' }));
        await settle();
        const { left, top, width } = await box('.u-over');
        return [Math.round(left + share * width), Math.round(top + 40)];
    };";

#[test]
fn pointing_gives_each_engines_value_and_dragging_zooms() {
    let project = plotted(21, &["x=${i}", "x=${i > 5 ? 2 * i : i}", "x=${i > 5 ? 3 * i : i}"]);
    let script = "
        await page.mouse.move(...(await point(0.5)));
        const seen = [await texts('.readout > *'), await texts('.marker')];
        await page.mouse.move(...(await point(0.52)));
        await page.mouse.down();
        await page.mouse.move(...(await point(0.73)), { steps: 3 });
        await page.mouse.up();
        await page.mouse.move(...(await point(0.99)));
        seen.push(await texts('.range, .readout dd:first-of-type'));
        await press('Show all');
        seen.push(await texts('.range'));
        await press('Zoom in');
        return [...seen, await texts('.range')];";
    let values = ["step", "11", "a", "11", "b", "22", "c", "33", "widest gap", "22"];
    let expected = json!([values, ["state first differs: 6"], ["6 steps", "16"], ["21 steps"], ["7 steps"]]);
    assert_seen(&project, &format!("{PLOT_HELPERS}{script}"), expected);
}

#[test]
fn a_tap_gives_the_values_too() {
    let project = plotted(21, &["x=${i}", "x=${2 * i}"]);
    let script = "
        await page.setViewport({ width: 375, height: 700, hasTouch: true });
        await visit('');
        await page.touchscreen.tap(...(await point(0.5)));
        return texts('.readout dd');";
    assert_seen(&project, &format!("{PLOT_HELPERS}{script}"), json!(["11", "11", "22", "11"]));
}

#[test]
fn axes_are_true_at_any_scale() {
    let fields = |narrow, bits, huge| format!("narrow=${{{narrow}}} bits=${{{bits}}} huge=${{{huge}}}");
    let one = fields("1000.1", "0.3", "-1.7e308");
    let other = fields("i > 1 ? 1000.25 : 1000.1", "0.1 + 0.2", "1.7e308");
    let script = "return page.$$eval('figure', (all) => all.map((one) => one.querySelector('.chart').ariaLabel))";
    let expected = json!([
        "A plot with ticks at 1.8e+308, -1e+308, 0, 1e+308",
        "A plot with ticks at 0.15, 1000.1, 1000.15, 1000.2, 1000.25",
        "A plot with ticks at 5.6e-17, 0.3, 0.30000000000000004",
    ]);
    assert_seen(&plotted(3, &[&one, &other]), script, expected);
}

#[test]
fn a_gap_is_exact_for_large_integers_and_level_where_only_its_last_bits_change() {
    let one = "big=${2n ** 60n + BigInt(i)} x=${i / 10}";
    let other = "big=${2n ** 60n + BigInt(i + 1)} x=${i / 10 + 0.2}";
    let script = "return page.$$eval('.chart', (all) => all.map((one) => one.ariaLabel.split(' at ')[1].split(', ')))
        .then(([big, x]) => [big[0], x.slice(0, 3)])";
    assert_seen(&plotted(9, &[one, other]), script, json!(["1", ["0.2", "0.2", "0.4"]]));
}

/// Firefox scrolls whatever it can during a drag, which would cut the axis off.
#[test]
fn a_marker_beyond_the_zoom_leaves_the_plot_nothing_to_scroll() {
    let project = plotted(100, &["x=${i}", "x=${i > 97 ? 2 * i : i + 1e-13}"]);
    let script = "
        await press('Zoom in');
        return page.$eval('.chart', (chart) => { chart.scrollLeft = 20; return chart.scrollLeft; });";
    assert_seen(&project, script, json!(0));
}

#[test]
fn nan_is_marked_and_no_field_is_hidden() {
    let many =
        |factor| (1..=30).map(|at| format!("a_field_with_a_long_name_{at}=${{{factor} * i}} ")).collect::<String>();
    let project = plotted(9, &[&(many(1) + "x=1 mode=up"), &(many(2) + "x=${i > 6 ? NaN : 1} mode=down")]);
    let script = "
        const names = await texts('.fields td:first-child');
        return [
            (await texts('figure:has(canvas) figcaption')).length,
            names.filter((name) => /^a_field_with_a_long_name_\\d+$/.test(name)).length,
            await texts('.non-finite, .warning'),
            (await texts('.case p.faint'))[0].split(': ')[1],
        ];";
    assert_seen(&project, script, json!([31, 30, ["NaN", "b has NaN, first at step 7"], "mode."]));
}

#[test]
fn one_odd_step_in_many_stays_in_its_plot() {
    let project = plotted(30_000, &["x=0 y=1", "x=${i === 5 ? 1 : i === 15001 ? 8 : 0} y=1"]);
    let script = "return [await texts('figcaption'), await ticks()]";
    assert_seen(&project, &format!("{PLOT_HELPERS}{script}"), json!([["x"], "1, 8, 0, 2, 4, 6, 8"]));
}

#[test]
fn a_kick_among_the_failures_of_other_suites_has_its_flights_plotted() {
    let project = Project::examples();
    project.plant("kick", "two draws swapped");
    project.parity("run frames keepers kicks --without swift --html page.html").exits(1).says("58 of");
    let script = "
        await visit('#kicks/parried');
        return [(await texts('.case dd'))[1], await texts('figure:first-child :is(figcaption, .marker, .key)')];";
    let input = "height=0.8 pace=28 bend=0 distance=11 wind=0 keeper=60 aim=1.8 seed=11";
    let plot = ["vx", "state first differs: 558", "shows in print: 926", "rust", "node", "gap"];
    assert_seen(&project, script, json!([input, plot]));
}
