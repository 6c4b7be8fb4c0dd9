//! The small example projects pass, and the first screen names the place of a mistake that is planted in each.

use crate::support::{Project, Ran};

const SCREEN_LINES: usize = 24;

fn passing(name: &str) -> Project {
    let project = Project::example(name);
    let yaml = project.read("parity.yaml") + &project.read(&format!("suites/{name}.yaml"));
    assert!(yaml.lines().count() <= 20 && !yaml.contains("sh -c"), "{yaml}");
    project.run("").exits(0).never_says("matched nothing");
    project
}

fn first_screen(ran: Ran) -> Ran {
    let stdout = ran.stdout.lines().take(SCREEN_LINES).collect::<Vec<_>>().join("\n");
    Ran { stdout, stderr: String::new(), ..ran }
}

#[test]
fn a_wrong_fee_on_long_trades_is_named_by_its_path() {
    let project = passing("trades");
    project.edit("trades.mjs", "cents[day] + cents[bought]", "cents[day] + cents[day - bought > 9 ? day : bought]");
    let ran = first_screen(project.run("").exits(1)).says("node differs from python at line 1, field trades[6].profit");
    let ran = ran.says("python -1.2313000000000045, node -1.2296, gap 0.00138, bound rel 1e-9").never_says("hint[");
    project.parity(&ran.suggestions()[0]).exits(1).says("trades[6].profit: python").says("trades[19].profit: python");
}

#[test]
fn a_wrong_azimuth_is_named_by_its_column_and_north_is_not() {
    let project = passing("sky");
    project.edit("sky.mjs", "const east = -cos", "const east = cos");
    first_screen(project.run("").exits(1)).says("node differs from c at line 2, field az").says("(wrap 360)");
    let project = passing("sky");
    project.edit("suites/sky.yaml", ", wrap: 360", "").run("").exits(1).says("gap 360");
}

#[test]
fn changed_missing_and_binary_files_are_each_named() {
    let project = passing("site");
    project.edit("build.mjs", ".replaceAll(\"<\", \"&lt;\")", "").edit(
        "build.mjs",
        "4 * at)",
        "4 * at);\n  lengths[5] = 1",
    );
    project.edit("build.mjs", "\"index.json\"", "\"build.log\"");
    first_screen(project.run("").exits(1))
        .says("in pages/roses.html at line 3, column 24")
        .says("in lengths.bin at byte offset 5")
        .says("index.json is missing from node; python has it");
}
