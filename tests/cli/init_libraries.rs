//! `parity init` beside the user's own code.

use crate::support::{Project, Ran};

fn with_files(names: &[&str]) -> Project {
    let project = Project::empty();
    for name in names {
        project.write(name, "");
    }
    project
}

fn swift_manifest(arguments: &str) -> String {
    format!("// swift-tools-version:5.9\nimport PackageDescription\nlet package = Package({arguments})\n")
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn a_swift_package_is_imported_and_built_again_only_when_it_changes() {
    let project = Project::empty();
    // SwiftPM would take a package in a folder `swift` for the engine's own.
    let manifest = r#"name: "my-game", platforms: [.macOS(.v13)],
        products: [.library(name: "Game", targets: ["game-core"])], targets: [.target(name: "game-core")]"#;
    project.write("swift/Package.swift", swift_manifest(manifest));
    project.write("swift/Sources/game-core/Bonus.swift", "let bonus = 0.0\n");
    project.parity("init").exits(0).says("the starter only imports it").suggests("run");
    assert!(!project.path("swift/.build").exists());
    assert!(project.read("adapters/swift-engine/Package.swift").contains(r#".macOS("13.0")"#));

    project.edit("adapters/swift-engine/main.swift", "account.start", "account.start + bonus");
    project.run("").exits(0).says("building swift").says("1 engine");
    project.write("web/notes.txt", "No build reads this.");
    project.run("").exits(0).never_says("building");
    project.write("swift/Sources/game-core/Bonus.swift", "let bonus = undefined\n");
    project.parity("run").exits(2).says("Bonus.swift:1");
}

#[test]
fn nothing_is_written_beside_a_swift_package_that_cannot_be_imported() {
    let project = Project::empty();
    project.write("Package.swift", swift_manifest(r#"name: "Tool", targets: [.executableTarget(name: "Tool")]"#));
    project.parity("init").exits(2).says("Package.swift has no library among its `products`");
    Ran::of(project.command("init").env("PATH", "")).exits(2).says("can't run `swift` to read Package.swift");
    let whole_folder = r#"name: "All", products: [.library(name: "All", targets: ["All"])],
        targets: [.target(name: "All", path: ".")]"#;
    project.write("Package.swift", swift_manifest(whole_folder));
    project.parity("init").exits(2).says("would compile adapters/swift as its own code");
    project.write("Package.swift", swift_manifest("name: nothing"));
    project.parity("init").exits(2).says("SwiftPM can't read Package.swift").says("Package.swift:3");
    assert!(!project.path("parity.yaml").exists());
}

#[test]
fn a_library_fails_and_says_what_to_edit_until_it_has_a_call() {
    let libraries = [
        ("js", "engine.js", "window.twice = (n) => 2 * n;"),
        ("python", "golf.py", "def twice(n):\n    return 2 * n\n"),
        ("python", "src/golf/__init__.py", "from .maths import twice\n"),
    ];
    for (engine, file, code) in libraries {
        let project = Project::empty();
        project.write(file, code).write("src/golf/maths.py", libraries[1].2);
        project.parity("init").exits(0).says(&format!("a call of {file}")).suggests("bless first");
        for command in ["run", "bless first"] {
            let ran = project.parity(command).says(&format!("edit parity.yaml, and make the `call` of {engine}"));
            assert_ne!(ran.code, Some(0), "{}", ran.all());
        }

        let config = project.read("parity.yaml");
        let call = config.lines().find(|line| line.contains("call: ")).unwrap();
        project.edit("parity.yaml", call, "    call: twice(n)").edit("suites/first.yaml", "{} #", "{ n: 21 } #");
        project.parity("bless first").exits(0);
        project.run("").exits(0);
        assert!(project.read("golden/first.txt").contains("42"));
    }
}

#[test]
fn the_library_is_told_from_the_files_around_it() {
    let folders: [(&[&str], &str); 5] = [
        (&["web/engine.js", "build.js", "node_modules/engine.js"], "javascript: web/engine.js"),
        (&["my golf.mjs", "eslint.config.mjs", "golf.test.js"], "javascript: \"my golf.mjs\""),
        (&["golf.py", "setup.py", "test_golf.py", "tests/__init__.py"], "python: golf.py"),
        (&["golf/__init__.py", "release.py"], "python: golf/__init__.py"),
        (&["scripts/release.py", "setup.py"], "serve: python3 adapters/python/engine.py"),
    ];
    for (files, line) in folders {
        let project = with_files(files);
        project.parity("init node python").exits(0);
        assert!(project.read("parity.yaml").contains(line), "{}", project.read("parity.yaml"));
    }

    let project = with_files(&["index.js", "dist/golf.mjs"]);
    project.write("package.json", r#"{ "exports": { ".": { "import": "./dist/golf.mjs" } } }"#);
    project.parity("init").exits(0);
    assert!(project.read("parity.yaml").contains("javascript: dist/golf.mjs"));
}

#[test]
fn of_several_files_the_user_names_one() {
    let project = with_files(&["a.js", "b.js", "notes.txt"]);
    project
        .parity("init")
        .exits(2)
        .says("can't tell which is your library: a.js, b.js")
        .suggests("init --library a.js");
    project.parity("init --library c.js").exits(2).says("there is no c.js");
    project.parity("init --library notes.txt").exits(2).says("notes.txt is no library");
    project.parity("init --library a.js --library b.js").exits(2).says("in one language");
    project.parity("init -C checks --library ../a.js").exits(0);
    assert!(project.read("checks/parity.yaml").contains("javascript: ../a.js"));
    project.parity("init --library ./b.js").exits(0);
    assert!(project.read("parity.yaml").contains("javascript: b.js"));

    let project = with_files(&["a.js", "b.js"]);
    project.parity("init node").exits(0).says("attached none of a.js, b.js");
    project.run("").exits(0);
}

#[test]
fn the_kotlin_that_needs_no_android_is_attached_without_its_tests() {
    let project = with_files(&["android/lib/src/main/kotlin/a/A.kt", "android/lib/src/test/kotlin/T.kt", "loose/L.kt"]);
    project.write("android/app/src/main/java/Screen.kt", "import android.app.Activity");
    project.parity("init kotlin").exits(0).says("add an op that calls android/lib/src/main");
    assert!(project.read("parity.yaml").contains("sources: [android/lib/src/main/**/*.kt, adapters/kotlin/"));
    project.parity("init -C named --library ../loose").exits(0);
    assert!(project.read("named/parity.yaml").contains("sources: [../loose/**/*.kt, adapters/kotlin/"));
    let two = with_files(&["a/src/main/A.kt", "b/src/commonMain/B.kt"]);
    two.parity("init").exits(2).says("can't tell which is your library: a/src/main, b/src/commonMain");
}
