//! What only a Mac needs.

use crate::support::Project;

#[test]
fn sorting_is_as_on_linux() {
    let project = Project::new("engines: { a: { exec: sort words } }", "cases: [{ name: a, expect: [B, a, z, é] }]");
    project.write("words", "é\nz\na\nB\n").run("").exits(0);
}

#[test]
fn the_swift_kit_gives_foundation_the_engines_locale_and_not_the_macs() {
    let config = "engines:
  a:
    sources: ['*.swift']
    build: swiftc -o {out} {sources}
    serve: '{out} -AppleLocale de_DE'
";
    let main = "import Foundation
serve([\"s\": { _, out in out.line(NumberFormatter.localizedString(from: 1234.5, number: .decimal)) }])";
    let project = Project::new(config, "cases: [{ name: a, expect: ['1,234.5'] }]");
    project.copy("adapters/kits/ParityKit.swift", "ParityKit.swift").write("main.swift", main).run("").exits(0);
    project.append("parity.yaml", "    env: { LC_ALL: tr_TR.UTF-8 }").run("").exits(1).says("1.234,5");
}
