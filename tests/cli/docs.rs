//! Follows README.md and each page of docs/. `support/pages.rs` says how.
//! Each page is a test of its own: `scripts/test.sh docs::goldens -- --ignored` follows only that one.

use std::path::Path;

use crate::support::REPOSITORY;
use crate::support::pages::{check_page, follow};

/// It needs Kotlin, so `tests/more_kits.rs` follows it.
const TESTED_ELSEWHERE: &str = "docs/kotlin-and-swift.md";

/// Makes a test for each page, and `TESTED_PAGES`.
macro_rules! pages {
    ($($test:ident: $path:literal,)*) => {
        const TESTED_PAGES: &[&str] = &[$($path),*];
        $(
            #[test]
            #[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
            fn $test() {
                check_page($path);
            }
        )*
    };
}

pages! {
    readme: "README.md",
    add_a_golden_suite: "docs/add-a-golden-suite.md",
    architecture: "docs/architecture.md",
    attach_an_engine: "docs/attach-an-engine.md",
    audits: "docs/audits.md",
    bits: "docs/bits.md",
    blind_spots: "docs/blind-spots.md",
    change_the_source_engine: "docs/change-the-source-engine.md",
    ci: "docs/ci.md",
    commands: "docs/commands.md",
    engines: "docs/engines.md",
    failures: "docs/failures.md",
    files: "docs/files.md",
    fuzzing: "docs/fuzzing.md",
    glossary: "docs/glossary.md",
    goldens: "docs/goldens.md",
    fields: "docs/fields.md",
    inspect_a_failing_case: "docs/inspect-a-failing-case.md",
    install: "docs/install.md",
    kick: "docs/kick.md",
    libraries: "docs/libraries.md",
    limits: "docs/limits.md",
    linked: "docs/linked.md",
    normalisation: "docs/normalisation.md",
    platforms: "docs/platforms.md",
    protocol: "docs/protocol.md",
    replace_a_parity_script: "docs/replace-a-parity-script.md",
    reports: "docs/reports.md",
    rooms: "docs/rooms.md",
    speed: "docs/speed.md",
    suites: "docs/suites.md",
    swift_and_javascript: "docs/swift-and-javascript.md",
    tutorial: "docs/tutorial.md",
}

#[test]
fn every_page_has_a_test() {
    for entry in walkdir::WalkDir::new(Path::new(REPOSITORY).join("docs")) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(REPOSITORY).unwrap().to_str().unwrap();
        assert!(
            !name.ends_with(".md") || name == TESTED_ELSEWHERE || TESTED_PAGES.contains(&name),
            "add {name} to `pages!` in {}",
            file!()
        );
    }
}

#[test]
fn a_page_that_is_wrong_is_caught() {
    let console = |text: &str| follow(&format!("```console\n{text}\n```"));
    assert_eq!(console("$ mkdir a; cd a\n$ echo took 1.5s in $PWD; false # exit 1\ntook 7ms in …/a"), Ok(()));
    assert!(console("$ false").unwrap_err().contains("exits with Some(1), not 0"));
    assert!(console("$ echo 12 cases\n2 cases").unwrap_err().contains("doesn't print"));
    assert!(console("$ echo a; echo b\nb\na").unwrap_err().contains("doesn't print"));
    for yaml in ["engines:\n  a: { serv: a }", "cases: [{ nam: a }]", "compare: { rule: [] }"] {
        assert!(follow(&format!("```yaml\n{yaml}\n```")).unwrap_err().contains("did you mean"), "{yaml}");
    }
}
