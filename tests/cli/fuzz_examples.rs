//! The fuzzer on real ports: the example games, and the geohash libraries.

use crate::fuzz::finding;
use crate::support::{Project, mistakes};

#[test]
fn it_finds_each_planted_mistake_that_the_suites_miss() {
    for game in ["rooms", "kick"] {
        let mut missed = mistakes(game);
        missed.retain(|mistake| mistake["caught"] == false && mistake["suite"].is_string());
        assert!(!missed.is_empty());
        for mistake in missed {
            let [name, engine, suite] = ["name", "engine", "suite"].map(|key| mistake[key].as_str().unwrap());
            let project = Project::examples();
            project.plant(game, name);
            project.run("--without swift").exits(0);
            let found = finding(project.fuzz(&format!("{suite} --without swift --seed 1 --save")));
            assert!(found.starts_with(&format!("difference {engine} ")), "{found}");
            project.run(&format!("{suite} --without swift")).fails_on(&[&format!("{suite}/fuzz-1 differ {engine}")]);
        }
    }
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn it_finds_nothing_in_the_example_engines() {
    let project = Project::examples();
    for suite in ["boards", "frames", "games", "keepers", "kicks", "links", "solutions", "vectors"] {
        project.fuzz(&format!("{suite} --without swift --seed 1 --cases 300")).exits(0).says("300 inputs");
    }
}

#[test]
fn it_finds_where_the_geohash_libraries_part_from_cities_that_all_pass() {
    let project = Project::geohash();
    project.run("cities").exits(0);
    let found = finding(project.fuzz("cities --seed 1 --save").says("s00000").says("7zzzzz"));
    assert_eq!(found, r#"difference node {"lat":0.0,"length":6,"lon":0.0}"#);
    project.run("cities").fails_on(&["cities/fuzz-1 differ node"]);
}

#[test]
fn it_finds_a_mistake_that_shows_only_where_the_post_meets_the_bar() {
    let project = Project::examples();
    let push = "const push = (1.7 * approach) / gapSquared;";
    project.edit("adapters/node/kick/ball.mjs", push, &push.replace("1.7", "(dx !== 0 && dz !== 0 ? 1.2 : 1.7)"));
    project.run("kicks --without swift").exits(0);
    let found = finding(project.fuzz("kicks --without swift --seed 1 --cases 10000"));
    assert!(found.starts_with("difference node "), "{found}");
}
