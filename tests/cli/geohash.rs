//! Ports that we didn't write: the three libraries of `examples/geohash`.

use crate::support::{Project, REPOSITORY, Ran};

/// Who should be odd at a point, worked out from how the libraries behave and not from parity.
fn odd_at(lat: i32, lon: i32) -> Option<&'static str> {
    // Halving -90..90 and -180..180 reaches the multiples of 45, and no other multiple of 5.
    let on_border = |degrees: i32, end: i32| degrees % 45 == 0 && degrees.abs() < end;
    let node_takes_the_lower_cell = on_border(lat, 90) || on_border(lon, 180);
    let rust_wraps_round = lat == 90 || lon == 180;
    match (node_takes_the_lower_cell, rust_wraps_round) {
        (false, false) => None,
        (true, false) => Some("node"),
        (false, true) => Some("rust"),
        // No two agree, so the first listed is the baseline.
        (true, true) => Some("node,python"),
    }
}

#[test]
fn the_runner_finds_exactly_the_points_that_differ_and_names_the_odd_engine() {
    let ran = Project::geohash().run("grid").exits(1).says("556 of 2,701 cases failed");
    let grid = (-90..=90).step_by(5).flat_map(|lat| (-180..=180).step_by(5).map(move |lon| (lat, lon)));
    let expected: Vec<String> =
        grid.filter_map(|(lat, lon)| Some(format!("grid/{lat},{lon} differ {}", odd_at(lat, lon)?))).collect();
    assert_eq!(ran.failures(), expected);
}

#[test]
fn the_origin_shows_both_answers() {
    Project::geohash().run("grid/0,0").exits(1).fails_on(&["grid/0,0 differ node"]).says("7zzzzz").says("s00000");
}

#[test]
fn the_cities_pass() {
    Project::geohash().run("cities").exits(0).says("6 cases");
}

#[test]
fn the_examples_own_cargo_test_runs_a_suite() {
    let project = Project::geohash();
    let mut cargo = project.bash("cargo test --quiet -- --nocapture");
    Ran::of(cargo.current_dir(format!("{REPOSITORY}/examples/geohash"))).exits(0).says("Parity holds: 6 cases");
}
