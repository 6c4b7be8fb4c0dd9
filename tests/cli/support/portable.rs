//! What a `javascript` engine must do in every runtime. `tests/cli` checks the small runtimes, and `tests/runtimes` the
//! others.

use crate::support::{Project, REPOSITORY, Ran};

/// A module that exports `add(a, b)` on 32-bit integers.
const ADD_WASM: &[u8] = b"\0asm\x01\0\0\0\x01\x07\x01\x60\x02\x7f\x7f\x01\x7f\x03\x02\x01\0\x07\x07\x01\x03add\0\0\x0a\x09\x01\x07\0\x20\0\x20\x01\x6a\x0b";

/// Puts the repository's own Bun and Deno on PATH.
pub fn parity(project: &Project, arguments: &str) -> Ran {
    let mut folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    folders.push(format!("{REPOSITORY}/node_modules/.bin").into());
    Ran::of(project.command(arguments).env("PATH", std::env::join_paths(folders).unwrap()))
}

fn engine(name: &str, library: &str, call: &str, runtimes: &str) -> String {
    format!("  {name}:\n    javascript: {library}\n    runtimes: [{runtimes}]\n    call: {call}\n")
}

pub fn every_kind_of_library_loads(runtimes: &str) {
    let libraries = [
        ("module", "lib/é module.js", "twice(n)"),
        ("common", "lib/common.js", "twice(n)"),
        ("classic", "lib/classic.js", "new Doubler().of(n) * lib.ONE * unit * Golf.one * one()"),
        ("both", "lib/both.js", "Both.twice(n) + twice(0)"),
        ("package", "doubler", "twice(n)"),
    ];
    let engines: String = libraries.map(|(name, library, call)| engine(name, library, call, runtimes)).concat();
    let project = Project::new(&format!("engines:\n{engines}"), "cases: [{ name: a, input: { n: 21 }, expect: [42] }]");
    project.write("package.json", "{}");
    project.write("lib/add.wasm", ADD_WASM);
    project.write("lib/é module.js", "import { add } from './wasm.mjs';\nexport const twice = async (n) => add(n, n);");
    project.write(
        "lib/wasm.mjs",
        "const response = fetch(new URL('add.wasm', import.meta.url));
         export const { add } = (await WebAssembly.instantiateStreaming(response)).instance.exports;",
    );
    project.write("lib/two.json", "2");
    project.write("lib/common.js", "module.exports = { two: require('./two'), twice(n) { return this.two * n; } };");
    project.write(
        "lib/classic.js",
        "'use strict'; console.log('loaded'); const ONE = 1; var unit = 1; function one() { return self.unit; }
         window.Golf = { one: 1 }; class Doubler { of(n) { return 2 * n; } }",
    );
    project.write(
        "lib/both.js",
        "const Both = { twice: (n) => 2 * n };\nif (typeof module !== 'undefined') module.exports = Both;",
    );
    project.write("node_modules/doubler/package.json", r#"{ "exports": { ".": { "import": "./it.mjs" } } }"#);
    project.write("node_modules/doubler/it.mjs", "export const twice = (n) => 2 * n;");
    parity(&project, "run").exits(0);
}

const LIBRARY: &str = r#"
export function speak(text, out) {
  console.log("one", 1, { b: -0 });
  out.line(text);
  console.log("%s!", "three");
  return { text, big: 2n ** 64n, bytes: new TextEncoder().encode("é") };
}
export function check(n) { return n.toFixed(n); }
export const lacks = () => Nothing.here;
export const deep = (n) => n * deep(n - 1);
export function lose(n) { if (n === 2) Promise.reject(new Error("lost")); return n; }
export function decode() {
  const decoder = new TextDecoder();
  const pieces = [[0xef, 0xbb], [0xbf, 65, 0xc3], [0xa9, 0xff, 0xf0, 0x9f], [0x98, 0x80, 0xed, 0xa0, 0xe2, 0x82]];
  console.group("decoded");
  console.dir({ a: 1 });
  console.groupEnd();
  return pieces.map((bytes) => decoder.decode(Uint8Array.from(bytes), { stream: true })).join("") + decoder.decode();
}
export function spin(n) { while (n === 2); return n; }
"#;

fn project(call: &str, runtimes: &str, suite: &str) -> Project {
    let project = Project::new(&format!("engines:\n{}", engine("web", "lib.mjs", call, runtimes)), suite);
    project.write("lib.mjs", LIBRARY);
    project
}

pub fn prints_come_first_and_text_is_whole(runtimes: &str) {
    let suite = r#"cases:
  - name: a
    input: { text: "é😀\0');" }
    expect_file: want.txt"#;
    let project = project("speak(text, out)", runtimes, suite);
    let result = r#"{"big":18446744073709551616,"bytes":[195,169],"text":"é😀\u0000');"}"#;
    project.write("suites/want.txt", format!("one 1 {{\"b\":-0}}\né😀\0');\nthree!\n{result}\n"));
    parity(&project, "run").exits(0);
    project.edit("lib.mjs", "64n", "63n");
    parity(&project, "run").exits(1).says("9223372036854775808");
    let suite = "cases: [{ name: a, expect: [decoded, '{\"a\":1}', 'Aé\u{fffd}😀\u{fffd}\u{fffd}\u{fffd}'] }]";
    parity(&self::project("decode()", runtimes, suite), "run").exits(0);
}

pub fn a_lost_rejection_fails_its_own_case(runtime: &str) {
    let project = project("lose(n)", runtime, "cases: [{ name: '{n}', matrix: { n: [1, 2, 3] }, expect: ['{n}'] }]");
    let ran = parity(&project, "run --jobs 1 --json report.json").exits(1).says("nothing handled a promise's");
    Ran { json: project.json("report.json"), ..ran }.fails_on(&[&format!("s/2 error web@{runtime}")]);
}

pub fn only_the_librarys_throw_is_a_refusal(runtimes: &str) {
    let call = "{ range: check(n), type: check(null), slip: lib.chek(n), lacks: lacks(), odd: '[lacks]', deep: deep(n), \
                after: 1n / 0n }";
    let suite = "refused: true
defaults: { n: -1 }
cases: [{ name: '{kind}', op: '{kind}', matrix: { kind: [range, type, slip, lacks, odd, deep, after] } }]";
    let project = project(call, runtimes, suite);
    let ran = parity(&project, "run --json report.json").exits(1).says("`call` at parity.yaml:5 threw TypeError");
    let ran = Ran { json: project.json("report.json"), ..ran };
    let all: Vec<String> = runtimes.split(", ").map(|runtime| format!("web@{runtime}")).collect();
    let failures = ["slip", "lacks", "odd", "deep", "after"].map(|name| format!("s/{name} error {}", all.join(",")));
    assert_eq!(ran.failures(), failures, "{}", ran.all());
}

pub fn a_mistake_is_found_before_any_case_runs(runtime: &str) {
    let suite = "cases: [{ name: a, input: { n: -1 }, refused: true }]";
    let project = project("chek(n)", runtime, suite);
    parity(&project, "run").exits(2).says("`call` uses `chek`").says("parity.yaml:5");
    project.edit("parity.yaml", "chek(n)", "check(n)").write("lib.mjs", "\nthrow new Error('no licence');");
    parity(&project, "run").exits(2).says("no licence").says("lib.mjs:2").says("parity.yaml:3");
}

#[cfg(unix)]
pub fn a_hang_fails_its_own_case_and_leaves_nothing(runtime: &str) {
    let suite = "timeout: 2s\ncases: [{ name: '{n}', matrix: { n: [1, 2, 3] }, expect: ['{n}'] }]";
    let project = project("spin(n)", runtime, suite);
    let tmp = tempfile::tempdir().unwrap();
    let script = format!("PATH=$PATH:{REPOSITORY}/node_modules/.bin parity run --jobs 1 --json report.json");
    let ran = Ran::of(project.bash(&script).env("TMPDIR", tmp.path())).exits(1).says("timed out after 2s");
    Ran { json: project.json("report.json"), ..ran }.fails_on(&[&format!("s/2 error web@{runtime}")]);
    assert_eq!(std::fs::read_dir(tmp.path()).unwrap().count(), 0);
    let running = Ran::of(&mut project.bash("ps -A -ww -o args")).exits(0);
    running.never_says(tmp.path().to_str().unwrap()).never_says(project.path(".parity").to_str().unwrap());
}

/// The kit by itself, in the runtime that `command` starts.
pub fn the_kit_passes_its_suites(command: &str) {
    let project = Project::empty();
    project.copy("tests/fixtures/kits", "").copy("adapters/kits", "");
    let engines = format!("engines:\n  js: {{ serve: {command} engine.mjs }}\n  py: {{ serve: python3 engine.py }}");
    project.write("parity.yaml", engines).write("suites/doubles.csv", "x,bits\n-0,9223372036854775808\n5e-324,1\n");
    parity(&project, "run values").exits(0);
}
